import type { CalendarDay } from "../../domain/calendar-day.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import type { Direction, Line, Platform, Station } from "../timetable/network.ts";

/**
 * What a notice closes. The first fields say which trips, each one narrowing them; the last say
 * where. With neither `platforms` nor `stretch`, those trips do not run at all.
 */
export interface Closure {
  lines: readonly Line[];
  routeId?: string;
  direction?: Direction;
  trip?: { id?: string; day?: CalendarDay; startTime?: number };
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
