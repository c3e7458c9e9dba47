import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { MINUTE } from "../../lib/clock.ts";
import type { Feed } from "../feeds/feed.ts";
import type { Network } from "../timetable/network.ts";
import { platformNamed } from "./find-trip.ts";
import type { LiveTrip, LiveTrips, VehicleStatus } from "./live-trips.ts";
import { type MatchOptions, matchTrips } from "./match-trips.ts";
import type { TripUpdateFeed, TripUpdatesDecoder } from "./trip-updates.ts";
import { decodePositions, type PositionFeed, type VehicleReport } from "./vehicle-reports.ts";

/** One copy of one feed of trips, with its vehicles' status, at the feed's own time. */
export interface Snapshot extends LiveTrips {
  feedName: string;
  /** The lines that the feed speaks for; null for all of the agency's. */
  lineIds: readonly string[] | null;
  time: number;
  network: Network;
  /** In place of trips, for an agency that publishes nothing else. */
  positions?: readonly VehicleReport[];
}

export interface SnapshotRequest {
  network: Network;
  /** Stands for the time of a copy that gives none. */
  now: number;
}

/** Undefined for a copy that is no snapshot of trips. Throws if the body is not GTFS-Realtime. */
export type DecodeStored = (
  body: Uint8Array,
  request: SnapshotRequest,
) => Promise<Result<Snapshot | undefined>>;

/** An agency's trips copy by copy, however old, for following its vehicles over time. */
export interface Tracking {
  /** One for each feed. It fetches unless it has a copy younger than `maxAgeSeconds`. */
  readers: readonly ((
    request: SnapshotRequest,
    maxAgeSeconds: number,
  ) => Promise<Result<Snapshot>>)[];
  /** A decoder for copies that were kept in files, to be given in order of time. */
  replay(): DecodeStored;
}

export interface StandardFeeds {
  /** Stored copies can be decoded without it. */
  updates: Feed<TripUpdateFeed> | undefined;
  positions: Feed<PositionFeed> | undefined;
  decode: TripUpdatesDecoder;
  options(): Omit<MatchOptions, "now">;
  /** How often the agency may be asked just now. */
  shortestIntervalSeconds?(): number;
}

/** For an agency with one feed of trip updates, and positions in it or beside it. */
export function standardTracking(feeds: StandardFeeds): Tracking {
  async function snapshotOf(
    copy: TripUpdateFeed,
    positions: readonly VehicleReport[],
    { network, now }: SnapshotRequest,
  ): Promise<Result<Snapshot>> {
    const time = copy.timestamp ?? now;
    const matched = await matchTrips(copy, network, { ...feeds.options(), now: time });
    if (!matched) return invalid("The feed's trips and stops do not match the timetable's.");
    const reports = copy.vehicles.length > 0 ? copy.vehicles : positions;
    const trips = withVehicles(matched.trips, reports, network, time);
    return ok({ ...matched, trips, feedName: "trip updates", lineIds: null, time, network });
  }

  async function read(request: SnapshotRequest, maxAgeSeconds: number): Promise<Result<Snapshot>> {
    const maxAge = Math.max(maxAgeSeconds, feeds.shortestIntervalSeconds?.() ?? 0);
    const [updates, positions] = await Promise.all([
      feeds.updates!.readRecent(maxAge),
      feeds.positions?.readRecent(maxAge),
    ]);
    if (!updates.ok) return updates;
    const now = request.now - Math.round(updates.value.secondsSinceFetch);
    const reports = positions?.ok ? positions.value.value.vehicles : [];
    return await snapshotOf(updates.value.value, reports, { ...request, now });
  }

  if (feeds.positions && !feeds.updates) return positionTracking(feeds.positions);
  return {
    readers: feeds.updates ? [read] : [],
    replay() {
      let positions: readonly VehicleReport[] = [];
      return async (body, request) => {
        const copy = await feeds.decode(body);
        const isPositions = copy.updates.length === 0 && copy.vehicles.length > 0;
        if (!isPositions) return await snapshotOf(copy, positions, request);
        positions = copy.vehicles;
        return ok(undefined);
      };
    },
  };
}

function positionTracking(feed: Feed<PositionFeed>): Tracking {
  const snapshotOf = (
    { timestamp, vehicles }: PositionFeed,
    { network, now }: SnapshotRequest,
  ): Result<Snapshot> =>
    ok({
      feedName: "positions",
      lineIds: null,
      time: timestamp ?? now,
      network,
      positions: vehicles,
      trips: [],
      isComplete: false,
      listsAheadSeconds: 0,
    });
  return {
    readers: [async (request, maxAgeSeconds) => {
      const reading = await feed.readRecent(maxAgeSeconds);
      return reading.ok ? snapshotOf(reading.value.value, request) : reading;
    }],
    replay: () => async (body, request) => snapshotOf(await decodePositions(body), request),
  };
}

/** A vehicle that has been silent for longer may be anywhere. */
const OLDEST_REPORT_SECONDS = 5 * MINUTE;
/** Positions are a feed of their own, so they may be a little newer than the trips. */
const NEWEST_REPORT_SECONDS = MINUTE;

/** Gives each trip the status of the vehicle that is on it, and not of one that is to run it next. */
function withVehicles(
  trips: readonly LiveTrip[],
  reports: readonly VehicleReport[],
  network: Network,
  now: number,
): LiveTrip[] {
  const current = reports.filter(({ tripId, time = now }) =>
    tripId && time >= now - OLDEST_REPORT_SECONDS && time <= now + NEWEST_REPORT_SECONDS
  );
  const byTrip = Map.groupBy(current, ({ tripId }) => tripId);
  const namesakes = Map.groupBy(trips, ({ id }) => id);
  return trips.map((trip) => {
    const onTrip = byTrip.get(trip.id) ?? [];
    const isOnlyPair = onTrip.length === 1 && namesakes.get(trip.id)!.length === 1;
    const report = isOnlyPair
      ? onTrip[0]
      : onTrip.find(({ vehicleId }) => vehicleId && vehicleId === trip.vehicleId);
    return report ? { ...trip, vehicle: statusOf(report, trip, network, now) } : trip;
  });
}

function statusOf(
  { stopId, sequence, isStopped, time }: VehicleReport,
  { datedTrip }: LiveTrip,
  network: Network,
  now: number,
): VehicleStatus | undefined {
  const position = datedTrip?.pattern.sequences?.indexOf(sequence ?? -1) ?? -1;
  const bySequence = datedTrip?.pattern.stations[position];
  const station = stopId === undefined ? bySequence : platformNamed(stopId, network)?.station;
  if (!station) return undefined;
  return {
    station,
    position: station === bySequence ? position : undefined,
    isStopped,
    time: time ?? now,
  };
}
