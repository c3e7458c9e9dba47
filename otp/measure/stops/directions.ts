import { runsSameWay } from "../../../lib/collections.ts";
import { naturalOrder } from "../../wording.ts";
import type { Selection } from "../selection.ts";

/** A visit that belongs in a route's list of stops. */
export const IS_LISTED = `stop IS NOT NULL AND (scheduled_arrival IS NOT NULL
  OR scheduled_departure IS NOT NULL OR (NOT is_timetabled AND coalesce(actual_arrival, actual_departure) IS NOT NULL))`;
/** Tells apart a loop's two visits to one stop. */
export const CALL = "pass || ' ' || stop";
/** Trips with one of these go between the same two stops, in the same named direction. */
export const STOP_PATTERN = "pattern || ' ' || coalesce(direction, '')";

/** One direction of a route. */
export interface RouteDirection {
  /** As the export names it, if it does. */
  direction: string | null;
  stopPatterns: string[];
  /** In running order. */
  calls: string[];
}

interface StopPattern {
  stopPattern: string;
  direction: string | null;
  calls: string[];
}

export function stopOf(call: string): string {
  return call.slice(call.indexOf(" ") + 1);
}

/** Where the export names no direction, trips that pass their stops in the same order share one. */
export async function directionsOf(selection: Selection): Promise<RouteDirection[]> {
  const stopPatterns = await selection.rows<StopPattern>(`
    SELECT stopPattern, direction, list(call ORDER BY place, call) AS calls FROM (
      SELECT ${STOP_PATTERN} AS stopPattern, direction, ${CALL} AS call, place, visits FROM (
        SELECT pattern, direction, pass, stop, avg(position) AS place, count(*) AS visits
        FROM ${selection.visits} WHERE ${IS_LISTED} GROUP BY ALL
      )
    ) GROUP BY stopPattern, direction ORDER BY sum(visits) DESC, calls`);
  const directions: RouteDirection[] = [];
  for (const { stopPattern, direction, calls } of stopPatterns) {
    const routeDirection = directions.find((each) =>
      each.direction === direction && (direction !== null || goesAlong(calls, each.calls))
    );
    if (!routeDirection) directions.push({ direction, stopPatterns: [stopPattern], calls });
    else {
      routeDirection.stopPatterns.push(stopPattern);
      routeDirection.calls = merged(routeDirection.calls, calls);
    }
  }
  const order = naturalOrder();
  return directions.sort((a, b) => order(a.direction ?? "", b.direction ?? ""));
}

/** Out and back may share only a terminus, when each side of the street has its own stops. */
function goesAlong(calls: string[], reference: string[]): boolean {
  const shared = calls.filter((call) => reference.includes(call));
  if (shared.length > 1) return runsSameWay(calls, reference);
  return shared.length === 1 && calls.length === 1;
}

/** Puts each new call after the one that it follows, or else before the first that both have. */
function merged(known: string[], calls: string[]): string[] {
  const all = [...known];
  const firstShared = calls.find((call) => known.includes(call));
  let next = firstShared === undefined ? all.length : all.indexOf(firstShared);
  for (const call of calls) {
    const at = all.indexOf(call);
    if (at < 0) all.splice(next, 0, call);
    next = (at < 0 ? next : at) + 1;
  }
  return all;
}
