import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import { DAY, HOUR } from "../../lib/clock.ts";
import { firstFrom, getOrInsert } from "../../lib/collections.ts";
import type { Column } from "../../lib/column-file.ts";
import { clockShiftBefore, endOfSeam } from "./clock-change.ts";
import {
  allowsBoarding,
  type Line,
  type Network,
  type Pattern,
  type Station,
  timingOf,
} from "./network.ts";

/** One trip on one date. */
export interface DatedTrip {
  pattern: Pattern;
  /** Index into the pattern's trips. */
  trip: number;
  day: CalendarDay;
  /** The instant of its first departure. */
  start: number;
  timing: Column;
}

export interface Departure {
  datedTrip: DatedTrip;
  position: number;
  time: number;
}

/** Undefined in a timetable that was stored without its trips' ids. */
export function tripIdOf({ pattern, trip }: DatedTrip): string | undefined {
  return pattern.trips.id?.at(trip);
}

/** What the vehicle's sign says at a call, where the timetable gives that. */
export function headsignAt(
  { pattern, trip }: DatedTrip,
  position: number | undefined,
): string | undefined {
  const index = pattern.stopHeadsigns?.[position ?? -1] ?? pattern.trips.headsign?.[trip] ?? -1;
  return index < 0 ? undefined : pattern.line.network.headsigns[index];
}

/** For a dated trip whose times only stand for "about every so many seconds". */
export function headwayOf({ pattern, trip }: DatedTrip): number | undefined {
  return pattern.trips.headway?.[trip] || undefined;
}

/** One of a pattern's trips on a date, whether or not the calendar runs it then. */
export function datedTripOn(
  network: Network,
  pattern: Pattern,
  trip: number,
  day: CalendarDay,
): DatedTrip {
  const start = network.zone.serviceDayStart(day) + pattern.trips.start[trip];
  return { pattern, trip, day, start, timing: timingOf(pattern, trip) };
}

export function arrivalAt(datedTrip: DatedTrip, position: number): number {
  return datedTrip.start + datedTrip.timing[2 * position];
}

export function departureAt(datedTrip: DatedTrip, position: number): number {
  return datedTrip.start + datedTrip.timing[2 * position + 1];
}

export function isSameDatedTrip(a: DatedTrip | undefined, b: DatedTrip): boolean {
  return a?.pattern === b.pattern && a.trip === b.trip && a.day === b.day;
}

/** Dated trips, told apart by what they are and not by which object holds them. */
export class DatedTripSet {
  readonly #keys = new Map<Pattern, Set<number>>();

  add(datedTrip: DatedTrip): void {
    getOrInsert(this.#keys, datedTrip.pattern, () => new Set()).add(keyInPattern(datedTrip));
  }

  has(datedTrip: DatedTrip): boolean {
    return this.#keys.get(datedTrip.pattern)?.has(keyInPattern(datedTrip)) ?? false;
  }
}

function keyInPattern({ pattern, trip, day }: DatedTrip): number {
  return day * pattern.trips.start.length + trip;
}

/** The dated trips of these patterns that are under way at some time in the span, both ends included. */
export function tripsDuring(
  network: Network,
  patterns: readonly Pattern[],
  span: TimeSpan,
): DatedTrip[] {
  const datedTrips: DatedTrip[] = [];
  const { zone, calendar, longestDaySeconds } = network;
  const firstDay = zone.dayOf(span.from - longestDaySeconds + DAY) - 1;
  // On the night that clocks go forward, a service day starts before its midnight.
  for (let day = firstDay; day <= zone.dayOf(span.to) + 1; day++) {
    const dayStart = zone.serviceDayStart(day);
    if (dayStart - HOUR > span.to || dayStart + longestDaySeconds < span.from) continue;
    const running = calendar.servicesOn(day);
    const add = (pattern: Pattern, origin: number, from: number, until: number): void => {
      const { start: starts, service } = pattern.trips;
      const first = firstFrom(starts, span.from - origin - network.longestTripSeconds);
      for (let trip = first; starts[trip] < until && origin + starts[trip] <= span.to; trip++) {
        if (!running[service[trip]] || starts[trip] < from) continue;
        const start = origin + starts[trip];
        const timing = timingOf(pattern, trip);
        if (start + timing[timing.length - 1] >= span.from) {
          datedTrips.push({ pattern, trip, day, start, timing });
        }
      }
    };
    const shift = clockShiftBefore(zone, day);
    for (const pattern of patterns) {
      const seam = shift === 0 ? 0 : endOfSeam(pattern, day, shift);
      if (shift > 0) add(pattern, dayStart - shift, 0, seam);
      add(pattern, dayStart, shift < 0 ? seam : 0, Infinity);
    }
  }
  return datedTrips;
}

/** What a rider can board at a station in the span, soonest first. */
export function departuresFrom(
  network: Network,
  station: Station,
  lines: readonly Line[],
  span: TimeSpan,
): Departure[] {
  return station.calls
    .filter(({ pattern, position }) =>
      lines.includes(pattern.line) && allowsBoarding(pattern, position)
    )
    .flatMap(({ pattern, position }) =>
      tripsDuring(network, [pattern], span).map((datedTrip) => ({
        datedTrip,
        position,
        time: departureAt(datedTrip, position),
      }))
    )
    .filter(({ time }) => time >= span.from && time <= span.to)
    .sort((a, b) => a.time - b.time);
}

/** The first departure from any of these stations in the week after an instant. */
export function nextDeparture(
  network: Network,
  stations: readonly Station[],
  lines: readonly Line[],
  after: number,
): Departure | undefined {
  for (let from = after; from < after + 7 * DAY; from += DAY) {
    const [first] = stations
      .flatMap((station) => departuresFrom(network, station, lines, { from, to: from + DAY }))
      .sort((a, b) => a.time - b.time);
    if (first) return first;
  }
}

/** The boarding times of trips, in order, at each station that they call at. */
export function departuresByStation(
  datedTrips: readonly DatedTrip[],
  span: TimeSpan,
): Map<Station, number[]> {
  const times = new Map<Station, number[]>();
  for (const datedTrip of datedTrips) {
    datedTrip.pattern.stations.forEach((station, position) => {
      const time = departureAt(datedTrip, position);
      if (time < span.from || time > span.to || !allowsBoarding(datedTrip.pattern, position)) {
        return;
      }
      getOrInsert(times, station, () => []).push(time);
    });
  }
  for (const list of times.values()) list.sort((a, b) => a - b);
  return times;
}
