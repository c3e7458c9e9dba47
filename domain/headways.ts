import { HOUR, MINUTE } from "../lib/clock.ts";
import { firstFrom } from "../lib/collections.ts";
import { once } from "../lib/memo.ts";
import { median, roundToTenth, toMinutes, weightedMedian } from "../lib/statistics.ts";
import { intersectSpans, joinSpans, secondsIn, type TimeSpan } from "./time-span.ts";

// The one measure of headways and waits, for recorded feeds and operators' exports alike.

/** A headway up to this is a wait wherever it falls. A longer one may span hours with no service due. */
export const SURE_WAIT_SECONDS = 30 * MINUTE;
/** Nobody waits longer. In the record it is a closure, and in the timetable a break in service. */
export const LONGEST_WAIT_SECONDS = 3 * HOUR;
/** A shorter scheduled headway is a break if it is over an hour and this many of the usual one. */
const USUAL_HEADWAYS_IN_A_BREAK = 3;
const BIN_SECONDS = 30;

export function headwaysBetween(times: ArrayLike<number>): number[] {
  const headways: number[] = [];
  for (let at = 1; at < times.length; at++) headways.push(times[at] - times[at - 1]);
  return headways;
}

/** Headways, summed so as to give the wait of a rider who comes at random. */
export class Waits {
  seconds = 0;
  squares = 0;
  /** By length: how many headways there were, and their sum. */
  readonly bins: ({ count: number; seconds: number } | undefined)[] = [];

  /** The riders who waited between these two times: all of a headway's, if `shortest` is 0. */
  add(longest: number, shortest = 0): void {
    this.seconds += longest - shortest;
    this.squares += longest ** 2 - shortest ** 2;
    this.addToBin(Math.floor(longest / BIN_SECONDS), 1, longest);
    if (shortest > 0) this.addToBin(Math.floor(shortest / BIN_SECONDS), -1, -shortest);
  }

  addToBin(index: number, count: number, seconds: number): void {
    const bin = this.bins[index] ??= { count: 0, seconds: 0 };
    bin.count += count;
    bin.seconds += seconds;
  }

  get mean(): number | null {
    return this.seconds > 0 ? this.squares / this.seconds / 2 : null;
  }

  /** The wait that this share of riders stay within. */
  percentile(share: number): number | null {
    if (this.seconds <= 0) return null;
    let [low, high] = [0, this.bins.length * BIN_SECONDS];
    while (high - low > 0.25) {
      const wait = (low + high) / 2;
      // The last `wait` seconds of each headway bring the riders who wait no longer than that.
      let within = 0;
      for (let index = 0; index < this.bins.length; index++) {
        const bin = this.bins[index];
        if (!bin) continue;
        const length = Math.abs(bin.count) < 1e-9 ? index * BIN_SECONDS : bin.seconds / bin.count;
        within += length < wait ? bin.seconds : bin.count * wait;
      }
      if (within < share * this.seconds) low = wait;
      else high = wait;
    }
    return (low + high) / 2;
  }

  get medianHeadway(): number | null {
    return weightedMedian(
      this.bins.flatMap((bin) =>
        bin && bin.count > 0 ? [[bin.seconds / bin.count, bin.count]] : []
      ),
    );
  }
}

/** What ran and what was promised, at some stops over some time. */
export class Headways {
  readonly actual = new Waits();
  readonly scheduled = new Waits();
  longest = 0;
  /** Scheduled time that was lost to closures. */
  closedSeconds = 0;
  /** Headways that were left out, being next to a departure at an unknown time. */
  unknown = 0;

  /** In minutes, from the two waits as they are shown, so that the three figures add up. */
  get excessMinutes(): number | null {
    const [actual, scheduled] = [toMinutes(this.actual.mean), toMinutes(this.scheduled.mean)];
    return actual === null || scheduled === null ? null : roundToTenth(actual - scheduled);
  }

  get closedPct(): number | null {
    const { seconds } = this.scheduled;
    return seconds > 0 ? roundToTenth(100 * Math.min(this.closedSeconds / seconds, 1)) : null;
  }
}

/** One route's service at one stop, in one direction. Every list is in order. */
export interface StopService {
  departures: ArrayLike<number>;
  /** Those of `departures` whose time is only a guess. */
  guessed: ReadonlySet<number>;
  scheduled: ArrayLike<number>;
  /** When a departure would have been recorded. */
  covered: readonly TimeSpan[];
  /** Where the timetable cannot be trusted to excuse one, a headway up to this is always a wait. */
  sureSeconds?: number;
}

/**
 * Adds each headway to the tallies of the window that it falls in, and returns the closures.
 * A headway that overlaps a coverage gap is left out. One of over 30 minutes counts only while
 * service was scheduled, and only for the riders who came within a window.
 */
export function measureHeadways(
  service: StopService,
  windows: readonly TimeSpan[],
  talliesOf: (window: number) => readonly Headways[],
): TimeSpan[] {
  const { departures, guessed, scheduled, covered, sureSeconds = SURE_WAIT_SECONDS } = service;
  const planned = headwaysBetween(scheduled);
  const usual = median(planned) ?? 0;
  const longestPlanned = Math.min(
    Math.max(USUAL_HEADWAYS_IN_A_BREAK * usual, HOUR),
    LONGEST_WAIT_SECONDS,
  );
  const isCovered = (from: number, to: number): boolean =>
    covered.some((span) => span.from <= from && to <= span.to);

  function eachShort(
    times: ArrayLike<number>,
    longest: number,
    add: (tally: Headways, from: number, to: number) => void,
  ): void {
    for (const [index, window] of windows.entries()) {
      let tallies: readonly Headways[] | undefined;
      for (let at = firstFrom(times, window.from); times[at] < window.to; at++) {
        const [from, to] = [times[at], times[at + 1]];
        if (!(to - from <= longest && isCovered(from, to))) continue;
        for (const tally of tallies ??= talliesOf(index)) add(tally, from, to);
      }
    }
  }
  const isUnknown = (from: number, to: number): boolean =>
    guessed.size > 0 && (guessed.has(from) || guessed.has(to)) &&
    to - from <= Math.max(SURE_WAIT_SECONDS, 2 * usual);

  eachShort(scheduled, longestPlanned, (tally, from, to) => tally.scheduled.add(to - from));
  eachShort(departures, SURE_WAIT_SECONDS, (tally, from, to) => {
    if (isUnknown(from, to)) return void tally.unknown++;
    tally.actual.add(to - from);
    tally.longest = Math.max(tally.longest, to - from);
  });

  const served = once(() =>
    joinSpans(
      planned.flatMap((headway, at) =>
        headway > longestPlanned ? [] : { from: scheduled[at], to: scheduled[at + 1] }
      ),
    )
  );
  function eachPart(span: TimeSpan, add: (tally: Headways, part: TimeSpan) => void): void {
    for (const [index, window] of windows.entries()) {
      const part = { from: Math.max(span.from, window.from), to: Math.min(span.to, window.to) };
      if (part.from < part.to) talliesOf(index).forEach((tally) => add(tally, part));
    }
  }
  const closures: TimeSpan[] = [];
  for (let at = 0; at <= departures.length; at++) {
    const [from, to] = [departures[at - 1] ?? -Infinity, departures[at] ?? Infinity];
    if (to - from <= SURE_WAIT_SECONDS) continue;
    const isWhole = to - from < Infinity && isCovered(from, to);
    if (isWhole && isUnknown(from, to)) {
      eachPart({ from, to: from + 1 }, (tally) => tally.unknown++);
      continue;
    }
    const due = intersectSpans(intersectSpans([{ from, to }], covered), served());
    // A late last trip runs a little past the scheduled end of service.
    const isAllDue = due.length === 1 && to - from - secondsIn(due) < SURE_WAIT_SECONDS;
    for (const span of isWhole && (isAllDue || to - from <= sureSeconds) ? [{ from, to }] : due) {
      const length = span.to - span.from;
      if (length > LONGEST_WAIT_SECONDS) {
        closures.push(span);
        eachPart(span, (tally, part) => tally.closedSeconds += part.to - part.from);
      } else if (isWhole && length > SURE_WAIT_SECONDS) {
        eachPart(span, (tally, part) => {
          tally.actual.add(span.to - part.from, span.to - part.to);
          tally.longest = Math.max(tally.longest, length);
        });
      }
    }
  }
  return closures;
}
