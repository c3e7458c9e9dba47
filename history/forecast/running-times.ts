import { getOrInsert } from "../../lib/collections.ts";
import { type Column, packColumns, unpackColumns } from "../../lib/column-file.ts";
import { mapInTurns } from "../../lib/turns.ts";
import type { Line } from "../../transit/timetable/network.ts";
import { type DayRuns, type SegmentName, TIMETABLE } from "../service/day-runs.ts";

// The table that forecasts are made from: how long each line takes between stations, by the hour.

/** Weekdays' hours, then those of weekends and holidays. */
const SLOTS = 48;
const FIGURES = 3;
const NEIGHBOURING_HOUR_WEIGHT = 0.5;
/** An hour with few runs leans on the segment's whole week, as if that were this many more. */
const WHOLE_WEEK_WEIGHT = 2;
const FEWEST_RUNS = 8;

/** From leaving one station to leaving the next, in seconds. */
export interface RunningTime {
  seconds: number;
  variance: number;
  /** The part of it that is spent at the second. */
  dwell: number;
}

interface Segment {
  line: string;
  from: string;
  to: string;
  row: number;
}

export function slotOf(hour: number, isRestDay: boolean): number {
  return hour + (isRestDay ? SLOTS / 2 : 0);
}

export class RunningTimes {
  /** The most run first. */
  readonly #byEnd: Map<string, Segment[]>;
  readonly #figures: Column;

  /** Throws if the bytes are damaged. */
  constructor(bytes: Uint8Array) {
    const { about, columns } = unpackColumns<SegmentName[]>(bytes);
    this.#byEnd = Map.groupBy(
      about.map(([line, from, to], row) => ({ line, from, to, row })),
      ({ to }) => to,
    );
    this.#figures = columns.figures;
  }

  /** A vehicle that is sent another line's way takes as long as that line. */
  between(line: string, from: string, to: string, slot: number): RunningTime | undefined {
    let found: Segment | undefined;
    for (const segment of this.#byEnd.get(to) ?? []) {
      const isOfUse = segment.line === line || !found && from !== TIMETABLE;
      if (segment.from === from && isOfUse) found = segment;
    }
    return found && this.#at(found, slot);
  }

  /** The line's usual way into a station, for a vehicle that goes on to `onward`. */
  into(
    line: string,
    to: string,
    onward: string | undefined,
    slot: number,
  ): RunningTime | undefined {
    const found = this.#byEnd.get(to)?.find((one) =>
      one.line === line && one.from !== onward && one.from !== TIMETABLE
    );
    return found && this.#at(found, slot);
  }

  #at({ row }: Segment, slot: number): RunningTime {
    const at = (row * SLOTS + slot) * FIGURES;
    const figures = this.#figures;
    return { seconds: figures[at], variance: figures[at + 1] ** 2, dwell: figures[at + 2] };
  }
}

/** For each slot: the runs, and the sums of their seconds, squares and dwells. */
const SUMS = 4;

/** Adds days together, and gives the bytes of a `RunningTimes`. */
export class RunningTimesBuilder {
  readonly #segments = new Map<string, { name: SegmentName; count: number; sums: Float64Array }>();

  /** `unrecordedDwell` is how long a line's vehicles stand, where the record gives one time for each stop. */
  constructor(private readonly unrecordedDwell: (line: string) => number) {}

  add(
    { about, columns: { segment, hour, count, seconds, spread, dwell } }: DayRuns,
    isRestDay: boolean,
  ): void {
    const segments = about.map((name) =>
      getOrInsert(
        this.#segments,
        name.join("\n"),
        () => ({ name, count: 0, sums: new Float64Array(SLOTS * SUMS) }),
      )
    );
    for (let row = 0; row < segment.length; row++) {
      const own = segments[segment[row]];
      const at = slotOf(hour[row], isRestDay) * SUMS;
      own.count += count[row];
      own.sums[at] += count[row];
      own.sums[at + 1] += count[row] * seconds[row];
      own.sums[at + 2] += count[row] * (seconds[row] ** 2 + spread[row] ** 2);
      own.sums[at + 3] += count[row] *
        (dwell[row] || Math.min(this.unrecordedDwell(own.name[0]), seconds[row]));
    }
  }

  async finish(): Promise<Uint8Array> {
    const known = [...this.#segments.values()].filter(({ count }) => count >= FEWEST_RUNS)
      .sort((a, b) => b.count - a.count);
    const figures = new Int32Array(known.length * SLOTS * FIGURES);
    await mapInTurns(known.entries(), ([row, { count, sums }]) => {
      const week = new Array<number>(SUMS).fill(0);
      sums.forEach((value, at) => week[at % SUMS] += value * WHOLE_WEEK_WEIGHT / count);
      for (let slot = 0; slot < SLOTS; slot++) {
        const around = (step: number): number =>
          slotOf((slot + 24 + step) % 24, slot >= SLOTS / 2) * SUMS;
        const [runs, seconds, squares, dwell] = week.map((prior, at) =>
          prior + sums[around(0) + at] +
          NEIGHBOURING_HOUR_WEIGHT * (sums[around(-1) + at] + sums[around(1) + at])
        );
        const spread = Math.sqrt(Math.max(squares / runs - (seconds / runs) ** 2, 0));
        figures.set(
          [seconds / runs, spread, dwell / runs].map(Math.round),
          (row * SLOTS + slot) * FIGURES,
        );
      }
    });
    return packColumns(known.map(({ name }) => name), { figures });
  }
}

/** For a segment with no history. */
export const UNKNOWN_VARIANCE = 30 ** 2;

/** One agency's past, as a forecast reads it. */
export interface Past {
  times: RunningTimes;
  lineIdOf(line: Line): string;
  slotAt(time: number): number;
}
