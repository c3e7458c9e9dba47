/** An uncertain time. A vehicle can be far later than it can be early, so each side has its own reach. */
export interface Estimate {
  /** The median, in epoch seconds. */
  time: number;
  /** The seconds to the 10th percentile, and to the 90th. */
  early: number;
  late: number;
}

/** How slowly lateness tails off beyond its 90th percentile. It is fitted to the subway's daily files. */
const LATE_TAIL = 1.7;

/** How many of its reach an estimate is out by, at a quantile. Negative is early. */
export function deviationAt(share: number): number {
  return share < 0.5
    ? Math.log(share / (1 - share)) / Math.log(9)
    : ((1 / (1 - share) - 2) / 8) ** (1 / LATE_TAIL);
}

export function timeAt({ time, early, late }: Estimate, deviation: number): number {
  return time + deviation * (deviation < 0 ? early : late);
}
