export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

interface Keyed<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function getOrInsert<K, V>(map: Keyed<K, V>, key: K, create: () => NoInfer<V>): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, value = create());
  return value;
}

/** Keys in descending order of their summed weights. */
export function byWeight<T>(entries: Iterable<[T, number]>): [T, number][] {
  const totals = new Map<T, number>();
  for (const [key, weight] of entries) totals.set(key, (totals.get(key) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1]);
}
