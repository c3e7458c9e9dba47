import { HOUR, MINUTE } from "../../lib/clock.ts";
import { perValue } from "../../lib/memo.ts";
import { mapInTurns } from "../../lib/turns.ts";
import { type DatedTrip, DatedTripSet, headsignAt, tripsDuring } from "../timetable/dated-trips.ts";
import type { Line, Network, Pattern } from "../timetable/network.ts";
import { callsAsListed, fitPath } from "./calls-as-listed.ts";
import { callsOfTrip } from "./calls-of-trip.ts";
import { findTrip, nearestUnclaimedTrip, platformNamed } from "./find-trip.ts";
import { isTimed, type LiveTrip, type LiveTrips } from "./live-trips.ts";
import { timeOf, type TripUpdate, type TripUpdateFeed } from "./trip-updates.ts";

/** A trip that was last measured this long before its feed's time is no longer being tracked. */
const UNHEARD_SECONDS = 10 * MINUTE;
const RUNNING_WITHIN_SECONDS = 2 * HOUR;

export interface MatchOptions {
  /** The feed's time. */
  now: number;
  isComplete: boolean;
  /** Whether the feed also speaks of routes and stops that this network leaves out. */
  coversMore: boolean;
}

/** For a vehicle that names no route and whose stops fit several lines. */
const unknownLineOf = perValue((network: Network): Line => ({
  id: "unknown",
  feedId: "unknown",
  network,
  shortName: "",
  longName: "",
  color: null,
  type: network.lines[0].type,
  mode: network.lines[0].mode,
  routeIds: [],
  patterns: [],
}));

/** Undefined when most of the feed is about trips and stops that this timetable does not have. */
export async function matchTrips(
  { updates: listed, isDifferential }: TripUpdateFeed,
  network: Network,
  { now, isComplete, coversMore }: MatchOptions,
): Promise<LiveTrips | undefined> {
  const updates = withoutOldForms(listed);
  const span = { from: now - RUNNING_WITHIN_SECONDS, to: now + RUNNING_WITHIN_SECONDS };
  const isRunning = perValue((pattern: Pattern) =>
    tripsDuring(network, [pattern], span).length > 0
  );
  const placed = await mapInTurns(updates, (update) => toLiveTrip(update, network, now, isRunning));
  const trips = placed.filter((trip) => trip !== undefined);
  const misfits = updates.filter((update, index) =>
    !placed[index] && isMisfit(update, network, coversMore)
  );
  if (misfits.length > trips.filter(({ isHeldOver }) => !isHeldOver).length) return undefined;

  const claimed = new DatedTripSet();
  for (const { datedTrip } of trips) if (datedTrip) claimed.add(datedTrip);
  await mapInTurns(placed.entries(), ([index, trip]) => {
    if (!trip || trip.datedTrip || updates[index].relationship !== "scheduled") return;
    trip.datedTrip = nearestUnclaimedTrip(trip, claimed);
    trip.isLooseMatch = trip.datedTrip !== undefined;
    if (trip.datedTrip) claimed.add(trip.datedTrip);
  });
  return {
    trips,
    isComplete: isComplete && !isDifferential,
    isDifferential,
    listsAheadSeconds: 0,
    time: now,
  };
}

/** For older readers, a feed may repeat a duplicated or a new trip as an added one. */
function withoutOldForms(updates: TripUpdate[]): TripUpdate[] {
  const copies = updates.filter(({ relationship }) => relationship === "duplicated");
  const copied = new Set(copies.flatMap(({ tripId, copyId }) => [tripId, copyId]));
  const seen = new Set<string>();
  return updates.filter(({ relationship, tripId, startDay, startTime, vehicleId }) => {
    if (relationship !== "added" || tripId === "") return true;
    const key = `${tripId} ${startDay} ${startTime} ${vehicleId}`;
    const isRepeat = copied.has(tripId) || seen.has(key);
    seen.add(key);
    return !isRepeat;
  });
}

function toLiveTrip(
  update: TripUpdate,
  network: Network,
  now: number,
  isRunning: (pattern: Pattern) => boolean,
): LiveTrip | undefined {
  const { relationship, routeId, measuredAt = now } = update;
  const named = routeId === undefined ? undefined : network.lineOfRoute(routeId);
  const datedTrip = relationship === "added" ? undefined : findTrip(update, named, network, now);
  if (routeId && !named && !datedTrip) return undefined;
  const isCopy = relationship === "duplicated";
  const isCancelled = relationship === "cancelled";
  const followsTrip = datedTrip !== undefined && relationship !== "replaced" &&
    (isCancelled || !overrulesTimetable(update, datedTrip, network));
  const calls = followsTrip
    ? callsOfTrip(datedTrip, update, network, now)
    : callsAsListed(update, datedTrip, network);
  const served = calls.filter((call) =>
    !call.isSkipped && (isTimed(call) || call.scheduledArrival !== undefined)
  );
  const knownLine = followsTrip ? datedTrip.pattern.line : named ?? datedTrip?.pattern.line;
  if (served.length === 0 && !(knownLine && (isCancelled || followsTrip))) return undefined;

  const fit = followsTrip ? undefined : fitPath(
    served.map(({ station }) => station),
    (pattern) => knownLine ? pattern.line === knownLine : isRunning(pattern),
  );
  const direction = fit ? update.direction ?? fit.direction : datedTrip!.pattern.direction;
  if (fit) { for (const call of calls) call.direction = direction; }
  const leaves = served[0]?.departure ?? served[0]?.scheduledDeparture ?? Infinity;
  const isUnderWay = leaves <= now || fit?.isFromStart === false;
  const isUnheard = isUnderWay && now - measuredAt > UNHEARD_SECONDS;
  return {
    id: (isCopy ? update.copyId : undefined) ?? update.tripId,
    serviceDay: datedTrip?.day ?? update.startDay,
    vehicleId: update.vehicleId,
    datedTrip: isCopy ? undefined : datedTrip,
    line: knownLine ?? fit?.line ?? unknownLineOf(network),
    direction,
    trainNumber: update.shortName,
    headsign: update.headsign ??
      (isCopy && datedTrip ? headsignAt(datedTrip, undefined) : undefined),
    hasSteps: update.hasSteps ?? datedTrip?.pattern.hasSteps,
    isCancelled,
    isAdded: isCopy || relationship === "added",
    isLeftOver: false,
    isHeldOver: update.isHeldOver,
    tracked: isUnderWay && !isUnheard,
    lastHeard: isUnheard ? measuredAt : undefined,
    stalledSeconds: undefined,
    calls,
    // Feeds that name no route also leave the last stop out.
    endsAt: knownLine ? undefined : fit?.end,
  };
}

/** A timetable that only stands in for the day's knows less of a trip's stops than its update does. */
function overrulesTimetable(
  { stops, listsEveryStop }: TripUpdate,
  { pattern, day }: DatedTrip,
  network: Network,
): boolean {
  const isStandIn = !network.calendar.covers(day);
  if (!isStandIn && !listsEveryStop) return false;
  const timed = stops.filter((stop) => timeOf(stop) !== undefined);
  const callsElsewhere = timed.some(({ stopId }) => {
    const station = platformNamed(stopId, network)?.station;
    return station && !pattern.stations.includes(station);
  });
  return callsElsewhere || isStandIn && listsEveryStop === true && timed.length > 0;
}

function isMisfit({ routeId, stops }: TripUpdate, network: Network, coversMore: boolean): boolean {
  const isOurs = routeId === undefined ? !coversMore : network.lineOfRoute(routeId) !== undefined;
  return isOurs && stops.some(({ stopId }) => stopId && !network.platformsById.has(stopId));
}
