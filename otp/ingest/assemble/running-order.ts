import type { TimeZone } from "../../../domain/time-zone.ts";
import { DAY, HOUR } from "../../../lib/clock.ts";
import { inFileOrder } from "../check/notes.ts";
import { timeOfDay } from "../check/trip-recorder.ts";
import { CLOCK_ONLY } from "../check/visit-recorder.ts";
import { isScheduled, seenAt, type Visit } from "./visit.ts";

/** Between clock times, a longer step to the next stop is really a step back. */
const LONGEST_STEP = 12 * HOUR;
const LONGEST_NUMBERED_STEP = 16 * HOUR;

export interface OrderRules {
  zone?: TimeZone;
  /** Its times are in several zones, so they show nothing about order. */
  trustsOrder: boolean;
}

function isClockOnly(visit: Visit): boolean {
  return (visit.flags & CLOCK_ONLY) !== 0;
}

/** Scheduled visits by time. Clock times begin after their longest lull, which may span noon. */
export function inTimeOrder(visits: Visit[], tieBreak: (a: Visit, b: Visit) => number): Visit[] {
  const sorted = visits.toSorted((a, b) => a.due - b.due || tieBreak(a, b));
  if (sorted.length < 2 || !sorted.every(isClockOnly)) return sorted;
  let start = 0;
  let longest = sorted[0].due + DAY - sorted.at(-1)!.due;
  for (let at = 1; at < sorted.length && longest > 0; at++) {
    const lull = sorted[at].due - sorted[at - 1].due;
    if (lull <= longest) continue;
    start = at;
    longest = lull;
  }
  return [...sorted.slice(start), ...sorted.slice(0, start)];
}

/** For visits that are due together, an order that does not depend on their rows'. */
export function byWhatHappened(a: Visit, b: Visit): number {
  const leavesLater = (a.scheduledDeparture || Infinity) - (b.scheduledDeparture || Infinity);
  return leavesLater || seenAt(a) - seenAt(b) || inFileOrder(a, b);
}

/**
 * One run's visits, given in file order, from first to last: by sequence number or as they are,
 * unless the scheduled times show that to be wrong. Times after midnight move to the next day.
 */
export function putInOrder(
  run: Visit[],
  { zone, trustsOrder }: OrderRules,
): { visits: Visit[]; isAgainstSequence: boolean } {
  const isNumbered = run.every(({ sequence }) => !Number.isNaN(sequence));
  const stated = isNumbered ? run.toSorted((a, b) => a.sequence - b.sequence) : run;
  const longestStep = isNumbered ? LONGEST_NUMBERED_STEP : LONGEST_STEP;
  const isRight = trustsOrder || runsForward(stated, longestStep);
  const visits = isRight ? stated : reordered(stated, isNumbered);
  if (!trustsOrder) crossMidnight(visits, zone);
  return { visits, isAgainstSequence: isNumbered && !isRight };
}

function runsForward(visits: Visit[], longestStep: number): boolean {
  let before: Visit | undefined;
  for (const visit of visits) {
    if (!isScheduled(visit)) continue;
    const step = before ? visit.due - before.due : 0;
    if (isClockOnly(visit) ? timeOfDay(step) > longestStep : step < 0) return false;
    before = visit;
  }
  return true;
}

function reordered(stated: Visit[], isNumbered: boolean): Visit[] {
  const reversed = stated.toReversed();
  if (isNumbered && runsForward(reversed, LONGEST_STEP)) return reversed;
  const scheduled = inTimeOrder(stated.filter(isScheduled), byWhatHappened);
  // A stop with no scheduled time keeps its place.
  return stated.map((visit) => isScheduled(visit) ? scheduled.shift()! : visit);
}

function crossMidnight(visits: Visit[], zone: TimeZone | undefined): void {
  let before = NaN;
  for (const visit of visits) {
    if (isClockOnly(visit)) {
      const days = isScheduled(visit)
        ? Math.ceil((before - visit.due) / DAY)
        : Math.round((before - seenAt(visit)) / DAY);
      if (days > 0) moveOn(visit, days, zone);
    }
    if (isScheduled(visit)) before = visit.due;
  }
}

export function moveOn(visit: Visit, days: number, zone: TimeZone | undefined): void {
  const local = visit.isDated && Number.isNaN(visit.offset) ? zone : undefined;
  const moved = (instant: number): number =>
    local && !Number.isNaN(instant)
      ? local.instantAt(local.wallTime(instant) + days * DAY)
      : instant + days * DAY;
  visit.due = moved(visit.due);
  visit.scheduledArrival = moved(visit.scheduledArrival);
  visit.scheduledDeparture = moved(visit.scheduledDeparture);
  visit.actualArrival = moved(visit.actualArrival);
  visit.actualDeparture = moved(visit.actualDeparture);
}
