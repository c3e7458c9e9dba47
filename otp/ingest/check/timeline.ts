import { DAY, HOUR } from "../../../lib/clock.ts";
import { formatOffset, type TimeZone } from "../../../domain/time-zone.ts";
import type { Reason } from "../../store/faults.ts";
import { headersOf } from "../read/layout.ts";
import { hashText } from "./hashing.ts";
import { LONGEST_DELAY, type RowTime, TimeCells, type TimeRules } from "./time-cells.ts";

/** An actual time with no date that would be earlier than this is on the next day, and late. */
const MOST_EARLY = 6 * HOUR;
/** A `basis` for times that the profile's zone explains, and for local ones where it has none. */
const IN_ZONE = 0;
const AS_WRITTEN = 1;

/** Puts a row's times on one timeline, or says why that cannot be done. Reused for every row. */
export class Timeline {
  readonly cells: TimeCells;
  /** The service date, or else that of the row's times; NaN when it has no date at all. */
  day = NaN;
  /** Each NaN when the row does not give it. */
  departureDelay = NaN;
  arrivalDelay = NaN;
  /** The offset written on the row; NaN when it has none. */
  offset = NaN;
  /** The row's times agree on an offset that is neither UTC nor the profile's zone's. */
  isOffZone = false;
  /** Two rows' times can be compared only if this is the same for both. */
  basis = IN_ZONE;
  /** A row with a blank has its other times checked too, though no further fault is listed. */
  isSoundButForBlanks = true;
  readonly #rules: TimeRules;
  /** A row with a bad cell is still placed, for its hour, but gains no further faults. */
  #hadFaults = false;

  constructor(rules: TimeRules) {
    this.#rules = rules;
    this.cells = new TimeCells(rules);
  }

  read(row: readonly string[]): void {
    const { cells } = this;
    cells.read(row);
    this.isSoundButForBlanks =
      !(this.#rules.layout.columns.service_date.length && Number.isNaN(cells.serviceDay));
    this.#hadFaults = cells.faults !== 0;
    this.day = Number.isNaN(cells.serviceDay) ? this.#dayFromTimes() : cells.serviceDay;
    this.#placeAll();
    this.#hadFaults = cells.faults !== 0;
    this.#checkOffsets();
    this.#hadFaults = cells.faults !== 0;
    if (!this.#rules.layout.isStopLevel) this.#checkSequence();
  }

  /** The local date on which the trip was due to leave, going by the first time that has a date. */
  #dayFromTimes(): number {
    const first = this.cells.times.find((time) => time.isRead);
    const dated = this.cells.times.find((time) => time.isDated);
    if (!first || !dated) return NaN;
    const wall = this.#wallOf(dated);
    return dated === first ? Math.floor(wall / DAY) : Math.round((wall - first.seconds) / DAY);
  }

  #wallOf(dated: RowTime): number {
    const { zone } = this.#rules;
    const written = dated.day * DAY + dated.seconds;
    return zone && !Number.isNaN(dated.offset) ? zone.wallTime(written - dated.offset) : written;
  }

  #placeAll(): void {
    const { cells } = this;
    const { scheduledDeparture: leave, scheduledArrival: arrive } = cells;
    if (this.#rules.layout.isStopLevel) this.#placeVisit(arrive, leave);
    else this.#placeTrip(leave, arrive);
    if (!arrive.column) {
      arrive.instant = leave.instant + cells.runtime;
      arrive.wall = leave.wall + cells.runtime;
    }
    this.#placeActual(cells.actualDeparture, leave, arrive);
    this.#placeActual(cells.actualArrival, arrive, leave);
    this.departureDelay = delayOf(cells.actualDeparture, leave, cells.departureDelay);
    this.arrivalDelay = delayOf(cells.actualArrival, arrive, cells.arrivalDelay);
  }

  #placeTrip(leave: RowTime, arrive: RowTime): void {
    const day = this.day || 0;
    this.#place(leave, day);
    const earliest = leave.isRead ? Math.ceil((leave.wall - arrive.seconds) / DAY) : day;
    this.#place(arrive, Math.max(day, earliest));
  }

  /** A stop may be reached after midnight, which only a dated actual time or its trip can show. */
  #placeVisit(arrive: RowTime, leave: RowTime): void {
    const first = arrive.isRead ? arrive : leave;
    const seen = first.isDated ? undefined : this.cells.times.find((time) => time.isDated);
    const day = seen && Math.round((this.#wallOf(seen) - first.seconds) / DAY);
    this.#place(arrive, day ?? (this.day || 0));
    const beside = Math.round((arrive.wall - leave.seconds) / DAY);
    this.#place(leave, arrive.isRead ? beside : day ?? (this.day || 0));
  }

  #placeActual(actual: RowTime, own: RowTime, other: RowTime): void {
    const scheduled = Number.isNaN(own.wall) ? other : own;
    const day = Math.ceil((scheduled.wall - MOST_EARLY - actual.seconds) / DAY);
    this.#place(actual, Number.isNaN(day) ? this.day || 0 : day);
    if (Math.abs(actual.instant - scheduled.instant) > LONGEST_DELAY) {
      this.#fault("impossible_time", actual, "is over a week from its schedule");
    }
  }

  /** `fallbackDay` is for a time whose cell has no date. */
  #place(time: RowTime, fallbackDay: number): void {
    if (!time.isRead) {
      time.wall = NaN;
      time.instant = NaN;
      return;
    }
    const day = time.isDated ? time.day : fallbackDay;
    const zone = Number.isNaN(this.day) ? undefined : this.#rules.zone;
    time.wall = day * DAY + time.seconds;
    if (!zone || !Number.isNaN(time.offset)) time.instant = time.wall - (time.offset || 0);
    else if (time.seconds > DAY || (this.#rules.profile.clock === "seconds" && day === this.day)) {
      time.instant = zone.serviceDayStart(day) + time.seconds;
    } else time.instant = this.#instantIn(zone, time);
    if (zone) time.wall = zone.wallTime(time.instant);
    if (Math.abs(day - this.day) > 10_000) {
      this.#fault("impossible_time", time, "is decades from the service date");
    }
  }

  #instantIn(zone: TimeZone, time: RowTime): number {
    const { wall } = time;
    const offset = zone.offsetAt(wall - DAY);
    if (offset === zone.offsetAt(wall + DAY)) return wall - offset;
    const instants = zone.instantsAt(wall);
    if (instants.length === 0) {
      this.#fault("impossible_time", time, "was skipped by a clock change");
    }
    if (instants.length > 1) {
      this.#fault("ambiguous_local_time", time, "came twice, as clocks went back");
    }
    return instants[0] ?? wall - offset;
  }

  #checkOffsets(): void {
    const { zone } = this.#rules;
    let read = 0;
    let written = 0;
    let label = "";
    let labelsDiffer = false;
    let offsetsDiffer = false;
    let fitZone = zone !== undefined;
    this.offset = NaN;
    for (const time of this.cells.times) {
      if (!time.isRead) continue;
      if (read > 0 && time.label !== label) labelsDiffer = true;
      label = time.label;
      read++;
      if (Number.isNaN(time.offset)) continue;
      if (written > 0 && time.offset !== this.offset) offsetsDiffer = true;
      written++;
      if (fitZone && time.offset !== zone!.offsetAt(time.instant)) fitZone = false;
      this.offset = time.offset;
    }
    // Local times may stand beside UTC ones once the zone is known.
    const isUtcInZone = zone !== undefined && this.offset === 0;
    this.isOffZone = zone !== undefined && !fitZone && !isUtcInZone;
    if (label) this.basis = hashText(label);
    else if (fitZone || isUtcInZone) this.basis = IN_ZONE;
    else this.basis = written > 0 ? DAY + this.offset : AS_WRITTEN;
    const isComparable = written === 0 || written === read || isUtcInZone;
    if (labelsDiffer || (!fitZone && (offsetsDiffer || !isComparable))) this.#faultMixedOffsets();
  }

  #faultMixedOffsets(): void {
    this.isSoundButForBlanks = false;
    if (this.#hadFaults) return;
    const offsets = this.cells.times.filter((time) => time.isRead).map(({ field, offset, label }) =>
      `${headersOf(this.#rules.layout, field)} ${
        Number.isNaN(offset) ? label || "none" : formatOffset(offset)
      }`
    );
    this.cells.fault("mixed_offsets", `UTC offsets differ: ${offsets.join(", ")}`);
  }

  #checkSequence(): void {
    if (this.#rules.profile.allow_arrival_before_departure) return;
    const { scheduledDeparture, actualDeparture, scheduledArrival, actualArrival } = this.cells;
    this.#checkPair(scheduledDeparture, scheduledArrival);
    this.#checkPair(actualDeparture.isRead ? actualDeparture : scheduledDeparture, actualArrival);
  }

  #checkPair(departure: RowTime, arrival: RowTime): void {
    if (!(arrival.instant < departure.instant)) return;
    const what = `is before ${this.cells.quotedCell(departure.field)}`;
    this.#fault("arrival_before_departure", arrival, what);
  }

  #fault(reason: Reason, { field }: RowTime, what: string): void {
    this.isSoundButForBlanks = false;
    if (!this.#hadFaults) this.cells.fault(reason, `${this.cells.quotedCell(field)} ${what}`);
  }
}

function delayOf(actual: RowTime, scheduled: RowTime, written: number): number {
  return Number.isNaN(written) ? actual.instant - scheduled.instant : written;
}
