import { DAY } from "../../../lib/clock.ts";
import { BatchBuilder } from "../../../db/batch.ts";
import { CANCELLED, knownOr, QUARANTINED, UNKNOWN, UNNAMED, VALID } from "../../store/codes.ts";
import { TRIP, type TripInteger, type TripText } from "../../store/trip-files.ts";
import { looseKey } from "../../wording.ts";
import { cellAt } from "../read/cells.ts";
import type { Field } from "../read/header-words.ts";
import { TIME_FIELDS } from "../read/layout.ts";
import { Fingerprint, hashText } from "./hashing.ts";
import type { RowFacts } from "./row-facts.ts";

const NAME_FIELDS: readonly Field[] = ["trip_id", "route_id", "vehicle", "device"];
const WHEN_FIELDS: readonly Field[] = [...TIME_FIELDS, "service_date", "scheduled_runtime_min"];

interface SaltedCell {
  at: number;
  salt: number;
}

export function timeOfDay(wall: number): number {
  return wall - Math.floor(wall / DAY) * DAY;
}

/** Judges each row that is a whole trip. Every vehicle gets the same rules. */
export class TripRecorder {
  readonly rows: BatchBuilder<TripInteger, TripText> = new BatchBuilder(TRIP);
  readonly #content = new Fingerprint();
  readonly #timeCells: SaltedCell[];
  readonly #otherCells: SaltedCell[];

  constructor(readonly facts: RowFacts) {
    const { headers, columns } = facts.rules.layout;
    const cells = headers.map((header, at) => ({ at, salt: hashText(looseKey(header)) }));
    const isIn = (fields: readonly Field[], { at }: SaltedCell): boolean =>
      fields.some((field) => columns[field].includes(at));
    this.#timeCells = cells.filter((cell) => isIn(WHEN_FIELDS, cell));
    this.#otherCells = cells.filter((cell) => !isIn([...WHEN_FIELDS, ...NAME_FIELDS], cell));
  }

  /** `flaw` says why the row is malformed, if it is. */
  record(cells: readonly string[], line: number, flaw: string | undefined): void {
    const { facts } = this;
    const { headers, columns } = facts.rules.layout;
    facts.read(cells, line, flaw);
    if (facts.route === UNNAMED && columns.route_id.length && !flaw) facts.note("no_route");
    const status = statusOf(facts.isCancelled, facts.faults);
    const row = this.rows.addRow();
    const { integers: trip, texts } = this.rows;
    texts.trip_id[row] = facts.id;
    texts.detail[row] = status === QUARANTINED ? facts.detail : "";
    trip.route[row] = facts.route;
    trip.vehicle[row] = facts.vehicle;
    trip.device[row] = facts.device;
    trip.direction[row] = facts.direction;
    trip.depot[row] = facts.depot;
    trip.driver[row] = facts.driver;
    trip.trip[row] = UNKNOWN;
    trip.sheet[row] = facts.sheet;
    trip.line[row] = line;
    trip.status[row] = status;
    trip.faults[row] = facts.faults;
    trip.passengers[row] = knownOr(facts.passengers);
    this.#recordTimes(row);
    this.#digest(cells, row, status === VALID);
    if (flaw) this.#content.addText(0, cells.slice(headers.length).join());
    trip.digest_low[row] = this.#content.low;
    trip.digest_high[row] = this.#content.high;
  }

  #recordTimes(row: number): void {
    const { timeline, rules, isTrusted } = this.facts;
    const { scheduledDeparture: leave, scheduledArrival: arrive } = timeline.cells;
    const trip = this.rows.integers;
    const onArrival = rules.layout.measuredOn === "arrival";
    const midnight = (timeline.day || 0) * DAY;
    trip.day[row] = knownOr(timeline.day);
    trip.start[row] = knownOr(timeOfDay(leave.isRead ? leave.wall : arrive.wall));
    trip.scheduled_departure[row] = knownOr(leave.instant - midnight);
    trip.scheduled_arrival[row] = onArrival ? knownOr(arrive.instant - midnight) : UNKNOWN;
    trip.arrival_delay[row] = isTrusted ? knownOr(timeline.arrivalDelay) : UNKNOWN;
    trip.departure_delay[row] = isTrusted ? knownOr(timeline.departureDelay) : UNKNOWN;
    trip.utc_offset[row] = knownOr(timeline.offset);
  }

  /** A valid row is known by its values, so another spelling of the same times is a duplicate. */
  #digest(cells: readonly string[], row: number, isValid: boolean): void {
    const { spellings, route, vehicle, device, timeline } = this.facts;
    const content = this.#content;
    content.reset();
    content.addNumber(1, spellings.route.hashes[route]);
    content.addNumber(2, spellings.vehicle.hashes[vehicle]);
    content.addNumber(3, spellings.device.hashes[device]);
    if (isValid) {
      const times = timeline.cells;
      content.addNumber(4, this.rows.integers.day[row]);
      content.addNumber(5, times.scheduledDeparture.instant | 0);
      content.addNumber(6, times.actualDeparture.instant | 0);
      content.addNumber(7, times.scheduledArrival.instant | 0);
      content.addNumber(8, times.actualArrival.instant | 0);
    } else {
      for (const { at, salt } of this.#timeCells) content.addText(salt, cellAt(cells, at));
    }
    for (const { at, salt } of this.#otherCells) content.addText(salt, cellAt(cells, at));
  }
}

export function statusOf(isCancelled: boolean, faults: number): number {
  if (isCancelled) return CANCELLED;
  return faults ? QUARANTINED : VALID;
}
