import { HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { CANCELLED, DUPLICATE, QUARANTINED, VALID } from "../store/codes.ts";
import { MISSING, NOT_RUN, RAN } from "../store/scheduled-trips.ts";
import type { Selection } from "./selection.ts";

export const DOUBTFUL_HOURS = 3;

/** Null for trips that lack what they are grouped by. */
export type Key = string | number | null;

export interface TimepointTally {
  visits: number;
  early: number;
  late: number;
}

/** What became of the timetable's trips. */
export interface DeliveryTally {
  scheduled: number;
  missing: number;
  cancelled: number;
  /** Of the missing and cancelled ones. */
  timepointsLost: number;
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
  delivery?: DeliveryTally;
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

const DELIVERY_COUNTS = `count(*) AS scheduled, count(*) FILTER (outcome = ${MISSING}) AS missing,
  count(*) FILTER (outcome = ${NOT_RUN}) AS cancelled,
  coalesce(sum(timepoints) FILTER (outcome <> ${RAN}), 0) AS timepointsLost`;

const NO_TRIPS: Tally = {
  total: 0,
  valid: 0,
  quarantined: 0,
  cancelled: 0,
  duplicates: 0,
  late: 0,
  farOff: 0,
  maxDelay: null,
  passengers: null,
  latePassengers: null,
  uncounted: 0,
  percentiles: null,
  timepoints: NO_TIMEPOINTS,
};

async function tallyDelivery(selection: Selection): Promise<DeliveryTally | undefined> {
  return selection.scheduled
    ? await selection.row(`SELECT ${DELIVERY_COUNTS} FROM ${selection.scheduled}`)
    : undefined;
}

export async function tallyTrips(selection: Selection): Promise<TripTally> {
  const trips = await selection.row<TripTally>(`SELECT ${TRIP_COUNTS} FROM ${selection.trips}`);
  return { ...trips, delivery: await tallyDelivery(selection) };
}

export async function tally(selection: Selection): Promise<Tally> {
  const trips = await selection.row<Omit<Tally, "timepoints">>(
    `SELECT ${TRIP_COUNTS}, ${PERCENTILES} FROM ${selection.trips}`,
  );
  const timepoints = await selection.row<TimepointTally>(
    `SELECT ${TIMEPOINT_COUNTS} FROM ${selection.timepoints}`,
  );
  return { ...trips, timepoints, delivery: await tallyDelivery(selection) };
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
  // The timetable does not say which vehicle, driver or depot was to run a trip.
  const promised = selection.scheduled && !["vehicle", "driver", "depot"].includes(key)
    ? await selection.rows<DeliveryTally & { key: Key }>(
      `SELECT ${key} AS key, ${DELIVERY_COUNTS} FROM ${selection.scheduled} GROUP BY 1`,
    )
    : [];
  const groups = new Map<Key, Tally>(
    trips.filter(({ isAll }) => !isAll).map((row) => [row.key, { ...NO_TRIPS, ...row }]),
  );
  const groupOf = (key: Key): Tally => getOrInsert(groups, key, () => ({ ...NO_TRIPS }));
  for (const row of visits) groupOf(row.key).timepoints = row;
  for (const row of promised) groupOf(row.key).delivery = row;
  const all = {
    ...trips.find(({ isAll }) => isAll)!,
    timepoints: sumOf(visits),
    delivery: await tallyDelivery(selection),
  };
  return { all, groups };
}

/** Whether a group has anything to show. */
export function isScored({ valid, total, timepoints, delivery }: Tally): boolean {
  return valid > 0 || delivery !== undefined || total === 0 && timepoints.visits > 0;
}

export function sumOf(tallies: TimepointTally[]): TimepointTally {
  return tallies.reduce((sum, { visits, early, late }) => ({
    visits: sum.visits + visits,
    early: sum.early + early,
    late: sum.late + late,
  }), NO_TIMEPOINTS);
}
