import { Headways } from "../../domain/headways.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { median, percentOf, toMinutes, weightedMedian } from "../../lib/statistics.ts";
import { PredictionCounts } from "../prediction-accuracy.ts";
import type { Service } from "../schemas.ts";
import { noTrips, type TripCounts } from "./measure-line.ts";
import { type BinsTable, RUN_UNIT_SECONDS, type SumsTable } from "./summarise.ts";

/** What one group's, one day's or one period's figures are made of. */
export class Tally {
  readonly headways = new Headways();
  readonly counts = noTrips();
  readonly predictions = new PredictionCounts();
  askedSeconds = 0;
  coveredSeconds = 0;
  scheduledTrips = 0;
  /** Those that ran, but no more of a line's than were scheduled. */
  deliveredTrips = 0;
  /** Some of its days have no timetable of their own. */
  hasStandIn = false;
  /** A segment's running times: how many took each number of `RUN_UNIT_SECONDS`. */
  readonly runs: number[] = [];
  /** For a day, a week or a month: the seconds covered, by the like hours that it is compared with. */
  readonly likeHours = new Map<string, number>();
  /** End-to-end times, by direction and then by first and last stop. Kept only for one line. */
  readonly #endToEnd = new Map<number, Map<string, number[]>>();

  /** Adds a row of a summary. Its bins are only for the tallies that give a percentile. */
  addHeadways(table: SumsTable, row: number, weight: number, bins?: BinsTable): void {
    if (weight === 0) return;
    const { headways } = this;
    const { actual, scheduled } = headways;
    actual.seconds += weight * table.seconds[row];
    actual.squares += weight * table.squares[row];
    scheduled.seconds += weight * table.scheduledSeconds[row];
    scheduled.squares += weight * table.scheduledSquares[row];
    headways.longest = Math.max(headways.longest, table.longest[row]);
    headways.unknown += table.unknown[row];
    if (!bins) return;
    const { index, count, seconds } = bins;
    for (let at = row > 0 ? table.binsEnd[row - 1] : 0, end = table.binsEnd[row]; at < end; at++) {
      actual.addToBin(index[at], weight * count[at], weight * seconds[at]);
    }
  }

  /** The number of trips is as it was seen. Their shares are weighted. */
  addTrips({ trips, matchable, matched, judged, onTime }: TripCounts, weight: number): void {
    if (weight === 0) return;
    const { counts } = this;
    counts.trips += trips;
    counts.matchable += weight * matchable;
    counts.matched += weight * matched;
    counts.judged += weight * judged;
    counts.onTime += weight * onTime;
  }

  addScheduled(scheduled: number, ran: number): void {
    this.scheduledTrips += scheduled;
    this.deliveredTrips += Math.min(ran, scheduled);
  }

  get runMinutes(): number | null {
    return toMinutes(
      weightedMedian(
        this.runs.flatMap((count, units) => [[units * RUN_UNIT_SECONDS, count] as const]),
      ),
    );
  }

  addEndToEnd(direction: number, ends: string, seconds: number): void {
    getOrInsert(getOrInsert(this.#endToEnd, direction, () => new Map()), ends, () => []).push(
      seconds,
    );
  }

  get recordedPct(): number {
    return percentOf(this.coveredSeconds, this.askedSeconds) ?? 0;
  }

  get service(): Omit<Service, "anyLineWaitMinutes"> {
    const { actual, scheduled, longest, excessMinutes, closedPct } = this.headways;
    const { trips, matchable, matched, judged, onTime } = this.counts;
    // End to end is between each direction's commonest ends.
    const endToEnd = [...this.#endToEnd.values()].flatMap((byEnds) =>
      [...byEnds.values()].reduce((most, one) => one.length > most.length ? one : most)
    );
    const isPromised = !this.hasStandIn && (this.coveredSeconds > 0 || this.scheduledTrips > 0);
    return {
      trips,
      meanWaitMinutes: toMinutes(actual.mean),
      p90WaitMinutes: toMinutes(actual.percentile(0.9)),
      longestGapMinutes: toMinutes(longest || null),
      scheduledWaitMinutes: toMinutes(scheduled.mean),
      excessWaitMinutes: excessMinutes,
      closedPct,
      endToEndMinutes: toMinutes(median(endToEnd)),
      onTimePct: percentOf(onTime, judged),
      matchedPct: percentOf(matched, matchable),
      scheduledTrips: isPromised ? this.scheduledTrips : null,
      deliveredPct: isPromised ? percentOf(this.deliveredTrips, this.scheduledTrips) : null,
      predictionAccuracyPct: this.predictions.accuracyPct,
    };
  }
}
