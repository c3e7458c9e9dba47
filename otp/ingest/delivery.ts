import { join } from "node:path";
import type { Database } from "../../db/database.ts";
import { parquet } from "../../db/sql.ts";
import { formatDay } from "../../domain/calendar-day.ts";
import type { TripPattern } from "../../domain/schedule.ts";
import { DAY } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import { FIRST_EDITION, LONE_STOP, NO_ROUTE } from "../store/codes.ts";
import type { Dataset } from "../store/dataset.ts";
import { loadPromised, type Promised, writeScheduledTrips } from "../store/scheduled-trips.ts";
import { count, naturalOrder, some } from "../wording.ts";
import type { Timetables } from "./timetables.ts";

/** With fewer of an export's trips in the timetable, it is some other timetable. */
const LEAST_SHARE_MATCHED = 0.5;

export interface Delivery {
  scheduled: string[];
  /** Those that the timetable runs, as the export names them. */
  routes: string[];
  sheets: Dataset["sheets"];
  warnings: string[];
}

/** Sets an export's trips against those that were promised on its days. */
export async function deliveryOf(
  database: Database,
  timetables: Timetables,
  { files, names, columns }: Pick<Dataset, "files" | "names" | "columns">,
  folder: string,
): Promise<Delivery> {
  const { zone, editions } = timetables;
  const records =
    `(SELECT * REPLACE (regexp_replace(trip_id, '^(\\d+)\\.0$', '\\1') AS trip_id) FROM ${
      parquet("files")
    }
    WHERE status <> ${LONE_STOP})`;
  const parameters = { files: [...files.wholeTrips, ...files.trips] };
  const held = await database.rows<{ day: number; earliest: number | null }>(
    `SELECT day, min(coalesce(scheduled_departure, scheduled_arrival)) AS earliest FROM ${records}
      WHERE day IS NOT NULL GROUP BY day ORDER BY day`,
    parameters,
  );
  // An export that begins at midnight holds the end of the service day before, and no more of it.
  const days = held.filter(({ day, earliest }, at) =>
    at > 0 || held.length === 1 || zone.dayOf(day * DAY + (earliest ?? DAY / 2)) <= day
  )
    .map(({ day }) => day);
  const covered = days.filter((day) => timetables.on(day));
  const hasClockDates = files.trips.length === 0 && !columns.service_date;

  function* promised(): Generator<Promised[]> {
    for (const day of covered) {
      const edition = timetables.on(day)!;
      yield edition.tripsOn(day).map(({ id, start, timing, pattern }) => ({
        id,
        day,
        filedDay: hasClockDates ? zone.dayOf(start) : day,
        routeId: pattern.routeId,
        direction: pattern.direction,
        departure: start,
        arrival: start + timing.at(-2)!,
        timepoints: timepointsOf(pattern),
        sheet: FIRST_EDITION + editions.indexOf(edition),
      }));
    }
  }
  await loadPromised(database, promised(), zone);
  const { trips, matched } = await database.row<{ trips: number; matched: number }>(
    `SELECT count(*) AS trips, count(p.trip_id) AS matched FROM ${records} r
      LEFT JOIN (SELECT DISTINCT trip_id, filed_day FROM promised) p ON r.trip_id = p.trip_id AND r.day = p.filed_day
      WHERE list_contains($covered::INTEGER[], r.day)`,
    { ...parameters, covered },
  );

  const name = some(editions.map((edition) => edition.name), 3);
  const uncovered = days.filter((day) => !covered.includes(day)).map(formatDay);
  const warnings = uncovered.length === 0 ? [] : [
    `The timetable (${name}) does not cover ${
      some(uncovered, 5)
    }, so no trip is called missing then.`,
  ];
  if (matched === 0 || matched < trips * LEAST_SHARE_MATCHED) {
    const mismatch =
      `Only ${matched} of ${
        count(trips, "trip")
      } match the timetable (${name}) by id and date, so none is called missing. ` +
      "Give as gtfs the edition that was in force, and check the trip_id column.";
    return {
      scheduled: [],
      routes: [],
      sheets: {},
      warnings: covered.length > 0 || days.length === 0 ? [...warnings, mismatch] : warnings,
    };
  }
  if (matched < trips) {
    warnings.push(
      `Not in the timetable, and so not counted as delivered: ${
        count(trips - matched, "trip")
      } of the export.`,
    );
  }

  const routeIds = unique(editions.flatMap(({ routeNames }) => [...routeNames.keys()]));
  const own = new Set(names.route.map(({ id }) => id));
  const shortName = (id: string): string => timetables.namesOf(id)[0] || id;
  const goesByName = routeIds.filter((id) => own.has(shortName(id))).length >
    routeIds.filter((id) => own.has(id)).length;
  const path = join(folder, "scheduled.parquet");
  await writeScheduledTrips(database, records, {
    ...parameters,
    path,
    routeIds,
    routeNames: goesByName ? routeIds.map(shortName) : routeIds,
  });
  const routes =
    (await database.rows<{ route: string }>(`SELECT DISTINCT route FROM ${parquet("path")}`, {
      path,
    })).map(({ route }) => route);
  const absent = routes.filter((route) => !own.has(route)).sort(naturalOrder());
  if (absent.length > 0 && !own.has(NO_ROUTE)) {
    warnings.push(
      `The export has no rows at all for these routes of the timetable: ${some(absent, 10)}.`,
    );
  }
  const sheets = Object.fromEntries(
    editions.map((edition, at) => [FIRST_EDITION + at, edition.name]),
  );
  return { scheduled: [path], routes, sheets, warnings };
}

const timepointsOf = perValue(({ stops }: TripPattern) =>
  stops.filter(({ isTimepoint }) => isTimepoint).length
);
