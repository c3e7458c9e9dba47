import { type CalendarDay, parseDay } from "../../../domain/calendar-day.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import {
  isTimed,
  type LiveCall,
  type LiveTrip,
  type LiveTrips,
  reportedTimes,
  type VehicleStatus,
} from "../../realtime/live-trips.ts";
import type { FeedEntity } from "../../realtime/message-types.ts";
import { instantOf } from "../../realtime/message.ts";
import { ThinPollGuard } from "../../realtime/thin-polls.ts";
import { readVehicle, type VehicleReport } from "../../realtime/vehicle-reports.ts";
import type { Network } from "../../timetable/network.ts";
import { type NyctStopTimeUpdate, type NyctTripDescriptor, readWithNyct } from "./extensions.ts";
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
const TRIP_CANCELED = 3;
const STOP_SKIPPED = 1;

interface FeedStop {
  id: string;
  arrival: number | undefined;
  departure: number | undefined;
  isSkipped: boolean;
  track: string | null;
}

interface FeedTrip {
  id: string;
  routeId: string;
  startDay: CalendarDay | undefined;
  trainId: string | undefined;
  isAssigned: boolean;
  isCancelled: boolean;
  lastMoved: number | undefined;
  vehicle: VehicleReport | undefined;
  stops: FeedStop[];
  isHeldOver?: boolean;
}

export interface SubwayTripFeed {
  timestamp: number;
  trips: FeedTrip[];
}

export async function decodeTripFeed(body: Uint8Array): Promise<SubwayTripFeed> {
  const { header, entities } = await readWithNyct(body, ({ tripUpdate, vehicle }) => ({
    trip: tripUpdate && readTrip(tripUpdate),
    vehicle,
  }));
  const timestamp = instantOf(header.timestamp);
  if (timestamp === undefined) throw new Error("no timestamp");
  const vehicles = Map.groupBy(
    entities.flatMap(({ vehicle }) => vehicle ?? []),
    ({ trip }) => trip?.tripId,
  );
  const trips = entities.flatMap(({ trip }, index): FeedTrip[] => {
    if (!trip) return [];
    // Trip ids repeat within a feed; a train's position is then the entity that follows its trip.
    const namesakes = vehicles.get(trip.id) ?? [];
    const next = entities[index + 1]?.vehicle;
    const isOnlyNamesake = namesakes.length === 1 && trainIdOf(namesakes[0].trip) === trip.trainId;
    const vehicle = isOnlyNamesake ? namesakes[0] : next;
    if (vehicle?.trip?.tripId === trip.id) {
      trip.lastMoved = instantOf(vehicle.timestamp);
      trip.vehicle = readVehicle(vehicle, timestamp);
    }
    return [trip];
  });
  return { timestamp, trips };
}

function readTrip(update: NonNullable<FeedEntity["tripUpdate"]>): FeedTrip {
  const trip: NyctTripDescriptor = update.trip;
  return {
    id: trip.tripId,
    routeId: trip.routeId,
    startDay: parseDay(trip.startDate),
    trainId: trainIdOf(trip),
    isAssigned: trip[".nyctTrip"]?.isAssigned ?? false,
    isCancelled: trip.scheduleRelationship === TRIP_CANCELED,
    lastMoved: undefined,
    vehicle: undefined,
    stops: update.stopTimeUpdate.map(readStop),
  };
}

/** Decodes one feed's successive copies, riding out a thin one. */
export function steadyTripDecoder(): (body: Uint8Array) => Promise<SubwayTripFeed> {
  const guard = new ThinPollGuard<FeedTrip>({
    id: ({ id }) => id,
    route: ({ routeId }) => routeId,
    lastTime: ({ stops }) => stops.at(-1)?.arrival,
  });
  return async (body) => {
    const { timestamp, trips } = await decodeTripFeed(body);
    return { timestamp, trips: guard.steady(trips, timestamp) };
  };
}

function trainIdOf(trip: NyctTripDescriptor | null): string | undefined {
  return trip?.[".nyctTrip"]?.trainId || undefined;
}

function readStop(stop: NyctStopTimeUpdate): FeedStop {
  const tracks = stop[".nyctStop"];
  return {
    id: stop.stopId,
    arrival: instantOf(stop.arrival?.time),
    departure: instantOf(stop.departure?.time),
    isSkipped: stop.scheduleRelationship === STOP_SKIPPED,
    track: tracks?.actualTrack || tracks?.scheduledTrack || null,
  };
}

/** A trip's line and stops never come from its id, which is often malformed. */
export async function placeTrips(
  { trips: listed, timestamp }: SubwayTripFeed,
  network: Network,
  listsAheadSeconds: number,
): Promise<LiveTrips> {
  const placed = await mapInTurns(listed, (trip): LiveTrip[] => {
    const line = network.linesById.get(timetableLineId(trip.routeId));
    if (!line) return [];
    const calls = trip.stops.map((stop) => toCall(stop, network)).filter((call) => !!call);
    const direction = calls.at(0)?.direction;
    const day = trip.startDay ?? network.zone.dayOf(timestamp);
    const datedTrip = direction === undefined
      ? undefined
      : matchTrip(network, trip.id, line, direction, day);
    return [{
      id: trip.id,
      serviceDay: datedTrip?.day ?? trip.startDay,
      vehicleId: trip.trainId,
      vehicle: statusOf(trip, network, timestamp),
      datedTrip,
      line,
      direction,
      isCancelled: trip.isCancelled,
      isHeldOver: trip.isHeldOver,
      isLeftOver: isLeftOver(trip, calls, timestamp),
      tracked: trip.isAssigned && (trip.lastMoved ?? 0) < timestamp + NOT_STARTED_SECONDS,
      stalledSeconds: stalledSeconds(trip, timestamp),
      calls,
      endsAt: undefined,
    }];
  });
  return { trips: placed.flat(), isComplete: true, listsAheadSeconds };
}

/** A train that has not started is dated at its start, and is nowhere yet. */
function statusOf(
  { vehicle }: FeedTrip,
  network: Network,
  feedTime: number,
): VehicleStatus | undefined {
  const station = network.platformsById.get(vehicle?.stopId ?? "")?.station;
  if (!station || vehicle?.time === undefined || vehicle.time > feedTime) return undefined;
  return { station, position: undefined, isStopped: vehicle.isStopped, time: vehicle.time };
}

/** Undefined for the interlockings and yards that the feeds list among the stations. */
function toCall(stop: FeedStop, network: Network): LiveCall | undefined {
  const platform = network.platformsById.get(stop.id);
  if (!platform) return undefined;
  const times = reportedTimes(stop.arrival, stop.departure);
  return {
    station: platform.station,
    platform,
    stopId: stop.id,
    direction: stop.id.endsWith("N") ? 0 : 1,
    position: undefined,
    arrival: times.arrival,
    arrivalBasis: times.arrivalBasis,
    departure: times.departure,
    departureBasis: times.departureBasis,
    isSkipped: stop.isSkipped,
    track: stop.track,
    pickup: true,
    dropOff: true,
  };
}

/** Finished trips linger for hours, as do unassigned ones whose train never came. */
function isLeftOver(trip: FeedTrip, calls: LiveCall[], feedTime: number): boolean {
  // Its times freeze while a train stands, so in time they all lie in the past.
  const isStranded = calls.length > 2 &&
    (stalledSeconds(trip, feedTime) ?? Infinity) < LONGEST_STAND_SECONDS;
  const first = nextStop(trip);
  const due = trip.isAssigned
    ? calls.findLast(isTimed)?.arrival
    : first?.departure ?? first?.arrival;
  return !isStranded && (due ?? feedTime) < feedTime - NEVER_LEFT_AFTER_SECONDS;
}

function stalledSeconds(trip: FeedTrip, feedTime: number): number | undefined {
  const standing = feedTime - (trip.lastMoved ?? feedTime);
  const next = nextStop(trip);
  const awaitsDeparture = next?.arrival === undefined && (next?.departure ?? 0) > feedTime;
  const isStalled = trip.isAssigned && standing > STALLED_AFTER_SECONDS && !awaitsDeparture;
  return isStalled ? standing : undefined;
}

function nextStop({ stops }: FeedTrip): FeedStop | undefined {
  return stops.find(({ isSkipped }) => !isSkipped);
}
