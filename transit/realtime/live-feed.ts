import { unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { MINUTE } from "../../lib/clock.ts";
import { Latest } from "../../lib/memo.ts";
import { duration } from "../../lib/wording.ts";
import { ageOf, type Feed, type Reading } from "../feeds/feed.ts";
import type { Network } from "../timetable/network.ts";
import type { LiveTrips } from "./live-trips.ts";
import { type MatchOptions, matchTrips } from "./match-trips.ts";
import type { TripUpdateFeed } from "./trip-updates.ts";

/** Reads a standard trip updates feed, matching each new copy with the timetable once. */
export function liveTripsFrom(
  feed: Feed<TripUpdateFeed>,
  options: Omit<MatchOptions, "now">,
): (network: Network, now: number, work: Work) => Promise<Result<Reading<LiveTrips>>> {
  const matched = new Latest<Promise<LiveTrips | undefined>>();
  return async (network, now, work) => {
    const reading = refuseIfFrozen(await feed.read(work), now);
    if (!reading.ok) return reading;
    const { value: copy, feedName } = reading.value;
    const feedTime = now - ageOf(reading.value, now);
    const trips = await matched.of(
      [copy, network],
      () => matchTrips(copy, network, { ...options, now: feedTime }),
    );
    if (trips) return ok({ ...reading.value, value: trips });
    return unavailable(
      `No usable data from ${feedName}: its trips and stops do not match the timetable's.`,
    );
  };
}

/** Predictions made further than this from now say nothing of where the vehicles are. */
const PREDICTIONS_LAST_SECONDS = 15 * MINUTE;

/** A feed that is still served but has stopped updating would otherwise read as "no trains". */
export function refuseIfFrozen<T>(reading: Result<Reading<T>>, now: number): Result<Reading<T>> {
  if (!reading.ok) return reading;
  const { timestamp = now, feedName } = reading.value;
  if (Math.abs(now - timestamp) <= PREDICTIONS_LAST_SECONDS) return reading;
  const when = timestamp < now ? `${duration(now - timestamp)} ago` : "in the future";
  return unavailable(`No current data from ${feedName}: it is dated ${when}.`);
}
