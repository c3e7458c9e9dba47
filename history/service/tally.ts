import { roundToTenth, toMinutes } from "../../lib/statistics.ts";
import type { Service } from "../schemas.ts";
import type { GapBin, TripCounts } from "./service-query.ts";

/** Gaps between vehicles, summed so as to give the wait of a rider who comes at random. */
export class Waits {
  seconds = 0;
  squares = 0;

  add(seconds: number, squares: number): void {
    this.seconds += seconds;
    this.squares += squares;
  }

  get mean(): number | null {
    return this.seconds > 0 ? this.squares / this.seconds / 2 : null;
  }
}

/** What one group's, one day's or one period's figures are made of. */
export class Tally {
  readonly actual = new Waits();
  readonly scheduled = new Waits();
  longest: number | null = null;
  unknownGaps = 0;
  closedSeconds = 0;
  askedSeconds = 0;
  coveredSeconds = 0;
  readonly #gaps: { length: number; count: number }[] = [];
  readonly #trips: TripCounts[] = [];

  addBin({ count, seconds, squares, longest }: GapBin): void {
    this.actual.add(seconds, squares);
    this.#gaps.push({ length: seconds / count, count });
    this.noteGap(longest);
  }

  /** The part of a gap whose riders waited between these two times. */
  addWaits(shortest: number, longest: number): void {
    this.actual.add(longest - shortest, longest ** 2 - shortest ** 2);
    this.#gaps.push({ length: longest, count: 1 }, { length: shortest, count: -1 });
  }

  noteGap(seconds: number): void {
    this.longest = Math.max(this.longest ?? 0, seconds);
  }

  addTrips(counts: TripCounts): void {
    this.#trips.push(counts);
  }

  get recordedPct(): number {
    const share = this.askedSeconds > 0 ? this.coveredSeconds / this.askedSeconds : 0;
    // Only a record with no coverage gap is 100%, and only an empty one 0%.
    return share % 1 === 0 ? 100 * share : Math.min(Math.max(roundToTenth(100 * share), 0.1), 99.9);
  }

  get service(): Service {
    const total = (field: "trips" | "matchable" | "matched" | "judged" | "onTime"): number =>
      this.#trips.reduce((sum, counts) => sum + counts[field], 0);
    const mean = toMinutes(this.actual.mean);
    const scheduled = toMinutes(this.scheduled.mean);
    const { seconds: timetabled } = this.scheduled;
    return {
      trips: total("trips"),
      meanWaitMinutes: mean,
      p90WaitMinutes: mean === null ? null : toMinutes(this.#waitOfShare(0.9)),
      longestGapMinutes: toMinutes(this.longest),
      scheduledWaitMinutes: scheduled,
      excessWaitMinutes: mean === null || scheduled === null
        ? null
        : roundToTenth(mean - scheduled),
      closedPct: percent(Math.min(this.closedSeconds, timetabled), timetabled),
      endToEndMinutes: this.#trips.length === 1 ? toMinutes(this.#trips[0].endToEndSeconds) : null,
      onTimePct: percent(total("onTime"), total("judged")),
      matchedPct: percent(total("matched"), total("matchable")),
    };
  }

  /** Of each gap, the last `wait` seconds bring riders who wait no longer than that. */
  #waitOfShare(share: number): number {
    let low = 0;
    let high = this.#gaps.reduce((most, { length }) => Math.max(most, length), 0);
    while (high - low > 0.5) {
      const wait = (low + high) / 2;
      const within = this.#gaps.reduce(
        (sum, gap) => sum + gap.count * Math.min(gap.length, wait),
        0,
      );
      if (within < share * this.actual.seconds) low = wait;
      else high = wait;
    }
    return (low + high) / 2;
  }
}

function percent(part: number, whole: number): number | null {
  return whole > 0 ? roundToTenth(100 * part / whole) : null;
}
