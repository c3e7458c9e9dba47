import { DAY, HOUR } from "../../domain/clock.ts";
import { type Column, detached, isAnyTrue, plain, readNumber, textOf } from "./cells.ts";
import type { DateReader } from "./date-reader.ts";
import type { Layout } from "./layout.ts";
import { Moment, type TimeReader } from "./time-reader.ts";

/** With no service date, this tells a trip that runs past midnight from the next day's. */
const SAME_TRIP_WITHIN = 12 * HOUR;

interface Visit {
  order: number;
  line: number;
  /** As JSON once its batch is over, which takes far less memory. */
  cells: string[] | string;
}

interface VisitedTrip {
  first: Visit;
  last: Visit;
  /** When one of its stops was due, or NaN. */
  near: number;
  flaw?: string;
}

/** One trip's visits as a single row, and what is wrong with any of them. */
export interface FoldedTrip {
  cells: string[];
  line: number;
  flaw?: string;
}

export function hasStopVisits({ columns }: Layout): boolean {
  return columns.trip_id.length > 0 && columns.stop.length + columns.stop_sequence.length > 0;
}

/** Folds a row per stop into a row per trip, wherever in the file its stops are. */
export class StopVisits {
  readonly #trips = new Map<string, VisitedTrip>();
  readonly #unpacked = new Set<VisitedTrip>();
  readonly #moment = new Moment();

  constructor(readonly layout: Layout, readonly dates: DateReader, readonly times: TimeReader) {}

  get size(): number {
    return this.#trips.size;
  }

  add(cells: string[], line: number, flaw: string | undefined): void {
    const { stop_sequence, trip_id } = this.layout.columns;
    const order = stop_sequence.length ? readNumber(plain(textOf(cells, stop_sequence))) : line;
    const visit = { order, line, cells };
    const id = textOf(cells, trip_id);
    if (Number.isNaN(order)) flaw ??= "its stop sequence is not a number";
    if (!id) flaw ??= "it has no trip id";
    const trip = this.#tripOf(id || `line ${line}`, visit, cells);
    if (order < trip.first.order) trip.first = visit;
    if (order > trip.last.order) trip.last = visit;
    if (flaw) trip.flaw ??= `line ${line}: ${flaw}`;
    this.#unpacked.add(trip);
  }

  /** Lets go of the batch's text. */
  endBatch(): void {
    for (const { first, last } of this.#unpacked) {
      for (const visit of [first, last]) {
        if (typeof visit.cells !== "string") visit.cells = JSON.stringify(visit.cells);
      }
    }
    this.#unpacked.clear();
  }

  /** Each trip's last row, with the departure of its first. */
  *trips(): Generator<FoldedTrip> {
    const { columns, measuredOn } = this.layout;
    for (const { first, last, flaw } of this.#trips.values()) {
      const [start, cells] = [cellsOf(first), cellsOf(last)];
      const fromStart: Column = [
        ...columns.scheduled_departure,
        ...columns.actual_departure,
        ...isAnyTrue(start, columns.cancelled) ? columns.cancelled : [],
      ];
      for (const at of fromStart) cells[at] = start[at] ?? "";
      yield { cells, line: (measuredOn === "arrival" ? last : first).line, flaw };
    }
  }

  #tripOf(id: string, visit: Visit, cells: string[]): VisitedTrip {
    const { service_date } = this.layout.columns;
    const near = service_date.length ? NaN : this.#dueAt(cells);
    const period = service_date.length
      ? this.dates.readCells(cells, service_date)
      : Math.floor(near / SAME_TRIP_WITHIN);
    const known = this.#trips.get(`${period} ${id}`) ?? this.#nearby(id, period, near);
    if (known) return known;
    const trip = { first: visit, last: visit, near };
    this.#trips.set(detached(`${period} ${id}`), trip);
    return trip;
  }

  #nearby(id: string, period: number, near: number): VisitedTrip | undefined {
    return [period - 1, period + 1].map((each) => this.#trips.get(`${each} ${id}`))
      .find((trip) => trip && Math.abs(trip.near - near) < SAME_TRIP_WITHIN);
  }

  #dueAt(cells: string[]): number {
    const { scheduled_departure, scheduled_arrival } = this.layout.times;
    const isRead = [scheduled_departure, scheduled_arrival]
      .some((column) => column && this.times.read(cells, column, NaN, this.#moment));
    return isRead ? this.#moment.day * DAY + this.#moment.seconds : NaN;
  }
}

function cellsOf({ cells }: Visit): string[] {
  return typeof cells === "string" ? JSON.parse(cells) : [...cells];
}
