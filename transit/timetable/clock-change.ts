import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY, HOUR } from "../../lib/clock.ts";
import type { Pattern } from "./network.ts";

// GTFS counts a day's times from noon less 12 hours. When the clocks change, that leaves an hour
// between two days' trips, or makes them overlap by one. A line that runs all night does neither.

/** With no longer than this between one day's last trip and the next day's first, a line runs all night. */
const ALL_NIGHT_HEADWAY_SECONDS = HOUR;
/** How long before and after a service day's start its times are in doubt. */
const DOUBTFUL_SECONDS = 3 * HOUR;

/** How much longer than 24 hours it is since the service day before began. Nearly always 0. */
export function clockShiftBefore(zone: TimeZone, day: CalendarDay): number {
  return zone.serviceDayStart(day) - zone.serviceDayStart(day - 1) - DAY;
}

export function isNearClockChange(zone: TimeZone, instant: number): boolean {
  const day = zone.dayOf(instant + DOUBTFUL_SECONDS);
  return clockShiftBefore(zone, day) !== 0 &&
    Math.abs(instant - zone.serviceDayStart(day)) <= DOUBTFUL_SECONDS;
}

/**
 * The trips of `day` that start before this, in seconds of the day, also run `shift` earlier to fill
 * the hole; or, where the days overlap, do not run. None do on a line that stops for the night.
 */
export function endOfSeam({ line, direction }: Pattern, day: CalendarDay, shift: number): number {
  const startsOn = (date: CalendarDay): number[] => {
    const running = line.network.calendar.servicesOn(date);
    return line.patterns.filter((pattern) => pattern.direction === direction)
      .flatMap(({ trips }) => [...trips.start].filter((_, trip) => running[trips.service[trip]]));
  };
  const last = startsOn(day - 1).reduce((a, b) => Math.max(a, b), -Infinity) - DAY;
  const first = startsOn(day).reduce((a, b) => Math.min(a, b), Infinity);
  const runsAllNight = Math.abs(first - last) <= ALL_NIGHT_HEADWAY_SECONDS;
  return runsAllNight ? first + Math.abs(shift) : 0;
}
