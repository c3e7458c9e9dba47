import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { DAY } from "../../../lib/clock.ts";
import { type DatedTrip, datedTripOn, tripIdOf } from "../../timetable/dated-trips.ts";
import type { Direction, Line, Network } from "../../timetable/network.ts";

/** A trip id begins with its origin time, in hundredths of a minute. */
const ORIGIN_TIME = /^(-?\d{5,6})_/;
const SECONDS_A_HUNDREDTH = 0.6;

/**
 * The timetable's trip that a live id names: the same line and direction, leaving at the same time.
 * The whole id, which is the tail of the timetable's, only settles ties, since its path often differs.
 */
export function matchTrip(
  network: Network,
  tripId: string,
  line: Line,
  direction: Direction,
  startDay: CalendarDay,
): DatedTrip | undefined {
  const origin = ORIGIN_TIME.exec(tripId);
  if (!origin) return undefined;
  const seconds = Math.round(Number(origin[1]) * SECONDS_A_HUNDREDTH);
  const datedTrips: DatedTrip[] = [];
  // A trip after midnight may be dated by the clock, yet belong to the day before.
  for (const daysBack of [0, 1]) {
    const day = startDay - daysBack;
    const start = seconds + daysBack * DAY;
    const running = network.calendar.servicesOn(day);
    for (const pattern of line.patterns) {
      if (pattern.direction !== direction) continue;
      const { start: starts, service } = pattern.trips;
      for (let trip = starts.indexOf(start); starts[trip] === start; trip++) {
        if (running[service[trip]]) datedTrips.push(datedTripOn(network, pattern, trip, day));
      }
    }
  }
  return datedTrips.find((datedTrip) => tripIdOf(datedTrip)?.endsWith(tripId)) ?? datedTrips[0];
}
