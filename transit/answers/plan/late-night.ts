import type { TimeSpan } from "../../../domain/time-span.ts";
import type { TimeZone } from "../../../domain/time-zone.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import type { Journey } from "../../routing/journey.ts";
import type { Planner } from "./planner.ts";

const LONGEST_TRANSFER_SECONDS = 90 * MINUTE;
/** One day's service has ended by this time on the clock, and the next has not begun. */
const DEAD_OF_NIGHT_SECONDS = 3.5 * HOUR;
const MOST_TRIES = 8;

export interface Chosen {
  journeys: Journey[];
  /** Whether the only way to leave when asked was to spend the night at a change. */
  hasMissedLast: boolean;
}

/** The best journeys that leave nobody waiting long at a change when they need not. */
export async function withoutLongWaits(planner: Planner): Promise<Chosen> {
  const { arriveBy } = planner.routing;
  const { zone } = planner.request.contexts[0].provenance;
  const isOvernight = (journey: Journey): boolean =>
    longWaits(journey).some((wait) => spansNight(zone, wait));
  const first = await planner.find();
  let journeys = first;
  for (let tries = 0; tries < MOST_TRIES && journeys[0] && isOvernight(journeys[0]); tries++) {
    const [{ departure, arrival }] = journeys;
    const later = await planner.best({ arriveBy: true, time: arrival, earliest: departure + 1 });
    if (later && !arriveBy && !isOvernight(later)) {
      return { journeys: [later], hasMissedLast: true };
    }
    journeys = await planner.find({
      time: arriveBy ? arrival - 1 : (later ?? journeys[0]).departure + 1,
    });
  }
  // Where every journey takes a night's stop, that is how it is made.
  if (journeys.length === 0 || isOvernight(journeys[0])) {
    return { journeys: first, hasMissedLast: false };
  }
  const kept = await Promise.all(
    journeys.filter((journey) => !isOvernight(journey)).map(async (journey) => {
      if (arriveBy || longWaits(journey).length === 0) return journey;
      return await planner.best({
        arriveBy: true,
        time: journey.arrival,
        earliest: journey.departure + 1,
      }) ?? journey;
    }),
  );
  return { journeys: kept, hasMissedLast: !arriveBy && journeys !== first };
}

/** The journey that leaves last on the service day of the time asked about. */
export async function lastOfTheDay(planner: Planner): Promise<Journey | undefined> {
  const { time, contexts } = planner.request;
  const { zone } = contexts[0].provenance;
  const serviceDay = zone.dayOf(time - DEAD_OF_NIGHT_SECONDS);
  const longestDay = Math.max(
    ...contexts.map(({ directory }) => directory.network.longestDaySeconds),
  );
  const end = zone.serviceDayStart(serviceDay) + Math.min(longestDay + HOUR, DAY + 7 * HOUR);
  const earliest = Math.max(
    planner.routing.earliest ?? -Infinity,
    zone.serviceDayStart(serviceDay),
  );
  const backwards = { ...planner.routing, arriveBy: true, time: end, earliest, serviceDay };
  const last = planner.request.metersOnFoot === undefined
    ? await planner.best(backwards)
    : (await planner.router.journeys(backwards)).at(0);
  return last && last.departure >= time ? last : undefined;
}

export function longWaits({ legs }: Journey): TimeSpan[] {
  return legs.slice(1).map((leg, index) => ({ from: legs[index].arrival, to: leg.departure }))
    .filter(({ from, to }) => to - from > LONGEST_TRANSFER_SECONDS);
}

export function spansNight(zone: TimeZone, { from, to }: TimeSpan): boolean {
  return zone.dayOf(from - DEAD_OF_NIGHT_SECONDS) !== zone.dayOf(to - DEAD_OF_NIGHT_SECONDS);
}
