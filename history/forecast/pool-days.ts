import { getOrInsert } from "../../lib/collections.ts";
import { packColumns } from "../../lib/column-file.ts";
import { median, sum } from "../../lib/statistics.ts";
import { mapInTurns } from "../../lib/turns.ts";
import { type DayRuns, FEWEST_FOR_A_MEDIAN, type SegmentName } from "../service/day-runs.ts";
import { slotOf, SLOTS } from "./running-times.ts";

// Many days' running times, pooled into the table that forecasts read.

const NEIGHBOURING_HOUR_WEIGHT = 0.5;
/** An hour with few runs leans on the segment's whole week, as if that were this many more. */
const WHOLE_WEEK_WEIGHT = 2;
const FEWEST_RUNS = 8;
/** An hour that was slower than other days' by more than this had an incident, which says little of the next day. */
const LONGEST_SLOWING_SECONDS = 180;

export interface PastDay {
  runs: DayRuns;
  isRestDay: boolean;
}

/** A segment's rows in each day that it was run. */
interface Segment {
  name: SegmentName;
  count: number;
  parts: { day: PastDay; from: number; to: number }[];
}

/** One hour of one day. */
interface Hour {
  slot: number;
  count: number;
  seconds: number;
  spread: number;
  dwell: number;
}

/**
 * The bytes of a `RunningTimes`. `unrecordedDwell` is how long a line's vehicles stand, where the record
 * gives one time for each stop.
 */
export async function poolDays(
  days: readonly PastDay[],
  unrecordedDwell: (line: string) => number,
): Promise<Uint8Array> {
  const segments = new Map<string, Segment>();
  await mapInTurns(days, (day) => {
    const { about, columns: { segment, count } } = day.runs;
    for (let from = 0, to = 0; from < segment.length; from = to) {
      const name = about[segment[from]];
      const own = getOrInsert(
        segments,
        name.join("\n"),
        (): Segment => ({ name, count: 0, parts: [] }),
      );
      while (segment[to] === segment[from]) own.count += count[to++];
      own.parts.push({ day, from, to });
    }
  });
  const known = [...segments.values()].filter(({ count }) => count >= FEWEST_RUNS)
    .sort((a, b) => b.count - a.count);
  const figures = await mapInTurns(
    known,
    (segment) => figuresOf(hoursOf(segment), unrecordedDwell(segment.name[0])),
  );
  return packColumns(known.map(({ name }) => name), { figures: figures.flat() });
}

function hoursOf({ parts }: Segment): Hour[] {
  const hours: Hour[] = [];
  for (const { day: { runs, isRestDay }, from, to } of parts) {
    const { hour, count, seconds, spread, dwell } = runs.columns;
    for (let row = from; row < to; row++) {
      hours.push({
        slot: slotOf(hour[row], isRestDay),
        count: count[row],
        seconds: seconds[row],
        spread: spread[row],
        dwell: dwell[row],
      });
    }
  }
  return hours;
}

function figuresOf(hours: readonly Hour[], unrecordedDwell: number): number[] {
  const middleOf = (some: readonly Hour[]): number => median(some.map(({ seconds }) => seconds))!;
  const bySlot = Map.groupBy(hours, ({ slot }) => slot);
  const overall = middleOf(hours);
  const sums = Array.from({ length: SLOTS }, (_, slot) => {
    const own = bySlot.get(slot) ?? [];
    return sumsOf(own, own.length < FEWEST_FOR_A_MEDIAN ? overall : middleOf(own), unrecordedDwell);
  });
  const runsInAll = sum(sums.map(([runs]) => runs));
  const week = sums[0].map((_, at) =>
    sum(sums.map((one) => one[at])) * WHOLE_WEEK_WEIGHT / runsInAll
  );
  return sums.flatMap((own, slot) => {
    const [before, after] = [23, 1].map((step) =>
      sums[slotOf((slot + step) % 24, slot >= SLOTS / 2)]
    );
    const [runs, seconds, squares, dwell] = week.map((prior, at) =>
      prior + own[at] + NEIGHBOURING_HOUR_WEIGHT * (before[at] + after[at])
    );
    const spread = Math.sqrt(Math.max(squares / runs - (seconds / runs) ** 2, 0));
    return [seconds / runs, spread, dwell / runs].map(Math.round);
  });
}

/** The runs, and the sums of their seconds, squares and dwells. */
function sumsOf(hours: readonly Hour[], usual: number, unrecordedDwell: number): number[] {
  const sums = [0, 0, 0, 0];
  for (const hour of hours) {
    const seconds = Math.min(hour.seconds, usual + LONGEST_SLOWING_SECONDS);
    const spread = Math.min(hour.spread, LONGEST_SLOWING_SECONDS);
    sums[0] += hour.count;
    sums[1] += hour.count * seconds;
    sums[2] += hour.count * (seconds ** 2 + spread ** 2);
    sums[3] += hour.count * Math.min(hour.dwell || unrecordedDwell, seconds);
  }
  return sums;
}
