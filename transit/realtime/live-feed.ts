import { unavailable } from "../../domain/errors.ts";
import { Latest } from "../../lib/memo.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import type { Network } from "../timetable/network.ts";
import { ageOf, type Feed, type Reading } from "../feeds/feed.ts";
import { refuseIfFrozen } from "./frozen-feed.ts";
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
