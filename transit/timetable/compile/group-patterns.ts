import { getOrInsert } from "../../../lib/collections.ts";
import { type Column, joined } from "../../../lib/column-file.ts";
import type { Arrangement, CompiledPattern } from "../format.ts";
import { completeStopTimes, type GtfsTrip } from "./read-trips.ts";
import {
  BY_DRIVER,
  BY_PHONE,
  FLEXIBLE,
  NOT_SERVED,
  type StopTime,
  type StopTimeLog,
} from "./stop-time-log.ts";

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
  timings: Int32Array[];
  /** Earliest first. */
  runs: { trip: GtfsTrip; start: number; timing: number }[];
}

/** A timing's place in its group, and how long after its trips' `base` they leave. */
type Timing = { index: number; lead: number } | undefined;

export function groupTrips(
  trips: GtfsTrip[],
  log: StopTimeLog,
  keepsShapes: boolean,
): { groups: TripGroup[]; skipped: number } {
  const groups = new Map<string, { group: TripGroup; byTimes: Map<number, Timing> }>();
  let skipped = 0;
  for (const trip of trips) {
    const { routeId, direction, hasSteps } = trip;
    const shapeId = keepsShapes && trip.shapeId || undefined;
    const { group, byTimes } = getOrInsert(
      groups,
      `${trip.calls} ${direction} ${hasSteps} ${routeId}\n${shapeId}`,
      () => ({
        group: { routeId, direction, hasSteps, shapeId, stopTimes: [], timings: [], runs: [] },
        byTimes: new Map(),
      }),
    );
    if (!byTimes.has(trip.times)) {
      byTimes.set(trip.times, addTiming(group, log.stopTimesOf(trip), trip.base));
    }
    const timing = byTimes.get(trip.times);
    if (timing && trip.frequencies?.length !== 0) {
      group.runs.push({ trip, start: trip.base + timing.lead, timing: timing.index });
    } else if (!trip.isFlexible) skipped++;
  }
  const used = [...groups.values()].map(({ group }) => group).filter(({ runs }) => runs.length > 0);
  for (const { runs } of used) runs.sort((a, b) => a.start - b.start);
  return { groups: used, skipped };
}

function addTiming(group: TripGroup, rows: StopTime[], base: number): Timing {
  const stopTimes = completeStopTimes(rows);
  if (!stopTimes) return undefined;
  if (group.timings.length === 0) group.stopTimes = stopTimes;
  const first = stopTimes[0].departure;
  const timing = new Int32Array(2 * stopTimes.length);
  stopTimes.forEach(({ arrival, departure }, position) => {
    timing[2 * position] = arrival - first;
    timing[2 * position + 1] = departure - first;
  });
  return { index: group.timings.push(timing) - 1, lead: first - base };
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
  const numbered = (field: "headsign" | "block"): Column | undefined =>
    runs.some(({ trip }) => trip[field] >= 0)
      ? Int32Array.from(runs, ({ trip }) => trip[field])
      : undefined;
  const frequencies = runs.flatMap((run, trip) =>
    run.trip.frequencies?.map((row) => ({ ...row, trip })) ?? []
  );

  const positions = (test: (stopTime: StopTime) => boolean): number[] =>
    group.stopTimes.flatMap((stopTime, position) => test(stopTime) ? [position] : []);
  return {
    route: indexes.route(group.routeId),
    direction,
    platforms: group.stopTimes.map((stopTime) => indexes.platform(stopTime.stop)),
    sequences: Int32Array.from(group.stopTimes, (stopTime) => stopTime.sequence),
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
    times: joined(group.timings),
    trips: {
      start: Int32Array.from(runs, ({ start }) => start),
      timing: Int32Array.from(runs, ({ timing }) => timing),
      service: Int32Array.from(runs, ({ trip }) => indexes.service(trip.serviceId)),
      id: runs.map(({ trip }) => trip.id),
      headsign: numbered("headsign"),
      shortName: omittedIfAll("", runs.map(({ trip }) => trip.shortName)),
      block: numbered("block"),
    },
    frequencies: frequencies.length > 0 ? frequencies : undefined,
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
