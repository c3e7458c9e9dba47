import type { CalendarDay } from "../../domain/calendar-day.ts";
import { intersectSpans, joinSpans, secondsIn, type TimeSpan } from "../../domain/time-span.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { firstFrom } from "../../lib/first-from.ts";
import type { Line } from "../../transit/timetable/network.ts";
import { ASKED, type Slot } from "./period.ts";
import {
  laneKey,
  LONGEST_WAIT_SECONDS,
  type TimetabledDay,
  timetabledDay,
  type TimetabledLane,
} from "./scheduled-departures.ts";
import type { Silence, Window } from "./service-query.ts";
import type { ServiceTotals } from "./totals.ts";

/** A gap up to this is a wait wherever it falls. A longer one may be an hour with no service due. */
export const SURE_WAIT_SECONDS = 30 * MINUTE;
/** At a station that a rider names, a stand-in timetable cannot excuse a gap up to this. */
const SURE_WAIT_AT_STATION_SECONDS = 90 * MINUTE;

type Place = Pick<TimetabledLane, "direction" | "station">;

/** Timetabled hours in which nothing left a station. */
export interface Closed extends TimeSpan {
  line: Line;
  station: number;
}

export interface LineQuestion {
  index: number;
  /** The line, then its variants. */
  lines: readonly Line[];
  covered: readonly TimeSpan[];
  isAsked(lane: Place): boolean;
  isAtStation: boolean;
}

/** One line's part in a question: when it was covered, and its record beside its timetable. */
export class LineRecord {
  readonly windows: Window[] = [];
  readonly closures: Closed[] = [];
  readonly #days = new Map<CalendarDay, TimetabledDay>();

  constructor(
    private readonly question: LineQuestion,
    private readonly totals: ServiceTotals,
    slots: readonly Slot[],
  ) {
    const { index: line, covered } = question;
    for (const slot of slots) {
      const parts = intersectSpans([slot], covered);
      totals.addCoverage(slot, line, secondsIn(parts));
      for (const { from, to } of parts) {
        const coveredUntil = covered.find((span) => span.to >= to)!.to;
        const { day, period } = slot;
        const group = totals.groupOf(slot, line);
        this.windows.push({ from, to, coveredUntil, line, day, period, group });
      }
    }
  }

  /** Sums the timetable's gaps over the same hours as the record's. */
  addTimetable(): void {
    for (const window of this.windows) {
      for (const { day, from, to } of this.#byDay(window)) {
        const { midnight, lanes } = this.#timetable(day);
        for (const lane of lanes.values()) {
          if (!this.question.isAsked(lane)) continue;
          const { times, longestGap } = lane;
          let seconds = 0;
          let squares = 0;
          for (let at = firstFrom(times, from - midnight); times[at] < to - midnight; at++) {
            const gap = times[at + 1] - times[at];
            if (!(gap <= longestGap && midnight + times[at + 1] <= window.coveredUntil)) continue;
            seconds += gap;
            squares += gap * gap;
          }
          if (seconds === 0) continue;
          for (const tally of this.totals.talliesOf(window, lane.station)) {
            tally.scheduled.add(seconds, squares);
          }
        }
      }
    }
  }

  /** Call after `addTimetable`, which finds the lanes in which nothing at all was seen. */
  addSilences(silences: readonly Silence[]): void {
    const seen = new Set(silences.map(laneKey));
    const { calendar } = this.question.lines[0].network;
    // A stand-in timetable may send a line where it never went in those weeks.
    const inForce = [...this.#days].filter(([day]) => calendar.covers(day));
    const unseen = new Map(
      inForce.flatMap(([, { lanes }]) => [...lanes])
        .filter(([key, lane]) => !seen.has(key) && this.question.isAsked(lane)),
    );
    for (const lane of unseen.values()) this.#addSilence(lane, -Infinity, Infinity);
    for (const silence of silences) {
      this.#addSilence(silence, silence.from ?? -Infinity, silence.to ?? Infinity);
    }
  }

  #addSilence(lane: Place, from: number, to: number): void {
    const { covered, isAtStation, lines: [line] } = this.question;
    const { calendar, zone } = line.network;
    const isWhole = covered.some((span) => span.from <= from && to <= span.to);
    const isSure = isWhole && isAtStation && to - from <= SURE_WAIT_AT_STATION_SECONDS &&
      !calendar.covers(zone.dayOf(from));
    const stretches = isSure
      ? [{ from, to }]
      : this.#served(lane, intersectSpans([{ from, to }], covered));
    for (const stretch of stretches) {
      const length = stretch.to - stretch.from;
      const isClosure = length > LONGEST_WAIT_SECONDS;
      if (!isClosure && !(isWhole && length > SURE_WAIT_SECONDS)) continue;
      const windows = this.windows.filter((one) => one.from < stretch.to && one.to > stretch.from);
      for (const window of windows) {
        const [part] = intersectSpans([stretch], [window]);
        for (const tally of this.totals.talliesOf(window, lane.station)) {
          if (isClosure) tally.closedSeconds += part.to - part.from;
          else tally.addWaits(stretch.to - part.to, stretch.to - part.from);
          tally.noteGap(length);
        }
      }
      if (isClosure && windows.some(({ period }) => period === ASKED)) {
        this.closures.push({ ...stretch, line, station: lane.station });
      }
    }
  }

  /** The parts of some spans in which the timetable has service. */
  #served(lane: Place, spans: readonly TimeSpan[]): TimeSpan[] {
    return joinSpans(
      spans.flatMap((span) => this.#byDay(span)).flatMap((part) => {
        const { midnight, lanes } = this.#timetable(part.day);
        const served = (lanes.get(laneKey(lane))?.served ?? [])
          .map(({ from, to }) => ({ from: midnight + from, to: midnight + to }));
        return intersectSpans(served, [part]);
      }),
    );
  }

  #byDay({ from, to }: TimeSpan): (TimeSpan & { day: CalendarDay })[] {
    const { zone } = this.question.lines[0].network;
    const first = zone.dayOf(from);
    return Array.from({ length: zone.dayOf(to - 1) - first + 1 }, (_, at) => ({
      day: first + at,
      from: Math.max(from, zone.instantAt((first + at) * DAY)),
      to: Math.min(to, zone.instantAt((first + at + 1) * DAY)),
    }));
  }

  #timetable(day: CalendarDay): TimetabledDay {
    return getOrInsert(this.#days, day, () => timetabledDay(this.question.lines, day));
  }
}
