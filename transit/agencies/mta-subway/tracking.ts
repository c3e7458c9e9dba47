import { invalid } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import type { Feed } from "../../feeds/feed.ts";
import type { LiveTrips } from "../../realtime/live-trips.ts";
import type { Snapshot, Tracking } from "../../realtime/tracking.ts";
import type { TripUpdateFeed } from "../../realtime/trip-updates.ts";
import type { Network } from "../../timetable/network.ts";
import { timetableLineId } from "./lines.ts";
import { decodeTripFeed } from "./trip-feed.ts";

interface TrackedFeed {
  path: string;
  lineIds: string[];
  feed: Feed<TripUpdateFeed>;
  place(decoded: TripUpdateFeed, network: Network): Promise<LiveTrips>;
}

export function subwayTracking(feeds: readonly TrackedFeed[]): Tracking {
  async function decodeStored(
    body: Uint8Array,
    network: Network,
  ): Promise<Result<Snapshot | undefined>> {
    const decoded = await decodeTripFeed(body);
    if (decoded.updates.length === 0) return ok(undefined);
    // A file does not say which feed it came from, and a line has been known to change feeds.
    const tripsOf = ({ lineIds }: TrackedFeed): number =>
      decoded.updates.filter(({ routeId = "" }) => lineIds.includes(timetableLineId(routeId)))
        .length;
    const [likeliest] = feeds.toSorted((a, b) => tripsOf(b) - tripsOf(a));
    const snapshot = await snapshotOf(likeliest, decoded, network);
    return snapshot.trips.some(({ calls }) => calls.length > 0)
      ? ok(snapshot)
      : invalid("The feed's trips and stops are not the subway's.");
  }

  return {
    readers: feeds.map((tracked) => async ({ network }, maxAgeSeconds) => {
      const reading = await tracked.feed.readRecent(maxAgeSeconds);
      return reading.ok ? ok(await snapshotOf(tracked, reading.value.value, network)) : reading;
    }),
    replay: () => (body, { network }) => decodeStored(body, network),
  };
}

async function snapshotOf(
  { path, lineIds, place }: TrackedFeed,
  decoded: TripUpdateFeed,
  network: Network,
): Promise<Snapshot> {
  const trips = await place(decoded, network);
  return { ...trips, feedName: path, lineIds, time: decoded.timestamp!, network };
}
