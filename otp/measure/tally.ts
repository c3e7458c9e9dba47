import { HOUR } from "../../lib/clock.ts";
import { CANCELLED, DUPLICATE, QUARANTINED, VALID } from "../store/codes.ts";
import type { Selection } from "./selection.ts";

export const DOUBTFUL_HOURS = 3;

/** Null for trips that lack what they are grouped by. */
export type Key = string | number | null;

export interface TimepointTally {
  visits: number;
  early: number;
  late: number;
}

/** Some trips, counted. Delays are in seconds. */
export interface TripTally {
  total: number;
  valid: number;
  quarantined: number;
  cancelled: number;
  duplicates: number;
  late: number;
  farOff: number;
  maxDelay: number | null;
  /** On valid trips, of which `uncounted` have no count. */
  passengers: number | null;
  latePassengers: number | null;
  uncounted: number;
}

export interface Tally extends TripTally {
  /** The median and the 90th percentile. */
  percentiles: number[] | null;
  timepoints: TimepointTally;
}

export interface Tallies {
  all: Tally;
  groups: Map<Key, Tally>;
}

export const NO_TIMEPOINTS: TimepointTally = { visits: 0, early: 0, late: 0 };

// Only a valid trip has a delay.
const TRIP_COUNTS = `count(*) AS total, count(delay) AS valid,
  count(*) FILTER (status = ${QUARANTINED}) AS quarantined,
  count(*) FILTER (status = ${CANCELLED}) AS cancelled,
  count(*) FILTER (status = ${DUPLICATE}) AS duplicates,
  count(*) FILTER (delay > $threshold) AS late,
  count(*) FILTER (abs(delay) > ${DOUBTFUL_HOURS * HOUR}) AS farOff,
  max(delay) AS maxDelay,
  sum(if(status = ${VALID}, passengers, NULL)) AS passengers,
  sum(if(delay > $threshold, passengers, NULL)) AS latePassengers,
  count(*) FILTER (status = ${VALID} AND passengers IS NULL) AS uncounted`;
const PERCENTILES = "quantile_cont(delay, [0.5, 0.9]) AS percentiles";

const TIMEPOINT_COUNTS =
  "coalesce(sum(visits), 0) AS visits, coalesce(sum(early), 0) AS early, coalesce(sum(late), 0) AS late";

export function tallyTrips(selection: Selection): Promise<TripTally> {
  return selection.row(`SELECT ${TRIP_COUNTS} FROM ${selection.trips}`);
}

export async function tally(selection: Selection): Promise<Tally> {
  const trips = await selection.row<Omit<Tally, "timepoints">>(
    `SELECT ${TRIP_COUNTS}, ${PERCENTILES} FROM ${selection.trips}`,
  );
  const timepoints = await selection.row<TimepointTally>(
    `SELECT ${TIMEPOINT_COUNTS} FROM ${selection.timepoints}`,
  );
  return { ...trips, timepoints };
}

/** `key` is SQL over the columns that trips and visits share. */
export async function tallyBy(selection: Selection, key: string): Promise<Tallies> {
  const trips = await selection.rows<Tally & { key: Key; isAll: number }>(
    `SELECT key, grouping(key) AS isAll, ${TRIP_COUNTS}, ${PERCENTILES}
    FROM (SELECT *, ${key} AS key FROM ${selection.trips}) GROUP BY ROLLUP (key)`,
  );
  const visits = await selection.rows<TimepointTally & { key: Key }>(
    `SELECT ${key} AS key, ${TIMEPOINT_COUNTS} FROM ${selection.timepoints} GROUP BY 1`,
  );
  const visitsByKey = new Map(visits.map((row) => [row.key, row]));
  const groups = new Map<Key, Tally>();
  for (const row of trips.filter(({ isAll }) => !isAll)) {
    groups.set(row.key, { ...row, timepoints: visitsByKey.get(row.key) ?? NO_TIMEPOINTS });
  }
  return { all: { ...trips.find(({ isAll }) => isAll)!, timepoints: sumOf(visits) }, groups };
}

export function sumOf(tallies: TimepointTally[]): TimepointTally {
  return tallies.reduce((sum, { visits, early, late }) => ({
    visits: sum.visits + visits,
    early: sum.early + early,
    late: sum.late + late,
  }), NO_TIMEPOINTS);
}
