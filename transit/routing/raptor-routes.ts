import { getOrInsert } from "../../lib/collections.ts";
import type { StopPattern, TripInstance } from "../realtime/trip-instances.ts";
import type { Platform } from "../timetable/network.ts";

/** Beyond every time in a table, yet safe to negate and to add a walk to. */
export const NEVER = 2 ** 29;
export const MAY_BOARD = 1;
export const MAY_LEAVE = 2;

/** Trips along one stop pattern, none overtaking another, so that the first to leave is the first to arrive. */
export interface RaptorRoute {
  stopPattern: StopPattern;
  /** Nodes, in the order that the search meets them. */
  stops: Int32Array;
  rights: Uint8Array;
  trips: TripInstance[];
  /** Arrival, then departure, for each stop of each trip; seconds from the table's base. */
  times: Int32Array;
}

/** `nodesAlong` numbers a trip's stops. The trips must be of one line, and alike in their rules. */
export function toRaptorRoutes(
  trips: readonly TripInstance[],
  base: number,
  nodesAlong: (trip: TripInstance) => number[],
): RaptorRoute[] {
  return byStopPattern(trips).flatMap(({ stopPattern, trips: along }) => {
    const stops = Int32Array.from(nodesAlong(along[0]));
    const rights = Uint8Array.from(
      stopPattern.platforms,
      (_, position) => rightsAt(stopPattern, position),
    );
    const width = 2 * stops.length;
    return inQueues(along, width, base).map((queue): RaptorRoute => {
      const times = new Int32Array(queue.length * width);
      queue.forEach((row, index) => times.set(row.times, index * width));
      return { stopPattern, stops, rights, trips: queue.map(({ trip }) => trip), times };
    });
  });
}

/** The same route with time running backwards. */
export function mirrored({ stopPattern, stops, rights, trips, times }: RaptorRoute): RaptorRoute {
  const backwards = new Int32Array(times.length);
  for (let slot = 0; slot < times.length; slot++) backwards[slot] = -times[times.length - 1 - slot];
  return {
    stopPattern,
    stops: stops.toReversed(),
    rights: rights.toReversed().map((may) =>
      (may & MAY_BOARD ? MAY_LEAVE : 0) | (may & MAY_LEAVE ? MAY_BOARD : 0)
    ),
    trips: trips.toReversed(),
    times: backwards,
  };
}

/** A vehicle under way has only the end of its stop pattern left; it shares a route with those behind it. */
function byStopPattern(
  trips: readonly TripInstance[],
): { stopPattern: StopPattern; trips: TripInstance[] }[] {
  const byEnd = new Map<Platform, { stopPattern: StopPattern; trips: TripInstance[] }[]>();
  const longestFirst = [...Map.groupBy(trips, (trip) => trip.stopPattern)]
    .sort(([a], [b]) => b.platforms.length - a.platforms.length);
  for (const [stopPattern, along] of longestFirst) {
    const groups = getOrInsert(byEnd, stopPattern.platforms.at(-1)!, () => []);
    const group = groups.find((longer) => endsWith(longer.stopPattern, stopPattern));
    if (group) { for (const trip of along) group.trips.push(trip); }
    else groups.push({ stopPattern, trips: along });
  }
  return [...byEnd.values()].flat();
}

function endsWith(longer: StopPattern, end: StopPattern): boolean {
  const skipped = longer.platforms.length - end.platforms.length;
  return longer.direction === end.direction && longer.hasSteps === end.hasSteps &&
    end.platforms.every((platform, at) =>
      platform === longer.platforms[skipped + at] &&
      rightsAt(end, at) === rightsAt(longer, skipped + at)
    );
}

function rightsAt({ platforms, noPickup, noDropOff }: StopPattern, position: number): number {
  const mayBoard = position < platforms.length - 1 && !noPickup.includes(position);
  return (mayBoard ? MAY_BOARD : 0) | (noDropOff.includes(position) ? 0 : MAY_LEAVE);
}

interface Row {
  trip: TripInstance;
  times: number[];
}

/** Each trip joins the first queue whose last trip it never overtakes. */
function inQueues(trips: TripInstance[], width: number, base: number): Row[][] {
  const rows = trips.map((trip): Row => {
    const { start, timing } = trip;
    const times = new Array<number>(width).fill(-NEVER);
    const gone = width - timing.length;
    for (let slot = 0; slot < timing.length; slot++) {
      times[gone + slot] = Math.min(Math.max(start + timing[slot] - base, -NEVER), NEVER);
    }
    return { trip, times };
  }).sort((a, b) => a.times[width - 1] - b.times[width - 1]);
  const queues: Row[][] = [];
  for (const row of rows) {
    const queue = queues.find((ahead) => neverOvertakes(row.times, ahead[ahead.length - 1].times));
    if (queue) queue.push(row);
    else queues.push([row]);
  }
  return queues;
}

function neverOvertakes(times: number[], ahead: number[]): boolean {
  for (let slot = 0; slot < times.length; slot++) if (times[slot] < ahead[slot]) return false;
  return true;
}
