import type { Database, Parameters } from "../../db/database.ts";
import { parquet } from "../../db/sql.ts";
import { naturalOrder } from "../wording.ts";
import { LONE_STOP, QUARANTINED, VALID } from "./codes.ts";
import {
  type Contents,
  type Dataset,
  type DatasetFiles,
  type Facet,
  FACETS,
  type TripEvent,
} from "./dataset.ts";
import { bitOf } from "./faults.ts";

/** What both trips and visits can be narrowed and grouped by. */
const SHARED = ["day", "start", ...FACETS].join();

export const IS_EARLY = "(delay < $earliest AND NOT is_last)";
export const IS_LATE = "(delay > $latest)";

/** A dataset's files as SQL, each to stand after FROM with `parameters` bound. */
export interface Relations {
  /** With `delay`, which only a trip that is valid for the event measured has. */
  trips: string;
  visits: string;
  /** The shared columns, with how many `visits` can be scored, and how many are `early` and `late`. */
  timepoints: string;
  scheduled: string;
  parameters: Parameters;
}

/**
 * Trips that were judged by their arrivals, judged again by their departures. A blank arrival is
 * then no fault, and a blank departure is.
 */
const BY_DEPARTURE = `(SELECT * REPLACE (
    if(status IN (${VALID}, ${QUARANTINED}), if(delay IS NULL, ${QUARANTINED}, ${VALID}), status) AS status,
    if(status = ${VALID} AND delay IS NULL, ${bitOf("missing_time")}, faults) AS faults,
    if(status = ${VALID} AND delay IS NULL, 'its departure is missing', detail) AS detail
  ) FROM (
    SELECT *, if(status IN (${VALID}, ${QUARANTINED}), departure_delay, NULL) AS delay
        FROM ${parquet("tripFiles")} WHERE status <> ${LONE_STOP}
))`;

export function relationsOf(
  dataset: Dataset,
  event: TripEvent,
  isDefaultWindow: boolean,
): Relations {
  const { files, measuredOn } = dataset;
  const ends = `FROM ${parquet("wholeTripFiles")} WHERE status = ${VALID}`;
  const hasWholeTrips = files.wholeTrips.length > 0;
  const timepoints = [
    files.visits.length > 0 &&
    `SELECT ${SHARED}, delay, is_last FROM ${parquet("visitFiles")}
      WHERE is_timepoint AND delay IS NOT NULL`,
    hasWholeTrips &&
    `SELECT ${SHARED}, departure_delay AS delay, false AS is_last ${ends}
      AND departure_delay IS NOT NULL`,
    hasWholeTrips && measuredOn === "arrival" &&
    `SELECT ${SHARED}, arrival_delay AS delay, true AS is_last ${ends}`,
  ];
  return {
    trips: event === measuredOn
      ? `(SELECT *, if(status = ${VALID}, ${event}_delay, NULL) AS delay FROM ${
        parquet("tripFiles")
      } WHERE status <> ${LONE_STOP})`
      : BY_DEPARTURE,
    visits: parquet("visitFiles"),
    scheduled: parquet("scheduledFiles"),
    // A recorded day's trips carry their own counts, which spares reading thirty times as many visits.
    timepoints: dataset.isRecorded && isDefaultWindow
      ? `(SELECT ${SHARED}, timepoints AS visits, early_timepoints AS early, late_timepoints AS late
        FROM ${parquet("tripFiles")})`
      : `(SELECT ${SHARED}, 1 AS visits, ${IS_EARLY}::INTEGER AS early, ${IS_LATE}::INTEGER AS late
        FROM (${timepoints.filter(Boolean).join(" UNION ALL ")}))`,
    parameters: {
      tripFiles: [...files.wholeTrips, ...files.trips],
      wholeTripFiles: files.wholeTrips,
      visitFiles: files.visits,
      scheduledFiles: files.scheduled,
    },
  };
}

/** A malformed row's cells may be under the wrong headers, so it brings no name of its own. */
const IS_SOUND = `faults & ${bitOf("malformed_row")} = 0`;

interface Census extends Record<Facet, string[] | null> {
  first: number | null;
  last: number | null;
  days: number[] | null;
  total: number;
  valid: number;
  undated: number;
  isInUtc: boolean | null;
}

export async function readContents(database: Database, files: DatasetFiles): Promise<Contents> {
  const census = await database.row<Census>(
    `SELECT min(day) AS first, max(day) AS last, list(DISTINCT day) FILTER (day IS NOT NULL) AS days,
      count(*) FILTER (status <> ${LONE_STOP}) AS total,
      count(*) FILTER (status = ${VALID}) AS valid, count(*) - count(day) AS undated,
      bool_or(utc_offset = 0) FILTER (status = ${VALID}) AS isInUtc,
      ${
      FACETS.map((facet) => `map_keys(histogram(if(${IS_SOUND}, ${facet}, NULL))) AS ${facet}`)
        .join()
    }
    FROM ${parquet("files")}`,
    { files: [...files.wholeTrips, ...files.trips] },
  );
  const { first, last } = census;
  const order = naturalOrder();
  const names = FACETS.map((facet) => [
    facet,
    (census[facet] ?? []).sort(order).map((id) => ({ id })),
  ]);
  return {
    names: Object.fromEntries(names),
    days: first === null || last === null ? undefined : { first, last },
    daysWithRows: (census.days ?? []).sort((a, b) => a - b),
    totalTrips: census.total,
    validTrips: census.valid,
    undatedTrips: census.undated,
    isInUtc: census.isInUtc ?? false,
  };
}

export interface QuarantinedRow {
  sheet: number;
  line: number;
  detail: string;
}

export function firstQuarantined(
  database: Database,
  files: DatasetFiles,
): Promise<QuarantinedRow | undefined> {
  return database.row(
    `SELECT sheet, line, detail FROM ${parquet("files")} WHERE status = ${QUARANTINED}
    ORDER BY sheet, line LIMIT 1`,
    { files: [...files.wholeTrips, ...files.trips] },
  );
}
