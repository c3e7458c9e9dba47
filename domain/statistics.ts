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

/** Halves round away from zero, so early and late are treated alike. */
export function roundToTenth(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value) * 10 + 1e-9) / 10 || 0;
}

/** Seconds as minutes to one decimal; no measurement stays no measurement. */
export function toMinutes(seconds: number | null): number | null {
  return seconds === null ? null : roundToTenth(seconds / 60);
}
