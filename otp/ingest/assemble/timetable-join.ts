import type { CalendarDay } from "../../../domain/calendar-day.ts";
import type { ScheduledTrip, TripPattern } from "../../../domain/schedule.ts";
import { passingsOf } from "../../../domain/stop-passings.ts";
import { DAY, HOUR } from "../../../lib/clock.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import { perValue } from "../../../lib/memo.ts";
import { median } from "../../../lib/statistics.ts";
import { UNNAMED } from "../../store/codes.ts";
import type { NameKind } from "../../store/trip-files.ts";
import { keyOf, type Names, withoutPointZero } from "../check/names.ts";
import type { Notes } from "../check/notes.ts";
import { timeOfDay } from "../check/trip-recorder.ts";
import {
  CLOCK_ONLY,
  DEGREE,
  NOT_A_TIMEPOINT,
  NOT_THE_END,
  PING,
  SEQUENCE_SCALE,
  UNLISTED,
} from "../check/visit-recorder.ts";
import type { Timetables } from "../timetables.ts";
import { moveOn } from "./running-order.ts";
import { isScheduled, seenAt, type Visit } from "./visit.ts";

/** A row further than this from a trip's times is not of that trip. */
const SAME_TRIP_SECONDS = 12 * HOUR;

export interface JoinRules {
  /** Whether the export says for itself which stops are timepoints. */
  namesTimepoints: boolean;
  /** Whether its dates are those of the clock, so that a trip after midnight has the next day's. */
  hasClockDates: boolean;
  needsTimetable: boolean;
}

/** Gives an export's rows what only the timetable knows: their times, routes, timepoints and service dates. */
export class TimetableJoin {
  /** By pattern, the positions of each of the export's stops. */
  readonly #positions = perValue((_: TripPattern) => new Map<number, number[]>());
  readonly #stopCodes = perValue(({ stops }: TripPattern) =>
    stops.map(({ id }) => this.names.stop.codeOf(id))
  );
  readonly #routeCode = perValue(({ routeId }: TripPattern) => this.names.route.codeOf(routeId));

  constructor(
    readonly timetables: Timetables,
    readonly rules: JoinRules,
    readonly names: Record<NameKind, Names>,
    readonly notes: Notes,
  ) {}

  /** The rows of one trip id, parted by the timetable's trip that they are of. */
  complete(id: string, all: Visit[]): Visit[][] {
    // Positions add nothing to visits that the export also has.
    const rows = all.some(({ flags }) => !(flags & PING))
      ? all.filter(({ flags }) => !(flags & PING))
      : all;
    const found = new Map<CalendarDay, ScheduledTrip[]>();
    const tripsOn = (day: CalendarDay): ScheduledTrip[] =>
      getOrInsert(
        found,
        day,
        () => this.timetables.on(day)?.tripsNamed(withoutPointZero(id), day) ?? [],
      );
    return [...Map.groupBy(rows, (row) => this.#tripOf(row, tripsOn))].flatMap(([trip, own]) => {
      if (!trip) return this.#unlisted(own);
      return [own[0].flags & PING ? this.#visitsFromPings(trip, own) : this.#fill(trip, own)];
    });
  }

  #tripOf(row: Visit, tripsOn: (day: CalendarDay) => ScheduledTrip[]): ScheduledTrip | undefined {
    const time = row.due || seenAt(row);
    const isGiven = !Number.isNaN(row.serviceDay);
    const day = isGiven ? row.serviceDay : Math.floor((time + row.wallShift) / DAY);
    if (!row.isDated || Number.isNaN(day)) return undefined;
    const stated = isGiven && !this.rules.hasClockDates ? tripsOn(day) : [];
    if (stated.length === 1) return stated[0];
    const apart = ({ start, timing }: ScheduledTrip): number =>
      Math.abs(start + timing.at(-1)! / 2 - time) || 0;
    const [nearest] = (stated.length > 0 ? stated : [day, day - 1, day + 1].flatMap(tripsOn))
      .toSorted((a, b) => apart(a) - apart(b));
    const isNear = nearest &&
      (stated.length > 0 || apart(nearest) < SAME_TRIP_SECONDS + nearest.timing.at(-1)! / 2);
    return isNear ? nearest : undefined;
  }

  /** A trip that the timetable lacks keeps its own rows. Its positions make one row for each date. */
  #unlisted(rows: Visit[]): Visit[][] {
    if (!this.rules.needsTimetable) return [rows];
    const dayOf = (row: Visit): number =>
      row.serviceDay || Math.floor((seenAt(row) + row.wallShift) / DAY);
    return [...Map.groupBy(rows, dayOf).values()].map((ofDay) =>
      (ofDay[0].flags & PING ? ofDay.slice(0, 1) : ofDay).map((row) => ({
        ...row,
        flags: row.flags | UNLISTED,
      }))
    );
  }

  #fill(trip: ScheduledTrip, rows: Visit[]): Visit[] {
    const { pattern: { stops }, start, timing } = trip;
    const positions = this.#positionsOf(trip, rows);
    rows.forEach((row, at) => {
      const position = positions[at];
      row.serviceDay = trip.day;
      row.route ||= this.#routeCode(trip.pattern);
      if (position < 0) return void (isScheduled(row) || this.notes.add("unknown_stop", row));
      row.stop ||= this.#stopCodes(trip.pattern)[position];
      if (!this.rules.namesTimepoints && !stops[position].isTimepoint) row.flags |= NOT_A_TIMEPOINT;
      if (position < stops.length - 1) row.flags |= NOT_THE_END;
      const due = start + timing[2 * position];
      if (row.flags & CLOCK_ONLY) {
        const days = Math.round((due - (row.due || seenAt(row))) / DAY);
        if (days) moveOn(row, days, this.timetables.zone);
        row.flags &= ~CLOCK_ONLY;
      }
      if (!this.rules.needsTimetable) return;
      row.due = row.scheduledArrival = due;
      row.scheduledDeparture = start + timing[2 * position + 1];
      row.sequence = position;
      row.wallShift = this.timetables.zone.offsetAt(due);
    });
    // A stop that the trip was not due at cannot be put in its order.
    const placed = rows.filter((row) => isScheduled(row) || !this.rules.needsTimetable);
    return placed.length > 0 ? placed : rows;
  }

  /** -1 for a row that is at none of the trip's stops. */
  #positionsOf({ pattern, start, timing }: ScheduledTrip, rows: Visit[]): number[] {
    const { stops } = pattern;
    const bySequence = (row: Visit): number =>
      stops.findIndex(({ sequence }) => sequence * SEQUENCE_SCALE === row.sequence);
    if (rows.every(({ stop }) => stop === UNNAMED)) {
      // TIDES counts a trip's stops from 1, whatever numbers the timetable gives them.
      const [stated, counted] = [
        rows.map(bySequence),
        rows.map(({ sequence }) => sequence / SEQUENCE_SCALE - 1),
      ];
      const isCounted = stated.includes(-1) && counted.every((position) => stops[position]);
      return isCounted ? counted : stated;
    }
    const known = this.#positions(pattern);
    const choices = rows.map(({ stop }) =>
      getOrInsert(known, stop, () => {
        const key = keyOf(this.names.stop.list[stop - 1] ?? "");
        return stops.flatMap(({ names }, position) =>
          names.some((name) => keyOf(name) === key) ? [position] : []
        );
      })
    );
    if (choices.every(({ length }) => length === 1)) return choices.map(([position]) => position);

    // At a stop that is passed twice, the pass that makes the trip as late as it is elsewhere.
    const delayAt = (row: Visit, position: number): number =>
      timeOfDay((row.due || seenAt(row)) - start - timing[2 * position] + DAY / 2) - DAY / 2;
    const usual = median(
      rows.flatMap((row, at) => choices[at].length === 1 ? delayAt(row, choices[at][0]) || 0 : []),
    ) ?? 0;
    return rows.map((row, at) => {
      const stated = bySequence(row);
      if (choices[at].includes(stated)) return stated;
      const apart = (position: number): number => Math.abs(delayAt(row, position) - usual);
      return choices[at].toSorted((a, b) => apart(a) - apart(b))[0] ?? -1;
    });
  }

  #visitsFromPings({ pattern, day, start, timing }: ScheduledTrip, rows: Visit[]): Visit[] {
    const pings = rows.map((row) => ({
      time: row.actualDeparture,
      lat: row.latitude / DEGREE,
      lon: row.longitude / DEGREE,
    }));
    const middle = rows[rows.length >> 1];
    // A log with times of day alone may run past midnight.
    for (const ping of middle.flags & CLOCK_ONLY ? pings : []) {
      ping.time += Math.round((start - ping.time) / DAY) * DAY;
    }
    return passingsOf(pattern, pings).map(({ arrival, departure }, position) => ({
      ...middle,
      line: rows[0].line,
      sheet: rows[0].sheet,
      route: middle.route || this.#routeCode(pattern),
      direction: middle.direction || this.names.direction.codeOf(String(pattern.direction)),
      stop: this.#stopCodes(pattern)[position],
      serviceDay: day,
      sequence: position,
      due: start + timing[2 * position],
      scheduledArrival: start + timing[2 * position],
      scheduledDeparture: start + timing[2 * position + 1],
      actualArrival: arrival,
      actualDeparture: departure,
      wallShift: this.timetables.zone.offsetAt(start),
      flags: pattern.stops[position].isTimepoint ? 0 : NOT_A_TIMEPOINT,
    }));
  }
}
