/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { nearestFirst } from "../../../lib/geography.ts";
import { shortened } from "../../../lib/wording.ts";
import { forceLabel, type Label, type Named, placeLabels } from "./labels.ts";
import type { Backdrop, Place } from "./place.ts";
import { fit, type Pixel, type Projection, scaleBarMeters, type Size } from "./projection.ts";

/** With more places than this, dots shrink and choosing one zooms in on its neighbours. */
const CROWDED = 60;
const NEIGHBOURS = 16;
const MOST_LABELS = 24;
/** Each name is tried against every dot, which is too slow for thousands of names. */
const MOST_TRIED = 500;
const LONGEST_LABEL = 28;
const CLICK_REACH = 24;

interface MapProps extends Backdrop {
  label?: string;
  places: Place[];
  /** Those that pass the filter. The rest stay as faint dots. */
  matches: Place[];
  chosen?: Place;
  onChoose(place?: Place): void;
}

/** A picture of the list beside it, which is how a keyboard or screen reader uses it. */
export function PlaceMap(props: MapProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  // Drawn in real pixels, so that names keep their size in a narrow frame.
  useLayoutEffect(() => {
    const element = box.current!;
    const measure = (): void =>
      setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <div class="map-frame">
      <div class="map" ref={box}>
        {size && size.width > 0 && <Drawing {...props} size={size} />}
      </div>
      {isZoomed(props) && <button type="button" onClick={() => props.onChoose()}>Zoom out</button>}
    </div>
  );
}

function dotRadius(dots: number): number {
  if (dots > 4 * CROWDED) return 2.4;
  return dots > CROWDED / 2 ? 3.5 : 5.5;
}

function isZoomed({ chosen, matches }: MapProps): boolean {
  return chosen !== undefined && matches.length > CROWDED;
}

function projectionFor(props: MapProps, size: Size): Projection {
  const { places, matches, chosen, origin, routes = [] } = props;
  if (chosen && isZoomed(props)) {
    return fit([chosen], size, nearestFirst(chosen, matches)[NEIGHBOURS].meters);
  }
  if (origin?.radiusMeters) return fit([origin], size, origin.radiusMeters);
  return fit([
    ...matches.length > 0 ? matches : places,
    ...origin ? [origin] : [],
    ...routes.flatMap(({ points }) => points),
  ], size);
}

function Drawing(props: MapProps & { size: Size }): JSX.Element {
  const { places, matches, chosen, origin, routes = [], size, onChoose } = props;
  const projection = projectionFor(props, size);
  const { pixelOf, pixelsPerMeter } = projection;
  const named = (place: Place): Named & { place: Place } => (
    { ...pixelOf(place), text: shortened(place.name, LONGEST_LABEL), place }
  );
  const dots = matches.map(named)
    .filter(({ x, y }) => x >= 0 && y >= 0 && x <= size.width && y <= size.height);
  const centre = origin &&
    { ...pixelOf(origin), text: shortened(origin.name ?? "", LONGEST_LABEL) };
  const wanted = dots.filter(({ place }) => place !== chosen)
    .sort((a, b) => (b.place.weight ?? 0) - (a.place.weight ?? 0)).slice(0, MOST_TRIED);
  const forced = chosen && forceLabel(named(chosen), size);
  const labels = placeLabels(
    centre?.text ? [centre, ...wanted] : wanted,
    centre ? [centre, ...dots] : dots,
    size,
    forced,
    dots.length <= MOST_LABELS ? routes.flatMap(({ points }) => along(points.map(pixelOf))) : [],
  ).slice(0, MOST_LABELS);
  const radius = dotRadius(dots.length);

  function chooseNearest(event: MouseEvent & { currentTarget: Element }): void {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const reach = ({ x, y }: Pixel): number =>
      Math.hypot(left + x - event.clientX, top + y - event.clientY);
    const near = dots.filter((dot) => reach(dot) < CLICK_REACH);
    onChoose(near.sort((a, b) => reach(a) - reach(b))[0]?.place);
  }

  return (
    <svg
      {...size}
      role="img"
      aria-label={props.label ?? "Map of the listed places"}
      onClick={chooseNearest}
    >
      {centre && origin.radiusMeters && (
        <Dot kind="reach" at={centre} radius={origin.radiusMeters * pixelsPerMeter} />
      )}
      {routes.map(({ points, colour, isWalk }, index) => (
        <polyline
          key={index}
          class={isWalk ? "on-foot" : undefined}
          style={{ "--line": colour }}
          points={points.map(pixelOf).map(({ x, y }) => `${x},${y}`).join(" ")}
        />
      ))}
      {matches.length < places.length &&
        places.map((place, index) => (
          <Dot
            key={index}
            kind="faint"
            at={pixelOf(place)}
            radius={2}
          />
        ))}
      {dots.map((dot, index) => (
        <Dot key={index} kind="place" at={dot} radius={radius} colour={dot.place.colour} />
      ))}
      {centre && <path class="origin" d={`M${centre.x} ${centre.y - 8}l8 8l-8 8l-8-8z`} />}
      {labels.map((label, index) => <Name key={index} label={label} />)}
      {chosen && <Dot kind="chosen" at={pixelOf(chosen)} radius={9} />}
      {forced && <Name label={forced} kind="chosen" />}
      <Scale projection={projection} size={size} />
    </svg>
  );
}

/** Spots along a line, close enough that no name fits between them. */
function along(corners: Pixel[]): Pixel[] {
  return corners.slice(1).flatMap((to, at) => {
    const from = corners[at];
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 12);
    return Array.from(
      { length: steps },
      (_, step) => ({
        x: from.x + (to.x - from.x) * step / steps,
        y: from.y + (to.y - from.y) * step / steps,
      }),
    );
  });
}

function Dot(
  { kind, at, radius, colour }: { kind: string; at: Pixel; radius: number; colour?: string },
): JSX.Element {
  return <circle class={kind} cx={at.x} cy={at.y} r={radius} style={{ "--line": colour }} />;
}

function Name({ label, kind }: { label: Label; kind?: string }): JSX.Element {
  const x = label.x + label.width * { start: 0, middle: 0.5, end: 1 }[label.anchor];
  return <text class={kind} x={x} y={label.y + 11} text-anchor={label.anchor}>{label.text}</text>;
}

function Scale({ projection, size }: { projection: Projection; size: Size }): JSX.Element {
  const meters = scaleBarMeters(projection);
  const length = meters * projection.pixelsPerMeter;
  return (
    <g class="scale" transform={`translate(10 ${size.height - 9})`}>
      <path d={`M0 -5v5h${length}v-5`} />
      <text x={length + 6}>{meters < 1000 ? `${meters} m` : `${meters / 1000} km`}</text>
      <text x={size.width - 20} text-anchor="end">↑ N</text>
    </g>
  );
}
