import { trimmed } from "../../lib/collections.ts";
import type { Column } from "../../lib/column-file.ts";
import { perValue } from "../../lib/memo.ts";
import { type DatedTrip, headsignAt, headwayOf } from "../timetable/dated-trips.ts";
import type { Direction, Line, Platform } from "../timetable/network.ts";
import type { TimedTrip } from "./live-trips.ts";

/** Where a vehicle calls, and what riders may do there. */
export interface StopPattern {
  line: Line;
  direction: Direction | undefined;
  platforms: Platform[];
  noPickup: number[];
  noDropOff: number[];
  hasSteps?: true;
}

/** A trip that can be ridden, from the timetable or a feed; or a piece of one that a closure has cut. */
export interface TripInstance {
  stopPattern: StopPattern;
  /** Added to `timing`, which holds the arrival, then the departure, for each call. */
  start: number;
  timing: Column | number[];
  datedTrip: DatedTrip | undefined;
  live: TimedTrip | undefined;
  /** How many of the trip's calls come before this piece. */
  offset: number;
  /** Whether it ends before the trip would have. */
  isCutShort: boolean;
}

export function instanceOfDatedTrip(datedTrip: DatedTrip): TripInstance {
  const { pattern: stopPattern, start, timing } = datedTrip;
  return { stopPattern, start, timing, datedTrip, live: undefined, offset: 0, isCutShort: false };
}

export const instanceOfLiveTrip = perValue((live: TimedTrip): TripInstance => {
  const { line, direction, calls, datedTrip } = live;
  const stopPattern: StopPattern = {
    line,
    direction,
    platforms: calls.map(({ platform }) => platform),
    noPickup: [],
    noDropOff: [],
    hasSteps: (live.hasSteps ?? datedTrip?.pattern.hasSteps) || undefined,
  };
  const timing: number[] = [];
  calls.forEach(({ arrival, departure, pickup, dropOff }, position) => {
    if (!pickup) stopPattern.noPickup.push(position);
    if (!dropOff) stopPattern.noDropOff.push(position);
    // Predictions for neighbouring stops are sometimes out of order, and a trip cannot go back in time.
    const arrives = Math.max(arrival, timing.at(-1) ?? arrival);
    timing.push(arrives, Math.max(arrives, departure));
  });
  return {
    stopPattern,
    start: 0,
    timing: trimmed(timing),
    datedTrip,
    live,
    offset: 0,
    isCutShort: false,
  };
});

/** A call's place in the timetable's pattern, where it has one. */
export function patternPosition(
  { live, offset }: TripInstance,
  position: number,
): number | undefined {
  return live ? live.calls[offset + position].position : offset + position;
}

/** Whether a call's time is the feed's, and not the timetable's. */
export function isPredicted({ live, offset }: TripInstance, position: number): boolean {
  return live !== undefined && live.calls[offset + position].departureBasis !== "unknown";
}

/** What the vehicle's sign says. The timetable's is not used for one that will end somewhere else. */
export function headsignOf(trip: TripInstance, position: number): string | undefined {
  const { datedTrip, live, offset, isCutShort } = trip;
  if (isCutShort) return undefined;
  const stated = live?.calls[offset + position].headsign ?? live?.headsign;
  if (stated || !datedTrip) return stated;
  const endsAsPlanned = !live || live.destination === datedTrip.pattern.stations.at(-1);
  return endsAsPlanned ? headsignAt(datedTrip, patternPosition(trip, position)) : undefined;
}

/** How a call stands against the timetable that its riders go by. */
export interface Timekeeping {
  scheduled?: number;
  /** Only where the call is predicted. */
  delaySeconds?: number;
  trainNumber?: string;
}

export function goesByTimetable({ datedTrip, stopPattern: { line } }: TripInstance): boolean {
  return !line.network.dialect.isTurnUpAndGo && !(datedTrip && headwayOf(datedTrip));
}

export function timekeepingOf(trip: TripInstance, position: number): Timekeeping {
  const { datedTrip, live, offset, start, timing } = trip;
  if (!goesByTimetable(trip)) return {};
  const departure = start + timing[2 * position + 1];
  const scheduled = live ? live.calls[offset + position].scheduledDeparture : departure;
  const isKnown = scheduled !== undefined && isPredicted(trip, position) &&
    live!.lastHeard === undefined;
  return {
    scheduled,
    delaySeconds: isKnown ? departure - scheduled : undefined,
    trainNumber: live?.trainNumber || datedTrip?.pattern.trips.shortName?.at(datedTrip.trip) ||
      undefined,
  };
}

/** The trip that a closure has cut a piece from. */
export function wholeTrip(trip: TripInstance): TripInstance {
  if (trip.offset === 0 && !trip.isCutShort) return trip;
  return trip.live ? instanceOfLiveTrip(trip.live) : instanceOfDatedTrip(trip.datedTrip!);
}
