import { MINUTE } from "../../lib/clock.ts";
import type { TripInstance } from "./trip-instances.ts";

// How far along its trip a vehicle is.

/** The first call that it has not left; past the last, once it has ended. */
export function nextCall(
  { stopPattern: { platforms }, start, timing, live }: TripInstance,
  now: number,
): number {
  let byClock = 0;
  while (byClock < platforms.length && start + timing[2 * byClock + 1] < now) byClock++;
  const { vehicle, stalledSeconds } = live ?? {};
  // A feed's times run on, or freeze, while a vehicle is held; where it is seen is surer.
  const seen = platforms.findLastIndex(({ station }, at) =>
    at <= byClock && station === vehicle?.station
  );
  if (seen >= 0) return seen;
  return stalledSeconds === undefined ? byClock : 0;
}

/** Whether it has yet to leave the stop where its trip begins. */
export function hasNotStarted(trip: TripInstance, now: number): boolean {
  const { stopPattern: { platforms }, start, timing, live, datedTrip } = trip;
  if (!live) return start + timing[1] >= now - MINUTE;
  if (!live.tracked) return live.lastHeard === undefined;
  const { arrivalBasis, departure } = live.calls[0];
  const isAtOrigin = datedTrip
    ? datedTrip.pattern.stations[0] === platforms[0].station
    : arrivalBasis === "carried";
  return isAtOrigin && departure >= now;
}
