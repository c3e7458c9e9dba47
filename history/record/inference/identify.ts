import { MINUTE } from "../../../lib/clock.ts";
import { isTimed, type LiveTrip } from "../../../transit/realtime/live-trips.ts";
import type { FollowedTrip } from "./followed-trip.ts";

/** Two listings that are due at one stop this close together may be one vehicle. */
const SAME_TIME_SECONDS = 3 * MINUTE;
/** With an id or a vehicle in common, they may be further apart. */
const SAME_TRIP_SECONDS = 15 * MINUTE;
/** A new trip takes over from one that vanished no longer ago, and no more stops back. */
const HANDOVER_SECONDS = 5 * MINUTE;
const HANDOVER_STOPS = 2;

type Fits = (trip: FollowedTrip, listing: LiveTrip) => boolean;

/** Which followed trip each listing is. One that is new has none, and a train's second id is left out. */
export function identify(
  listings: readonly LiveTrip[],
  followed: readonly FollowedTrip[],
  now: number,
): Map<LiveTrip, FollowedTrip | undefined> {
  const byId = Map.groupBy(followed, ({ listing }) => listing.id);
  const found = new Map<LiveTrip, FollowedTrip | undefined>(
    withoutTwins(listings, (id) => byId.get(id)?.[0]).map((listing) => [listing, undefined]),
  );
  const claimed = new Set<FollowedTrip>();
  function claim(listing: LiveTrip, among: readonly FollowedTrip[] | undefined, fits: Fits): void {
    const trip = among?.find((one) => !claimed.has(one) && fits(one, listing));
    if (!trip) return;
    claimed.add(trip);
    found.set(listing, trip);
  }

  for (const fits of [isSameListing, hasOtherVehicle]) {
    for (const [listing, trip] of found) if (!trip) claim(listing, byId.get(listing.id), fits);
  }
  const lost = followed.filter((trip) => !claimed.has(trip) && trip.label && !trip.hasEnded);
  const takesOver: Fits = (trip, listing) => isSecondPart(trip, listing, now);
  for (const fits of [isRenamed, takesOver]) {
    // The second part of a run may have been announced as a trip of its own.
    for (const [listing, trip] of found) if (!trip?.label) claim(listing, lost, fits);
  }
  return found;
}

/** Of one vehicle's listings for the same call, keeps the one that is furthest along in being followed. */
function withoutTwins(
  listings: readonly LiveTrip[],
  followedAs: (id: string) => FollowedTrip | undefined,
): LiveTrip[] {
  const standing = ({ id, tracked }: LiveTrip): number =>
    (tracked ? 2 : 0) + (followedAs(id)?.label ? 1 : 0);
  return [...Map.groupBy(listings, ({ vehicleId }) => vehicleId)].flatMap(([vehicleId, own]) => {
    if (vehicleId === undefined || own.length === 1) return own;
    const ranked = own.toSorted((a, b) => standing(b) - standing(a) || (a.id < b.id ? -1 : 1));
    return ranked.filter((listing, index) =>
      !ranked.slice(0, index).some((better) => areTwins(better, listing))
    );
  });
}

function areTwins(a: LiveTrip, b: LiveTrip): boolean {
  const [first, second] = [a, b].map(({ calls }) => calls.filter(isTimed).slice(0, 2));
  return a.direction === b.direction && !a.isCancelled && !b.isCancelled &&
    first.some(({ station, arrival }) =>
      second.some((call) =>
        call.station === station && Math.abs(call.arrival - arrival) <= SAME_TIME_SECONDS
      )
    );
}

function isSameListing(trip: FollowedTrip, listing: LiveTrip): boolean {
  return trip.vehicleId === (listing.vehicleId ?? trip.vehicleId) && isSameDatedTrip(trip, listing);
}

function hasOtherVehicle(trip: FollowedTrip, listing: LiveTrip): boolean {
  const hadNone = trip.vehicleId === undefined || !trip.label;
  return isSameDatedTrip(trip, listing) && (hadNone || goesOn(trip, listing, SAME_TRIP_SECONDS));
}

/** An id may be used again: by tomorrow's run, by the next of a frequency, or by a shuttle all day. */
function isSameDatedTrip(trip: FollowedTrip, listing: LiveTrip): boolean {
  const before = trip.listing;
  if (listing.calls.length === 0) return true;
  if (before.datedTrip && listing.datedTrip && !listing.isLooseMatch && !before.isLooseMatch) {
    if (before.datedTrip.start === listing.datedTrip.start) return true;
    if (before.datedTrip.pattern === listing.datedTrip.pattern) return false;
  }
  if (before.serviceDay !== listing.serviceDay) return goesOn(trip, listing, SAME_TRIP_SECONDS);
  const next = listing.calls.find(isTimed);
  const { last } = trip.list;
  const startsOver = trip.hasEnded && listing.calls.length > 1 &&
    (next?.departure ?? 0) > Math.max(trip.seenAt, last?.prediction?.arrival ?? 0) &&
    next?.station.id === trip.list.stops[0].stationId;
  return !startsOver;
}

function isRenamed(trip: FollowedTrip, listing: LiveTrip): boolean {
  return listing.vehicleId !== undefined && listing.vehicleId === trip.vehicleId &&
    isSameWay(trip, listing) && trip.list.reached >= 0 && goesOn(trip, listing, SAME_TRIP_SECONDS);
}

function isSecondPart(trip: FollowedTrip, listing: LiveTrip, now: number): boolean {
  // A trip that the timetable knows by an id of its own is no part of another.
  const isOwnTrip = listing.calls[0]?.position !== undefined;
  return listing.tracked && !isOwnTrip && now - trip.seenAt <= HANDOVER_SECONDS &&
    trip.list.reached >= 0 && isSameWay(trip, listing) &&
    listing.calls.at(-1)?.station.id === trip.list.last?.stationId &&
    goesOn(trip, listing, SAME_TIME_SECONDS, HANDOVER_STOPS);
}

function isSameWay({ listing: before }: FollowedTrip, listing: LiveTrip): boolean {
  return before.line.id === listing.line.id && before.direction === listing.direction;
}

/** Whether the listing's next stop is one that the trip had ahead of it, at about the same time. */
function goesOn(
  { list }: FollowedTrip,
  listing: LiveTrip,
  withinSeconds: number,
  withinStops = Infinity,
): boolean {
  const next = listing.calls.find(isTimed);
  if (!next) return false;
  const { stops, reached } = list;
  return stops.slice(Math.max(reached, 0), reached + withinStops + 1).some((stop) =>
    stop.stationId === next.station.id &&
    Math.abs((stop.prediction?.arrival ?? Infinity) - next.arrival) <= withinSeconds
  );
}
