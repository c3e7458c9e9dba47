import type { Database } from "../../db/database.ts";
import { jsonRows, jsonTable, parquet } from "../../db/sql.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import type {
  DayGaps,
  GapBin,
  ServiceQuery,
  ServiceSums,
  Silence,
  TripCounts,
  Window,
} from "./service-query.ts";

const ON_TIME_SECONDS = 5 * MINUTE;
const BIN_SECONDS = 30;
/** Lines are taken a few at a time, about this many days of the whole network at once, to bound memory. */
const NETWORK_DAYS_AT_ONCE = 2;
const LINES_IN_A_SMALL_NETWORK = 25;

export async function serviceSums(
  database: Database,
  paths: readonly string[],
  query: ServiceQuery,
): Promise<ServiceSums> {
  const windows = Map.groupBy(query.windows, ({ line }) => line);
  // In the files' order, so that each batch reads one stretch of each.
  const lines = [...windows.keys()].sort((a, b) => query.lines[a][0] < query.lines[b][0] ? -1 : 1);
  const networkLines = Math.max(lines.length, LINES_IN_A_SMALL_NETWORK);
  const atOnce = Math.ceil(networkLines * NETWORK_DAYS_AT_ONCE / paths.length);
  const parts: ServiceSums[] = [];
  for (let first = 0; first < lines.length && paths.length > 0; first += atOnce) {
    const some = lines.slice(first, first + atOnce);
    await loadWindows(database, some.flatMap((line) => windows.get(line)!));
    await loadVisits(database, paths, query, some);
    parts.push({ ...await sumGaps(database, query), trips: await countTrips(database, query) });
  }
  return {
    bins: parts.flatMap(({ bins }) => bins),
    unknownBins: parts.flatMap(({ unknownBins }) => unknownBins),
    days: parts.flatMap(({ days }) => days),
    silences: parts.flatMap(({ silences }) => silences),
    trips: parts.flatMap(({ trips }) => trips),
  };
}

/** A window is listed under each UTC day that it touches, so that a visit finds it by hashing. */
function loadWindows(database: Database, windows: readonly Window[]): Promise<void> {
  const columns = { line: "INTEGER", day: "INTEGER", period: "INTEGER", group: "INTEGER" };
  const times = { from: "BIGINT", to: "BIGINT", coveredUntil: "BIGINT" };
  return database.run(
    `CREATE OR REPLACE TEMP TABLE windows AS
    SELECT *, unnest(generate_series("from" // ${DAY}, ("to" - 1) // ${DAY})) AS utc_day
    FROM ${jsonTable("windows", { ...columns, ...times })}`,
    { windows: JSON.stringify(windows) },
  );
}

/** The visits of these lines. `station` is null at a stop not asked about, and `time` if unknown. */
function loadVisits(
  database: Database,
  paths: readonly string[],
  query: ServiceQuery,
  lines: readonly number[],
): Promise<void> {
  const routes = lines.flatMap((line) => query.lines[line].map((route_id) => ({ route_id, line })));
  const stops = [...query.stations].map(([stop_id, station]) => ({ stop_id, station }));
  // Only a plain list lets the engine skip the parts of a file that hold other lines.
  const listed = Object.fromEntries(routes.map(({ route_id }, at) => [`route${at}`, route_id]));
  return database.run(
    `CREATE OR REPLACE TEMP TABLE visits AS
    SELECT line, coalesce(try_cast(direction_id AS INTEGER), -1) AS direction, station,
      hash(stop_id) AS stop, service_date, hash(service_date, trip_id_performed) AS trip,
      trip_stop_sequence AS sequence,
      epoch_us(if(is_last_stop, coalesce(actual_arrival_time, actual_departure_time),
        coalesce(actual_departure_time, actual_arrival_time))) // 1000000 AS time,
      is_last_stop, trip_id_scheduled IS NOT NULL AS is_matched,
      if(is_last_stop, time - epoch_us(schedule_arrival_time) // 1000000, NULL)::INTEGER AS delay
    FROM ${parquet("paths")}
    JOIN ${jsonTable("routes", { route_id: "VARCHAR", line: "INTEGER" })} USING (route_id)
    LEFT JOIN ${jsonTable("stops", { stop_id: "VARCHAR", station: "INTEGER" })} USING (stop_id)
    WHERE route_id IN (${Object.keys(listed).map((name) => `$${name}`)})
      AND schedule_relationship <> 'Skipped'`,
    { paths, routes: JSON.stringify(routes), stops: JSON.stringify(stops), ...listed },
  );
}

/** What a rider could board, in the lanes that are asked about. It binds `$lanes`. */
function departuresOf({ lanes }: ServiceQuery, visits = "visits"): string {
  const lane = { line: "INTEGER", direction: "INTEGER", station: "INTEGER" };
  const asked = lanes ? `SEMI JOIN ${jsonTable("lanes", lane)} USING (${Object.keys(lane)})` : "";
  return `(FROM ${visits} ${asked}
    WHERE station IS NOT NULL AND time IS NOT NULL AND NOT is_last_stop)`;
}

/** Those rows of a relation whose `time` is in a window, with its period, group and day. */
function inWindows(relation: string, { isByStation }: ServiceQuery): string {
  return `(SELECT leaving.*, coveredUntil, day, period,
      ${isByStation ? "station" : '"group"'} AS "group"
    FROM ${relation} AS leaving JOIN windows ON windows.line = leaving.line
      AND utc_day = time // ${DAY} AND time >= "from" AND time < "to")`;
}

/**
 * Calls at an unknown time, by a vehicle that was seen before and after. Each is put in its share
 * of the time between, which tells well enough which gap it split.
 */
const UNHEARD_CALLS = `(
  SELECT line, direction, station, is_last_stop,
    earlier.time + (later.time - earlier.time) * (sequence - earlier.place)
      // (later.place - earlier.place) AS time
  FROM (
    SELECT *, last_value(seen IGNORE NULLS) OVER (PARTITION BY trip ORDER BY sequence) AS earlier,
      last_value(seen IGNORE NULLS) OVER (PARTITION BY trip ORDER BY sequence DESC) AS later
    FROM (
      SELECT *, if(time IS NULL, NULL, {place: sequence, time: time}) AS seen FROM visits
      WHERE trip IN (SELECT trip FROM visits WHERE time IS NULL AND NOT is_last_stop)))
  WHERE seen IS NULL)`;

async function sumGaps(
  database: Database,
  query: ServiceQuery,
): Promise<Omit<ServiceSums, "trips">> {
  const most = query.longestSummedSeconds;
  // Sorting each lane's list is several times quicker than a window function over them all.
  // A mark is twice the time, and odd where that is only a guess.
  await database.run(
    `CREATE OR REPLACE TEMP TABLE lanes AS
    SELECT line, direction, station, list_sort(list(mark)) AS marks FROM (
      SELECT line, direction, station, 2 * time AS mark FROM ${departuresOf(query)}
      UNION ALL
      SELECT line, direction, station, 2 * time + 1 FROM ${departuresOf(query, UNHEARD_CALLS)}
    ) GROUP BY ALL`,
    { lanes: JSON.stringify(query.lanes ?? []) },
  );
  const gaps = `(SELECT line, direction, station, mark >> 1 AS time, next_mark >> 1 AS next,
      (mark | next_mark) & 1 = 1 AS is_guessed
    FROM (SELECT *, unnest(marks) AS mark, unnest(marks[2:]) AS next_mark FROM lanes))`;
  const sums = await jsonRows<GapBin & { day: DayGaps["day"] | null; isGuessed: boolean }>(
    database,
    `SELECT period, "group", day, is_guessed AS isGuessed, count(*) AS count, sum(gap) AS seconds,
      sum(gap * gap) AS squares, max(gap) AS longest
    FROM (SELECT *, next - time AS gap, gap // ${BIN_SECONDS} AS bin FROM ${inWindows(gaps, query)})
    WHERE next <= coveredUntil AND gap <= $most
    GROUP BY is_guessed, GROUPING SETS ((period, "group", bin), (day))`,
    { most },
  );
  const known = sums.filter(({ isGuessed }) => !isGuessed);
  const silences = await jsonRows<Silence>(
    database,
    `SELECT line, direction, station, time AS "from", next AS "to" FROM ${gaps}
    WHERE next IS NULL OR next - time > $most
    UNION ALL SELECT line, direction, station, NULL, marks[1] >> 1 FROM lanes`,
    { most },
  );
  return {
    bins: known.filter(({ day }) => day === null),
    unknownBins: sums.filter(({ day, isGuessed }) => isGuessed && day === null),
    days: known.flatMap(({ day, seconds, squares }) =>
      day === null ? [] : { day, seconds, squares }
    ),
    silences,
  };
}

/**
 * A trip counts in the group of its first departure that is asked about, or by station at each.
 * One that was seen at a single stop went nowhere. End to end is between a line's commonest ends.
 */
function countTrips(database: Database, query: ServiceQuery): Promise<TripCounts[]> {
  const counts = `count(*) AS trips, count(*) FILTER (is_matchable) AS matchable,
    count(*) FILTER (is_matched) AS matched, count(delay) AS judged,
    count(*) FILTER (delay <= ${ON_TIME_SECONDS}) AS onTime,
    if(min(line) = max(line), median(seconds) FILTER (is_end_to_end), NULL) AS endToEndSeconds`;
  return jsonRows(
    database,
    `WITH whole AS (
      SELECT trip, min(line) AS line, min(direction) AS direction, min(service_date) AS date,
        bool_or(is_matched) AS is_matched, max(delay) AS delay, max(time) - min(time) AS seconds,
        if(bool_or(is_last_stop), hash(arg_min(stop, time), arg_max(stop, time)), NULL) AS ends
      FROM visits WHERE time IS NOT NULL GROUP BY trip HAVING count(*) > 1
    ), trips AS MATERIALIZED (
      SELECT *, bool_or(is_matched) OVER (PARTITION BY date) AS is_matchable,
        ends = mode(ends) OVER (PARTITION BY line, direction) AS is_end_to_end
      FROM whole
    ), counted AS MATERIALIZED (
      SELECT trip, min(time) AS time, arg_min(period, time) AS period,
        arg_min("group", time) AS "group"
      FROM ${inWindows(departuresOf(query), query)}
      GROUP BY trip ${query.isByStation ? ", station" : ""}
    )
    SELECT period, "group", ${counts} FROM counted JOIN trips USING (trip) GROUP BY period, "group"
    UNION ALL SELECT period, NULL, ${counts}
    FROM (SELECT trip, arg_min(period, time) AS period FROM counted GROUP BY trip)
    JOIN trips USING (trip) GROUP BY period`,
    { lanes: JSON.stringify(query.lanes ?? []) },
  );
}
