/** DuckDB's side of the benchmark: the same rules and questions in SQL, on a table in memory. */
import { toMinutes } from "../../domain/statistics.ts";
import { printMeasurement } from "./otp-timing.ts";

interface Connection {
  runAndReadAll(sql: string): Promise<{ getRows(): unknown[][] }>;
}

// Not a literal import, so that no check of the project ever adds it to the lock file.
const DUCKDB = "npm:@duckdb/node-api@2.0.0-r.1";
const { DuckDBInstance } = await import(DUCKDB);
const connection: Connection = await (await DuckDBInstance.create(":memory:")).connect();

async function query(sql: string): Promise<number[][]> {
  return (await connection.runAndReadAll(sql)).getRows().map((row) => row.map(Number));
}

/** A lighter job than Headway's, whose counts come out too high; timed only for comparison. */
const keepsDuplicates = Deno.args[1] === "--keep-duplicates";
const TIMES = ["scheduled_departure", "actual_departure", "scheduled_arrival", "actual_arrival"];
const LOAD = `
  CREATE TABLE trips AS
  SELECT trip_id, service_date AS day, route_id, vehicle_plate AS vehicle, device_id, t1, t3,
    (t3 - t2)::INTEGER AS delay, (t1 - t0)::INTEGER AS left_late,
    ((t0 + 19800) % 86400 // 3600)::INTEGER AS hour,
    coalesce(one_offset AND t3 >= t1 AND t2 >= t0, false) AS valid
  FROM (
    SELECT *,
      ${TIMES.map((time, at) => `epoch(try_cast(${time} AS TIMESTAMPTZ))::BIGINT AS t${at}`)},
      ${TIMES.slice(1).map((time) => `${time}[20:] = ${TIMES[0]}[20:]`).join(" AND ")} AS one_offset
    FROM (SELECT ${keepsDuplicates ? "" : "DISTINCT"} * FROM read_csv('${
  Deno.args[0].replaceAll("'", "''")
}',
      types = {${TIMES.map((time) => `'${time}': 'VARCHAR'`)}})))`;
const SCORE =
  "count(*), count(*) FILTER (delay > 600), quantile_cont(delay, 0.5), quantile_cont(delay, 0.9)";

async function scores(sql: string): Promise<unknown[][]> {
  return (await query(sql))
    .map((
      [valid, late, median, p90, ...rest],
    ) => [valid, late, toMinutes(median), toMinutes(p90), ...rest]);
}

async function summary(condition = "true"): Promise<unknown> {
  const from = `SELECT ${SCORE} FROM trips WHERE valid AND ${condition}`;
  const days = await scores(`${from} GROUP BY day ORDER BY day DESC LIMIT 31`);
  return [...await scores(from), ...days.reverse()];
}

const QUESTIONS = {
  "network summary": () => summary(),
  "route summary": () => summary("route_id = 'R-12'"),
  "one week": () => summary("day BETWEEN '2026-06-15' AND '2026-06-21'"),
  "late trips": async () =>
    (await query("SELECT delay, * FROM trips WHERE valid AND delay > 600 ORDER BY 1 DESC LIMIT 50"))
      .map(([delay]) => toMinutes(delay)),
  "ranking": () =>
    scores(`
      WITH days AS (SELECT route_id, avg((delay > 600)::INTEGER) AS share
                    FROM trips WHERE valid GROUP BY route_id, day),
      bad AS (SELECT route_id, count(*) FILTER (
                share > (SELECT avg((delay > 600)::INTEGER) FROM trips WHERE valid))
              FROM days GROUP BY route_id)
      SELECT * EXCLUDE (route_id)
      FROM (SELECT route_id, ${SCORE} FROM trips WHERE valid GROUP BY route_id)
      JOIN bad USING (route_id) ORDER BY route_id`),
  "breakdown by hour": async () => {
    const groups = await scores(
      `SELECT ${SCORE} FROM trips WHERE valid GROUP BY hour ORDER BY hour`,
    );
    const [[atStart, enRoute, early]] = await query(`
      SELECT median(left_late), median(delay - left_late), count(*) FILTER (left_late < -60)
      FROM trips WHERE valid`);
    return [...groups, [toMinutes(atStart), toMinutes(enRoute), early]];
  },
  "quality report": () =>
    query(`
      SELECT (SELECT count(*) FROM trips WHERE NOT valid), count(*) FILTER (overlapping)
      FROM (
        SELECT t1 < max(t3) OVER (turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
          OR t3 > lead(t1) OVER turn AS overlapping
        FROM trips WHERE valid WINDOW turn AS (PARTITION BY vehicle ORDER BY t1, t3))`),
};

await printMeasurement(() => query(LOAD).then(() => summary()), keepsDuplicates ? {} : QUESTIONS);
