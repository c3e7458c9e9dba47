import { DAY, HOUR } from "../../../lib/clock.ts";
import type { Selection } from "../selection.ts";
import { IS_EARLY, IS_LATE, type TimepointTally } from "../tally.ts";
import { CALL, IS_LISTED, type RouteDirection, STOP_PATTERN } from "./directions.ts";

/** A longer gap in the timetable is a break in service, which nobody waits through. */
const LONGEST_GAP = 2 * HOUR;

/** One stop of one way, by its place in the list of them all. Times are in seconds. */
interface AtStop {
  place: number;
}

export interface Punctuality extends AtStop, TimepointTally {
  medianDelay: number | null;
}

export interface Segment extends AtStop {
  previous: number;
  runs: number;
  scheduled: number | null;
  /** The median and the 85th percentile. */
  actual: number[] | null;
  loss: number | null;
}

export interface Waits extends AtStop {
  scheduledGap: number | null;
  scheduledWait: number | null;
  wait: number | null;
  judgedGaps: number;
  bunched: number;
}

/** Keeps the route's visits in a table for the three questions below, each with its stop's place. */
export async function gatherCalls(selection: Selection, ways: RouteDirection[]): Promise<void> {
  const stops = ways.flatMap(({ calls }, way) => calls.map((call) => ({ way, call })));
  const courses = ways.flatMap(({ courses }, way) => courses.map((course) => ({ way, course })));
  await selection.run(
    `CREATE OR REPLACE TEMP TABLE calls AS
    WITH courses AS (SELECT unnest($courses) AS course, unnest($courseWays) AS way),
      stops AS (SELECT unnest($calls) AS call, unnest($callWays) AS way, unnest($places) AS place)
    SELECT place, day, trip, position, delay, is_last, is_timepoint, is_skipped,
      if(at_arrival, coalesce(scheduled_arrival, scheduled_departure),
        coalesce(scheduled_departure, scheduled_arrival)) AS due,
      if(is_skipped, NULL, coalesce(due + delay,
        if(at_arrival, coalesce(actual_arrival, actual_departure),
          coalesce(actual_departure, actual_arrival)))) AS seen
    FROM ${selection.visits} JOIN courses ON course = ${STOP_PATTERN}
      JOIN stops ON stops.way = courses.way AND call = ${CALL}
    WHERE ${IS_LISTED}`,
    {
      courses: courses.map(({ course }) => course),
      courseWays: courses.map(({ way }) => way),
      calls: stops.map(({ call }) => call),
      callWays: stops.map(({ way }) => way),
      places: [...stops.keys()],
    },
  );
}

export function punctuality(selection: Selection): Promise<Punctuality[]> {
  return selection.rows(`SELECT place, quantile_cont(delay, 0.5) AS medianDelay,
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
        seen - lag(seen) OVER run AS actual, delay - lag(delay) OVER run AS loss
      FROM calls WINDOW run AS (PARTITION BY day, trip ORDER BY position)
    )
    SELECT place, previous, count(actual) AS runs, quantile_cont(scheduled, 0.5) AS scheduled,
      quantile_cont(actual, [0.5, 0.85]) AS actual, quantile_cont(loss, 0.5) AS loss
    FROM hops WHERE previous IS NOT NULL GROUP BY place, previous
    QUALIFY row_number() OVER (PARTITION BY place ORDER BY count(*) DESC, previous DESC) = 1`);
}

/**
 * A cancelled visit lengthens the gap. One that was not observed may have happened, so the gaps on
 * both sides of it are unknown, and so is one that touches a coverage gap in a recording.
 */
export function waits(selection: Selection): Promise<Waits[]> {
  const holes = selection.dataset.coverageGaps ?? [];
  const touchesHole = holes.length === 0 ? "false" : `EXISTS (
    FROM (SELECT unnest($holeStarts) AS begins, unnest($holeEnds) AS ends)
    WHERE begins < day::BIGINT * ${DAY} + seen AND ends > day::BIGINT * ${DAY} + seen - gap)`;
  return selection.rows(
    `WITH planned AS (
      SELECT place, day, due, seen, is_skipped,
        due - lag(due) OVER (PARTITION BY place, day ORDER BY due, seen) AS due_gap,
        max(due) OVER (PARTITION BY place, day) IS NULL AS is_untimetabled
      FROM calls WHERE NOT is_last
    ), served AS (
      SELECT *, seen - lag(seen) OVER (PARTITION BY place, day, is_skipped
          ORDER BY coalesce(seen, due), due) AS gap,
        is_untimetabled OR bool_or(due_gap > ${LONGEST_GAP}) OVER (PARTITION BY place, day) AS has_break
      FROM planned
    ), kept AS (
      SELECT place, if(due_gap > ${LONGEST_GAP}, NULL, due_gap)::DOUBLE AS due_gap,
        if(gap > ${LONGEST_GAP} AND has_break OR ${touchesHole}, NULL, gap)::DOUBLE AS gap
      FROM served
    )
    SELECT place, quantile_cont(due_gap, 0.5) AS scheduledGap,
      sum(due_gap * due_gap) / nullif(2 * sum(due_gap), 0) AS scheduledWait,
      sum(gap * gap) / nullif(2 * sum(gap), 0) AS wait,
      count(gap) FILTER (due_gap > 0) AS judgedGaps,
      count(*) FILTER (due_gap > 0 AND gap * 2 <= due_gap) AS bunched
    FROM kept GROUP BY place`,
    { holeStarts: holes.map(({ from }) => from), holeEnds: holes.map(({ to }) => to) },
  );
}
