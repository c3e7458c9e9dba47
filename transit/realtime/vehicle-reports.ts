import type { Point } from "../../lib/geography.ts";
import type { FeedEntity, FeedMessage, VehiclePosition } from "./message-types.ts";
import { given, instantOf, realtimeReader } from "./message.ts";

const STOPPED_AT = 1;

/** A vehicle position, by the feed's own ids. */
export interface VehicleReport {
  tripId: string | undefined;
  vehicleId: string | undefined;
  stopId: string | undefined;
  sequence: number | undefined;
  isStopped: boolean;
  point?: Point;
  time: number | undefined;
}

export interface PositionFeed {
  timestamp: number | undefined;
  vehicles: VehicleReport[];
}

const readEntities = realtimeReader();

export async function decodePositions(body: Uint8Array): Promise<PositionFeed> {
  const { header, entities } = await readEntities(body, vehiclesOf);
  return { timestamp: instantOf(header.timestamp), vehicles: entities.flat() };
}

export function vehiclesOf(
  { vehicle, isDeleted }: FeedEntity,
  header: FeedMessage["header"],
): VehicleReport[] {
  return vehicle && !isDeleted ? [readVehicle(vehicle, instantOf(header.timestamp))] : [];
}

function readVehicle(position: VehiclePosition, feedTime?: number): VehicleReport {
  return {
    tripId: position.trip?.tripId || undefined,
    vehicleId: position.vehicle?.id || position.vehicle?.label || undefined,
    stopId: position.stopId || undefined,
    sequence: given(position, "currentStopSequence"),
    isStopped: position.currentStatus === STOPPED_AT,
    point: position.position
      ? { lat: position.position.latitude, lon: position.position.longitude }
      : undefined,
    time: instantOf(position.timestamp) ?? feedTime,
  };
}
