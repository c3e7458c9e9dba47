import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { CANCELLED, QUARANTINED, VALID } from "../../store/codes.ts";
import { hasStops } from "../../store/dataset.ts";
import { IS_EARLY } from "../../store/relations.ts";
import { MISSING } from "../../store/scheduled-trips.ts";
import type { Selection } from "../selection.ts";

/** How one route did on one day. Times are in seconds. */
export interface RouteDay {
  route: string;
  day: CalendarDay;
  trips: number;
  timepoints: number;
  early: number;
  late: number;
  /** Missing and cancelled trips. */
  unrun: number;
  /** The median of the time that trips lost on the way. */
  loss: number | null;
  /** The longest and the median time between two trips' starts, in one direction. */
  longestGap: number | null;
  medianGap: number | null;
}

export function routeDaysOf(selection: Selection): Promise<RouteDay[]> {
  const missing = selection.scheduled
    ? `SELECT route, day, count(*) FILTER (outcome = ${MISSING}) AS missing FROM ${selection.scheduled} GROUP BY ALL`
    : "SELECT NULL::VARCHAR AS route, NULL::INTEGER AS day, 0 AS missing WHERE false";
  return selection.rows(`
    WITH ran AS (
      SELECT route, day, count(*) FILTER (status IN (${VALID}, ${QUARANTINED})) AS trips,
        count(*) FILTER (status = ${CANCELLED}) AS cancelled, median(arrival_delay - departure_delay) AS loss
      FROM ${selection.trips} GROUP BY ALL
    ), gaps AS (
      SELECT route, day, max(gap) AS longestGap, median(gap) AS medianGap FROM (
        SELECT route, day, scheduled_departure + coalesce(departure_delay, 0) AS leaves,
          leaves - lag(leaves) OVER (PARTITION BY route, day, direction ORDER BY leaves) AS gap
        FROM ${selection.trips} WHERE status IN (${VALID}, ${QUARANTINED})
      ) GROUP BY ALL
    ), timed AS (
      SELECT route, day, sum(visits) AS timepoints, sum(early) AS early, sum(late) AS late FROM ${selection.timepoints} GROUP BY ALL
    ), promised AS (${missing})
    SELECT route, day, coalesce(trips, 0) AS trips, coalesce(timepoints, 0) AS timepoints, coalesce(early, 0) AS early,
      coalesce(late, 0) AS late, coalesce(cancelled, 0) + coalesce(missing, 0) AS unrun, loss, longestGap, medianGap
    FROM ran FULL JOIN promised USING (route, day) LEFT JOIN gaps USING (route, day) LEFT JOIN timed USING (route, day)
    WHERE day IS NOT NULL ORDER BY route, day`);
}

/** The stop at which a day's trips lost most time beyond the usual, or most often left early. */
export async function stopToBlame(
  selection: Selection,
  day: CalendarDay,
  isEarly: boolean,
): Promise<string | null> {
  if (!hasStops(selection.dataset)) return null;
  const weight = isEarly
    ? `(is_timepoint AND ${IS_EARLY})::INTEGER`
    : "delay - lag(delay) OVER (PARTITION BY day, trip ORDER BY position)";
  const [worst] = await selection.rows<{ stop: string }>(
    `
    SELECT stop, (avg(weight) FILTER (day = $day) - coalesce(avg(weight) FILTER (day <> $day), 0)) * count(weight) FILTER (day = $day) AS excess
    FROM (SELECT stop, day, ${weight} AS weight FROM ${selection.visits} WHERE delay IS NOT NULL)
    WHERE stop IS NOT NULL GROUP BY stop HAVING excess > 0 ORDER BY excess DESC, stop LIMIT 1`,
    { day },
  );
  const names = selection.dataset.stopNames ?? {};
  return worst ? Object.hasOwn(names, worst.stop) ? names[worst.stop] : worst.stop : null;
}
