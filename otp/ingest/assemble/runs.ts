import { HOUR } from "../../../lib/clock.ts";
import { UNNAMED } from "../../store/codes.ts";
import { inFileOrder } from "../check/notes.ts";
import { timeOfDay } from "../check/trip-recorder.ts";
import { SKIPPED } from "../check/visit-recorder.ts";
import { byWhatHappened, inTimeOrder } from "./running-order.ts";
import { isScheduled, nearestRow, seenAt, type Visit } from "./visit.ts";

/** With no service date, this tells a trip that runs past midnight from the next day's. */
const SAME_TRIP_WITHIN = 12 * HOUR;
/** A vehicle that comes back to a stop after such a pause is on another run. */
const LONGEST_PAUSE = 2 * HOUR;
const LONGEST_SIGHTING = HOUR;
/** A visit continues one of the latest runs, if any. */
const OPEN_RUNS = 8;

/** One vehicle's way through the stops, once. */
export interface Run {
  /** In file order. */
  visits: Visit[];
  /** Rows that say again what one of `visits` does. */
  copies: Map<Visit, Visit[]>;
  /** Rows that saw one of `visits` again, and went into it. */
  sightings?: Visit[];
  /** Two rows for one visit that disagree. */
  conflict?: [Visit, Visit];
}

/** Parts the rows of one trip id and service date, in file order, into their runs. */
export function runsIn(rows: Visit[]): Run[] {
  const ways = splitBy(rows, (visit) => visit.route)
    .flatMap((ofRoute) => splitByDirection(ofRoute));
  return ways.flatMap((way) => {
    if (isPlainlyOneRun(way)) return [{ visits: way, copies: new Map() }];
    const run = withoutRepeats(way);
    // Two vehicles that work one timetabled trip are two trips.
    const byVehicle = run.conflict ? splitBy(way, (visit) => visit.vehicle) : [];
    const runs = byVehicle.length > 1 ? byVehicle.map(withoutRepeats) : [run];
    return runs.flatMap(splitInTime);
  });
}

/** A row that names none goes with the nearest that does. */
function splitBy(rows: Visit[], codeOf: (visit: Visit) => number): Visit[][] {
  const code = codeOf(rows[0]);
  if (rows.every((visit) => codeOf(visit) === code)) return [rows];
  const named = rows.filter((visit) => codeOf(visit) !== UNNAMED);
  return [
    ...Map.groupBy(rows, (visit) => codeOf(visit) || codeOf(nearestRow(named, visit))).values(),
  ];
}

/** A loop may change direction on its way, which its sequence numbers show by running on. */
function splitByDirection(rows: Visit[]): Visit[][] {
  return hasDistinct(rows, (visit) => visit.sequence) ? [rows] : splitBy(rows, (v) => v.direction);
}

function hasDistinct(rows: Visit[], valueOf: (visit: Visit) => number): boolean {
  if (rows.every((visit, at) => at === 0 || valueOf(visit) > valueOf(rows[at - 1]))) return true;
  return new Set(rows.map(valueOf)).size === rows.length;
}

function isPlainlyOneRun(rows: Visit[]): boolean {
  if (Number.isNaN(rows[0].serviceDay)) return rows.length === 1;
  const isNumbered = !Number.isNaN(rows[0].sequence);
  return hasDistinct(rows, isNumbered ? (visit) => visit.sequence : (visit) => visit.stop);
}

function withoutRepeats(rows: Visit[]): Run {
  const run: Run = { visits: [], copies: new Map() };
  const byCall = new Map<string, Visit>();
  for (const visit of rows) {
    const call =
      `${visit.sequence} ${visit.stop} ${visit.scheduledArrival} ${visit.scheduledDeparture}`;
    const earlier = byCall.get(call);
    if (!earlier) byCall.set(call, visit);
    if (
      earlier && saysTheSame(earlier, visit) &&
      (isScheduled(visit) || earlier.sheet !== visit.sheet)
    ) {
      run.copies.set(earlier, [...run.copies.get(earlier) ?? [], visit]);
      continue;
    }
    if (earlier && isScheduled(visit) && isSeenAgain(earlier, visit)) {
      if (!(earlier.actualArrival <= visit.actualArrival)) {
        earlier.actualArrival = visit.actualArrival || earlier.actualArrival;
      }
      if (!(earlier.actualDeparture >= visit.actualDeparture)) {
        earlier.actualDeparture = visit.actualDeparture || earlier.actualDeparture;
      }
      (run.sightings ??= []).push(visit);
      continue;
    }
    if (earlier && isScheduled(visit)) run.conflict ??= [earlier, visit];
    run.visits.push(visit);
  }
  return run;
}

/** A vehicle that stands at a stop may be logged there several times. Two files that differ are a conflict. */
function isSeenAgain(a: Visit, b: Visit): boolean {
  return a.sheet === b.sheet && a.vehicle === b.vehicle && !((a.flags | b.flags) & SKIPPED) &&
    !(a.faults | b.faults) &&
    !(Math.abs(seenAt(a) - seenAt(b)) > LONGEST_SIGHTING);
}

function saysTheSame(a: Visit, b: Visit): boolean {
  return Object.is(a.actualArrival, b.actualArrival) &&
    Object.is(a.actualDeparture, b.actualDeparture) && a.vehicle === b.vehicle &&
    (a.flags & SKIPPED) === (b.flags & SKIPPED) && a.faults === b.faults;
}

/** A run in the making, in time order. */
class Strand {
  readonly visits: Visit[] = [];
  readonly sequences = new Set<number>();
  readonly stops = new Set<number>();
  readonly hops = new Set<string>();
  conflict?: [Visit, Visit];
  /** The places of its first and last visits among all those in time order. */
  readonly firstPlace: number;
  lastPlace: number;

  constructor(place: number) {
    this.firstPlace = place;
    this.lastPlace = place;
  }

  get last(): Visit {
    return this.visits.at(-1)!;
  }

  add(visit: Visit, place: number): this {
    this.lastPlace = place;
    if (this.visits.length > 0) this.hops.add(`${this.last.stop} ${visit.stop}`);
    this.visits.push(visit);
    this.sequences.add(visit.sequence);
    this.stops.add(visit.stop);
    return this;
  }
}

function splitInTime({ visits, copies, sightings }: Run): Run[] {
  const scheduled = visits.filter(isScheduled);
  if (scheduled.length === 0) return [{ visits, copies, sightings }];
  const isNumbered = scheduled.every(({ sequence }) => !Number.isNaN(sequence));
  const timed = inTimeOrder(scheduled, isNumbered ? bySequence(scheduled) : byWhatHappened);
  // With no numbers to go by, a day's rows that repeat a stop are also parted at any long pause.
  const partsAtPauses = !isNumbered && !Number.isNaN(timed[0].serviceDay) &&
    !hasDistinct(timed, (visit) => visit.stop);
  const strands: Strand[] = [];
  const strandOf = new Map<Visit, Strand>();
  for (const [at, visit] of timed.entries()) {
    const twin = timed.slice(Math.max(0, at - OPEN_RUNS), at).find((other) =>
      isSameCall(other, visit)
    );
    const open = strands.slice(-OPEN_RUNS).filter((strand) =>
      isRecent(strand, visit) && !(partsAtPauses && pauseBefore(visit, strand) > LONGEST_PAUSE)
    );
    let strand = isNumbered
      ? continued(open, visit)
      : continuedByStop(open.at(-1), visit, timed[at + 1]);
    if (twin) {
      strand = strandOf.get(twin)!;
      strand.conflict ??= [twin, visit];
    }
    if (!strand) {
      strand = new Strand(at);
      strands.push(strand);
    }
    strandOf.set(visit, strand.add(visit, at));
  }
  for (const visit of visits) {
    if (!isScheduled(visit)) strandOf.get(nearestRow(scheduled, visit))!.visits.push(visit);
  }
  return strands.map(({ visits, conflict }, at) => ({
    sightings: at === 0 ? sightings : undefined,
    visits: visits.sort(inFileOrder),
    copies,
    conflict,
  }));
}

/** Visits that are due together go the way that the numbers mostly run. */
function bySequence(visits: Visit[]): (a: Visit, b: Visit) => number {
  const timed = visits.toSorted((a, b) => a.due - b.due);
  let trend = 0;
  for (let at = 1; at < timed.length; at++) {
    if (timed[at].due === timed[at - 1].due) continue;
    trend += Math.sign(timed[at].sequence - timed[at - 1].sequence);
  }
  return (a, b) => trend < 0 ? b.sequence - a.sequence : a.sequence - b.sequence;
}

function isSameCall(a: Visit, b: Visit): boolean {
  return a.stop === b.stop && Object.is(a.sequence, b.sequence) &&
    Object.is(a.scheduledArrival, b.scheduledArrival) &&
    Object.is(a.scheduledDeparture, b.scheduledDeparture);
}

function pauseBefore(visit: Visit, { last }: Strand): number {
  return timeOfDay(visit.due - last.due);
}

function isRecent({ last }: Strand, visit: Visit): boolean {
  return !Number.isNaN(visit.serviceDay) || visit.due - last.due < SAME_TRIP_WITHIN;
}

/** The run whose numbers lead most directly to this one. Of equals, the one that is under way. */
function continued(open: Strand[], { sequence }: Visit): Strand | undefined {
  let best: Strand | undefined;
  let bestStep = Infinity;
  for (const strand of open) {
    const step = sequence - strand.last.sequence;
    const trend = strand.last.sequence - strand.visits[0].sequence;
    if (strand.sequences.has(sequence) || step * trend < 0) continue;
    const hasEnded = best !== undefined && best.lastPlace < strand.firstPlace;
    if (Math.abs(step) < bestStep || (Math.abs(step) === bestStep && hasEnded)) {
      best = strand;
      bestStep = Math.abs(step);
    }
  }
  return best;
}

/** A loop may pass a stop twice, but not go on from it the same way, nor after a long pause. */
function continuedByStop(
  strand: Strand | undefined,
  visit: Visit,
  next: Visit | undefined,
): Strand | undefined {
  if (!strand?.stops.has(visit.stop)) return strand;
  const goesOnAsBefore = next !== undefined && strand.hops.has(`${visit.stop} ${next.stop}`);
  const turnsBack = next !== undefined && visit.stop === strand.last.stop &&
    strand.hops.has(`${next.stop} ${visit.stop}`);
  return goesOnAsBefore || turnsBack || pauseBefore(visit, strand) > LONGEST_PAUSE
    ? undefined
    : strand;
}
