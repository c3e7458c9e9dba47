import { HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { packColumns, unpackColumns } from "../../lib/column-file.ts";
import { median, sum } from "../../lib/statistics.ts";
import { mapInTurns } from "../../lib/turns.ts";
import type { LineService } from "./measure-line.ts";

// A day's running times by line, segment and hour, which forecasts are learnt from.

/** A hold longer than this says little of the next trip's time, and one longer than that of its spread. */
const LONGEST_HOLD_SECONDS = { mean: 60, spread: 180 };
export const FEWEST_FOR_A_MEDIAN = 3;

/** In place of a station: the segment from here to a trip's first stop is how late it left that. */
export const TIMETABLE = "";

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
  function add(from: string, to: string, left: number, seconds: number, dwell: number): void {
    if (!(left >= start && left < end) || Number.isNaN(seconds)) return;
    const hour = Math.min(Math.floor((left - start) / HOUR), 23);
    getOrInsert(getOrInsert(segments, from, () => new Map()), to, () => []).push({
      hour,
      seconds,
      dwell,
    });
  }
  for (const { stationIds, times, dwells, noPickup, guessed, ran: outcome } of ran) {
    add(TIMETABLE, stationIds[0], times[0], outcome!.startDelay, 0);
    for (let at = 1, before = 0; at < times.length; at++) {
      // A feed may list junctions among its stations.
      if (at < times.length - 1 && noPickup.includes(at)) continue;
      const seconds = times[at] - times[before];
      if (seconds >= 0 && !guessed.includes(at) && !guessed.includes(before)) {
        add(stationIds[before], stationIds[at], times[before], seconds, dwells![at]);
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
