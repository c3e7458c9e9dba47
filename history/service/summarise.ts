import type { Headways } from "../../domain/headways.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { packColumns, unpackColumns } from "../../lib/column-file.ts";
import { countsOf, type LineService, measureLine } from "./measure-line.ts";

/** Running times are kept to a tenth of a minute, as they are shown. */
export const RUN_UNIT_SECONDS = 6;

/** Raise it whenever the same files would be summarised differently. */
export const SUMMARY_VERSION = 2;

const SUMS = [
  "direction",
  "seconds",
  "squares",
  "longest",
  "unknown",
  "scheduledSeconds",
  "scheduledSquares",
  "binsEnd",
] as const;
const COUNTS = ["trips", "matchable", "matched", "judged", "onTime"] as const;

/** Times are seconds from the summary's `origin`, and ids are indexes into its `names`. */
const TABLES = {
  /** A row for each direction and window, and one for each direction and station. */
  hours: [...SUMS, "from"],
  stations: [...SUMS, "station", "scheduledTrips", ...COUNTS],
  /** Each row of those two owns the bins up to its `binsEnd`. */
  hourBins: ["index", "count", "seconds"],
  stationBins: ["index", "count", "seconds"],
  /** By the first departure, which is `seconds` before the last. `ends` is -1 unless it went end to end. */
  trips: ["direction", "first", "seconds", "ends", "endToEnd", ...COUNTS],
  scheduledTrips: ["direction", "first", "seconds"],
  closures: ["direction", "station", "from", "to"],
  /** Each owns the running times up to its `runsEnd`. */
  segments: ["direction", "from", "to", "runsEnd"],
  runs: ["units", "count"],
  /** A row for each direction, station, window and bucket in which any was kept. */
  predictions: ["direction", "station", "from", "bucket", "kept", "right"],
} as const;

type Tables<Column> = { [T in keyof typeof TABLES]: Record<typeof TABLES[T][number], Column> };

export type SumsTable = Record<typeof SUMS[number], ArrayLike<number>>;
export type BinsTable = Tables<ArrayLike<number>>["hourBins"];
/** One line's service over some windows of a day, in columns of numbers. */
export interface LineSummary {
  origin: number;
  end: number;
  isStandIn: boolean;
  names: string[];
  tables: Tables<ArrayLike<number>>;
}

export function packSummary({ tables, ...about }: LineSummary): Uint8Array {
  const columns = Object.entries(tables).flatMap(([table, own]) =>
    Object.entries<ArrayLike<number>>(own).map(([name, values]) => [`${table}.${name}`, values])
  );
  return packColumns(about, Object.fromEntries(columns));
}

export function unpackSummary(bytes: Uint8Array): LineSummary {
  const { about, columns } = unpackColumns<Omit<LineSummary, "tables">>(bytes);
  return { ...about, tables: tablesOf((name) => columns[name]) };
}

function tablesOf<Column>(column: (name: string) => Column): Tables<Column> {
  return Object.fromEntries(
    Object.entries(TABLES).map((
      [table, names],
    ) => [table, Object.fromEntries(names.map((name) => [name, column(`${table}.${name}`)]))]),
  ) as Tables<Column>;
}

export function summarise(service: LineService): LineSummary {
  const { stops, hours, closures, leavings, segments } = measureLine(service);
  const { windows, isStandIn } = service;
  const [origin, end] = [windows[0].from, windows.at(-1)!.to];
  const names = new Map<string, number>();
  const named = (name: string): number => getOrInsert(names, name, () => names.size);
  const tables = tablesOf((): number[] => []);
  function add<Name extends string>(
    table: Record<Name, number[]>,
    row: Record<NoInfer<Name>, number>,
  ): void {
    for (const name in table) table[name].push(row[name]);
  }
  function sums(
    { actual, scheduled, longest, unknown }: Headways,
    direction: number,
    bins: Tables<number[]>["hourBins"],
  ): Record<typeof SUMS[number], number> {
    actual.bins.forEach((bin, index) => add(bins, { index, ...bin! }));
    const { seconds, squares } = actual;
    const planned = { scheduledSeconds: scheduled.seconds, scheduledSquares: scheduled.squares };
    return {
      direction,
      seconds,
      squares,
      longest,
      unknown,
      ...planned,
      binsEnd: bins.index.length,
    };
  }

  for (const [at, { from }] of windows.entries()) {
    for (const [direction, ofHours] of hours) {
      const { actual, scheduled, unknown } = ofHours[at];
      if (actual.bins.length + scheduled.seconds + unknown === 0) continue;
      add(tables.hours, { ...sums(ofHours[at], direction, tables.hourBins), from: from - origin });
    }
  }
  for (const stop of stops) {
    const row = sums(stop.headways, stop.direction, tables.stationBins);
    add(tables.stations, { ...stop, ...row, station: named(stop.stationId) });
    for (const [from, { kept, right }] of stop.predictions) {
      const place = {
        direction: stop.direction,
        station: named(stop.stationId),
        from: from - origin,
      };
      kept.forEach((count, bucket) => {
        if (count > 0) {
          add(tables.predictions, { ...place, bucket, kept: count, right: right[bucket] });
        }
      });
    }
  }
  for (const { from, to, trip } of leavings) {
    const { direction, stopIds, times, ran } = trip;
    const row = { direction, first: from - origin, seconds: to - from };
    if (!ran) {
      add(tables.scheduledTrips, row);
      continue;
    }
    const [first, last] = [times.findIndex(Number.isFinite), times.findLastIndex(Number.isFinite)];
    const ends = ran.hasEnded ? named(`${stopIds[first]}>${stopIds[last]}`) : -1;
    add(tables.trips, { ...row, ends, endToEnd: times[last] - times[first], ...countsOf(trip) });
  }
  for (const { from, to, stop: { direction, stationId } } of closures) {
    if (from >= end || to <= origin) continue;
    add(tables.closures, {
      direction,
      station: named(stationId),
      from: from - origin,
      to: to - origin,
    });
  }
  for (const { direction, from, to, runs } of segments) {
    const byLength = Map.groupBy(runs, (seconds) => Math.round(seconds / RUN_UNIT_SECONDS));
    for (const [units, { length }] of byLength) add(tables.runs, { units, count: length });
    add(tables.segments, {
      direction,
      from: named(from),
      to: named(to),
      runsEnd: tables.runs.units.length,
    });
  }
  return { origin, end, isStandIn, names: [...names.keys()], tables };
}
