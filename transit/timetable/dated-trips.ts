import type { CalendarDay } from "../../domain/calendar-day.ts";
import { DAY, HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { clockShiftBefore, endOfSeam } from "./clock-change.ts";
import { allowsBoarding, type Line, type Network, type Pattern, type Station } from "./network.ts";

/** One trip on one date. */
export interface Run {
  pattern: Pattern;
  /** Index into the pattern's trips. */
  trip: number;
  day: CalendarDay;
  /** The instant of its first departure. */
  start: number;
  timing: number[];
}

export interface Departure {
  run: Run;
  position: number;
  time: number;
}

/** A span of time, both ends included. */
export interface Span {
  from: number;
  to: number;
}

/** Undefined in a timetable that was stored without its trips' ids. */
export function tripIdOf({ pattern, trip }: Run): string | undefined {
  return pattern.trips.id?.[trip];
}

/** What the vehicle's sign says at a call, where the timetable gives that. */
export function headsignAt(
  { pattern, trip }: Run,
  position: number | undefined,
): string | undefined {
  const index = pattern.stopHeadsigns?.[position ?? -1] ?? pattern.trips.headsign?.[trip] ?? -1;
  return index < 0 ? undefined : pattern.line.network.headsigns[index];
}

/** For a run whose times only stand for "about every so many seconds". */
export function headwayOf({ pattern, trip }: Run): number | undefined {
  return pattern.trips.headway?.[trip] || undefined;
}

/** One of a pattern's trips on a date, whether or not the calendar runs it then. */
export function runOn(network: Network, pattern: Pattern, trip: number, day: CalendarDay): Run {
  const start = network.zone.serviceDayStart(day) + pattern.trips.start[trip];
  return { pattern, trip, day, start, timing: pattern.timings[pattern.trips.timing[trip]] };
}

export function arrivalAt(run: Run, position: number): number {
  return run.start + run.timing[2 * position];
}

export function departureAt(run: Run, position: number): number {
  return run.start + run.timing[2 * position + 1];
}

/** Runs, told apart by what they are and not by which object holds them. */
export class RunSet {
  readonly #keys = new Map<Pattern, Set<number>>();

  add(run: Run): void {
    getOrInsert(this.#keys, run.pattern, () => new Set()).add(keyInPattern(run));
  }

  has(run: Run): boolean {
    return this.#keys.get(run.pattern)?.has(keyInPattern(run)) ?? false;
  }
}

function keyInPattern({ pattern, trip, day }: Run): number {
  return day * pattern.trips.start.length + trip;
}

/** The runs of these patterns that are under way at some time in the span. */
export function runsDuring(network: Network, patterns: readonly Pattern[], span: Span): Run[] {
  const runs: Run[] = [];
  const { zone, calendar, longestDaySeconds } = network;
  const firstDay = zone.dayOf(span.from - longestDaySeconds + DAY) - 1;
  // On the night that clocks go forward, a service day starts before its midnight.
  for (let day = firstDay; day <= zone.dayOf(span.to) + 1; day++) {
    const dayStart = zone.serviceDayStart(day);
    if (dayStart - HOUR > span.to || dayStart + longestDaySeconds < span.from) continue;
    const running = calendar.servicesOn(day);
    const add = (pattern: Pattern, origin: number, from: number, until: number): void => {
      const { start: starts, service, timing: timingIndexes } = pattern.trips;
      for (let trip = 0; starts[trip] < until && origin + starts[trip] <= span.to; trip++) {
        if (!running[service[trip]] || starts[trip] < from) continue;
        const start = origin + starts[trip];
        const timing = pattern.timings[timingIndexes[trip]];
        if (start + timing[timing.length - 1] >= span.from) {
          runs.push({ pattern, trip, day, start, timing });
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
  return runs;
}

/** What a rider can board at a station in the span, soonest first. */
export function departuresFrom(
  network: Network,
  station: Station,
  lines: readonly Line[],
  span: Span,
): Departure[] {
  return station.calls
    .filter(({ pattern, position }) =>
      lines.includes(pattern.line) && allowsBoarding(pattern, position)
    )
    .flatMap(({ pattern, position }) =>
      runsDuring(network, [pattern], span).map((run) => ({
        run,
        position,
        time: departureAt(run, position),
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

/** The boarding times of runs, in order, at each station that they call at. */
export function departuresByStation(runs: readonly Run[], span: Span): Map<Station, number[]> {
  const times = new Map<Station, number[]>();
  for (const run of runs) {
    run.pattern.stations.forEach((station, position) => {
      const time = departureAt(run, position);
      if (time < span.from || time > span.to || !allowsBoarding(run.pattern, position)) return;
      getOrInsert(times, station, () => []).push(time);
    });
  }
  for (const list of times.values()) list.sort((a, b) => a - b);
  return times;
}

export function gapsBetween(times: readonly number[]): number[] {
  return times.slice(1).map((time, index) => time - times[index]);
}
