import { Headways } from "../../domain/headways.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { median, percentOf, toMinutes } from "../../lib/statistics.ts";
import type { Service } from "../schemas.ts";
import { noTrips, type TripCounts } from "./measure-line.ts";
import type { BinsTable, SumsTable } from "./summarise.ts";

/** What one group's, one day's or one period's figures are made of. */
export class Tally {
  readonly headways = new Headways();
  readonly counts = noTrips();
  askedSeconds = 0;
  coveredSeconds = 0;
  /** End-to-end times, by direction and then by first and last stop. Kept only for one line. */
  readonly #endToEnd = new Map<number, Map<string, number[]>>();

  /** Adds a row of a summary. Its bins are only for the tallies that give a percentile. */
  addHeadways(table: SumsTable, row: number, bins?: BinsTable): void {
    const { headways } = this;
    const { actual, scheduled } = headways;
    actual.seconds += table.seconds[row];
    actual.squares += table.squares[row];
    scheduled.seconds += table.scheduledSeconds[row];
    scheduled.squares += table.scheduledSquares[row];
    headways.longest = Math.max(headways.longest, table.longest[row]);
    headways.unknown += table.unknown[row];
    if (!bins) return;
    for (let at = row > 0 ? table.binsEnd[row - 1] : 0; at < table.binsEnd[row]; at++) {
      actual.addToBin(bins.index[at], bins.count[at], bins.seconds[at]);
    }
  }

  addTrips(table: Record<keyof TripCounts, ArrayLike<number>>, row: number): void {
    const { counts } = this;
    counts.trips += table.trips[row];
    counts.matchable += table.matchable[row];
    counts.matched += table.matched[row];
    counts.judged += table.judged[row];
    counts.onTime += table.onTime[row];
  }

  addEndToEnd(direction: number, ends: string, seconds: number): void {
    getOrInsert(getOrInsert(this.#endToEnd, direction, () => new Map()), ends, () => []).push(
      seconds,
    );
  }

  get recordedPct(): number {
    return percentOf(this.coveredSeconds, this.askedSeconds) ?? 0;
  }

  get service(): Service {
    const { actual, scheduled, longest, excessMinutes, closedPct } = this.headways;
    const { trips, matchable, matched, judged, onTime } = this.counts;
    // End to end is between each direction's commonest ends.
    const endToEnd = [...this.#endToEnd.values()].flatMap((byEnds) =>
      [...byEnds.values()].reduce((most, one) => one.length > most.length ? one : most)
    );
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
    };
  }
}
