import { BatchBuilder } from "../../../db/batch.ts";
import { DAY } from "../../../lib/clock.ts";
import {
  CANCELLED,
  DUPLICATE,
  knownOr,
  LONE_STOP,
  QUARANTINED,
  UNKNOWN,
  UNNAMED,
  VALID,
} from "../../store/codes.ts";
import {
  TRIP,
  type TripInteger,
  type TripText,
  VISIT,
  type VisitInteger,
} from "../../store/trip-files.ts";
import { Fingerprint, scramble } from "../check/hashing.ts";
import { inFileOrder, type Notes } from "../check/notes.ts";
import { statusOf, timeOfDay } from "../check/trip-recorder.ts";
import { ALONE, LEAVES, NOT_A_TIMEPOINT, NOT_THE_END, SKIPPED } from "../check/visit-recorder.ts";
import { withEventsPaired } from "./events.ts";
import { doubtAbout, endsOf, type Fault, gapAt, type TripRules } from "./judge-trip.ts";
import { type OrderRules, putInOrder } from "./running-order.ts";
import { type Run, runsIn } from "./runs.ts";
import { ShortTrips } from "./short-trips.ts";
import type { TimetableJoin } from "./timetable-join.ts";
import { isScheduled, seenAt, type Visit } from "./visit.ts";

interface Trip {
  id: string;
  /** In running order. */
  visits: Visit[];
  first: Visit;
  last: Visit;
  day: number;
  /** Its times can be relied on, though some may be missing. */
  isTrusted: boolean;
  fault?: Fault;
}

/** Makes trips of stop rows, judges them, and gathers both for the store. */
export class TripAssembler {
  readonly trips: BatchBuilder<TripInteger, TripText> = new BatchBuilder(TRIP);
  readonly visits: BatchBuilder<VisitInteger, never> = new BatchBuilder(VISIT);
  readonly shortTrips = new ShortTrips();
  tripCount = 0;
  readonly #content = new Fingerprint();
  /** By stop: the last trip to visit it, and how often that trip has. */
  readonly #lastVisitor: number[] = [];
  readonly #passes: number[] = [];

  constructor(
    readonly rules: TripRules & OrderRules,
    readonly notes: Notes,
    readonly join?: TimetableJoin,
  ) {}

  /** Takes all the rows that have one trip id and service date. */
  add(id: string, rows: Visit[]): void {
    const visits = withEventsPaired(rows.sort(inFileOrder));
    for (const ofTrip of this.join?.complete(id, visits) ?? [visits]) {
      for (const run of runsIn(ofTrip)) this.#addRun(id, run);
    }
  }

  #addRun(id: string, run: Run): void {
    const { measuredOn } = this.rules;
    const { visits, isAgainstSequence } = putInOrder(run.visits, this.rules);
    if (isAgainstSequence) this.notes.add("reordered", run.visits[0]);
    const { first, last } = endsOf(visits);
    const isCutShort = last !== visits.findLast(isScheduled) && isScheduled(last);
    if (isCutShort) this.notes.add("cut_short", last);
    for (const sighting of run.sightings ?? []) this.notes.add("repeated_visit", sighting);
    if (isCutShort || last.flags & (LEAVES | NOT_THE_END)) endWhereLastSeen(last);
    const end = measuredOn === "arrival" ? last : first;
    const delay = measuredOn === "arrival"
      ? last.actualArrival - last.scheduledArrival
      : first.actualDeparture - first.scheduledDeparture;
    const doubt = doubtAbout(visits, run, this.rules);
    const fault = doubt ?? (Number.isNaN(delay) ? gapAt(end, measuredOn) : undefined);
    const trip = { id, visits, first, last, day: dayOf(first), isTrusted: !doubt, fault };
    const isCancelled = visits.every(({ flags }) => flags & SKIPPED);
    const status = first.flags & ALONE ? LONE_STOP : statusOf(isCancelled, fault?.faults ?? 0);
    this.#recordTrip(trip, status, fault?.at ?? end);
    this.#recordVisits(trip);
    if (status === VALID && !isCutShort) {
      const served = visits.filter((visit) => isScheduled(visit) && !(visit.flags & SKIPPED));
      this.shortTrips.add(named(visits, (visit) => visit.route), served);
    }
    if (run.copies.size > 0) this.#recordCopies(trip, run, end);
  }

  /** A trip that is given whole a second time is a duplicate. Other repeats are only noted. */
  #recordCopies(trip: Trip, { copies }: Run, end: Visit): void {
    const scheduled = trip.visits.filter((visit) => visit === end || isScheduled(visit));
    const times = scheduled.reduce(
      (least, visit) => Math.min(least, copies.get(visit)?.length ?? 0),
      Infinity,
    );
    for (const copy of copies.get(end)?.slice(0, times) ?? []) {
      this.#recordTrip(trip, DUPLICATE, copy);
    }
    for (const visit of trip.visits) {
      for (const copy of copies.get(visit)?.slice(times) ?? []) {
        this.notes.add("repeated_visit", copy);
      }
    }
  }

  #recordTrip(
    { id, visits, first, last, day, isTrusted, fault }: Trip,
    status: number,
    source: Visit,
  ): void {
    const row = this.trips.addRow();
    const { integers: trip, texts } = this.trips;
    const midnight = (day || 0) * DAY;
    const hasDelays = isTrusted && status !== CANCELLED;
    const begins = Number.isNaN(first.scheduledDeparture) ? first.due : first.scheduledDeparture;
    this.tripCount++;
    texts.trip_id[row] = id;
    texts.detail[row] = status === QUARANTINED ? fault!.detail : "";
    trip.route[row] = named(visits, (visit) => visit.route);
    trip.vehicle[row] = last.vehicle || named(visits, (visit) => visit.vehicle);
    trip.device[row] = source.device || named(visits, (visit) => visit.device);
    trip.direction[row] = named(visits, (visit) => visit.direction);
    trip.depot[row] = named(visits, (visit) => visit.depot);
    trip.driver[row] = last.driver || named(visits, (visit) => visit.driver);
    trip.day[row] = knownOr(day);
    trip.trip[row] = this.tripCount;
    trip.sheet[row] = source.sheet;
    trip.line[row] = source.line;
    trip.status[row] = status;
    trip.faults[row] = fault?.faults ?? 0;
    trip.start[row] = knownOr(timeOfDay(begins + first.wallShift));
    trip.scheduled_departure[row] = knownOr(first.scheduledDeparture - midnight);
    trip.scheduled_arrival[row] = this.rules.measuredOn === "arrival"
      ? knownOr(last.scheduledArrival - midnight)
      : UNKNOWN;
    trip.departure_delay[row] = hasDelays
      ? knownOr(first.actualDeparture - first.scheduledDeparture)
      : UNKNOWN;
    trip.arrival_delay[row] = hasDelays
      ? knownOr(last.actualArrival - last.scheduledArrival)
      : UNKNOWN;
    trip.utc_offset[row] = knownOr(first.offset);
    trip.passengers[row] = knownOr(boardings(visits));
    this.#digest(visits, [trip.route[row], trip.vehicle[row], trip.device[row], trip.day[row]]);
    trip.digest_low[row] = this.#content.low;
    trip.digest_high[row] = this.#content.high;
  }

  #digest(visits: Visit[], codes: number[]): void {
    const content = this.#content;
    content.reset();
    for (const [at, code] of codes.entries()) content.addNumber(-1 - at, code);
    for (const visit of visits) content.addNumber((visit.due | 0) + visit.stop, seenAt(visit) | 0);
  }

  /** The actual times of a trip in doubt are left out, as if it had not been observed. */
  #recordVisits({ visits, first, last, day, isTrusted }: Trip): void {
    const stored = this.visits.integers;
    const midnight = (day || 0) * DAY;
    const pattern = scramble(scramble(first.stop) + last.stop);
    // A lone row may be anywhere on its trip, where running early is not forgiven.
    const isWhole = !(last.flags & (ALONE | LEAVES | NOT_THE_END)) &&
      (first !== last || this.rules.measuredOn === "arrival");
    for (let at = 0; at < visits.length; at++) {
      const visit = visits[at];
      const row = this.visits.addRow();
      const isSkipped = (visit.flags & SKIPPED) !== 0;
      const isLast = visit === last && isWhole;
      const came = isTrusted ? visit.actualArrival : NaN;
      const left = isTrusted ? visit.actualDeparture : NaN;
      const arrivalDelay = came - visit.scheduledArrival;
      const departureDelay = left - visit.scheduledDeparture;
      const atArrival = isLast
        ? this.rules.measuredOn === "arrival"
        : Number.isNaN(departureDelay) && !Number.isNaN(arrivalDelay);
      stored.trip[row] = this.tripCount;
      stored.position[row] = at + 1;
      stored.stop[row] = visit.stop;
      stored.pass[row] = this.#passOf(visit.stop);
      stored.pattern[row] = pattern;
      stored.scheduled_arrival[row] = knownOr(visit.scheduledArrival - midnight);
      stored.scheduled_departure[row] = knownOr(visit.scheduledDeparture - midnight);
      stored.actual_arrival[row] = knownOr(came - midnight);
      stored.actual_departure[row] = knownOr(left - midnight);
      stored.delay[row] = isSkipped ? UNKNOWN : knownOr(atArrival ? arrivalDelay : departureDelay);
      stored.at_arrival[row] = Number(atArrival);
      stored.is_last[row] = Number(isLast);
      stored.is_timepoint[row] = Number(!(visit.flags & NOT_A_TIMEPOINT));
      stored.is_skipped[row] = Number(isSkipped);
      stored.is_timetabled[row] = Number(isScheduled(first));
    }
  }

  #passOf(stop: number): number {
    this.#passes[stop] = this.#lastVisitor[stop] === this.tripCount ? this.#passes[stop] + 1 : 0;
    this.#lastVisitor[stop] = this.tripCount;
    return this.#passes[stop];
  }
}

/** A trip that was last seen leaving a stop is as late as it was then. */
function endWhereLastSeen(last: Visit): void {
  if (!Number.isNaN(last.actualArrival - last.scheduledArrival)) return;
  last.scheduledArrival = last.scheduledDeparture || last.scheduledArrival;
  last.actualArrival = last.actualDeparture;
}

/** Without a service date, the local date on which it was due to begin. */
function dayOf(first: Visit): number {
  if (!Number.isNaN(first.serviceDay) || !first.isDated) return first.serviceDay;
  return Math.floor(((isScheduled(first) ? first.due : seenAt(first)) + first.wallShift) / DAY);
}

/** The first name that any visit gives. */
function named(visits: Visit[], codeOf: (visit: Visit) => number): number {
  const found = visits.find((visit) => codeOf(visit) !== UNNAMED);
  return found ? codeOf(found) : UNNAMED;
}

function boardings(visits: Visit[]): number {
  let total = NaN;
  for (const { passengers } of visits) if (passengers >= 0) total = (total || 0) + passengers;
  return total;
}
