import { resolve } from "node:path";
import { formatDay } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { DAY } from "../../lib/clock.ts";
import { type Cell, toCsv } from "../../lib/csv-writer.ts";
import { messageOf } from "../../lib/thrown.ts";
import { CANCELLED, DUPLICATE, NO_ROUTE, VALID } from "../store/codes.ts";
import { type Dataset, hasStops } from "../store/dataset.ts";
import { quote } from "../wording.ts";
import { timeFormatFor } from "./format-time.ts";
import type { Selection } from "./selection.ts";

const EVENTS = ["arrival", "departure"] as const;

/** Days are sorted a few at a time, which bounds the memory and lets the first lines out early. */
const DAYS_AT_A_TIME = 7;

/** TIDES' columns, each as SQL over `visitsOf`. Those that a dataset has nothing for are left out. */
function columnsFor(dataset: Dataset): Record<string, string> {
  const times = (prefix: string, stored: string): [string, string][] =>
    EVENTS.filter((event) => dataset.comparedColumns[event])
      .map((event) => [`${prefix}_${event}_time`, `${stored}_${event}`]);
  const ifAny = (facet: "direction" | "depot" | "driver", header: string): object =>
    dataset.names[facet].length > 0 ? { [header]: facet } : {};
  // A recorded trip may lack scheduled times only because no timetable of its day was held.
  const isAdded = dataset.isRecorded ? "is_added" : "NOT is_timetabled";
  return {
    ...dataset.days && { service_date: "day" },
    trip_id_performed: "id",
    trip_stop_sequence: "position",
    route_id: `nullif(route, '${NO_ROUTE}')`,
    ...ifAny("direction", "direction_id"),
    vehicle_id: "vehicle",
    stop_id: "stop",
    timepoint: "is_timepoint",
    ...Object.fromEntries([...times("schedule", "scheduled"), ...times("actual", "actual")]),
    schedule_relationship: `CASE WHEN is_skipped THEN 'Skipped'
      WHEN coalesce(actual_arrival, actual_departure) IS NULL THEN 'Missing'
      WHEN ${isAdded} THEN 'Added' ELSE 'Scheduled' END`,
    ...dataset.isRecorded && { time_source: "time_source" },
    ...dataset.columns.passengers && { boarding_1: "if(position = 1, passengers, NULL)" },
    ...ifAny("driver", "operator_id"),
    ...ifAny("depot", "depot"),
  };
}

/** Every visit in order, a whole trip giving two. TIDES wants a day's trip ids to differ. */
function visitsOf(selection: Selection, columns: string[]): string {
  const { dataset } = selection;
  const ends = [1, 2].filter((end) => dataset.comparedColumns[end === 1 ? "departure" : "arrival"]);
  const whole = `SELECT t.* EXCLUDE (scheduled_arrival, scheduled_departure),
      ${ends.length > 1 ? "side" : "1"} AS position, NULL::VARCHAR AS stop, true AS is_timepoint,
      status = ${CANCELLED} AS is_skipped, true AS is_timetabled,
      if(side = 1, t.scheduled_departure, NULL) AS scheduled_departure,
      if(side = 1 AND status = ${VALID}, t.scheduled_departure + departure_delay, NULL) AS actual_departure,
      if(side = 2, t.scheduled_arrival, NULL) AS scheduled_arrival,
      if(side = 2 AND status = ${VALID}, t.scheduled_arrival + arrival_delay, NULL) AS actual_arrival
    FROM named t, (SELECT unnest([${ends.join()}]) AS side) WHERE trip IS NULL`;
  const byStop = `SELECT v.*, id, utc_offset, passengers FROM ${selection.visits} v
    JOIN named t ON v.trip = t.trip AND v.day IS NOT DISTINCT FROM t.day`;
  const parts = [dataset.files.wholeTrips.length > 0 && whole, hasStops(dataset) && byStop];
  return `WITH numbered AS (
      SELECT *, coalesce(trip_id, 'line ' || line) AS given,
        row_number() OVER (PARTITION BY day, given ORDER BY start, route, sheet, line) AS run
      FROM ${selection.trips} WHERE status <> ${DUPLICATE}
    ), named AS (SELECT *, if(run = 1, given, given || '#' || run) AS id FROM numbered)
    SELECT ${columns.join()} FROM (${parts.filter(Boolean).join(" UNION ALL BY NAME ")})
    ORDER BY day, id, position`;
}

/** The selection's stop visits as TIDES CSV, in pieces. */
export async function* visitsAsCsv(selection: Selection): AsyncGenerator<string> {
  const columns = columnsFor(selection.dataset);
  const headers = Object.keys(columns);
  const time = timeFormatFor(selection.dataset);
  yield toCsv([headers]);
  for (const part of await partsOf(selection)) {
    const sql = visitsOf(part.selection, ["day", "utc_offset", ...Object.values(columns)]);
    const query = part.isUndated ? `FROM (${sql}) WHERE #1 IS NULL` : sql;
    for await (
      const rows of part.selection.batches<[number | null, number | null, ...Cell[]]>(query)
    ) {
      yield toCsv(rows.map(([day, utc_offset, ...cells]) =>
        cells.map((cell, at) => {
          if (typeof cell !== "number") return cell;
          if (headers[at] === "service_date") return formatDay(cell);
          return headers[at].endsWith("_time") ? time({ day, utc_offset }, cell) : cell;
        })
      ));
    }
  }
}

async function partsOf(
  selection: Selection,
): Promise<{ selection: Selection; isUndated: boolean }[]> {
  const days = (await selection.rows<{ day: number | null }>(
    `SELECT DISTINCT day FROM ${selection.trips} ORDER BY day`,
  )).map(({ day }) => day);
  const dated = days.filter((day) => day !== null);
  const parts = dated.filter((_, at) => at % DAYS_AT_A_TIME === 0).map((from, at) => {
    const to = dated[(at + 1) * DAYS_AT_A_TIME - 1] ?? dated.at(-1);
    return { selection: selection.with({ from, to }), isUndated: false };
  });
  return days.includes(null) ? [...parts, { selection, isUndated: true }] : parts;
}

/** Its times are instants where the dataset knows its zone or offsets, and otherwise as written. */
export async function writeVisitsAsParquet(
  selection: Selection,
  path: string,
): Promise<Result<void>> {
  const { dataset } = selection;
  const { hasOffsets } = await selection.row<{ hasOffsets: boolean | null }>(
    `SELECT bool_or(utc_offset IS NOT NULL) AS hasOffsets FROM ${selection.trips}`,
  );
  const instants = dataset.timezone || hasOffsets ? "TIMESTAMPTZ" : "TIMESTAMP";
  const columns = Object.entries(columnsFor(dataset)).map(([header, sql]) => {
    if (header === "service_date") return `DATE '1970-01-01' + day AS ${header}`;
    if (!header.endsWith("_time")) return `${sql} AS ${header}`;
    const stamp = `make_timestamp((coalesce(day, 0)::BIGINT * ${DAY} + ${sql}) * 1000000)`;
    return `${stamp}::${dataset.days ? instants : "TIME"} AS ${header}`;
  });
  try {
    await selection.run(
      `COPY (${visitsOf(selection, columns)}) TO $path (FORMAT parquet, COMPRESSION zstd)`,
      { path: resolve(path) },
    );
    return ok(undefined);
  } catch (thrown) {
    if (!messageOf(thrown).includes(resolve(path))) throw thrown;
    return invalid(`${quote(path)} cannot be written. Check its folder and the space left.`);
  }
}
