import type { TimeZone } from "../../../domain/time-zone.ts";
import { DAY } from "../../../lib/clock.ts";
import type { TripEvent } from "../../store/dataset.ts";
import { bitOf, type Reason } from "../../store/faults.ts";
import { quote } from "../../wording.ts";
import type { Profile } from "../profile.ts";
import { isMissing } from "../read/cell-text.ts";
import { partsOf, plain, readDelay, readMinutes, readOffset, textOf } from "../read/cells.ts";
import type { DateReader } from "../read/date-reader.ts";
import type { Field } from "../read/header-words.ts";
import { headersOf, type Layout, type TimeColumn, type TimeField, unitOf } from "../read/layout.ts";
import { Moment } from "../read/moment.ts";
import type { TimeReader } from "../read/time-reader.ts";

/** Further than this from its schedule, a time has the wrong date. */
export const LONGEST_DELAY = 7 * DAY;

/** 1970-01-01, 1900-01-01 and 1899-12-30. */
const DAYS_ZERO = [0, -25_567, -25_569];

/** One of a row's four times. */
export class RowTime extends Moment {
  /** NaN when the row does not give it. */
  instant = NaN;
  /** What the operator's clocks showed. */
  wall = NaN;
  readonly isActual: boolean;

  constructor(readonly field: TimeField, readonly column: TimeColumn | undefined) {
    super();
    this.isActual = field.startsWith("actual");
  }

  get isRead(): boolean {
    return !Number.isNaN(this.seconds);
  }

  get isDated(): boolean {
    return !Number.isNaN(this.day);
  }
}

export interface TimeRules {
  layout: Layout;
  profile: Profile;
  zone?: TimeZone;
  dates: DateReader;
  times: TimeReader;
}

/** Reads the cells that say when, and keeps what is wrong with them. Reused for every row. */
export class TimeCells {
  readonly scheduledDeparture: RowTime;
  readonly actualDeparture: RowTime;
  readonly scheduledArrival: RowTime;
  readonly actualArrival: RowTime;
  /** The times that have a column. */
  readonly times: RowTime[];
  /** These four are NaN where the row does not give them. */
  serviceDay = NaN;
  runtime = NaN;
  departureDelay = NaN;
  arrivalDelay = NaN;
  faults = 0;
  detail = "";
  readonly #rules: TimeRules;
  /** A blank in any other field is no fault. */
  readonly #needed: Set<Field>;
  readonly #units: Record<TripEvent, Profile["delay_unit"]>;
  #cells: readonly string[] = [];

  constructor(rules: TimeRules) {
    this.#rules = rules;
    this.#needed = new Set(neededFields(rules.layout));
    this.#units = {
      departure: unitOf(rules.layout, "departure_delay", rules.profile),
      arrival: unitOf(rules.layout, "arrival_delay", rules.profile),
    };
    const timeOf = (field: TimeField): RowTime => new RowTime(field, rules.layout.times[field]);
    this.scheduledDeparture = timeOf("scheduled_departure");
    this.actualDeparture = timeOf("actual_departure");
    this.scheduledArrival = timeOf("scheduled_arrival");
    this.actualArrival = timeOf("actual_arrival");
    this.times = [
      this.scheduledDeparture,
      this.actualDeparture,
      this.scheduledArrival,
      this.actualArrival,
    ].filter((time) => time.column);
  }

  read(cells: readonly string[]): void {
    const { layout: { columns }, dates } = this.#rules;
    this.#cells = cells;
    this.faults = 0;
    this.detail = "";
    if (columns.service_date.length) {
      this.serviceDay = dates.readCells(cells, columns.service_date);
      if (Number.isNaN(this.serviceDay)) this.#faultUnreadable("service_date", "date");
    }
    const rowOffset = columns.utc_offset.length ? this.#readOffset() : NaN;
    for (const time of this.times) this.#readTime(time, rowOffset);
    this.#dropDummyDates();
    if (dates.isInDoubt && columns.service_date.length) {
      dates.corroborate(partsOf(cells, columns.service_date, "-"), this.#isoDay());
    }
    if (columns.scheduled_runtime_min.length) this.runtime = this.#readRuntime();
    if (columns.departure_delay.length) this.departureDelay = this.#readDelay("departure");
    if (columns.arrival_delay.length) this.arrivalDelay = this.#readDelay("arrival");
  }

  fault(reason: Reason, detail: string): void {
    this.faults |= bitOf(reason);
    this.detail += this.detail ? `; ${detail}` : detail;
  }

  quotedCell(field: Field): string {
    return `${headersOf(this.#rules.layout, field)} ${quote(this.#text(field))}`;
  }

  /** A database may put a time of day on the first date of its calendar, and call that UTC. */
  #dropDummyDates(): void {
    const first = this.times.find((time) => time.isRead);
    if (!first || !(first.day <= 1) || first.isActual && first.seconds === 0) return;
    const zero = DAYS_ZERO.find((day) => first.day === day || first.day === day + 1) ?? NaN;
    for (const time of this.times) {
      const days = time.day - zero;
      if (days === 0 || days === 1) time.set(NaN, time.seconds + days * DAY, time.offset || NaN);
    }
  }

  #readOffset(): number {
    const offset = readOffset(plain(this.#text("utc_offset")));
    if (Number.isNaN(offset)) this.#faultUnreadable("utc_offset", "UTC offset");
    return offset;
  }

  #readTime(time: RowTime, rowOffset: number): void {
    const { profile: { placeholders }, times } = this.#rules;
    if (time.isActual && placeholders && this.#isPlaceholder(time, placeholders)) {
      if (this.#needed.has(time.field)) {
        this.fault("missing_time", `${this.quotedCell(time.field)} is a placeholder`);
      }
    } else if (times.read(this.#cells, time.column!, this.serviceDay, time)) {
      if (Number.isNaN(time.offset)) time.offset = rowOffset;
      return;
    } else this.#faultUnreadable(time.field, "time", this.#clockText(time));
    time.set(NaN, NaN, NaN);
  }

  /** The date of the first time, if it is written year first and so leaves no doubt. */
  #isoDay(): number {
    const first = this.times.find((time) => time.isRead);
    return first && /^\d{4}-/.test(this.#text(first.field)) ? first.day : NaN;
  }

  #readRuntime(): number {
    const runtime = readMinutes(plain(this.#text("scheduled_runtime_min")));
    if (runtime <= LONGEST_DELAY) return runtime;
    this.#faultUnreadable("scheduled_runtime_min", "number of minutes");
    return NaN;
  }

  #readDelay(event: TripEvent): number {
    const { profile } = this.#rules;
    const field = event === "arrival" ? "arrival_delay" : "departure_delay";
    const text = plain(this.#text(field));
    const isPlaceholder = profile.placeholders?.includes(text);
    const delay = isPlaceholder ? NaN : readDelay(text, this.#units[event]!);
    if (Math.abs(delay) <= LONGEST_DELAY) return profile.late_is_negative ? -delay : delay;
    this.#faultUnreadable(field, "delay of under a week", isPlaceholder ? "" : text);
    return NaN;
  }

  /** A placeholder is the whole cell, or the time of day in it. */
  #isPlaceholder(time: RowTime, placeholders: string[]): boolean {
    const text = this.#clockText(time);
    const timeOfDay = /[T ](\d\d?:[\d:]+)/.exec(text)?.[1];
    return placeholders.some((each) => each === text || each === timeOfDay);
  }

  #faultUnreadable(field: Field, kind: string, text = this.#text(field)): void {
    if (!isMissing(text)) {
      this.fault("impossible_time", `${this.quotedCell(field)} is not a ${kind}`);
    } else if (this.#needed.has(field)) {
      this.fault("missing_time", `${headersOf(this.#rules.layout, field)} is missing`);
    }
  }

  #clockText(time: RowTime): string {
    return partsOf(this.#cells, time.column!.clock, ":");
  }

  #text(field: Field): string {
    return textOf(this.#cells, this.#rules.layout.columns[field], " ");
  }
}

/** Which of a stop's times are needed is known only once its trip is put together. */
function neededFields({ columns, measuredOn, isStopLevel }: Layout): Field[] {
  if (isStopLevel) return ["service_date"];
  if (columns[`${measuredOn}_delay`].length) return ["service_date", `${measuredOn}_delay`];
  const schedule: Field[] = measuredOn === "arrival" && columns.scheduled_runtime_min.length
    ? ["scheduled_departure", "scheduled_runtime_min"]
    : [`scheduled_${measuredOn}`];
  return ["service_date", ...schedule, `actual_${measuredOn}`];
}
