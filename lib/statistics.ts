/** Linear interpolation between ranks (Hyndman and Fan's type 7), on values in ascending order. */
export function percentile(sorted: ArrayLike<number>, share: number): number | null {
  if (sorted.length === 0) return null;
  const rank = share * (sorted.length - 1);
  const below = Math.floor(rank);
  const above = Math.min(below + 1, sorted.length - 1);
  return sorted[below] + (rank - below) * (sorted[above] - sorted[below]);
}

export function median(values: readonly number[]): number | null {
  return percentile(values.toSorted((a, b) => a - b), 0.5);
}

/** Of values in ascending order, each with how often it came. */
export function weightedMedian(counted: readonly (readonly [number, number])[]): number | null {
  const half = sum(counted.map(([, count]) => count)) / 2;
  let below = 0;
  for (const [at, [value, count]] of counted.entries()) {
    below += count;
    if (below > half) return value;
    if (below === half) return (value + (counted[at + 1]?.[0] ?? value)) / 2;
  }
  return null;
}

/** Halves round away from zero, so early and late are treated alike. */
export function roundToTenth(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value) * 10 + 1e-9) / 10 || 0;
}

/** Seconds as minutes to one decimal; no measurement stays no measurement. */
export function toMinutes(seconds: number | null): number | null {
  return seconds === null ? null : roundToTenth(seconds / 60);
}

/** Only all is 100 and only none is 0, however near the rest come. */
export function percentOf(part: number, whole: number): number | null {
  if (whole === 0) return null;
  const percent = roundToTenth(100 * part / whole);
  return part === 0 || part === whole ? percent : Math.min(Math.max(percent, 0.1), 99.9);
}

/** A range of shares, each from 0 to 1. */
export type Interval = [low: number, high: number];

/** So many hits in so many tries. */
export interface Proportion {
  hits: number;
  tries: number;
}

const Z_95 = 1.959964;

/** Wilson's 95% score interval, which holds for few tries and for shares near 0 or 1. */
export function wilsonInterval({ hits, tries }: Proportion): Interval {
  const centre = hits + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt(hits * (tries - hits) / tries + Z_95 ** 2 / 4);
  const scale = tries + Z_95 ** 2;
  return [hits ? (centre - spread) / scale : 0, hits < tries ? (centre + spread) / scale : 1];
}

/** Newcombe's 95% interval for the first share minus the second, from their Wilson intervals. */
export function differenceInterval(first: Proportion, second: Proportion): Interval {
  const a = first.hits / first.tries;
  const b = second.hits / second.tries;
  const [aLow, aHigh] = wilsonInterval(first);
  const [bLow, bHigh] = wilsonInterval(second);
  return [a - b - Math.hypot(a - aLow, bHigh - b), a - b + Math.hypot(aHigh - a, b - bLow)];
}

/**
 * A 95% interval for the first share minus the second, where the tries come in clusters, such as
 * days, that vary together. It is Student's, on the clusters, and never narrower than Newcombe's.
 * Null when each side is one cluster, which shows nothing of how they vary.
 */
export function clusteredDifferenceInterval(
  first: Proportion[],
  second: Proportion[],
): Interval | null {
  if (first.length + second.length < 3) return null;
  const a = spreadOf(first);
  const b = spreadOf(second);
  // A lone cluster is taken to vary as each of the other side's does.
  const aVariance = first.length > 1 ? a.variance : b.variance * second.length;
  const bVariance = second.length > 1 ? b.variance : a.variance * first.length;
  const variance = aVariance + bVariance;
  const freedom = Math.min(first.length, second.length) === 1
    ? first.length + second.length - 2
    : variance ** 2 / (aVariance ** 2 / (first.length - 1) + bVariance ** 2 / (second.length - 1));
  const margin = variance > 0 ? studentQuantile(freedom) * Math.sqrt(variance) : 0;
  const change = a.hits / a.tries - b.hits / b.tries;
  const [low, high] = differenceInterval(a, b);
  return [
    Math.max(Math.min(low, change - margin), -1),
    Math.min(Math.max(high, change + margin), 1),
  ];
}

/** The clusters' pooled share, and its variance as a ratio estimate. */
function spreadOf(clusters: Proportion[]): Proportion & { variance: number } {
  const totalOf = (of: (cluster: Proportion) => number): number =>
    clusters.reduce((total, cluster) => total + of(cluster), 0);
  const hits = totalOf((cluster) => cluster.hits);
  const tries = totalOf((cluster) => cluster.tries);
  const squares = totalOf((cluster) => (cluster.hits - cluster.tries * hits / tries) ** 2);
  return { hits, tries, variance: squares / tries ** 2 * clusters.length / (clusters.length - 1) };
}

/** Student's t at 97.5%: exact for 1 and 2 degrees of freedom, then Fisher's expansion. */
function studentQuantile(freedom: number): number {
  if (freedom < 3 - 1e-9) return freedom < 2 - 1e-9 ? 12.706 : 4.303;
  return Z_95 + 2.37227 / freedom + 2.8225 / freedom ** 2 + 2.5558 / freedom ** 3 +
    1.5895 / freedom ** 4;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
