import type { Database } from "../../db/database.ts";
import { jsonRows, jsonTable } from "../../db/sql.ts";
import { formatDay } from "../../domain/calendar-day.ts";
import { HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { Column } from "../../lib/column-file.ts";
import type { ArchivedTrip } from "../../transit/city/archive.ts";
import { writeVisitFile } from "../store/visit-file.ts";

/** A stop that left the feed more than this before it was due was never made. */
const EARLIEST_DROP_SECONDS = 120;
/** A stop that was listed this close to the end of the file was still to come when that was closed. */
const CLOSING_SECONDS = 120;
/** A prediction made longer ahead than this, just before an outage, says nothing of what came. */
const LONGEST_FORECAST_SECONDS = 300;
/** Stops that were both due and seen this far apart are two nights' trains, which had one id. */
const OTHER_NIGHT_SECONDS = 12 * HOUR;

const RUN_COLUMNS = {
  train: "INTEGER",
  id: "VARCHAR",
  start: "BIGINT",
  pattern: "INTEGER",
  timing: "INTEGER",
};
const POSITION_COLUMNS = { pattern: "INTEGER", stopId: "VARCHAR", position: "INTEGER" };

/** A trip of the timetable. Trips that call alike share `positions`, and those timed alike `timing`. */
export interface ScheduledTrip {
  id: string;
  start: number;
  /** The place of each call, under each platform of its station. */
  positions: readonly { stopId: string; position: number }[];
  /** Seconds after `start`: the arrival, then the departure, for each call. */
  timing: Column;
}

export type MatchTrip = (trip: ArchivedTrip) => ScheduledTrip | undefined;

export interface ArchivePaths {
  trips: string;
  stopTimes: string;
}

/**
 * Makes the tables `trains` and `calls`. A train whose id changed on the way has a record under
 * each id; its start time and train id tell that they are one.
 */
export async function loadArchive(
  database: Database,
  paths: ArchivePaths,
  lineIds: Readonly<Record<string, string>>,
): Promise<void> {
  await database.run(
    `CREATE TEMP TABLE records AS
    SELECT trip_uid, trip_id, direction_id, vehicle_id, last_observed,
      coalesce($renamed[list_position($named, route_id)], route_id) AS line,
      dense_rank() OVER (ORDER BY route_id, direction_id, start_time,
        coalesce(vehicle_id, trip_uid))::INTEGER AS train
    FROM read_csv($path, header = true, delim = ',', all_varchar = true, sample_size = 100)
    QUALIFY row_number() OVER (PARTITION BY trip_uid ORDER BY last_observed DESC) = 1`,
    { path: paths.trips, named: Object.keys(lineIds), renamed: Object.values(lineIds) },
  );
  await database.run(`CREATE TEMP TABLE trains AS
    SELECT *, row_number() OVER (PARTITION BY trip_id ORDER BY train) AS namesake FROM (
      SELECT train, arg_max(trip_id, (length(trip_id), trip_id)) AS trip_id, min(line) AS line,
        min(direction_id) AS direction_id, min(vehicle_id) AS vehicle_id
      FROM records GROUP BY train)`);
  await database.run(
    `CREATE TEMP TABLE calls AS
    SELECT train, stop_id, departure_time AS departure,
      coalesce(arrival_time, departure_time) AS due, listed.last_observed AS seen,
      marked_past AS missed, records.last_observed::BIGINT * 1000000 + place AS place
    FROM (
      SELECT *, row_number() OVER () AS place
      FROM read_csv($path, header = true, delim = ',', sample_size = 100, types = {
        trip_uid: 'VARCHAR', stop_id: 'VARCHAR', track: 'VARCHAR', arrival_time: 'BIGINT',
        departure_time: 'BIGINT', last_observed: 'BIGINT', marked_past: 'BIGINT'})
    ) AS listed JOIN records USING (trip_uid)`,
    { path: paths.stopTimes },
  );
  await splitNights(database);
}

/** The earlier night's train takes the negative of the later's number. */
async function splitNights(database: Database): Promise<void> {
  await database.run(`CREATE TEMP TABLE joined AS
    SELECT train, max(due) - ${OTHER_NIGHT_SECONDS} AS cut FROM calls GROUP BY train
    HAVING least(max(due) - min(due), max(seen) - min(seen)) > ${OTHER_NIGHT_SECONDS}`);
  await database.run(`UPDATE calls SET train = -calls.train
    FROM joined WHERE calls.train = joined.train AND due < cut`);
  await database.run(`INSERT INTO trains
    SELECT trains.* REPLACE (-train AS train, namesake + namesakes AS namesake)
    FROM trains SEMI JOIN joined USING (train)
    JOIN (SELECT trip_id, count(*) AS namesakes FROM trains GROUP BY trip_id) USING (trip_id)`);
}

/** Makes the tables `runs`, `positions` and `times`, which are empty where there is no timetable. */
export async function loadSchedule(database: Database, match?: MatchTrip): Promise<void> {
  const trains = !match ? [] : await jsonRows<ArchivedTrip & { train: number }>(
    database,
    `
    SELECT train, trip_id AS tripId, line AS lineId, direction_id::INTEGER AS direction, firstTime
    FROM trains JOIN (
      SELECT train, min(due) AS firstTime FROM calls WHERE due IS NOT NULL GROUP BY train
    ) USING (train) ORDER BY train`,
  );
  const patterns = new Map<ScheduledTrip["positions"], number>();
  const timings = new Map<ScheduledTrip["timing"], number>();
  // Every timing, end to end; a trip knows where its own begins.
  const times: number[] = [];
  const claimed = new Set<string>();
  const runs = trains.flatMap((trip) => {
    const run = match?.(trip);
    if (!run || claimed.has(`${run.id} ${run.start}`)) return [];
    claimed.add(`${run.id} ${run.start}`);
    const pattern = getOrInsert(patterns, run.positions, () => patterns.size);
    if (!timings.has(run.timing)) {
      timings.set(run.timing, times.length / 2);
      times.push(...run.timing);
    }
    const timing = timings.get(run.timing);
    return [{ train: trip.train, id: run.id, start: run.start, pattern, timing }];
  });
  const positions = [...patterns].flatMap(([list, pattern]) =>
    list.map((call) => ({ ...call, pattern }))
  );
  await database.run(
    `CREATE TEMP TABLE runs AS FROM ${jsonTable("runs", RUN_COLUMNS)}`,
    { runs: JSON.stringify(runs) },
  );
  await database.run(
    `CREATE TEMP TABLE positions AS FROM ${jsonTable("positions", POSITION_COLUMNS)}`,
    { positions: JSON.stringify(positions) },
  );
  await database.run(
    `CREATE TEMP TABLE times AS
    SELECT unnest(range(len(listed) // 2)) AS call, unnest(listed[1:-1:2]) AS arrival,
      unnest(listed[2:-1:2]) AS departure
    FROM (SELECT $times::JSON::INTEGER[] AS listed)`,
    { times: JSON.stringify(times) },
  );
}

/** Stops that were never made are left out, but for the last, which shows a trip cut short. */
export function writeArchiveVisits(database: Database, day: number, path: string): Promise<void> {
  const select = `
    WITH dropped AS NOT MATERIALIZED (
      SELECT *, coalesce(due <= coalesce(missed, seen) + ${EARLIEST_DROP_SECONDS}, false) AS was_due FROM calls
    ), lone AS (
      SELECT train, missed AS gone, min(place) AS lone_place FROM dropped WHERE missed IS NOT NULL
      GROUP BY train, missed HAVING count(*) = 1 AND NOT bool_or(was_due OR due IS NULL)
    ), stale AS MATERIALIZED (
      -- It left the feed early, but alone and in running order: the prediction lagged behind the train.
      SELECT train, lone_place AS place, true AS is_stale FROM lone JOIN dropped USING (train) WHERE was_due
      GROUP BY train, lone_place, gone
      HAVING arg_max(missed, dropped.place) FILTER (dropped.place < lone_place) < gone
        AND gone < arg_min(coalesce(missed, 9999999999), dropped.place) FILTER (dropped.place > lone_place)
    ), judged AS NOT MATERIALIZED (
      SELECT * REPLACE (if(is_stale, missed, due) AS due, if(is_stale, missed, departure) AS departure),
        coalesce(missed IS NULL AND dropped.due IS NOT NULL
          AND seen >= closed_at - ${CLOSING_SECONDS}, false) AS was_cut_off,
        was_due OR was_cut_off OR is_stale IS NOT NULL AS was_made,
        coalesce(if(is_stale, missed <= seen + ${LONGEST_FORECAST_SECONDS},
          was_cut_off OR was_due AND dropped.due <= seen + ${LONGEST_FORECAST_SECONDS}), false) AS is_known
      FROM dropped LEFT JOIN stale USING (train, place), (SELECT max(seen) AS closed_at FROM calls)
    ), repeated AS (
      SELECT train, stop_id, max({known: is_known, made: was_made, seen: seen, place: place}) AS best
      FROM judged SEMI JOIN (SELECT train FROM records GROUP BY train HAVING count(*) > 1) USING (train)
      GROUP BY train, stop_id HAVING count(*) > 1
    ), kept AS (
      SELECT judged.*, stop_id = last_stop AS is_last_stop
      FROM judged JOIN (
        SELECT train, arg_max(stop_id, place) AS last_stop FROM calls GROUP BY train
      ) USING (train) LEFT JOIN repeated USING (train, stop_id)
      WHERE (was_made OR stop_id = last_stop) AND (best IS NULL OR place = best.place)
    )
    SELECT $day::DATE AS service_date,
      if(namesake = 1, trip_id, trip_id || '#' || namesake) AS trip_id_performed,
      row_number() OVER (PARTITION BY train ORDER BY is_last_stop, due, place) AS trip_stop_sequence,
      line AS route_id, direction_id, vehicle_id, stop_id,
      to_timestamp(start + times.arrival) AS schedule_arrival_time,
      to_timestamp(start + times.departure) AS schedule_departure_time,
      to_timestamp(if(is_known, due, NULL)) AS actual_arrival_time,
      to_timestamp(if(is_known AND NOT is_last_stop, greatest(due, kept.departure), NULL))
        AS actual_departure_time,
      if(is_known, 'Scheduled', 'Missing') AS schedule_relationship,
      if(is_known, 'predicted', NULL) AS time_source,
      runs.id AS trip_id_scheduled, is_last_stop, 'archive' AS origin, train
    FROM kept JOIN trains USING (train) LEFT JOIN runs USING (train)
    LEFT JOIN positions ON positions.pattern = runs.pattern AND stopId = stop_id
    LEFT JOIN times ON call = timing + position`;
  return writeVisitFile(database, select, { day: formatDay(day) }, path, "abs(train), train");
}
