import { HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { packColumns, unpackColumns } from "../../lib/column-file.ts";
import { median, sum } from "../../lib/statistics.ts";
import { mapInTurns } from "../../lib/turns.ts";
import type { LineService } from "./measure-line.ts";

// A day's running times by line, segment and hour, which forecasts are learnt from.

/** A hold longer than this says little of the next trip's time, and one longer than that of its spread. */
const LONGEST_HOLD_SECONDS = { mean: 60, spread: 180 };
const FEWEST_FOR_A_MEDIAN = 3;

/** A line between two neighbouring stations, by the feed's ids. */
export type SegmentName = [line: string, from: string, to: string];

/** In one hour: the mean from departure to departure, its spread, and the part that was spent at the second stop. */
const COLUMNS = ["segment", "hour", "count", "seconds", "spread", "dwell"] as const;

export interface DayRuns {
  about: SegmentName[];
  columns: Record<typeof COLUMNS[number], ArrayLike<number>>;
}

interface Run {
  hour: number;
  seconds: number;
  dwell: number;
}

export async function packDayRuns(services: ReadonlyMap<string, LineService>): Promise<Uint8Array> {
  const names: SegmentName[] = [];
  const rows: number[][] = [];
  await mapInTurns(services, ([line, service]) => {
    for (const [from, onward] of runsOf(service)) {
      for (const [to, runs] of onward) {
        const segment = names.push([line, from, to]) - 1;
        for (const [hour, some] of Map.groupBy(runs, ({ hour }) => hour)) {
          rows.push([
            segment,
            hour,
            ...figuresOf(some, some.length < FEWEST_FOR_A_MEDIAN ? runs : some),
          ]);
        }
      }
    }
  });
  return packColumns(
    names,
    Object.fromEntries(COLUMNS.map((name, at) => [name, rows.map((row) => row[at])])),
  );
}

export function unpackDayRuns(bytes: Uint8Array): DayRuns {
  return unpackColumns<SegmentName[]>(bytes) as unknown as DayRuns;
}

function runsOf({ windows, ran }: LineService): Map<string, Map<string, Run[]>> {
  const segments = new Map<string, Map<string, Run[]>>();
  const [start, end] = [windows[0].from, windows.at(-1)!.to];
  for (const { stationIds, times, dwells, noPickup, guessed } of ran) {
    for (let at = 1, before = 0; at < times.length; at++) {
      // A feed may list junctions among its stations.
      if (at < times.length - 1 && noPickup.includes(at)) continue;
      const [left, seconds] = [times[before], times[at] - times[before]];
      if (
        left >= start && left < end && seconds >= 0 && !guessed.includes(at) &&
        !guessed.includes(before)
      ) {
        const onward = getOrInsert(segments, stationIds[before], () => new Map());
        const hour = Math.min(Math.floor((left - start) / HOUR), 23);
        getOrInsert(onward, stationIds[at], () => []).push({ hour, seconds, dwell: dwells![at] });
      }
      before = at;
    }
  }
  return segments;
}

function figuresOf(runs: readonly Run[], like: readonly Run[]): number[] {
  const mean = (values: number[]): number => sum(values) / values.length;
  const capped = (part: "seconds" | "dwell", hold: number): number[] => {
    const longest = median(like.map((run) => run[part]))! + hold;
    return runs.map((run) => Math.min(run[part], longest));
  };
  const seconds = mean(capped("seconds", LONGEST_HOLD_SECONDS.mean));
  const variance = mean(
    capped("seconds", LONGEST_HOLD_SECONDS.spread).map((one) => (one - seconds) ** 2),
  );
  const dwell = mean(capped("dwell", LONGEST_HOLD_SECONDS.mean));
  return [runs.length, seconds, Math.sqrt(variance), dwell].map(Math.round);
}
