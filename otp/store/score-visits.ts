import { basename, join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Database } from "../../db/database.ts";
import type { Engine } from "../../db/engine.ts";
import { parquet } from "../../db/sql.ts";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import { notFound } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import type { Work } from "../../domain/work.ts";
import { DAY } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import { discard, entriesOf } from "../../lib/folders.ts";
import { CANCELLED, NO_ROUTE, QUARANTINED, VALID } from "./codes.ts";
import { type Contents, type Dataset, type DatasetFiles, DEFAULT_WINDOW } from "./dataset.ts";
import { bitOf } from "./faults.ts";
import { digestOf } from "./import-cache.ts";
import { readContents } from "./relations.ts";
import { loadPromised, type Promised, writeScheduledTrips } from "./scheduled-trips.ts";
import { PARQUET_OPTIONS } from "./trip-files.ts";

/** Raise it whenever the same visits would be stored or judged differently. */
const FORMAT = "v4";
/** A superseded day stays a while for the questions that are still reading it. */
const SUPERSEDED_AFTER_MS = 600_000;

/** A folder is named for its content, which never changes. */
const contentsRead = new LRUCache<string, Contents>({ max: 16 });

export interface VisitFiles
  extends Pick<Dataset, "name" | "stopNames" | "recordedHeadways" | "warnings"> {
  /** Names the folder in `DATA_DIR` where the scored copies are kept. */
  id: string;
  timezone: string;
  /** What riders call each route, by its id. */
  routeLabels?: ReadonlyMap<string, string | undefined>;
  /** The service days that have visits, in order. */
  held: readonly CalendarDay[];
  /** Those to open, each a Parquet file with `RecordedVisit`'s columns. */
  days: { day: CalendarDay; path: string; promised?: PromisedOnDay }[];
}

/** A day's scheduled trips that could have been seen. `version` changes when they may have. */
export interface PromisedOnDay {
  version: string;
  read(): Promise<Promised[]>;
}

/** Opens sound stop visits, such as recorded ones, as a dataset. A day is scored when first needed, and kept. */
export async function openVisitFiles(
  engine: Engine,
  { id, held, days, routeLabels, ...about }: VisitFiles,
  work: Work,
): Promise<Result<Dataset>> {
  if (days.length === 0) return notFound(`"${about.name}" holds no stop visits yet.`);
  const root = join(engine.dataDir, "scored", FORMAT, digestOf(`${id} ${about.timezone}`));
  return await engine.use(async (database) => {
    const folders: string[] = [];
    const scheduled: string[] = [];
    for (const { day, path, promised } of days) {
      const folder = join(root, `${day}.${await keyOf(path)}`);
      if (!await Deno.stat(join(folder, "trips.parquet")).catch(() => false)) {
        work.onProgress?.({ done: folders.length, total: days.length, message: "Scoring days" });
        await scoreDay(database, path, about.timezone, folder);
      }
      folders.push(folder);
      if (promised) scheduled.push(await scheduledFile(database, promised, about.timezone, folder));
    }
    const unopened = new Set(held).difference(new Set(days.map(({ day }) => day)));
    for (const { path, changedAt } of await entriesOf(root)) {
      const isOld = Date.now() - changedAt > SUPERSEDED_AFTER_MS;
      const mayBeCurrent = folders.includes(path) || unopened.has(parseInt(basename(path)));
      if (isOld && !mayBeCurrent) await discard(path);
    }
    const files: DatasetFiles = {
      wholeTrips: [],
      scheduled,
      trips: folders.map((folder) => join(folder, "trips.parquet")),
      visits: folders.map((folder) => join(folder, "visits.parquet")),
    };
    const contents = contentsRead.get(`${folders}`) ?? await readContents(database, files);
    contentsRead.set(`${folders}`, contents);
    // A route that did not run on these days is still a route.
    const route = unique([
      ...contents.names.route.map(({ id }) => id),
      ...routeLabels?.keys() ?? [],
    ])
      .map((id) => ({ id, label: routeLabels?.get(id) }));
    return ok({
      ...about,
      ...contents,
      days: { first: held[0], last: held.at(-1)! },
      daysWithRows: [...held],
      names: { ...contents.names, route },
      files,
      isSample: false,
      isRecorded: true,
      measuredOn: "arrival",
      comparedColumns: {
        arrival: "actual_arrival_time minus schedule_arrival_time",
        departure: "actual_departure_time minus schedule_departure_time",
      },
      columns: { service_date: "service_date" },
      sheets: { 0: id, 1: "the stored schedule" },
      watch: [],
    });
  }, work.signal);
}

async function scheduledFile(
  database: Database,
  promised: PromisedOnDay,
  timezone: string,
  folder: string,
): Promise<string> {
  const path = join(folder, `scheduled-${digestOf(promised.version)}.parquet`);
  if (await Deno.stat(path).catch(() => false)) return path;
  const draft = `${path}-${crypto.randomUUID()}`;
  await loadPromised(database, [await promised.read()], new TimeZone(timezone));
  await writeScheduledTrips(
    database,
    `(SELECT * REPLACE (scheduled_id AS trip_id) FROM ${parquet("trips")})`,
    { trips: join(folder, "trips.parquet"), path: draft, routeIds: [], routeNames: [] },
  );
  await Deno.rename(draft, path);
  return path;
}

async function keyOf(path: string): Promise<string> {
  // A file that has gone is reported when it is read.
  const stat = await Deno.stat(path).catch(() => undefined);
  return digestOf(JSON.stringify([basename(path), stat?.size, stat?.mtime]));
}

function sinceMidnight(column: string): string {
  return `(epoch(${column}) - epoch(service_date))::INTEGER`;
}

/** The same rules as for an export's stops, less the checks that sound visits do not need. */
const SCORED_VISITS = `
  WITH timed AS (
    SELECT service_date - DATE '1970-01-01' AS day, trip_id_performed AS trip_id,
      trip_stop_sequence AS sequence, coalesce(route_id, '${NO_ROUTE}') AS route, vehicle_id AS vehicle,
      direction_id::VARCHAR AS direction, stop_id AS stop,
      coalesce(schedule_relationship = 'Skipped', false) AS is_skipped,
      coalesce(schedule_relationship = 'Added', false) AS is_added, time_source,
      trip_id_scheduled AS scheduled_id,
      ${sinceMidnight("schedule_arrival_time")} AS scheduled_arrival,
      ${sinceMidnight("schedule_departure_time")} AS scheduled_departure,
      ${sinceMidnight("actual_arrival_time")} AS actual_arrival,
      ${sinceMidnight("actual_departure_time")} AS actual_departure,
      coalesce(scheduled_departure, scheduled_arrival) AS due
    FROM ${parquet("path")}
  ), placed AS (
    SELECT *, (dense_rank() OVER (ORDER BY day, trip_id))::INTEGER AS trip,
      (row_number() OVER (PARTITION BY day, trip_id ORDER BY sequence))::INTEGER AS position,
      (row_number() OVER (PARTITION BY day, trip_id, stop ORDER BY sequence) - 1)::INTEGER AS pass
    FROM timed
  ), ends AS (
    SELECT trip, count(due) > 0 AS is_timetabled,
      coalesce(min(position) FILTER (due IS NOT NULL), 1) AS first_position,
      coalesce(max(position) FILTER (due IS NOT NULL AND NOT is_skipped), max(position) FILTER (due IS NOT NULL),
        max(position)) AS last_position,
      (hash(arg_min(stop, position), arg_max(stop, position)) >> 33)::INTEGER AS pattern,
      coalesce(arg_min(due, position), min(actual_departure), min(actual_arrival)) AS begins,
      timezone($timezone, to_timestamp(any_value(day)::BIGINT * ${DAY} + begins)) AS wall,
      (epoch(wall) % ${DAY})::INTEGER AS start
    FROM placed GROUP BY trip
  )
  SELECT * EXCLUDE (begins, wall), NULL::VARCHAR AS depot, NULL::VARCHAR AS driver,
    true AS is_timepoint, position = last_position AS is_last,
    actual_arrival - scheduled_arrival AS arrival_delay,
    actual_departure - scheduled_departure AS departure_delay,
    if(is_last, arrival_delay IS NOT NULL OR departure_delay IS NULL,
      arrival_delay IS NOT NULL AND departure_delay IS NULL) AS at_arrival,
    if(is_skipped, NULL, if(at_arrival, arrival_delay, departure_delay)) AS delay
  FROM placed JOIN ends USING (trip)`;

const TRIPS = `
  WITH folded AS (
    SELECT trip, any_value(day) AS day, any_value(trip_id) AS trip_id,
      any_value(scheduled_id) AS scheduled_id, min(route) AS route,
      arg_max(vehicle, position) AS vehicle, min(direction) AS direction, any_value(start) AS start,
      any_value(scheduled_departure) FILTER (position = first_position) AS scheduled_departure,
      any_value(scheduled_arrival) FILTER (is_last) AS scheduled_arrival,
      any_value(departure_delay) FILTER (position = first_position) AS left_late,
      any_value(arrival_delay) FILTER (is_last) AS came_late,
      count(delay)::INTEGER AS timepoints,
      (count(*) FILTER (delay < ${-DEFAULT_WINDOW
  .early} AND NOT is_last))::INTEGER AS early_timepoints,
      (count(*) FILTER (delay > ${DEFAULT_WINDOW.late}))::INTEGER AS late_timepoints,
      bool_and(is_skipped) AS is_cancelled, bool_or(is_timetabled) AS has_timetable
    FROM scored GROUP BY trip
  )
  SELECT route, vehicle, direction, NULL::VARCHAR AS depot, NULL::VARCHAR AS driver,
    NULL::VARCHAR AS device, day, trip, 0 AS sheet, trip AS line,
    CASE WHEN is_cancelled THEN ${CANCELLED} WHEN came_late IS NULL THEN ${QUARANTINED}
      ELSE ${VALID} END AS status,
    if(status = ${QUARANTINED}, ${bitOf("missing_time")}, 0) AS faults,
    start, scheduled_departure, scheduled_arrival,
    left_late AS departure_delay,
    came_late AS arrival_delay,
    NULL::INTEGER AS utc_offset, NULL::INTEGER AS passengers, day AS digest_low,
    trip AS digest_high, trip_id, scheduled_id, timepoints, early_timepoints, late_timepoints,
    if(status = ${QUARANTINED},
      if(has_timetable, 'its arrival at its last stop is not known', 'it matches no timetabled trip'),
      NULL) AS detail
  FROM folded`;

const VISITS =
  `SELECT * EXCLUDE (trip_id, scheduled_id, sequence, due, first_position, last_position,
  arrival_delay, departure_delay) FROM scored ORDER BY route, trip, position`;

async function scoreDay(
  database: Database,
  path: string,
  timezone: string,
  folder: string,
): Promise<void> {
  const draft = `${folder}-${crypto.randomUUID()}`;
  // If this fails, so does the writing, with an error that names DATA_DIR.
  await Deno.mkdir(draft, { recursive: true }).catch(() => {});
  try {
    await database.run(`CREATE OR REPLACE TEMP TABLE scored AS ${SCORED_VISITS}`, {
      path,
      timezone,
    });
    for (const [name, query] of Object.entries({ visits: VISITS, trips: TRIPS })) {
      const path = join(draft, `${name}.parquet`);
      await database.run(`COPY (${query}) TO $path ${PARQUET_OPTIONS}`, { path });
    }
    // Another question may have put the same day in place first.
    await Deno.rename(draft, folder).catch(() => {});
  } finally {
    await discard(draft);
  }
}
