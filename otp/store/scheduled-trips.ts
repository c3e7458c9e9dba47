import { BatchTable } from "../../db/batch-table.ts";
import { BatchBuilder } from "../../db/batch.ts";
import type { Database, Parameters } from "../../db/database.ts";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY } from "../../lib/clock.ts";
import { yieldToRequests } from "../../lib/turns.ts";
import { CANCELLED, DUPLICATE, NO_ROUTE } from "./codes.ts";
import { copy } from "./trip-files.ts";

/** What became of a scheduled trip. */
export const RAN = 0;
export const NOT_RUN = 1;
export const MISSING = 2;

const SCHEDULED = {
  integers: [
    "day",
    "filed_day",
    "direction",
    "start",
    "scheduled_departure",
    "scheduled_arrival",
    "timepoints",
    "sheet",
  ],
  texts: ["trip_id", "route"],
} as const;

/** A trip that was promised. `filedDay` is the date that the records give it. */
export interface Promised {
  id: string;
  day: CalendarDay;
  filedDay: CalendarDay;
  routeId: string;
  direction: number;
  departure: number;
  arrival: number;
  timepoints: number;
  sheet: number;
}

/** Fills the temporary table `promised`, a day at a time. Its times are as a stored trip's. */
export async function loadPromised(
  database: Database,
  days: Iterable<readonly Promised[]>,
  zone: TimeZone,
): Promise<void> {
  const table = new BatchTable(database, "promised", SCHEDULED);
  const rows = new BatchBuilder(SCHEDULED);
  const { integers, texts } = rows;
  await table.empty();
  for (const trips of days) {
    for (
      const { id, day, filedDay, routeId, direction, departure, arrival, timepoints, sheet }
        of trips
    ) {
      const row = rows.addRow();
      texts.trip_id[row] = id;
      texts.route[row] = routeId;
      integers.day[row] = day;
      integers.filed_day[row] = filedDay;
      integers.direction[row] = direction;
      integers.start[row] = zone.wallTime(departure) % DAY;
      integers.scheduled_departure[row] = departure - day * DAY;
      integers.scheduled_arrival[row] = arrival - day * DAY;
      integers.timepoints[row] = timepoints;
      integers.sheet[row] = sheet;
    }
    for (const batch of rows.take(true)) table.append(batch);
    await yieldToRequests();
  }
  table.close();
}

/**
 * Writes each promised trip with its outcome. `records` is SQL for trips with their `trip_id` as the
 * timetable has it. Routes and directions are named as the records name them; `$routeIds` and
 * `$routeNames` name those that have no records.
 */
export async function writeScheduledTrips(
  database: Database,
  records: string,
  parameters: Parameters,
): Promise<void> {
  await copy(
    database,
    `
    WITH numbered AS (
      SELECT *, row_number() OVER () AS number, count(*) OVER (PARTITION BY day, trip_id) > 1 AS is_repeated FROM promised
    ), fates AS MATERIALIZED (
      SELECT number, count(r.status) AS records, bool_and(r.status = ${CANCELLED}) AS is_cancelled,
        any_value(p.route) AS route_id, any_value(p.direction) AS direction_id,
        min(nullif(r.route, '${NO_ROUTE}')) AS route, min(r.direction) AS direction, min(r.start) AS start
      FROM numbered p LEFT JOIN (FROM ${records} WHERE status <> ${DUPLICATE}) r
        ON r.trip_id = p.trip_id AND r.day = p.filed_day
        AND (NOT is_repeated OR r.scheduled_departure BETWEEN p.scheduled_departure - 59 AND p.scheduled_arrival)
      GROUP BY number
    ), routes AS (SELECT route_id, mode(route) AS route FROM fates GROUP BY ALL),
    directions AS (SELECT route_id, direction_id, mode(direction) AS direction FROM fates GROUP BY ALL),
    named AS (SELECT unnest($routeIds::VARCHAR[]) AS route_id, unnest($routeNames::VARCHAR[]) AS route)
    SELECT p.day, p.trip_id, coalesce(f.start, p.start) AS start, p.scheduled_departure, p.scheduled_arrival, timepoints, sheet,
      coalesce(f.route, routes.route, named.route, p.route) AS route, coalesce(f.direction, directions.direction) AS direction,
      NULL::VARCHAR AS vehicle, NULL::VARCHAR AS depot, NULL::VARCHAR AS driver,
      CASE WHEN records = 0 THEN ${MISSING} WHEN is_cancelled THEN ${NOT_RUN} ELSE ${RAN} END AS outcome
    FROM numbered p JOIN fates f USING (number) JOIN routes USING (route_id) JOIN directions USING (route_id, direction_id)
      LEFT JOIN named USING (route_id)`,
    parameters,
  );
  await database.run("DROP TABLE promised");
}
