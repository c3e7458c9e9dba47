import Flatbush from "flatbush";
import { metersBetween, type Point } from "../../lib/geography.ts";

/** A line may clip this much of a dock or a creek, since the shore is simplified. */
const PUDDLE_METERS = 25;
/** A pier, or a landmark's rounded coordinates, may lie this far off the shore. */
const PIER_METERS = 90;

/** Lines of latitudes and longitudes in turn. */
export interface WaterLines {
  /** With the land on their right. */
  shores?: readonly (readonly number[])[];
  /** Down the middle. */
  rivers?: readonly (readonly number[])[];
}

/** What a straight-line walk may not cross. */
export class Water {
  readonly #edges: { a: Point; b: Point; isRiver: boolean }[];
  readonly #index: Flatbush;

  constructor({ shores = [], rivers = [] }: WaterLines) {
    this.#edges = [...shores, ...rivers].flatMap((line, at) =>
      Array.from({ length: line.length / 2 - 1 }, (_, edge) => ({
        a: { lat: line[2 * edge], lon: line[2 * edge + 1] },
        b: { lat: line[2 * edge + 2], lon: line[2 * edge + 3] },
        isRiver: at >= shores.length,
      }))
    );
    this.#index = new Flatbush(this.#edges.length);
    for (const { a, b } of this.#edges) this.#index.add(...boxOf(a, b));
    this.#index.finish();
  }

  isBetween(from: Point, to: Point): boolean {
    const length = metersBetween(from, to);
    const cuts = this.#index.search(...boxOf(from, to)).flatMap((index) => {
      const { a, b, isRiver } = this.#edges[index];
      const [before, after] = [leftOf(a, b, from), leftOf(a, b, to)];
      const crosses = before > 0 !== after > 0 &&
        leftOf(from, to, a) > 0 !== leftOf(from, to, b) > 0;
      return crosses
        ? [{ meters: length * before / (before - after), isLanding: before > 0, isRiver }]
        : [];
    }).sort((a, b) => a.meters - b.meters);
    return cuts.some(({ meters, isLanding, isRiver }, at) => {
      if (isRiver) return true;
      if (isLanding) return at === 0 && meters > PIER_METERS;
      return (cuts[at + 1]?.meters ?? length) - meters >
        (cuts[at + 1] ? PUDDLE_METERS : PIER_METERS);
    });
  }
}

/** Positive for a point on the left of the line from `a` to `b`. */
function leftOf(a: Point, b: Point, point: Point): number {
  return (b.lon - a.lon) * (point.lat - a.lat) - (b.lat - a.lat) * (point.lon - a.lon);
}

function boxOf(a: Point, b: Point): [number, number, number, number] {
  return [
    Math.min(a.lon, b.lon),
    Math.min(a.lat, b.lat),
    Math.max(a.lon, b.lon),
    Math.max(a.lat, b.lat),
  ];
}
