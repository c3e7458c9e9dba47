import { DAY, MINUTE } from "../../../lib/clock.ts";
import { UNNAMED } from "../../store/codes.ts";
import { timeOfDay } from "../check/trip-recorder.ts";
import { ARRIVES, LEAVES } from "../check/visit-recorder.ts";
import { isScheduled, seenAt, type Visit } from "./visit.ts";

/** An arrival and a departure further apart than this are of two visits. */
const LONGEST_STAND = 90 * MINUTE;

/** Makes one visit of a stop's arrival row and its departure row. */
export function withEventsPaired(rows: Visit[]): Visit[] {
  if (!rows.some(({ flags }) => flags & (ARRIVES | LEAVES))) return rows;
  const when = (visit: Visit): number => isScheduled(visit) ? visit.due : seenAt(visit);
  const departures = Map.groupBy(rows.filter(({ flags }) => flags & LEAVES), callOf);
  const paired = new Set<Visit>();
  const visits = rows.map((row): Visit => {
    if (!(row.flags & ARRIVES)) return row;
    const wait = (departure: Visit): number => timeOfDay(when(departure) - when(row));
    const isPlaced = row.stop !== UNNAMED || !Number.isNaN(row.sequence);
    const [departure] = (isPlaced && departures.get(callOf(row)) || [])
      .filter((other) =>
        !(wait(other) > LONGEST_STAND) && Object.is(other.serviceDay, row.serviceDay) &&
        !(Math.abs(when(other) - when(row)) > DAY - 1)
      )
      .sort((a, b) => wait(a) - wait(b));
    if (!departure) return { ...row, actualDeparture: NaN };
    paired.add(departure);
    return {
      ...row,
      scheduledDeparture: departure.scheduledDeparture,
      actualDeparture: departure.actualDeparture,
      flags: row.flags & ~ARRIVES,
      faults: row.faults | departure.faults,
      detail: row.detail || departure.detail,
      passengers: departure.passengers >= 0 ? departure.passengers : row.passengers,
    };
  });
  return visits.filter((visit) => !paired.has(visit))
    .map((visit) => visit.flags & LEAVES ? { ...visit, actualArrival: NaN } : visit);
}

function callOf({ route, vehicle, stop, sequence }: Visit): string {
  return `${route} ${vehicle} ${stop} ${stop === UNNAMED ? sequence : ""}`;
}
