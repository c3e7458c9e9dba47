import { type CalendarDay, parseDay } from "../../domain/calendar-day.ts";
import type { Direction } from "../timetable/network.ts";
import { NO_TIME, readTime } from "../timetable/service-time.ts";
import type { FeedEntity, StopTimeEvent, StopTimeUpdate } from "./message-types.ts";
import { given, instantOf, type RealtimeReader, realtimeReader } from "./message.ts";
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
  /** Whether `stops` are all that it makes, where the agency is known to list them all. */
  listsEveryStop?: boolean;
  /** The id of a duplicate, whose `tripId` names the trip that it copies. */
  copyId: string | undefined;
  vehicleId: string | undefined;
  /** Whether the vehicle cannot take a wheelchair, where the feed says. */
  hasSteps: boolean | undefined;
  routeId: string | undefined;
  direction: Direction | undefined;
  startDay: CalendarDay | undefined;
  /** Seconds into the service day; it tells apart the departures of a trip in `frequencies.txt`. */
  startTime: number | undefined;
  relationship: "scheduled" | "added" | "cancelled" | "replaced" | "duplicated";
  delay: number | undefined;
  measuredAt: number | undefined;
  headsign: string | undefined;
  stops: StopUpdate[];
  isHeldOver?: boolean;
  /** Whether a vehicle has been given to it, where the agency says. */
  isAssigned?: boolean;
  /** The position that follows it in the feed, under the same trip id. */
  nextReport?: VehicleReport;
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

/** What an agency's extensions add to each update, and to each position. */
export interface TripExtensions {
  update?(update: TripUpdate, entity: FeedEntity): TripUpdate;
  vehicle?(report: VehicleReport, entity: FeedEntity): VehicleReport;
}

export function tripUpdatesDecoder(
  readEntities: RealtimeReader,
  { update = (one) => one, vehicle = (one) => one }: TripExtensions = {},
): TripUpdatesDecoder {
  return async (body) => {
    const { header, entities } = await readEntities(body, (entity, header) => ({
      updates: isPlainUpdate(entity) ? [update(readUpdate(entity), entity)] : [],
      vehicles: vehiclesOf(entity, header).map((report) => vehicle(report, entity)),
    }));
    for (const [at, { updates: [listed] }] of entities.entries()) {
      const next = entities[at + 1]?.vehicles[0];
      if (listed && next?.tripId === listed.tripId) listed.nextReport = next;
    }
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

/** When the feed itself says that it was due. */
export function dueByFeed({ scheduled, time, delay }: StopEvent): number | undefined {
  return scheduled ?? (time === undefined || delay === undefined ? undefined : time - delay);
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
