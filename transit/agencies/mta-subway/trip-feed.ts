import { mapInTurns } from "../../../lib/turns.ts";
import { callsAsListed } from "../../realtime/calls-as-listed.ts";
import {
  isTimed,
  type LiveCall,
  type LiveTrip,
  type LiveTrips,
  type VehicleStatus,
} from "../../realtime/live-trips.ts";
import type { StopTimeUpdate, TripDescriptor } from "../../realtime/message-types.ts";
import { realtimeReader } from "../../realtime/message.ts";
import {
  type StopUpdate,
  type TripUpdate,
  type TripUpdateFeed,
  tripUpdatesDecoder,
} from "../../realtime/trip-updates.ts";
import type { VehicleReport } from "../../realtime/vehicle-reports.ts";
import type { Network } from "../../timetable/network.ts";
import { timetableLineId } from "./lines.ts";
import { matchTrip } from "./match-trip.ts";

/** The MTA's own sign of a standing train: its last movement is this far behind the feed. */
const STALLED_AFTER_SECONDS = 90;
/** Past this, a train whose times have all gone by is one that the feed lost track of. */
const LONGEST_STAND_SECONDS = 1800;
/** A train is assigned shortly before it leaves; this long after, it is not coming. */
const NEVER_LEFT_AFTER_SECONDS = 60;
/** Staten Island assigns trains an hour ahead, and dates their last movement at their start. */
const NOT_STARTED_SECONDS = 600;
const FIELD_NUMBER = 1001;

const readWithNyct = realtimeReader({
  NyctTripDescriptor: {
    fields: { trainId: { id: 1, type: "string" }, isAssigned: { id: 2, type: "bool" } },
  },
  NyctStopTimeUpdate: {
    fields: { scheduledTrack: { id: 1, type: "string" }, actualTrack: { id: 2, type: "string" } },
  },
  nyctTrip: { id: FIELD_NUMBER, type: "NyctTripDescriptor", extend: "TripDescriptor" },
  nyctStop: { id: FIELD_NUMBER, type: "NyctStopTimeUpdate", extend: "StopTimeUpdate" },
});

interface NyctTripDescriptor extends TripDescriptor {
  ".nyctTrip"?: { trainId: string; isAssigned: boolean } | null;
}

interface NyctStopTimeUpdate extends StopTimeUpdate {
  ".nyctStop"?: { scheduledTrack: string; actualTrack: string } | null;
}

const decodeWithNyct = tripUpdatesDecoder(readWithNyct, {
  update(update, { tripUpdate }) {
    const trip: NyctTripDescriptor = tripUpdate!.trip;
    const stops: NyctStopTimeUpdate[] = tripUpdate!.stopTimeUpdate;
    for (const [at, { ".nyctStop": tracks }] of stops.entries()) {
      update.stops[at].track = tracks?.actualTrack || tracks?.scheduledTrack || undefined;
    }
    return { ...update, vehicleId: trainIdOf(trip), isAssigned: trip[".nyctTrip"]?.isAssigned };
  },
  vehicle: (report, { vehicle }) => ({ ...report, vehicleId: trainIdOf(vehicle!.trip) }),
});

function trainIdOf(trip: NyctTripDescriptor | null): string | undefined {
  return trip?.[".nyctTrip"]?.trainId || undefined;
}

export async function decodeTripFeed(body: Uint8Array): Promise<TripUpdateFeed> {
  const copy = await decodeWithNyct(body);
  if (copy.timestamp === undefined) throw new Error("no timestamp");
  return copy;
}

/** A trip's line and stops never come from its id, which is often malformed. */
export async function placeTrips(
  { updates, vehicles, timestamp: now = 0 }: TripUpdateFeed,
  network: Network,
  listsAheadSeconds: number,
): Promise<LiveTrips> {
  const byTrip = Map.groupBy(vehicles, ({ tripId }) => tripId);
  const placed = await mapInTurns(updates, (update): LiveTrip[] => {
    const { tripId, vehicleId, startDay, isAssigned = false } = update;
    const line = network.linesById.get(timetableLineId(update.routeId ?? ""));
    if (!line) return [];
    // Trip ids repeat within a feed; a train's position is then the entity that follows its trip.
    const [first, ...namesakes] = byTrip.get(tripId) ?? [];
    const isOnlyOne = first && namesakes.length === 0 && first.vehicleId === vehicleId;
    const report = isOnlyOne ? first : update.nextReport;
    const lastMoved = report?.time ?? now;
    // The feeds list interlockings and yards among the stations.
    const stops = update.stops.filter(({ stopId = "" }) => network.platformsById.has(stopId));
    const calls = callsAsListed({ ...update, stops }, undefined, network);
    for (const call of calls) call.direction = call.stopId.endsWith("N") ? 0 : 1;
    const direction = calls.at(0)?.direction;
    const datedTrip = direction === undefined
      ? undefined
      : matchTrip(network, tripId, line, direction, startDay ?? network.zone.dayOf(now));
    const stalledSeconds = standingFor(update, lastMoved, now);
    return [{
      id: tripId,
      serviceDay: datedTrip?.day ?? startDay,
      vehicleId,
      vehicle: report && statusOf(report, network, now),
      datedTrip,
      line,
      direction,
      isCancelled: update.relationship === "cancelled",
      isHeldOver: update.isHeldOver,
      isLeftOver: isLeftOver(update, calls, stalledSeconds, now),
      tracked: isAssigned && lastMoved < now + NOT_STARTED_SECONDS,
      stalledSeconds,
      calls,
      endsAt: undefined,
    }];
  });
  return { trips: placed.flat(), isComplete: true, listsAheadSeconds };
}

/** A train that has not started is dated at its start, and is nowhere yet. */
function statusOf(
  { stopId = "", isStopped, time = Infinity }: VehicleReport,
  network: Network,
  now: number,
): VehicleStatus | undefined {
  const station = network.platformsById.get(stopId)?.station;
  return station && time <= now ? { station, position: undefined, isStopped, time } : undefined;
}

/** Finished trips linger for hours, as do unassigned ones whose train never came. */
function isLeftOver(
  update: TripUpdate,
  calls: LiveCall[],
  stalledSeconds: number | undefined,
  now: number,
): boolean {
  // Its times freeze while a train stands, so in time they all lie in the past.
  const isStranded = calls.length > 2 && (stalledSeconds ?? Infinity) < LONGEST_STAND_SECONDS;
  const first = nextStop(update);
  const due = update.isAssigned
    ? calls.findLast(isTimed)?.arrival
    : first?.departure.time ?? first?.arrival.time;
  return !isStranded && (due ?? now) < now - NEVER_LEFT_AFTER_SECONDS;
}

function standingFor(update: TripUpdate, lastMoved: number, now: number): number | undefined {
  const next = nextStop(update);
  const awaitsDeparture = next?.arrival.time === undefined && (next?.departure.time ?? 0) > now;
  const isStalled = update.isAssigned && now - lastMoved > STALLED_AFTER_SECONDS;
  return isStalled && !awaitsDeparture ? now - lastMoved : undefined;
}

function nextStop({ stops }: TripUpdate): StopUpdate | undefined {
  return stops.find(({ isSkipped }) => !isSkipped);
}
