import { LRUCache } from "lru-cache";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import { joinSpans, type TimeSpan } from "../../domain/time-span.ts";
import { DAY, HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import { median } from "../../lib/statistics.ts";
import { departureAt, headwaysBetween, tripsDuring } from "../../transit/timetable/dated-trips.ts";
import { allowsBoarding, type Line, type Network } from "../../transit/timetable/network.ts";

/** Nobody waits longer than this. In the record it is a closure, and in the timetable a break. */
export const LONGEST_WAIT_SECONDS = 3 * HOUR;
/** A shorter timetabled gap is a break if it is over an hour and this many of the lane's usual. */
const USUAL_GAPS_IN_A_BREAK = 3;
const CACHED_TIMES = 4_000_000;

/** One day of a lane's timetable, in seconds after midnight, reaching a little into the next. */
export interface TimetabledLane {
  direction: number;
  station: number;
  times: Int32Array;
  /** A longer gap is a break in the service, such as the night. */
  longestGap: number;
  served: TimeSpan[];
}

export interface TimetabledDay {
  midnight: number;
  lanes: ReadonlyMap<number, TimetabledLane>;
}

export function laneKey({ direction, station }: { direction: number; station: number }): number {
  return 3 * station + direction + 1;
}

const cacheOf = perValue((_: Network) =>
  new LRUCache<string, TimetabledDay["lanes"]>({
    maxSize: CACHED_TIMES,
    sizeCalculation: (lanes) => [...lanes.values()].reduce((n, { times }) => n + times.length, 1),
  })
);

/** The departures of a line and its variants on a calendar day. Like days share their lanes. */
export function timetabledDay(lines: readonly Line[], day: CalendarDay): TimetabledDay {
  const [{ network, id }] = lines;
  const { zone, calendar } = network;
  const midnight = zone.instantAt(day * DAY);
  const around = [day - 1, day, day + 1].map((other) =>
    `${zone.serviceDayStart(other) - midnight} ${calendar.servicesOn(other).map(Number).join("")}`
  );
  const lanes = getOrInsert(cacheOf(network), `${id} ${around}`, () => lanesOn(lines, midnight));
  return { midnight, lanes };
}

function lanesOn(lines: readonly Line[], midnight: number): TimetabledDay["lanes"] {
  const span = {
    from: midnight - LONGEST_WAIT_SECONDS,
    to: midnight + 25 * HOUR + LONGEST_WAIT_SECONDS,
  };
  const listed = new Map<number, { direction: number; station: number; times: number[] }>();
  for (const pattern of lines.flatMap(({ patterns }) => patterns)) {
    const datedTrips = tripsDuring(lines[0].network, [pattern], span);
    for (const [position, { index: station }] of pattern.stations.entries()) {
      if (datedTrips.length === 0 || !allowsBoarding(pattern, position)) continue;
      const lane = { direction: pattern.direction, station, times: [] };
      const { times } = getOrInsert(listed, laneKey(lane), () => lane);
      for (const datedTrip of datedTrips) {
        const time = departureAt(datedTrip, position);
        if (time >= span.from && time <= span.to) times.push(time - midnight);
      }
    }
  }
  return new Map([...listed].map(([key, lane]) => {
    const times = Int32Array.from(lane.times).sort();
    const gaps = headwaysBetween([...times]);
    const usual = USUAL_GAPS_IN_A_BREAK * (median(gaps) ?? 0);
    const longestGap = Math.min(Math.max(usual, HOUR), LONGEST_WAIT_SECONDS);
    const served = joinSpans(
      gaps.flatMap((gap, at) => gap > longestGap ? [] : { from: times[at], to: times[at + 1] }),
    );
    return [key, { ...lane, times, longestGap, served }];
  }));
}
