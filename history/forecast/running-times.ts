import { type Column, unpackColumns } from "../../lib/column-file.ts";
import type { Line } from "../../transit/timetable/network.ts";
import { type SegmentName, TIMETABLE } from "../service/day-runs.ts";

// The table that forecasts are made from: how long each line takes between stations, by the hour.

/** Weekdays' hours, then those of weekends and holidays. */
export const SLOTS = 48;
/** For each segment and slot: the mean seconds, their spread and the dwell. */
const FIGURES = 3;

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

/** For a segment with no history. */
export const UNKNOWN_VARIANCE = 30 ** 2;

/** One agency's past, as a forecast reads it. */
export interface Past {
  times: RunningTimes;
  lineIdOf(line: Line): string;
  slotAt(time: number): number;
}
