import { LRUCache } from "lru-cache";
import type { Database } from "../../db/database.ts";
import { isOneOf, jsonRows, jsonTable, parquet } from "../../db/sql.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import { unique } from "../../lib/collections.ts";

/** About 25 MB. */
const CACHED_RIDES = 3_000_000;
/** What an entry costs beyond its rides, in rides. */
const ENTRY_OVERHEAD = 100;

export interface RideQuery {
  /** Rides that begin in these. */
  spans: readonly TimeSpan[];
  /** Stop ids at either end. */
  legs: readonly { from: readonly string[]; to: readonly string[] }[];
}

/** Some of the vehicles of one route that made one leg. The two lists go together. */
export interface RecordedRides {
  leg: number;
  routeId: string;
  departures: number[];
  arrivals: number[];
}

type Leg = RideQuery["legs"][number];

/** One route's rides over one leg in one file: each departure, then its arrival. */
interface DayRides {
  routeId: string;
  times: Uint32Array;
}

/** A file never changes, and a commuter asks about the same legs day after day. */
const known = new LRUCache<string, DayRides[]>({
  maxSize: CACHED_RIDES,
  sizeCalculation: (all) => all.reduce((sum, { times }) => sum + times.length / 2, ENTRY_OVERHEAD),
});

function keyOf(path: string, { from, to }: Leg): string {
  return JSON.stringify([path, from, to]);
}

export async function recordedRides(
  database: Database,
  paths: readonly string[],
  { legs, spans }: RideQuery,
): Promise<RecordedRides[]> {
  const held = legs.map((leg) => paths.map((path) => known.get(keyOf(path, leg))));
  const newLegs = legs.filter((_, leg) => held[leg].includes(undefined));
  const newPaths = paths.filter((_, path) => held.some((days) => !days[path]));
  const read = await readRides(database, newPaths, newLegs);
  for (const [key, rides] of read) known.set(key, rides);
  return legs.flatMap((leg, at) =>
    paths.flatMap((path, day) => held[at][day] ?? read.get(keyOf(path, leg))!)
      .map(({ routeId, times }) => ({ leg: at, routeId, ...beginningIn(spans, times) }))
  );
}

function beginningIn(
  spans: RideQuery["spans"],
  times: Uint32Array,
): Pick<RecordedRides, "departures" | "arrivals"> {
  const departures: number[] = [];
  const arrivals: number[] = [];
  const near = spans.filter(({ from, to }) => from <= times.at(-2)! && to > times[0]);
  for (let at = 0; at < times.length && near.length > 0; at += 2) {
    if (!near.some(({ from, to }) => times[at] >= from && times[at] < to)) continue;
    departures.push(times[at]);
    arrivals.push(times[at + 1]);
  }
  return { departures, arrivals };
}

/** On a loop, a ride ends the first time that the vehicle reaches the far stop. */
async function readRides(
  database: Database,
  paths: readonly string[],
  legs: readonly Leg[],
): Promise<Map<string, DayRides[]>> {
  const read = new Map(
    paths.flatMap((path) => legs.map((leg): [string, DayRides[]] => [keyOf(path, leg), []])),
  );
  if (read.size === 0) return read;
  const ends = legs.flatMap(({ from, to }, leg) => [
    ...from.map((stop_id) => ({ leg, stop_id, is_start: true })),
    ...to.map((stop_id) => ({ leg, stop_id, is_start: false })),
  ]);
  const [isAsked, listed] = isOneOf("stop_id", unique(ends.map(({ stop_id }) => stop_id)));
  const columns = { leg: "INTEGER", stop_id: "VARCHAR", is_start: "BOOLEAN" };
  const rows = await jsonRows<{ file: number; leg: number; routeId: string; rides: number[][] }>(
    database,
    `WITH calls AS MATERIALIZED (
      SELECT * FROM (
        SELECT file_index AS file, stop_id, route_id, hash(trip_id_performed) AS trip,
          epoch_us(coalesce(actual_arrival_time, actual_departure_time)) // 1000000 AS arrives,
          epoch_us(coalesce(actual_departure_time, actual_arrival_time)) // 1000000 AS leaves
        FROM ${parquet("paths")}
        WHERE ${isAsked} AND schedule_relationship <> 'Skipped'
      ) JOIN ${jsonTable("ends", columns)} USING (stop_id)
    ), rides AS (
      SELECT file, leg, start.route_id, start.leaves, min(finish.arrives) AS arrives
      FROM calls AS start JOIN calls AS finish USING (file, leg, trip)
      WHERE start.is_start AND NOT finish.is_start AND finish.arrives > start.leaves
      GROUP BY file, leg, start.route_id, trip, start.leaves
    )
    SELECT file, leg, route_id AS routeId, list([leaves, arrives]) AS rides
    FROM rides GROUP BY ALL`,
    { paths, ends: JSON.stringify(ends), ...listed },
  );
  for (const { file, leg, routeId, rides } of rows) {
    const times = new Uint32Array(2 * rides.length);
    for (const [at, ride] of rides.sort((a, b) => a[0] - b[0]).entries()) times.set(ride, 2 * at);
    read.get(keyOf(paths[file], legs[leg]))!.push({ routeId, times });
  }
  return read;
}
