import type { Point } from "../../lib/geography.ts";

/** A part of a city that riders name, such as a borough. */
export interface Area {
  name: string;
  /** Corners, as latitude then longitude. An area without them holds all that is left. */
  outline?: readonly (readonly number[])[];
}

/** The first of the areas that holds a point. */
export function areaAt(areas: readonly Area[], point: Point): string | undefined {
  return areas.find(({ outline }) => !outline || contains(outline, point))?.name;
}

/** A ray from a point inside an outline crosses it an odd number of times. */
function contains(outline: NonNullable<Area["outline"]>, { lat, lon }: Point): boolean {
  let isInside = false;
  let from = outline[outline.length - 1];
  for (const to of outline) {
    const crosses = (from[0] > lat) !== (to[0] > lat) &&
      lon < from[1] + (to[1] - from[1]) * (lat - from[0]) / (to[0] - from[0]);
    if (crosses) isInside = !isInside;
    from = to;
  }
  return isInside;
}
