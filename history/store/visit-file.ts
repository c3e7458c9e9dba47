import type { Database, Parameters } from "../../db/database.ts";
import { jsonTable, parquet } from "../../db/sql.ts";
import type { Coverage } from "../../domain/coverage.ts";
import { STOP_VISIT_COLUMNS } from "../../domain/stop-visit.ts";
import { BUCKETS, type KeptPredictions } from "../prediction-accuracy.ts";
import type { RecordedVisit } from "./recorded-visit.ts";

const RECORDED_COLUMNS: Readonly<
  Record<Exclude<keyof RecordedVisit, keyof KeptPredictions>, string>
> = {
  ...STOP_VISIT_COLUMNS,
  time_source: "VARCHAR",
  trip_id_scheduled: "VARCHAR",
  is_last_stop: "BOOLEAN",
};
const COLUMNS = [
  ...Object.entries(RECORDED_COLUMNS),
  ...BUCKETS.map(({ column }) => [column, "TIMESTAMPTZ"]),
] as [keyof RecordedVisit, string][];

/** Some visits, with null for the predictions that an archive, or an older file, has no columns for. */
export function withPredictions(select: string): string {
  const nulls = BUCKETS.map(({ column }) => `NULL::TIMESTAMPTZ AS ${column}`);
  return `((${select}) UNION ALL BY NAME SELECT ${nulls} WHERE false)`;
}

/** Two reports of a trip at a stop, with no scheduled time to tell by, are one visit within this. */
const SAME_VISIT_SECONDS = 600;

/** A line's rows lie together, so a question about one line skips most groups. */
const ROWS_IN_A_GROUP = 32_768;
/** Room for a group's stops and trips, but not its times, which are smaller as differences. */
const MOST_IN_A_DICTIONARY = 2000;

/**
 * `select` gives the columns of a `RecordedVisit` in their stored types, and `origin`. `order` must
 * keep each trip together, and each line.
 */
export function writeVisitFile(
  database: Database,
  select: string,
  parameters: Parameters,
  path: string,
  order = "route_id, direction_id, trip_id_performed",
): Promise<void> {
  const columns = COLUMNS.map(([name, type]) => `${name}::${type} AS ${name}`);
  return database.run(
    `COPY (SELECT ${columns}, origin FROM ${withPredictions(select)}
      ORDER BY ${order}, trip_stop_sequence)
    TO $path (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v2,
      DICTIONARY_SIZE_LIMIT ${MOST_IN_A_DICTIONARY}, WRITE_BLOOM_FILTER false,
      ROW_GROUP_SIZE ${ROWS_IN_A_GROUP})`,
    { ...parameters, path },
  );
}

export async function writeVisits(
  database: Database,
  visits: readonly RecordedVisit[],
  path: string,
): Promise<void> {
  const plain = COLUMNS.map(([name, type]) => `${name} ${plainType(type)}`);
  await database.run(`CREATE OR REPLACE TEMP TABLE batch (${plain})`);
  await database.append(
    "batch",
    visits.map((visit) => COLUMNS.map(([name]) => visit[name] ?? null)),
  );
  const stored = COLUMNS.map(([name, type]) => `${fromPlain(name, type)} AS ${name}`);
  await writeVisitFile(database, `SELECT ${stored}, 'feed' AS origin FROM batch`, {}, path);
}

export function readVisits(database: Database, path: string): Promise<RecordedVisit[]> {
  const plain = COLUMNS.map(([name, type]) => `${toPlain(name, type)} AS ${name}`);
  return database.rows(
    `SELECT ${plain} FROM ${
      withPredictions(`FROM ${parquet("path")}`)
    } ORDER BY trip_id_performed, trip_stop_sequence`,
    { path },
  );
}

/**
 * Makes one file of a day's files, given from the oldest. An archive fills only what `covered`, the
 * coverage of Headway's own recording, leaves open, and its newest copy stands for the whole day.
 */
export function mergeVisitFiles(
  database: Database,
  paths: readonly string[],
  covered: readonly Coverage[],
  path: string,
): Promise<void> {
  const spans = covered.flatMap(({ routes, from, to }) =>
    (routes ?? [null]).map((route) => ({ route, since: from, until: to }))
  );
  const select = `
    WITH written AS MATERIALIZED (
      SELECT *, file_index::INTEGER AS part,
        epoch(coalesce(actual_arrival_time, actual_departure_time)) AS came,
        coalesce(schedule_arrival_time, schedule_departure_time) AS due
      FROM read_parquet($paths, hive_partitioning = false, union_by_name = true)
    ), covered_spans AS (
      FROM ${jsonTable("spans", { route: "VARCHAR", since: "DOUBLE", until: "DOUBLE" })}
    ), offered AS MATERIALIZED (
      SELECT *, part + 5e5 * (due IS NOT NULL)::INTEGER + 1e6 * (origin = 'feed')::INTEGER + 2e6 * (came IS NOT NULL)::INTEGER AS rank
      FROM written
      WHERE origin = 'feed' OR (
        part = (SELECT max(part) FROM written WHERE origin = 'archive')
        AND NOT EXISTS (FROM covered_spans WHERE route = route_id AND came >= since AND came < until)
        AND NOT EXISTS (FROM covered_spans WHERE route IS NULL AND came >= since AND came < until))
    ), kept AS (
      -- As an ANTI JOIN, the engine would join on the ranks, and compare every row with every other.
      FROM offered AS old WHERE NOT EXISTS (
        FROM offered AS new
        WHERE new.trip_id_performed = old.trip_id_performed
          AND new.stop_id IS NOT DISTINCT FROM old.stop_id
          AND if(new.rank > old.rank AND new.part <> old.part,
            coalesce(new.due = old.due, abs(new.came - old.came) <= ${SAME_VISIT_SECONDS}, true), false))
    ), promised AS (
      -- What any part knew of the timetable outlives the row that knew it.
      SELECT trip_id_performed, stop_id, max(schedule_arrival_time) AS due_in,
        max(schedule_departure_time) AS due_out
      FROM written WHERE due IS NOT NULL GROUP BY ALL HAVING min(due) = max(due)
    ), matched AS (
      SELECT trip_id_performed, arg_max(trip_id_scheduled, part) AS scheduled_id FROM written GROUP BY ALL
    ), restored AS (
      SELECT kept.* REPLACE (coalesce(trip_id_scheduled, scheduled_id) AS trip_id_scheduled,
        if(due IS NULL, due_in, schedule_arrival_time) AS schedule_arrival_time,
        if(due IS NULL, due_out, schedule_departure_time) AS schedule_departure_time)
      FROM kept LEFT JOIN promised USING (trip_id_performed, stop_id) JOIN matched USING (trip_id_performed)
    ), placed AS (
      -- A visit without a time stays behind the one before it in its part.
      SELECT *, coalesce(
        max(came) OVER (PARTITION BY trip_id_performed, part ORDER BY trip_stop_sequence),
        min(came) OVER (PARTITION BY trip_id_performed, part), epoch(due)) AS place
      FROM restored
    )
    SELECT * REPLACE (row_number() OVER (PARTITION BY trip_id_performed
      ORDER BY place, part, trip_stop_sequence) AS trip_stop_sequence)
    FROM placed`;
  return writeVisitFile(database, select, { paths, spans: JSON.stringify(spans) }, path);
}

function plainType(type: string): string {
  return type === "VARCHAR" || type === "BOOLEAN" ? type : "DOUBLE";
}

function fromPlain(name: string, type: string): string {
  if (type === "DATE") return `DATE '1970-01-01' + ${name}::INTEGER`;
  return type === "TIMESTAMPTZ" ? `to_timestamp(round(${name}))` : name;
}

function toPlain(name: string, type: string): string {
  if (type === "DATE") return `${name} - DATE '1970-01-01'`;
  return type === "TIMESTAMPTZ" ? `epoch(${name})` : name;
}
