import { trimmed } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import type { Direction, Line, Platform } from "../timetable/network.ts";
import { headsignAt, type Run } from "../timetable/dated-trips.ts";
import type { TimedTrip } from "./live-trips.ts";

/** Where a vehicle calls, and what riders may do there. */
export interface Course {
  line: Line;
  direction: Direction | undefined;
  platforms: Platform[];
  noPickup: number[];
  noDropOff: number[];
  hasSteps?: true;
}

/** A trip that can be ridden, from the timetable or a feed; or a piece of one that a closure has cut. */
export interface Ride {
  course: Course;
  /** Added to `timing`, which holds the arrival, then the departure, for each call. */
  start: number;
  timing: number[];
  run: Run | undefined;
  live: TimedTrip | undefined;
  /** How many of the trip's calls come before this piece. */
  offset: number;
  /** Whether it ends before the trip would have. */
  isCutShort: boolean;
}

export function rideOfRun(run: Run): Ride {
  const { pattern: course, start, timing } = run;
  return { course, start, timing, run, live: undefined, offset: 0, isCutShort: false };
}

export const rideOfLiveTrip = perValue((live: TimedTrip): Ride => {
  const { line, direction, calls, run } = live;
  const course: Course = {
    line,
    direction,
    platforms: calls.map(({ platform }) => platform),
    noPickup: [],
    noDropOff: [],
    hasSteps: (live.hasSteps ?? run?.pattern.hasSteps) || undefined,
  };
  const timing: number[] = [];
  calls.forEach(({ arrival, departure, pickup, dropOff }, position) => {
    if (!pickup) course.noPickup.push(position);
    if (!dropOff) course.noDropOff.push(position);
    // Predictions for neighbouring stops are sometimes out of order, and a ride cannot go back in time.
    const arrives = Math.max(arrival, timing.at(-1) ?? arrival);
    timing.push(arrives, Math.max(arrives, departure));
  });
  return { course, start: 0, timing: trimmed(timing), run, live, offset: 0, isCutShort: false };
});

/** A call's place in the timetable's pattern, where it has one. */
export function patternPosition({ live, offset }: Ride, position: number): number | undefined {
  return live ? live.calls[offset + position].position : offset + position;
}

/** Whether a call's time is the feed's, and not the timetable's. */
export function isPredicted({ live, offset }: Ride, position: number): boolean {
  return live !== undefined && live.calls[offset + position].departureBasis !== "unknown";
}

/** What the vehicle's sign says. The timetable's is not used for one that will end somewhere else. */
export function headsignOf(ride: Ride, position: number): string | undefined {
  const { run, live, offset, isCutShort } = ride;
  if (isCutShort) return undefined;
  const stated = live?.calls[offset + position].headsign ?? live?.headsign;
  if (stated || !run) return stated;
  const endsAsPlanned = !live || live.destination === run.pattern.stations.at(-1);
  return endsAsPlanned ? headsignAt(run, patternPosition(ride, position)) : undefined;
}
