import { type Column, joined } from "../../../lib/column-file.ts";
import type { CompiledNetwork, CompiledPattern } from "../format.ts";
import { type PackedNetwork, packNetwork } from "../timetable-file.ts";

type Numbers = "start" | "timing" | "service" | "headsign" | "block" | "headway";

/** Format 1 is JSON of the same shape as today's, but with lists where there are now columns. */
interface Format1 extends Omit<CompiledNetwork, "patterns"> {
  format: number;
  patterns: (Omit<CompiledPattern, "sequences" | "times" | "trips"> & {
    sequences?: number[];
    timings: number[][];
    trips: Partial<Record<Numbers, number[]>> & { id?: string[]; shortName?: string[] };
  })[];
}

/** Throws when the text is not a whole network of format 1. */
export function convertFormat1(json: string): PackedNetwork {
  const { format, patterns, ...rest }: Format1 = JSON.parse(json);
  if (format !== 1) throw new Error(`unknown timetable format ${format}`);
  const column = (list: number[] | undefined): Column | undefined => list && Int32Array.from(list);
  return packNetwork({
    ...rest,
    patterns: patterns.map(({ sequences, timings, trips, ...pattern }) => ({
      ...pattern,
      sequences: column(sequences),
      times: joined(timings),
      trips: {
        ...trips,
        start: column(trips.start)!,
        timing: column(trips.timing)!,
        service: column(trips.service)!,
        headsign: column(trips.headsign),
        block: column(trips.block),
        headway: column(trips.headway),
      },
    })),
  });
}
