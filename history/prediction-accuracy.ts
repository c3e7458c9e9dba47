import { percentOf, sum } from "../lib/statistics.ts";

// Transit's ETA Accuracy Benchmark: https://github.com/TransitApp/ETA-Accuracy-Benchmark

/** By how long before the real arrival a prediction was made, with how far out it may be. In seconds. */
export const BUCKETS = [
  { column: "predicted_arrival_0_3", from: 0, to: 180, early: 30, late: 90 },
  { column: "predicted_arrival_3_6", from: 180, to: 360, early: 60, late: 150 },
  { column: "predicted_arrival_6_10", from: 360, to: 600, early: 60, late: 210 },
  { column: "predicted_arrival_10_15", from: 600, to: 900, early: 90, late: 270 },
] as const;

/** A visit's arrival as the agency predicted it, once in each bucket. */
export type KeptPredictions = { [Column in typeof BUCKETS[number]["column"]]?: number | null };

/** For each bucket: how many predictions were kept, and how many of them were near enough. */
export class PredictionCounts {
  readonly kept = BUCKETS.map(() => 0);
  readonly right = BUCKETS.map(() => 0);

  add(bucket: number, kept: number, right: number): void {
    this.kept[bucket] += kept;
    this.right[bucket] += right;
  }

  /** The plain mean of the four buckets, so there is none unless each has a prediction. */
  get accuracyPct(): number | null {
    if (this.kept.includes(0)) return null;
    return percentOf(sum(this.kept.map((kept, at) => this.right[at] / kept)), BUCKETS.length);
  }
}
