import { NO_ROUTE, UNKNOWN } from "./codes.ts";
import type { Database, Parameters } from "../../db/database.ts";
import { FACETS } from "./dataset.ts";

export const PARQUET_OPTIONS = "(FORMAT parquet, ROW_GROUP_SIZE 61440, PRESERVE_ORDER false)";

/** Columns that are numbered in a batch, and named in a file. */
export const NAME_KINDS = [...FACETS, "device", "stop"] as const;
export type NameKind = typeof NAME_KINDS[number];
/** Each kind's names; the first has the code 1. */
export type NameLists = Record<NameKind, string[]>;

/**
 * A stored trip. `day` is its service date, and its times are seconds from that date's UTC
 * midnight. `start` is the local time of day at which it was due to begin. A trip in doubt has
 * no delays. `trip` tells it from the others of its day, and its digest is a hash of all but its id.
 */
export const TRIP = {
  integers: [
    ...FACETS,
    "device",
    "day",
    "trip",
    "sheet",
    "line",
    "status",
    "faults",
    "start",
    "scheduled_departure",
    "scheduled_arrival",
    "departure_delay",
    "arrival_delay",
    "utc_offset",
    "passengers",
    "digest_low",
    "digest_high",
  ],
  texts: ["trip_id", "detail"],
} as const;

/**
 * A stored visit, which in its file also has its trip's `day`, `start` and facets. `pass` counts
 * the trip's earlier visits to the same stop, and `pattern` is a hash of the trip's end stops.
 * `delay` compares arrivals if `at_arrival`, and otherwise departures.
 */
export const VISIT = {
  integers: [
    "trip",
    "position",
    "stop",
    "pass",
    "pattern",
    "scheduled_arrival",
    "scheduled_departure",
    "actual_arrival",
    "actual_departure",
    "delay",
    "at_arrival",
    "is_last",
    "is_timepoint",
    "is_skipped",
    "is_timetabled",
  ],
  texts: [],
} as const;

export type TripInteger = typeof TRIP.integers[number];
export type TripText = typeof TRIP.texts[number];
export type VisitInteger = typeof VISIT.integers[number];

export function copy(database: Database, query: string, parameters: Parameters): Promise<void> {
  return database.run(`COPY (${query}) TO $path ${PARQUET_OPTIONS}`, parameters);
}

export function tripColumns(): string {
  return [
    ...TRIP.integers.map(stored),
    ...TRIP.texts.map((text) => `nullif(${text}, '') AS ${text}`),
  ].join();
}

/** A batch's column as a file holds it. */
export function stored(column: string): string {
  if (column === "route") return `coalesce($route[route], '${NO_ROUTE}') AS route`;
  if (NAME_KINDS.some((kind) => kind === column)) return `$${column}[${column}] AS ${column}`;
  if (/^(is|at)_/.test(column)) return `${column} = 1 AS ${column}`;
  if (/^(digest_|pattern)/.test(column)) return column;
  return `nullif("${column}", ${UNKNOWN}) AS "${column}"`;
}
