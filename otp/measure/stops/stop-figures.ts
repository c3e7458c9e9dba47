import { Headways, measureHeadways } from "../../../domain/headways.ts";
import type { TimeSpan } from "../../../domain/time-span.ts";
import { HOUR } from "../../../lib/clock.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import { IS_EARLY, IS_LATE } from "../../store/relations.ts";
import type { Selection } from "../selection.ts";
import type { TimepointTally } from "../tally.ts";
import { CALL, IS_LISTED, type RouteDirection, STOP_PATTERN } from "./directions.ts";

/** Where an export has no scheduled times, a longer headway is taken for a break in service. */
const LONGEST_UNSCHEDULED_SECONDS = 2 * HOUR;
const ALWAYS: TimeSpan[] = [{ from: -Infinity, to: Infinity }];

/** One stop of one direction, by its place in the list of them all. Times are in seconds. */
interface AtStop {
  place: number;
}

export interface Punctuality extends AtStop, TimepointTally {
  medianDelay: number | null;
  medianDwell: number | null;
}

export interface Segment extends AtStop {
  previous: number;
  runs: number;
  scheduled: number | null;
  /** The median and the 85th percentile. */
  actual: number[] | null;
  loss: number | null;
  /** From leaving the stop before to arriving. */
  moving: number | null;
}

export interface Bunching extends AtStop {
  judged: number;
  bunched: number;
}

/** Keeps the route's visits in a table for the three questions below, each with its stop's place. */
export async function gatherCalls(
  selection: Selection,
  directions: RouteDirection[],
): Promise<void> {
  const stops = directions.flatMap(({ calls }, routeDirection) =>
    calls.map((call) => ({ routeDirection, call }))
  );
  const stopPatterns = directions.flatMap(({ stopPatterns }, routeDirection) =>
    stopPatterns.map((stopPattern) => ({ routeDirection, stopPattern }))
  );
  await selection.run(
    `CREATE OR REPLACE TEMP TABLE calls AS
    WITH patterns AS (SELECT unnest($stopPatterns) AS stopPattern, unnest($patternWays) AS way),
      stops AS (SELECT unnest($calls) AS call, unnest($callWays) AS way, unnest($places) AS place)
    SELECT place, day, trip, position, delay, is_last, is_timepoint, is_skipped, actual_arrival, actual_departure,
      if(at_arrival, coalesce(scheduled_arrival, scheduled_departure),
        coalesce(scheduled_departure, scheduled_arrival)) AS due,
      if(is_skipped, NULL, coalesce(due + delay,
        if(at_arrival, coalesce(actual_arrival, actual_departure),
          coalesce(actual_departure, actual_arrival)))) AS seen
    FROM ${selection.visits} JOIN patterns ON stopPattern = ${STOP_PATTERN}
      JOIN stops ON stops.way = patterns.way AND call = ${CALL}
    WHERE ${IS_LISTED}`,
    {
      stopPatterns: stopPatterns.map(({ stopPattern }) => stopPattern),
      patternWays: stopPatterns.map(({ routeDirection }) => routeDirection),
      calls: stops.map(({ call }) => call),
      callWays: stops.map(({ routeDirection }) => routeDirection),
      places: [...stops.keys()],
    },
  );
}

export function punctuality(selection: Selection): Promise<Punctuality[]> {
  return selection.rows(`SELECT place, quantile_cont(delay, 0.5) AS medianDelay,
      quantile_cont(actual_departure - actual_arrival, 0.5) AS medianDwell,
    count(delay) FILTER (is_timepoint) AS visits,
    count(*) FILTER (is_timepoint AND ${IS_EARLY}) AS early,
    count(*) FILTER (is_timepoint AND ${IS_LATE}) AS late
    FROM calls GROUP BY place`);
}

/** From leaving the usual stop before to leaving this one, so that a trip's losses add up. */
export function segments(selection: Selection): Promise<Segment[]> {
  return selection.rows(`
    WITH hops AS (
      SELECT place, lag(place) OVER run AS previous, due - lag(due) OVER run AS scheduled,
        seen - lag(seen) OVER run AS actual, delay - lag(delay) OVER run AS loss,
        actual_arrival - lag(actual_departure) OVER run AS moving
      FROM calls WINDOW run AS (PARTITION BY day, trip ORDER BY position)
    )
    SELECT place, previous, count(actual) AS runs, quantile_cont(scheduled, 0.5) AS scheduled,
      quantile_cont(actual, [0.5, 0.85]) AS actual, quantile_cont(loss, 0.5) AS loss,
      quantile_cont(moving, 0.5) AS moving
    FROM hops WHERE previous IS NOT NULL GROUP BY place, previous
    QUALIFY row_number() OVER (PARTITION BY place ORDER BY count(*) DESC, previous DESC) = 1`);
}

/** A cancelled visit lengthens the headway. One that was not observed may have happened. */
export async function exportHeadways(selection: Selection): Promise<Map<number, Headways>> {
  const byPlace = new Map<number, Headways>();
  const days = selection.batches<[place: number, lists: string]>(`
    SELECT place, to_json([coalesce(list_sort(list(coalesce(seen, due)) FILTER (NOT is_skipped)), []),
      coalesce(list(due) FILTER (seen IS NULL AND NOT is_skipped), []),
      coalesce(list_sort(list(due) FILTER (due IS NOT NULL)), [])])::VARCHAR
    FROM calls WHERE NOT is_last AND coalesce(seen, due) IS NOT NULL GROUP BY place, day`);
  for await (const batch of days) {
    await mapInTurns(batch, ([place, lists]) => {
      const [departures, guessed, scheduled]: number[][] = JSON.parse(lists);
      const sureSeconds = scheduled.length === 0 ? LONGEST_UNSCHEDULED_SECONDS : undefined;
      const tallies = [getOrInsert(byPlace, place, () => new Headways())];
      measureHeadways(
        { departures, guessed: new Set(guessed), scheduled, covered: ALWAYS, sureSeconds },
        ALWAYS,
        () => tallies,
      );
    });
  }
  return byPlace;
}

/** A trip is bunched when it follows the one before by at most half its own scheduled headway. */
export function bunching(selection: Selection): Promise<Bunching[]> {
  return selection.rows(`
    SELECT place, count(*) AS judged, count(*) FILTER (headway * 2 <= scheduled) AS bunched FROM (
      SELECT place, due - lag(due) OVER (PARTITION BY place, day ORDER BY due, seen) AS scheduled,
        seen - lag(seen) OVER (PARTITION BY place, day, is_skipped ORDER BY coalesce(seen, due), due) AS headway
      FROM calls WHERE NOT is_last
    ) WHERE headway IS NOT NULL AND scheduled BETWEEN 1 AND ${LONGEST_UNSCHEDULED_SECONDS} GROUP BY place`);
}
