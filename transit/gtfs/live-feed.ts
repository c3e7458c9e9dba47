import { unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Scene } from "../city.ts";
import { ageOf, type Feed, type Reading } from "../feeds/feed.ts";
import { type LiveTrips, unlessFrozen } from "../live-trips.ts";
import type { Network } from "../timetable/network.ts";
import { type MatchOptions, matchTrips } from "./match-trips.ts";
import type { TripUpdateFeed } from "./trip-updates.ts";

/** Reads a standard trip updates feed, matching each new copy with the timetable once. */
export function liveTripsFrom(
  feed: Feed<TripUpdateFeed>,
  options: Omit<MatchOptions, "now">,
): (scene: Scene) => Promise<Result<Reading<LiveTrips>>> {
  let last: { copy: TripUpdateFeed; network: Network; trips: LiveTrips | undefined } | undefined;
  return async ({ directory: { network }, now, work }) => {
    const reading = unlessFrozen(await feed.read(work), now);
    if (!reading.ok) return reading;
    const { value: copy, feedName } = reading.value;
    if (last?.copy !== copy || last.network !== network) {
      const trips = matchTrips(copy.updates, network, {
        ...options,
        now: now - ageOf(reading.value, now),
      });
      last = { copy, network, trips };
    }
    if (last.trips) return ok({ ...reading.value, value: last.trips });
    return unavailable(
      `No usable data from ${feedName}: its trips and stops do not match the timetable's.`,
    );
  };
}
