import { type CalendarDay, parseDay } from "../../domain/calendar-day.ts";
import type { Direction } from "../timetable/network.ts";
import { NO_TIME, readTime } from "../timetable/service-time.ts";
import type { FeedEntity, StopTimeEvent, StopTimeUpdate } from "./message-types.ts";
import { given, instantOf, type RealtimeReader, realtimeReader } from "./message.ts";
import { ThinPollGuard } from "./thin-polls.ts";
import { type VehicleReport, vehiclesOf } from "./vehicle-reports.ts";

const RELATIONSHIPS: Readonly<Record<number, TripUpdate["relationship"]>> = {
  1: "added",
  3: "cancelled",
  5: "replaced",
  6: "duplicated",
  7: "cancelled",
  8: "added",
};
/** By the vehicle's `WheelchairAccessible`. */
const HAS_STEPS: Readonly<Record<number, boolean>> = { 2: false, 3: true };
const STOP_SKIPPED = 1;
const STOP_HAS_NO_DATA = 2;
const NOT_SERVED = 1;
const DIFFERENTIAL = 1;

/** A predicted time, given outright or as a delay on the planned one. */
export interface StopEvent {
  time: number | undefined;
  delay: number | undefined;
  /** For a trip that the timetable does not describe. */
  scheduled: number | undefined;
}

export interface StopUpdate {
  stopId: string | undefined;
  assignedStopId: string | undefined;
  sequence: number | undefined;
  arrival: StopEvent;
  departure: StopEvent;
  isSkipped: boolean;
  /** From here on, nothing is known until the next update. */
  hasNoData: boolean;
  headsign: string | undefined;
  pickup: boolean | undefined;
  dropOff: boolean | undefined;
  track?: string;
  /** The agency's own word for how the vehicle is doing here, such as "Late" or "Departed". */
  status?: string;
}

export interface TripUpdate {
  tripId: string;
  /** For an agency whose live trips go by the timetable's `trip_short_name`. */
  shortName?: string;
  /** The id of a duplicate, whose `tripId` names the trip that it copies. */
  copyId: string | undefined;
  vehicleId: string | undefined;
  /** Whether the vehicle cannot take a wheelchair, where the feed says. */
  hasSteps: boolean | undefined;
  routeId: string | undefined;
  direction: Direction | undefined;
  startDay: CalendarDay | undefined;
  /** Seconds into the service day; it tells apart the dated trips of a trip in `frequencies.txt`. */
  startTime: number | undefined;
  relationship: "scheduled" | "added" | "cancelled" | "replaced" | "duplicated";
  delay: number | undefined;
  measuredAt: number | undefined;
  headsign: string | undefined;
  stops: StopUpdate[];
  isHeldOver?: boolean;
}

export interface TripUpdateFeed {
  timestamp: number | undefined;
  isDifferential: boolean;
  updates: TripUpdate[];
  /** Some agencies send positions in the same feed. */
  vehicles: VehicleReport[];
}

const NO_EVENT: StopEvent = { time: undefined, delay: undefined, scheduled: undefined };

export type TripUpdatesDecoder = (body: Uint8Array) => Promise<TripUpdateFeed>;

export const decodeTripUpdates: TripUpdatesDecoder = tripUpdatesDecoder(realtimeReader());

/** For a complete feed: decodes its successive copies, riding out a thin one. */
export function steadyUpdatesDecoder(): TripUpdatesDecoder {
  const guard = new ThinPollGuard<TripUpdate>({
    id: ({ tripId }) => tripId,
    route: ({ routeId }) => routeId,
    lastTime: ({ stops }) => stops.length > 0 ? timeOf(stops.at(-1)!) : undefined,
  });
  return async (body) => {
    const feed = await decodeTripUpdates(body);
    return { ...feed, updates: guard.steady(feed.updates, feed.timestamp) };
  };
}

/** `extend` adds what an agency's extensions say to each update. */
export function tripUpdatesDecoder(
  readEntities: RealtimeReader,
  extend: (update: TripUpdate, entity: FeedEntity) => TripUpdate = (update) => update,
): TripUpdatesDecoder {
  return async (body) => {
    const { header, entities } = await readEntities(body, (entity, header) => ({
      updates: isPlainUpdate(entity) ? [extend(readUpdate(entity), entity)] : [],
      vehicles: vehiclesOf(entity, header),
    }));
    return {
      timestamp: instantOf(header.timestamp),
      isDifferential: header.incrementality === DIFFERENTIAL,
      updates: entities.flatMap(({ updates }) => updates),
      vehicles: entities.flatMap(({ vehicles }) => vehicles),
    };
  };
}

export function timeOf({ arrival, departure }: StopUpdate): number | undefined {
  return arrival.time ?? departure.time;
}

/** Trip modifications are not read. A feed that has them also updates the unmodified trip. */
function isPlainUpdate({ tripUpdate, isDeleted }: FeedEntity): boolean {
  if (!tripUpdate || isDeleted) return false;
  return !tripUpdate.trip.modifiedTrip || tripUpdate.trip.tripId !== "";
}

function readUpdate({ tripUpdate }: FeedEntity): TripUpdate {
  const update = tripUpdate!;
  const { trip, tripProperties } = update;
  const relationship = RELATIONSHIPS[trip.scheduleRelationship] ?? "scheduled";
  // A duplicate's own start is in its properties; its descriptor names the trip that it copies.
  const start = relationship === "duplicated" && tripProperties || trip;
  const direction = given(trip, "directionId");
  const startTime = readTime(start.startTime);
  return {
    tripId: trip.tripId,
    copyId: tripProperties?.tripId || undefined,
    vehicleId: update.vehicle?.id || update.vehicle?.label || undefined,
    hasSteps: HAS_STEPS[update.vehicle?.wheelchairAccessible ?? 0],
    routeId: trip.routeId || undefined,
    direction: direction === 0 || direction === 1 ? direction : undefined,
    startDay: parseDay(start.startDate),
    startTime: startTime === NO_TIME ? undefined : startTime,
    relationship,
    delay: given(update, "delay"),
    measuredAt: instantOf(update.timestamp),
    headsign: tripProperties?.tripHeadsign || undefined,
    stops: update.stopTimeUpdate.map(readStop),
  };
}

function readStop(stop: StopTimeUpdate): StopUpdate {
  const properties = stop.stopTimeProperties;
  const hasNoData = stop.scheduleRelationship === STOP_HAS_NO_DATA;
  return {
    stopId: stop.stopId || undefined,
    assignedStopId: properties?.assignedStopId || undefined,
    sequence: given(stop, "stopSequence"),
    arrival: readEvent(stop.arrival, hasNoData),
    departure: readEvent(stop.departure, hasNoData),
    isSkipped: stop.scheduleRelationship === STOP_SKIPPED,
    hasNoData,
    headsign: properties?.stopHeadsign || undefined,
    pickup: isServed(given(properties, "pickupType")),
    dropOff: isServed(given(properties, "dropOffType")),
  };
}

function readEvent(event: StopTimeEvent | null, hasNoData: boolean): StopEvent {
  if (!event) return NO_EVENT;
  const scheduled = instantOf(event.scheduledTime);
  if (hasNoData) return { ...NO_EVENT, scheduled };
  return { time: instantOf(event.time), delay: given(event, "delay"), scheduled };
}

function isServed(type: number | undefined): boolean | undefined {
  return type === undefined ? undefined : type !== NOT_SERVED;
}
