import { getOrInsert } from "../../../lib/collections.ts";
import type { Arrangement, CompiledPattern } from "../format.ts";
import { completeStopTimes, type GtfsTrip } from "./read-trips.ts";
import { BY_DRIVER, BY_PHONE, FLEXIBLE, NOT_SERVED, type StopTime } from "./stop-time-log.ts";

const ARRANGEMENTS = new Map<number, Arrangement>([
  [BY_PHONE, "phone"],
  [BY_DRIVER, "tell_driver"],
  [FLEXIBLE, "flexible"],
]);

/** A pattern that still names its route and stops as the feed does. */
export interface TripGroup {
  routeId: string;
  direction: 0 | 1 | undefined;
  hasSteps: boolean;
  shapeId: string | undefined;
  stopTimes: StopTime[];
  timings: Map<string, number>;
  /** Earliest first. */
  runs: { trip: GtfsTrip; start: number; headway: number; timing: number }[];
}

export function groupTrips(
  trips: GtfsTrip[],
  keepsShapes: boolean,
): { groups: TripGroup[]; skipped: number } {
  const groups = new Map<string, TripGroup>();
  let skipped = 0;
  for (const trip of trips) {
    const stopTimes = completeStopTimes(trip);
    if (!stopTimes || trip.starts?.length === 0) {
      if (!trip.isFlexible) skipped++;
      continue;
    }
    const { routeId, direction, hasSteps } = trip;
    const shapeId = keepsShapes && trip.shapeId || undefined;
    const stops = stopTimes.map((stopTime) =>
      `${stopTime.sequence}:${stopTime.stop}:${stopTime.pickup}${stopTime.dropOff}:${stopTime.headsign}:${+stopTime
        .isTimepoint}`
    );
    const group = getOrInsert(
      groups,
      `${routeId} ${direction} ${hasSteps} ${shapeId} ${stops}`,
      () => (
        { routeId, direction, hasSteps, shapeId, stopTimes, timings: new Map(), runs: [] }
      ),
    );
    const first = stopTimes[0].departure;
    const offsets = stopTimes.map((stopTime) =>
      `${stopTime.arrival - first},${stopTime.departure - first}`
    ).join();
    const timing = getOrInsert(group.timings, offsets, () => group.timings.size);
    for (const { time, headway } of trip.starts ?? [{ time: first, headway: 0 }]) {
      group.runs.push({ trip, start: time, headway, timing });
    }
  }
  for (const { runs } of groups.values()) runs.sort((a, b) => a.start - b.start);
  return { groups: [...groups.values()], skipped };
}

export interface Indexes {
  route(id: string): number;
  service(id: string): number;
  platform(stop: number): number;
}

export function toPattern(
  group: TripGroup,
  direction: 0 | 1,
  indexes: Indexes,
): CompiledPattern {
  const { runs } = group;
  const positions = (test: (stopTime: StopTime) => boolean): number[] =>
    group.stopTimes.flatMap((stopTime, position) => test(stopTime) ? [position] : []);
  return {
    route: indexes.route(group.routeId),
    direction,
    platforms: group.stopTimes.map((stopTime) => indexes.platform(stopTime.stop)),
    sequences: group.stopTimes.map((stopTime) => stopTime.sequence),
    noPickup: positions(({ pickup }) => pickup === NOT_SERVED || pickup === FLEXIBLE),
    noDropOff: positions(({ dropOff }) => dropOff === NOT_SERVED || dropOff === FLEXIBLE),
    pickupBy: byPosition(group.stopTimes, ({ pickup }) => ARRANGEMENTS.get(pickup)),
    dropOffBy: byPosition(group.stopTimes, ({ dropOff }) => ARRANGEMENTS.get(dropOff)),
    stopHeadsigns: byPosition(
      group.stopTimes,
      ({ headsign }) => headsign < 0 ? undefined : headsign,
    ),
    hasSteps: group.hasSteps || undefined,
    notTimepoints: omittedIfAll(-1, positions(({ isTimepoint }) => !isTimepoint)),
    shapeId: group.shapeId,
    timings: [...group.timings.keys()].map((offsets) => offsets.split(",").map(Number)),
    trips: {
      start: runs.map((datedTrip) => datedTrip.start),
      timing: runs.map((datedTrip) => datedTrip.timing),
      service: runs.map((datedTrip) => indexes.service(datedTrip.trip.serviceId)),
      id: runs.map((datedTrip) => datedTrip.trip.id),
      headsign: omittedIfAll(-1, runs.map((datedTrip) => datedTrip.trip.headsign)),
      shortName: omittedIfAll("", runs.map((datedTrip) => datedTrip.trip.shortName)),
      block: omittedIfAll(-1, runs.map((datedTrip) => datedTrip.trip.block)),
      headway: omittedIfAll(0, runs.map((datedTrip) => datedTrip.headway)),
    },
  };
}

function omittedIfAll<T>(blank: T, values: T[]): T[] | undefined {
  return values.every((value) => value === blank) ? undefined : values;
}

function byPosition<T>(
  stopTimes: StopTime[],
  valueOf: (stopTime: StopTime) => T | undefined,
): Record<number, T> | undefined {
  const entries = [...stopTimes.map(valueOf).entries()].filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) as Record<number, T> : undefined;
}
