import type { CalendarDay } from "../../../domain/calendar-day.ts";
import type { TimeSpan } from "../../../domain/time-span.ts";
import type { TimeZone } from "../../../domain/time-zone.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import { type Journey, rideCount } from "../../routing/journey.ts";
import type { Routing } from "../../routing/router.ts";
import type { Planner } from "./planner.ts";

const LONGEST_TRANSFER_SECONDS = 90 * MINUTE;
/** One day's service has ended by this time on the clock, and the next has not begun. */
const DEAD_OF_NIGHT_SECONDS = 3.5 * HOUR;
const MOST_TRIES = 8;
const MOST_TRIES_BACK = 30;
/** A stopping train takes no more than this longer than a fast one. */
const SLOWER_SECONDS = HOUR;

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
  // A rider who is on the way cannot set out later.
  if (planner.routing.aboard) return { journeys: first, hasMissedLast: false };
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

/** The last journey that leaves before the night is over, and does not wait it out at a change. */
export async function lastOfTheDay(planner: Planner): Promise<Journey | undefined> {
  const { time, via, onFoot, contexts: [{ provenance: { zone } }] } = planner.request;
  const end = zone.instantAt((nightOf(zone, time) + 1) * DAY + DEAD_OF_NIGHT_SECONDS);
  const riding = async (changes: Partial<Routing>): Promise<Journey | undefined> =>
    onFoot === undefined
      ? await planner.best(changes)
      : (await planner.router.journeys({ ...planner.routing, ...changes, isBestOnly: true })).at(0);
  const fits = (journey: Journey): boolean =>
    journey.departure < end && longWaits(journey).every(({ to }) => to < end);

  // Whatever arrives before the morning's first journey has left in the night.
  const morning = await riding({ time: end });
  let last = await riding({
    arriveBy: true,
    time: (morning?.arrival ?? end + DAY / 2) - 1,
    earliest: time,
  });
  for (let tries = 0; last && !fits(last); tries++) {
    if (tries === MOST_TRIES_BACK) return undefined;
    last = await riding({ arriveBy: true, time: last.arrival - 1, earliest: time });
  }
  // A slow one may leave later still, and be overtaken by that first journey.
  for (let tries = 0; last && !via && tries < MOST_TRIES; tries++) {
    const from: number = last.departure + 1;
    const later = await riding({
      time: from,
      leavesWithinSeconds: end - 1 - from,
      maxRides: rideCount(last),
    });
    const isAlike = later && fits(later) &&
      later.arrival - last.arrival <= later.departure - from + SLOWER_SECONDS;
    if (!isAlike) break;
    last = later;
  }
  return last;
}

export function longWaits({ legs }: Journey): TimeSpan[] {
  return legs.slice(1).map((leg, index) => ({ from: legs[index].arrival, to: leg.departure }))
    .filter(({ from, to }) => to - from > LONGEST_TRANSFER_SECONDS);
}

export function spansNight(zone: TimeZone, { from, to }: TimeSpan): boolean {
  return nightOf(zone, from) !== nightOf(zone, to);
}

/** The date on which a time's evening falls. */
function nightOf(zone: TimeZone, time: number): CalendarDay {
  return Math.floor((zone.wallTime(time) - DEAD_OF_NIGHT_SECONDS) / DAY);
}
