import { MINUTE } from "../../../lib/clock.ts";
import { isTimed, type LiveTrip } from "../../../transit/realtime/live-trips.ts";
import type { Snapshot } from "../../../transit/realtime/tracking.ts";
import { tripsDuring } from "../../../transit/timetable/dated-trips.ts";
import type { FollowedTrip } from "./followed-trip.ts";
import { LONGEST_FORECAST_SECONDS } from "./limits.ts";

/** Fewer trips than this may well all stand still, or all be taken out of service. */
const FEWEST_TRIPS = 3;
const STUCK_AFTER_SECONDS = MINUTE;

/** Notices a feed whose header keeps time while everything under it has stopped. */
export class StuckFeed {
  #content = "";
  #nextDue = Infinity;

  isStuck(listings: readonly LiveTrip[], now: number): boolean {
    const running = listings.filter(({ tracked, isLeftOver }) => tracked && !isLeftOver);
    const content = listings.map(({ id, calls, vehicle }) => {
      const next = calls.find(isTimed);
      return `${id} ${next?.stopId} ${next?.departure} ${vehicle?.station.id} ${vehicle?.isStopped}`;
    }).join();
    if (content === this.#content) return now > this.#nextDue + STUCK_AFTER_SECONDS;
    this.#content = content;
    // Only a feed that drops the stops which are passed has to change as time goes by.
    const dues = running.flatMap(({ calls }) => calls.find(isTimed)?.departure ?? [])
      .filter((due) => due > now - STUCK_AFTER_SECONDS).sort((a, b) => a - b);
    this.#nextDue = dues[FEWEST_TRIPS - 1] ?? Infinity;
    return false;
  }
}

/** A feed with no trips is believed only while the timetable has none under way. */
export function isEmptyInService({ trips, network, lineIds, time }: Snapshot): boolean {
  if (trips.some(({ isHeldOver }) => !isHeldOver)) return false;
  const patterns = network.patterns.filter(({ line }) => lineIds?.includes(line.id) ?? true);
  return tripsDuring(network, patterns, { from: time, to: time }).length > 0;
}

/** Whether half of the feed's trips, or all of a line's, have vanished far from their ends. */
export function hasLostTrips(
  followed: readonly FollowedTrip[],
  { time: now, isComplete }: Snapshot,
): boolean {
  const unfinished = followed.filter(({ list, seenAt, listing }) =>
    !listing.isCancelled && !listing.isLeftOver &&
    (list.last?.prediction?.arrival ?? 0) > seenAt + LONGEST_FORECAST_SECONDS
  );
  const lostOf = (trips: FollowedTrip[]): number =>
    trips.filter(({ seenAt }) => seenAt < now).length;
  // Announcements come and go, so they only add weight to the loss of a trip that was running.
  const hasLost = (trips: FollowedTrip[], share: number): boolean =>
    lostOf(trips) >= Math.max(FEWEST_TRIPS, share * trips.length) &&
    lostOf(trips.filter(({ label }) => label)) > 0;
  const byLine = Map.groupBy(unfinished, ({ listing }) => listing.line.id);
  // A partial feed makes no promise to carry any one line.
  const hasLostALine = isComplete && [...byLine.values()].some((trips) => hasLost(trips, 1));
  return hasLostALine || hasLost(unfinished, 0.5);
}
