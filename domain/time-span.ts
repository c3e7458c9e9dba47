/** Epoch seconds. `from` is included, and `to` is not unless a function says so. */
export interface TimeSpan {
  from: number;
  to: number;
}

/** In order, with those that touch or overlap made one. */
export function joinSpans(spans: readonly TimeSpan[]): TimeSpan[] {
  const joined: TimeSpan[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else if (from < to) joined.push({ from, to });
  }
  return joined;
}

/** What is in both. Each list is in order and has no overlaps. */
export function intersectSpans(
  first: readonly TimeSpan[],
  second: readonly TimeSpan[],
): TimeSpan[] {
  const common: TimeSpan[] = [];
  let a = 0;
  let b = 0;
  while (a < first.length && b < second.length) {
    const from = Math.max(first[a].from, second[b].from);
    const to = Math.min(first[a].to, second[b].to);
    if (from < to) common.push({ from, to });
    if (first[a].to < second[b].to) a++;
    else b++;
  }
  return common;
}

/** What is left of `spans` without `removed`. Each list is in order and has no overlaps. */
export function subtractSpans(
  spans: readonly TimeSpan[],
  removed: readonly TimeSpan[],
): TimeSpan[] {
  const starts = [-Infinity, ...removed.map(({ to }) => to)];
  const between = starts.map((from, at) => ({ from, to: removed[at]?.from ?? Infinity }));
  return intersectSpans(spans, between);
}

export function secondsIn(spans: readonly TimeSpan[]): number {
  return spans.reduce((sum, { from, to }) => sum + to - from, 0);
}
