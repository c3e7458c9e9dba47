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

/** Names as many dots as can be named without covering a dot or a name; the earlier win. Each covers as little of `lines` as it can. */
export function placeLabels(
  wanted: Named[],
  dots: Pixel[],
  map: Size,
  forced?: Label,
  lines: Pixel[] = [],
): Label[] {
  const placed: { label: Label; dot: Named }[] = [];
  const obstacles = dots.map(({ x, y }) => (
    { x: x - DOT, y: y - DOT, width: 2 * DOT, height: 2 * DOT }
  ));
  if (forced) obstacles.push(forced);
  for (const dot of wanted) {
    const isRepeat = placed.some(({ dot: { text, x, y } }) =>
      (text.startsWith(dot.text) || dot.text.startsWith(text)) &&
      Math.hypot(x - dot.x, y - dot.y) < (text === dot.text ? SAME_PLACE_WITHIN : GAP)
    );
    const covered = (box: Label): number =>
      lines.filter((spot) => overlaps(box, { ...spot, width: 1, height: 1 })).length;
    const label = isRepeat
      ? undefined
      : placesAround(dot, map).sort((a, b) => covered(a) - covered(b)).find((box) =>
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
  const [, , above] = placesAround(dot, map);
  return { ...above, y: Math.max(0, above.y - DOT) };
}

/** To the right, to the left, above, below, then at the corners. All but the first two slide inward at the map's edge. */
function placesAround({ text, x, y }: Named, map: Size): Label[] {
  const width = text.length * CHARACTER_WIDTH + 2 * DOT;
  const box = { text, width, height: HEIGHT };
  const centred = Math.max(0, Math.min(x - width / 2, map.width - width));
  return [
    { ...box, anchor: "start", x: x + GAP, y: y - HEIGHT / 2 },
    { ...box, anchor: "end", x: x - GAP - width, y: y - HEIGHT / 2 },
    { ...box, anchor: "middle", x: centred, y: y - GAP - HEIGHT },
    { ...box, anchor: "middle", x: centred, y: y + GAP },
    ...[y - GAP - HEIGHT, y + GAP, y - GAP - 2 * HEIGHT, y + GAP + HEIGHT].flatMap((
      top,
    ): Label[] => [
      { ...box, anchor: "start", x: Math.min(x, map.width - width), y: top },
      { ...box, anchor: "end", x: Math.max(0, x - width), y: top },
    ]),
  ];
}

function isInside({ x, y, width, height }: Label, map: Size): boolean {
  return x >= 0 && y >= 0 && x + width <= map.width && y + height <= map.height - FOOT;
}

function overlaps(a: Pixel & Size, b: Pixel & Size): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
