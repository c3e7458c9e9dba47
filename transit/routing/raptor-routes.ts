import { getOrInsert } from "../../lib/collections.ts";
import type { Course, Ride } from "../realtime/trip-instances.ts";
import type { Platform } from "../timetable/network.ts";

/** Beyond every time in a table, yet safe to negate and to add a walk to. */
export const NEVER = 2 ** 29;
export const MAY_BOARD = 1;
export const MAY_LEAVE = 2;

/** Rides along one course, none overtaking another, so that the first to leave is the first to arrive. */
export interface Lane {
  course: Course;
  /** Nodes, in the order that the search meets them. */
  stops: Int32Array;
  rights: Uint8Array;
  rides: Ride[];
  /** Arrival, then departure, for each stop of each ride; seconds from the table's base. */
  times: Int32Array;
}

/** `nodesAlong` numbers a ride's stops. The rides must be of one line, and alike in their rules. */
export function toLanes(
  rides: readonly Ride[],
  base: number,
  nodesAlong: (ride: Ride) => number[],
): Lane[] {
  return byCourse(rides).flatMap(({ course, rides: along }) => {
    const stops = Int32Array.from(nodesAlong(along[0]));
    const rights = Uint8Array.from(course.platforms, (_, position) => rightsAt(course, position));
    const width = 2 * stops.length;
    return inQueues(along, width, base).map((queue): Lane => {
      const times = new Int32Array(queue.length * width);
      queue.forEach((row, index) => times.set(row.times, index * width));
      return { course, stops, rights, rides: queue.map(({ ride }) => ride), times };
    });
  });
}

/** The same lane with time running backwards. */
export function mirrored({ course, stops, rights, rides, times }: Lane): Lane {
  const backwards = new Int32Array(times.length);
  for (let slot = 0; slot < times.length; slot++) backwards[slot] = -times[times.length - 1 - slot];
  return {
    course,
    stops: stops.toReversed(),
    rights: rights.toReversed().map((may) =>
      (may & MAY_BOARD ? MAY_LEAVE : 0) | (may & MAY_LEAVE ? MAY_BOARD : 0)
    ),
    rides: rides.toReversed(),
    times: backwards,
  };
}

/** A vehicle under way has only the end of its course left; it shares a lane with those behind it. */
function byCourse(rides: readonly Ride[]): { course: Course; rides: Ride[] }[] {
  const byEnd = new Map<Platform, { course: Course; rides: Ride[] }[]>();
  const longestFirst = [...Map.groupBy(rides, (ride) => ride.course)]
    .sort(([a], [b]) => b.platforms.length - a.platforms.length);
  for (const [course, along] of longestFirst) {
    const groups = getOrInsert(byEnd, course.platforms.at(-1)!, () => []);
    const group = groups.find((longer) => endsWith(longer.course, course));
    if (group) { for (const ride of along) group.rides.push(ride); }
    else groups.push({ course, rides: along });
  }
  return [...byEnd.values()].flat();
}

function endsWith(longer: Course, end: Course): boolean {
  const skipped = longer.platforms.length - end.platforms.length;
  return longer.direction === end.direction && longer.hasSteps === end.hasSteps &&
    end.platforms.every((platform, at) =>
      platform === longer.platforms[skipped + at] &&
      rightsAt(end, at) === rightsAt(longer, skipped + at)
    );
}

function rightsAt({ platforms, noPickup, noDropOff }: Course, position: number): number {
  const mayBoard = position < platforms.length - 1 && !noPickup.includes(position);
  return (mayBoard ? MAY_BOARD : 0) | (noDropOff.includes(position) ? 0 : MAY_LEAVE);
}

interface Row {
  ride: Ride;
  times: number[];
}

/** Each ride joins the first queue whose last ride it never overtakes. */
function inQueues(rides: Ride[], width: number, base: number): Row[][] {
  const rows = rides.map((ride): Row => {
    const { start, timing } = ride;
    const times = new Array<number>(width).fill(-NEVER);
    const gone = width - timing.length;
    for (let slot = 0; slot < timing.length; slot++) {
      times[gone + slot] = Math.min(Math.max(start + timing[slot] - base, -NEVER), NEVER);
    }
    return { ride, times };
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
