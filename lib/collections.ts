export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

interface Keyed<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function getOrInsert<K, V>(
  map: Keyed<K, V>,
  key: K,
  create: () => NoInfer<V>,
): NonNullable<V> {
  const known = map.get(key);
  if (known !== undefined) return known!;
  const created = create();
  map.set(key, created);
  return created!;
}

/** Keys in descending order of their summed weights. */
export function byWeight<T>(entries: Iterable<[T, number]>): [T, number][] {
  const totals = new Map<T, number>();
  for (const [key, weight] of entries) totals.set(key, (totals.get(key) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1]);
}

/** Whether `path` meets the places it shares with `reference` in the same order, on the whole. */
export function runsSameWay<T>(path: readonly T[], reference: readonly T[]): boolean {
  const ranks = path.map((place) => reference.indexOf(place)).filter((rank) => rank >= 0);
  return ranks.reduce((sum, rank, at) => at ? sum + Math.sign(rank - ranks[at - 1]) : 0, 0) >= 0;
}

/** A plain array with a buffer of its own; a Node `Buffer` may share one, and is slow to slice. */
export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** A list that was grown keeps room for 16 more, which adds up when every stop of a city has some. */
export function trimmed<T>(list: readonly T[]): T[] {
  return list.slice();
}

/** The index of the first of some times, in order, that is at least `time`. */
export function firstFrom(times: ArrayLike<number>, time: number): number {
  let low = 0;
  let high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
