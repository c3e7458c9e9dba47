import Flatbush from "flatbush";
import FlatQueue from "flatqueue";
import { getOrInsert } from "../../lib/collections.ts";
import { type Column, textsIn, unpackColumns } from "../../lib/column-file.ts";
import { isWithin, type Point } from "../../lib/geography.ts";
import { once } from "../../lib/memo.ts";
import {
  OFF_GROUND,
  STEPS,
  type StreetColumn,
  STREETS_REVISION,
  type StreetTexts,
  toPoint,
  UNITS_A_DEGREE,
} from "./format.ts";

/** A point that is further than this from every way is off the map. */
const JOIN_METERS = [40, 200];
const METERS_A_UNIT = 111_195 / UNITS_A_DEGREE;
/** Each entrance belongs to a station no further off than this. */
const ENTRANCE_METERS = 120;

/** Where a point meets the nearest way. */
export interface Join {
  /** The way from there to the point, end to end. */
  spur: Point[];
  meters: number;
  segment: number;
  /** From 0 at the segment's `from` to 1 at its `to`. */
  along: number;
}

/** A way through the streets. */
export interface StreetPath {
  meters: number;
  points: Point[];
  segments: number[];
}

/** A compiled map's ways, and the shortest walks along them. */
export class StreetMap {
  readonly columns: Readonly<Record<StreetColumn, Column>>;
  readonly bytes: number;
  readonly #index: Flatbush;
  /** By node, as the last search left them. */
  readonly #meters: Float32Array;
  readonly #cameBy: Int32Array;
  #touched: number[] = [];
  readonly #entrances = once(() => {
    const { entranceLat, entranceLon } = this.columns;
    return Array.from(entranceLat, (lat, at) => toPoint(lat, entranceLon[at]));
  });

  /** Throws when the bytes are not a whole map of this revision. */
  constructor(packed: Uint8Array) {
    const { about, columns } = unpackColumns<{ revision: number }>(packed);
    if (about.revision !== STREETS_REVISION) throw new Error("the map is of another revision");
    this.columns = columns as Record<StreetColumn, Column>;
    this.#index = Flatbush.from(columns.index.buffer as ArrayBuffer, columns.index.byteOffset);
    this.#meters = new Float32Array(columns.lat.length).fill(Infinity);
    this.#cameBy = new Int32Array(columns.lat.length);
    this.bytes = packed.length + 8 * columns.lat.length;
  }

  readonly texts = perName((name: StreetTexts) => textsIn(this.columns, name));

  pointOf(node: number): Point {
    return toPoint(this.columns.lat[node], this.columns.lon[node]);
  }

  entrancesNear(point: Point): Point[] {
    return this.#entrances().filter((entrance) =>
      Math.abs(entrance.lat - point.lat) < 0.002 && isWithin(entrance, point, ENTRANCE_METERS)
    );
  }

  /** Undefined off the map's edge. */
  join(point: Point): Join | undefined {
    const { flags } = this.columns;
    for (const meters of JOIN_METERS) {
      const join = this.nearest(
        point,
        meters,
        (segment) => !(flags[segment] & (OFF_GROUND | STEPS)),
      );
      if (join) return join;
    }
  }

  /** The nearest spot within reach, on the segments that `accepts` allows. */
  nearest(point: Point, reach: number, accepts: (segment: number) => boolean): Join | undefined {
    const { lat, lon, from, to } = this.columns;
    const [y, x, narrowing] = [
      point.lat * UNITS_A_DEGREE,
      point.lon * UNITS_A_DEGREE,
      Math.cos(point.lat * Math.PI / 180),
    ];
    const units = reach / METERS_A_UNIT;
    let [least, segment, along] = [units ** 2, -1, 0];
    for (
      const one of this.#index.search(
        x - units / narrowing,
        y - units,
        x + units / narrowing,
        y + units,
      )
    ) {
      const ax = (lon[from[one]] - x) * narrowing;
      const ay = lat[from[one]] - y;
      const dx = (lon[to[one]] - x) * narrowing - ax;
      const dy = lat[to[one]] - y - ay;
      const share = Math.min(Math.max(-(ax * dx + ay * dy) / (dx * dx + dy * dy || 1), 0), 1);
      const squared = (ax + share * dx) ** 2 + (ay + share * dy) ** 2;
      if (squared < least && accepts(one)) [least, segment, along] = [squared, one, share];
    }
    if (segment < 0) return undefined;
    const between = (axis: Column): number =>
      axis[from[segment]] + along * (axis[to[segment]] - axis[from[segment]]);
    return {
      spur: [toPoint(between(lat), between(lon)), point],
      meters: Math.sqrt(least) * METERS_A_UNIT,
      segment,
      along,
    };
  }

  /** One search to all the goals, each of which has one or more ways in. Infinite beyond the limit. */
  metersTo(
    starts: readonly Join[],
    goals: readonly (readonly Join[])[],
    limit: number,
    isStepFree: boolean,
  ): number[] {
    this.#search(starts, limit, isStepFree);
    return goals.map((joins) => {
      const { meters } = this.#arrival(starts, joins);
      return meters <= limit ? meters : Infinity;
    });
  }

  /** The shortest way, which must be known to be within the limit. */
  pathTo(
    starts: readonly Join[],
    goals: readonly Join[],
    limit: number,
    isStepFree: boolean,
  ): StreetPath {
    this.#search(
      starts,
      limit,
      isStepFree,
      goals[0].spur.at(-1),
      Math.max(...goals.map(({ meters }) => meters)),
    );
    const { from, to } = this.columns;
    const { meters, goal, start: direct, node: last } = this.#arrival(starts, goals);
    const [points, segments] = [goal!.spur.toReversed(), [goal!.segment]];
    let start = direct;
    for (let node = last; !start;) {
      points.push(this.pointOf(node));
      const segment = this.#cameBy[node];
      if (segment < 0) start = starts[~segment];
      else node = from[segment] + to[segment] - node;
      segments.push(start?.segment ?? segment);
    }
    return { meters, points: [...points, ...start.spur].reverse(), segments: segments.reverse() };
  }

  /** Dijkstra's algorithm. With a goal, it leaves alone the nodes from which that is out of reach as the crow flies. */
  #search(
    starts: readonly Join[],
    limit: number,
    isStepFree: boolean,
    goal?: Point,
    slack = 0,
  ): void {
    const { firstAdjacent, adjacent, from, to, decimeters, flags, lat, lon } = this.columns;
    const [best, cameBy] = [this.#meters, this.#cameBy];
    for (const node of this.#touched) best[node] = Infinity;
    const touched: number[] = this.#touched = [];
    const queue = new FlatQueue<number>();
    const [y, x] = [(goal?.lat ?? 0) * UNITS_A_DEGREE, (goal?.lon ?? 0) * UNITS_A_DEGREE];
    const narrowing = Math.cos((goal?.lat ?? 0) * Math.PI / 180);
    const reach = (node: number, meters: number, by: number): void => {
      if (meters >= best[node] || meters > limit) return;
      if (
        goal &&
        meters +
              0.98 * METERS_A_UNIT *
                Math.sqrt((lat[node] - y) ** 2 + ((lon[node] - x) * narrowing) ** 2) > limit + slack
      ) return;
      if (best[node] === Infinity) touched.push(node);
      best[node] = meters;
      cameBy[node] = by;
      queue.push(node, best[node]);
    };
    starts.forEach(({ segment, along, meters }, at) => {
      reach(from[segment], meters + along * decimeters[segment] / 10, ~at);
      reach(to[segment], meters + (1 - along) * decimeters[segment] / 10, ~at);
    });
    while (queue.length > 0) {
      const meters = queue.peekValue()!;
      const node = queue.pop()!;
      if (meters > best[node]) continue;
      for (let at = firstAdjacent[node]; at < firstAdjacent[node + 1]; at++) {
        const segment = adjacent[at];
        if (isStepFree && flags[segment] & STEPS) continue;
        reach(
          from[segment] + to[segment] - node,
          Math.fround(meters + decimeters[segment] / 10),
          segment,
        );
      }
    }
  }

  /** After a search: the best way into a goal, from a node or along a start's own segment. */
  #arrival(
    starts: readonly Join[],
    goals: readonly Join[],
  ): { meters: number; node: number; goal?: Join; start?: Join } {
    const { from, to, decimeters } = this.columns;
    let best: { meters: number; node: number; goal?: Join; start?: Join } = {
      meters: Infinity,
      node: -1,
    };
    for (const goal of goals) {
      const { segment, along } = goal;
      const offer = (before: number, share: number, node: number, start?: Join): void => {
        const meters = before + share * decimeters[segment] / 10 + goal.meters;
        if (meters < best.meters) best = { meters, node, goal, start };
      };
      offer(this.#meters[from[segment]], along, from[segment]);
      offer(this.#meters[to[segment]], 1 - along, to[segment]);
      for (const start of starts) {
        if (start.segment === segment) {
          offer(start.meters, Math.abs(start.along - along), -1, start);
        }
      }
    }
    return best;
  }
}

function perName<Name, T>(make: (name: Name) => T): (name: Name) => T {
  const made = new Map<Name, T>();
  return (name) => getOrInsert(made, name, () => make(name));
}
