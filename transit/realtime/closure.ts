import type { CalendarDay } from "../../domain/calendar-day.ts";
import { getOrInsert, unique } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import { tripIdOf } from "../timetable/dated-trips.ts";
import type { Direction, Line, Pattern, Platform, Station } from "../timetable/network.ts";
import type { TripInstance } from "./trip-instances.ts";

/** Some trips. Each field narrows them. */
export interface TripChoice {
  lines: readonly Line[];
  routeId?: string;
  direction?: Direction;
  trip?: { id?: string; day?: CalendarDay; startTime?: number };
}

/** What a notice closes. With neither `platforms` nor `stretch`, its trips do not run at all. */
export interface Closure extends TripChoice {
  /** Local clock times, in seconds after midnight, that narrow the notice's periods. */
  hours?: readonly { from: number; to: number }[];
  /** They pass these without stopping. */
  platforms?: ReadonlySet<Platform>;
  /** They do not travel between any two of these. Its end stations are still served from outside. */
  stretch?: ReadonlySet<Station>;
}

export function platformsOf(stations: Iterable<Station>): Set<Platform> {
  return new Set([...stations].flatMap(({ platforms }) => platforms));
}

export function closesWholeTrips({ platforms, stretch }: Closure): boolean {
  return !platforms && !stretch;
}

/** Whether it stops every trip of its lines. */
export function isSuspension(closure: Closure): boolean {
  const { routeId, direction, trip } = closure;
  return closesWholeTrips(closure) && !trip && direction === undefined &&
    (routeId === undefined || closure.lines.every(({ routeIds }) => routeIds.length === 1));
}

const crossings = perValue((_: Closure) => new Map<string, boolean>());

/** An express may run over part of a stretch without calling anywhere on it. */
export function crossesStretch(closure: Closure, from: Station, to: Station): boolean {
  const { stretch, lines } = closure;
  if (!stretch) return false;
  if (stretch.has(from) && stretch.has(to)) return true;
  return getOrInsert(
    crossings(closure),
    `${from.index} ${to.index}`,
    () =>
      from.calls.some(({ pattern: { line, stations }, position }) => {
        if (!lines.includes(line)) return false;
        const way = stations.slice(position, stations.indexOf(to, position) + 1);
        return way.some((station, at) => stretch.has(station) && stretch.has(way[at + 1]));
      }),
  );
}

/** The same for closures that mean the same, from whichever copy of a feed. */
export const signatureOf = perValue(({ lines, platforms, stretch, ...rest }: Closure): string =>
  JSON.stringify([
    lines.map(({ id }) => id),
    platforms && [...platforms].map(({ index }) => index),
    stretch && [...stretch].map(({ index }) => index),
    rest,
  ])
);

export function isChosen(
  { lines, direction, routeId, trip }: TripChoice,
  { stopPattern, datedTrip, live }: TripInstance,
): boolean {
  if (!lines.includes(stopPattern.line)) return false;
  if (direction !== undefined && direction !== (stopPattern.direction ?? direction)) return false;
  if (routeId !== undefined && datedTrip && datedTrip.pattern.routeId !== routeId) return false;
  if (!trip) return true;
  const isNamed = !trip.id || trip.id === live?.id ||
    datedTrip !== undefined && trip.id === tripIdOf(datedTrip);
  const day = datedTrip?.day ?? live?.serviceDay;
  const startTime = datedTrip?.pattern.trips.start[datedTrip.trip];
  return isNamed && (trip.day ?? day) === day && (trip.startTime ?? startTime) === startTime;
}

/** Every way that these patterns go from one complex to another, both ends included. */
export function waysOf(
  patterns: readonly Pattern[],
  from: Station,
  to: Station,
): { pattern: Pattern; stations: Station[] }[] {
  return patterns.flatMap((pattern) => {
    const first = pattern.stations.findIndex(({ complex }) => complex === from.complex);
    const last = pattern.stations.findIndex(({ complex }) => complex === to.complex);
    return first >= 0 && last > first
      ? [{ pattern, stations: pattern.stations.slice(first, last + 1) }]
      : [];
  });
}

/** Every station on any way between two, in either direction. */
export function stretchBetween(patterns: readonly Pattern[], a: Station, b: Station): Station[] {
  return unique(
    [...waysOf(patterns, a, b), ...waysOf(patterns, b, a)].flatMap(({ stations }) => stations),
  );
}
