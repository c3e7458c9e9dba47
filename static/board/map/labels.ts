import type { Pixel, Size } from "./projection.ts";

const HEIGHT = 15;
/** Generous for the 11 px type of a label, whatever the host's font. */
const CHARACTER_WIDTH = 6.6;
const GAP = 8;
const DOT = 3;
/** The foot of the map belongs to the scale bar. */
const FOOT = 22;
const SAME_PLACE_WITHIN = 70;

export interface Named extends Pixel {
  text: string;
}

/** `x` and `y` are its top left corner. */
export interface Label extends Named, Size {
  anchor: "start" | "middle" | "end";
}

/** Names as many dots as can be named without covering a dot or a name; the earlier win. */
export function placeLabels(wanted: Named[], dots: Pixel[], map: Size, forced?: Label): Label[] {
  const placed: { label: Label; dot: Named }[] = [];
  const obstacles = dots.map(({ x, y }) => (
    { x: x - DOT, y: y - DOT, width: 2 * DOT, height: 2 * DOT }
  ));
  if (forced) obstacles.push(forced);
  for (const dot of wanted) {
    const isRepeat = placed.some(({ dot: { text, x, y } }) =>
      text === dot.text && Math.hypot(x - dot.x, y - dot.y) < SAME_PLACE_WITHIN
    );
    const label = isRepeat
      ? undefined
      : placesAround(dot).find((box) =>
        isInside(box, map) && !obstacles.some((other) => overlaps(box, other))
      );
    if (!label) continue;
    placed.push({ label, dot });
    obstacles.push(label);
  }
  return placed.map(({ label }) => label);
}

/** For a name that must show, whatever it covers. */
export function forceLabel(dot: Named, map: Size): Label {
  const [, , above] = placesAround(dot);
  const x = Math.max(2, Math.min(above.x, map.width - above.width - 2));
  return { ...above, x, y: Math.max(0, above.y - DOT) };
}

function placesAround({ text, x, y }: Named): Label[] {
  const width = text.length * CHARACTER_WIDTH;
  const box = { text, width, height: HEIGHT };
  return [
    { ...box, anchor: "start", x: x + GAP, y: y - HEIGHT / 2 },
    { ...box, anchor: "end", x: x - GAP - width, y: y - HEIGHT / 2 },
    { ...box, anchor: "middle", x: x - width / 2, y: y - GAP - HEIGHT },
    { ...box, anchor: "middle", x: x - width / 2, y: y + GAP },
  ];
}

function isInside({ x, y, width, height }: Label, map: Size): boolean {
  return x >= 2 && y >= 0 && x + width <= map.width - 2 && y + height <= map.height - FOOT;
}

function overlaps(a: Pixel & Size, b: Pixel & Size): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
