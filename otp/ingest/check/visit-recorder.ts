import { BatchBuilder } from "../../../db/batch.ts";
import { DAY } from "../../../lib/clock.ts";
import { knownOr, UNKNOWN } from "../../store/codes.ts";
import { NAME_KINDS } from "../../store/trip-files.ts";
import { isMissing } from "../read/cell-text.ts";
import { plain, readNumber, textOf } from "../read/cells.ts";
import { readEvent, readFlag } from "../read/flags.ts";
import { Fingerprint } from "./hashing.ts";
import { withoutPointZero } from "./names.ts";
import type { RowFacts } from "./row-facts.ts";

/** Sequence numbers are kept in hundredths, since a stop put in later may be numbered 2.5. */
export const SEQUENCE_SCALE = 100;
const LARGEST_SEQUENCE = 10_000_000;

const NOWHERE = [0, 0];

export const SKIPPED = 1;
export const NOT_A_TIMEPOINT = 2;
/** Its times have no date of their own, so they may belong to the day after the service date. */
export const CLOCK_ONLY = 4;
/** It names no trip, so the row stands alone. */
export const ALONE = 8;
/** Its one time is of that event. */
export const ARRIVES = 16;
export const LEAVES = 32;
/** It is a position, at the time of its departure. */
export const PING = 64;
/** The timetable goes on from here. */
export const NOT_THE_END = 128;
/** It needs the timetable, which lacks its trip. */
export const UNLISTED = 256;
/** Positions are kept in millionths of a degree. */
export const DEGREE = 1_000_000;

/**
 * A stop's row, waiting to be sorted into its trip. Its times are seconds from the UTC midnight of
 * `day`, and `wall_shift` makes them local. `key` is a hash of the trip's id. To save space,
 * `trip_id` is empty where the row before has the same key and `service_day`.
 */
export const VISIT_ROW = {
  integers: [
    "service_day",
    "key_low",
    "key_high",
    ...NAME_KINDS,
    "sheet",
    "line",
    "sequence",
    "day",
    "scheduled_arrival",
    "scheduled_departure",
    "actual_arrival",
    "actual_departure",
    "wall_shift",
    "utc_offset",
    "basis",
    "flags",
    "faults",
    "passengers",
    "latitude",
    "longitude",
  ],
  texts: ["trip_id", "detail"],
} as const;

export type VisitRowInteger = typeof VISIT_ROW.integers[number];

/** Reads each row that is a visit to one stop. It is judged later, with the rest of its trip. */
export class VisitRecorder {
  readonly rows: BatchBuilder<VisitRowInteger, "trip_id" | "detail"> = new BatchBuilder(VISIT_ROW);
  readonly #key = new Fingerprint();
  #lastId = "";
  #lastDay = NaN;

  constructor(readonly facts: RowFacts) {}

  record(cells: readonly string[], line: number, flaw: string | undefined): void {
    const { facts } = this;
    const { columns } = facts.rules.layout;
    const sequence = this.#readSequence(cells);
    const hasId = textOf(cells, columns.trip_id) !== "";
    const isPing = columns.latitude.length > 0;
    const [latitude, longitude] = isPing
      ? [columns.latitude, columns.longitude].map((column) => readDegrees(textOf(cells, column)))
      : NOWHERE;
    if (columns.stop_sequence.length && Number.isNaN(sequence)) {
      flaw ??= "its stop sequence is not a number";
    }

    facts.read(cells, line, flaw);
    if (
      isPing &&
      (!hasId || facts.faults || !(latitude && longitude) ||
        !facts.timeline.cells.actualDeparture.isRead)
    ) {
      return facts.note("unplaced_ping");
    }
    if (!hasId && !flaw) facts.note("no_trip_id");
    const event = columns.event.length ? this.#readEvent(cells) : 0;
    const row = this.rows.addRow();
    const { integers: visit, texts } = this.rows;
    texts.detail[row] = facts.detail;
    visit.route[row] = facts.route;
    visit.vehicle[row] = facts.vehicle;
    visit.device[row] = facts.device;
    visit.direction[row] = facts.direction;
    visit.depot[row] = facts.depot;
    visit.driver[row] = facts.driver;
    visit.stop[row] = facts.stop;
    visit.sheet[row] = facts.sheet;
    visit.line[row] = line;
    visit.sequence[row] = knownOr(sequence);
    visit.faults[row] = facts.faults;
    visit.latitude[row] = latitude;
    visit.longitude[row] = longitude;
    visit.passengers[row] = knownOr(facts.passengers);
    visit.flags[row] = (facts.isCancelled ? SKIPPED : 0) | (hasId || flaw ? 0 : ALONE) | event |
      (isPing ? PING : 0) |
      (flaw || this.#isTimepoint(cells) ? 0 : NOT_A_TIMEPOINT) |
      (facts.timeline.cells.times.some((time) => time.isDated) ? 0 : CLOCK_ONLY);
    this.#recordTimes(row);
    this.#recordKey(row, cells);
  }

  #readSequence(cells: readonly string[]): number {
    const text = textOf(cells, this.facts.rules.layout.columns.stop_sequence);
    if (!text) return NaN;
    const number = Number.isInteger(+text) ? +text : readNumber(plain(text));
    return Math.abs(number) < LARGEST_SEQUENCE ? Math.round(number * SEQUENCE_SCALE) : NaN;
  }

  #readEvent(cells: readonly string[]): number {
    const { layout, profile } = this.facts.rules;
    const text = textOf(cells, layout.columns.event);
    const event = readEvent(text, profile);
    if (event) return event === "arrival" ? ARRIVES : LEAVES;
    if (!isMissing(text)) this.facts.note("unknown_event", text);
    return 0;
  }

  #isTimepoint(cells: readonly string[]): boolean {
    const text = textOf(cells, this.facts.rules.layout.columns.timepoint);
    if (isMissing(text) || text === "1" || text === "true") return true;
    const flag = text === "0" || text === "false" ? false : readFlag(text);
    if (flag === undefined) this.facts.note("unknown_timepoint", text);
    return flag ?? true;
  }

  #recordTimes(row: number): void {
    const { timeline } = this.facts;
    const { scheduledArrival: arrive, scheduledDeparture: leave, times } = timeline.cells;
    const visit = this.rows.integers;
    const midnight = (timeline.day || 0) * DAY;
    const came = timeline.cells.actualArrival.instant;
    const left = timeline.cells.actualDeparture.instant;
    const any = times.find((time) => time.isRead);
    visit.day[row] = knownOr(timeline.day);
    visit.scheduled_arrival[row] = knownOr(arrive.instant - midnight);
    visit.scheduled_departure[row] = knownOr(leave.instant - midnight);
    visit.actual_arrival[row] = knownOr(
      (Number.isNaN(came) ? arrive.instant + timeline.arrivalDelay : came) - midnight,
    );
    visit.actual_departure[row] = knownOr(
      (Number.isNaN(left) ? leave.instant + timeline.departureDelay : left) - midnight,
    );
    visit.wall_shift[row] = any ? any.wall - any.instant : 0;
    visit.utc_offset[row] = knownOr(timeline.offset);
    visit.basis[row] = any ? timeline.basis : UNKNOWN;
  }

  #recordKey(row: number, cells: readonly string[]): void {
    const { id, timeline } = this.facts;
    const { integers: visit, texts } = this.rows;
    const day = knownOr(timeline.cells.serviceDay);
    const isNew = !id || id !== this.#lastId || day !== this.#lastDay;
    if (isNew) {
      this.#key.reset();
      this.#key.addText(1, id ? withoutPointZero(id) : cells.join("\n"));
      this.#lastId = id;
      this.#lastDay = day;
    }
    texts.trip_id[row] = isNew ? id : "";
    visit.service_day[row] = day;
    visit.key_low[row] = this.#key.low;
    visit.key_high[row] = this.#key.high;
  }
}

/** Zero for what is none. */
function readDegrees(text: string): number {
  const degrees = Number(text) || Number(plain(text).replace(",", "."));
  return Math.abs(degrees) <= 180 ? Math.round(degrees * DEGREE) : 0;
}
