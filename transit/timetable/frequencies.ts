import type { Column, Texts } from "../../lib/column-file.ts";
import { sum } from "../../lib/statistics.ts";
import type { Frequency, Trips } from "./format.ts";

/** Leaves room beside the trip's number in a double, so that a plain numeric sort orders the runs. */
const MOST_ROWS = 2 ** 30;

export function runCount({ from, until, headway }: Omit<Frequency, "trip">): number {
  return Math.max(Math.ceil((until - from) / headway), 0);
}

/** A pattern's trips, with one entry for each run of those that `frequencies.txt` repeats. */
export function withEveryRun(listed: Trips, frequencies: readonly Frequency[] | undefined): Trips {
  if (!frequencies) return listed;
  const repeated = new Set(frequencies.map(({ trip }) => trip));
  const rows = [
    ...frequencies,
    ...Array.from(
      listed.start,
      (from, trip) => ({ trip, from, until: from + 1, headway: 1, isExact: true }),
    )
      .filter(({ trip }) => !repeated.has(trip)),
  ];
  const runs = new Float64Array(sum(rows.map(runCount)));
  let count = 0;
  rows.forEach(({ from, until, headway }, row) => {
    for (let start = from; start < until; start += headway) runs[count++] = start * MOST_ROWS + row;
  });
  runs.sort();
  const [start, source, headway] = [0, 0, 0].map(() => new Int32Array(count));
  for (let at = 0; at < count; at++) {
    start[at] = runs[at] / MOST_ROWS;
    const row = rows[runs[at] - start[at] * MOST_ROWS];
    source[at] = row.trip;
    headway[at] = row.isExact ? 0 : row.headway;
  }
  const numbers = (column: Column): Column => source.map((trip) => column[trip]);
  const texts = (column: Texts): Texts => ({ length: count, at: (run) => column.at(source[run]) });
  return {
    start,
    timing: numbers(listed.timing),
    service: numbers(listed.service),
    id: listed.id && texts(listed.id),
    headsign: listed.headsign && numbers(listed.headsign),
    shortName: listed.shortName && texts(listed.shortName),
    block: listed.block && numbers(listed.block),
    headway: rows.every(({ isExact }) => isExact) ? undefined : headway,
  };
}
