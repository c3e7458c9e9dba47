import { DAY } from "../../lib/clock.ts";
import { VALID } from "../store/codes.ts";
import { count } from "../wording.ts";
import type { Selection } from "./selection.ts";

/**
 * Valid trips whose vehicle was on another at the same time, whether or not the question is about
 * that one. Leaving at the moment of arriving is no overlap.
 */
export async function countOverlapping(selection: Selection): Promise<number> {
  const { trips } = await selection.row<{ trips: number }>(`
    WITH spans AS (
      SELECT hash(vehicle) AS unit, (${selection.condition}) AS is_asked,
        day::BIGINT * ${DAY} + scheduled_departure + coalesce(departure_delay, 0) AS leaves,
        day::BIGINT * ${DAY} + scheduled_arrival + arrival_delay AS arrives
      FROM ${selection.allTrips} WHERE status = ${VALID} AND vehicle IS NOT NULL AND leaves < arrives
    ), judged AS (
      SELECT is_asked, lead(leaves) OVER duty < arrives
        OR max(arrives) OVER (duty ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) > leaves AS overlaps_another
      FROM spans WINDOW duty AS (PARTITION BY unit ORDER BY leaves, arrives)
    )
    SELECT count(*) FILTER (is_asked AND overlaps_another) AS trips FROM judged`);
  return trips;
}

export function overlapWarning(trips: number): string | false {
  return trips > 0 &&
    `On ${count(trips, "valid trip")} the vehicle was also on another trip. They are ` +
      "counted, but the vehicle column is doubtful, and so is any conclusion about a vehicle.";
}
