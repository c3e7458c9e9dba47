// The decoded forms of gtfs-realtime.json. A field that was not sent reads as 0, "" or null.

/** A 64-bit field. */
export type Long = number | { toNumber(): number };

export interface FeedMessage {
  header: { incrementality: number; timestamp: Long };
  entity: FeedEntity[];
}

export interface FeedEntity {
  id: string;
  isDeleted: boolean;
  tripUpdate: TripUpdateMessage | null;
  vehicle: VehiclePosition | null;
  alert: Alert | null;
}

export interface TripUpdateMessage {
  trip: TripDescriptor;
  stopTimeUpdate: StopTimeUpdate[];
  vehicle: VehicleDescriptor | null;
  timestamp: Long;
  delay: number;
  tripProperties:
    | { tripId: string; startDate: string; startTime: string; tripHeadsign: string }
    | null;
}

export interface StopTimeUpdate {
  stopSequence: number;
  arrival: StopTimeEvent | null;
  departure: StopTimeEvent | null;
  stopId: string;
  scheduleRelationship: number;
  stopTimeProperties:
    | { assignedStopId: string; stopHeadsign: string; pickupType: number; dropOffType: number }
    | null;
}

export interface StopTimeEvent {
  delay: number;
  time: Long;
  scheduledTime: Long;
}

export interface TripDescriptor {
  tripId: string;
  startTime: string;
  startDate: string;
  scheduleRelationship: number;
  routeId: string;
  directionId: number;
  modifiedTrip: { affectedTripId: string } | null;
}

export interface VehicleDescriptor {
  id: string;
  label: string;
  wheelchairAccessible: number;
}

export interface VehiclePosition {
  trip: TripDescriptor | null;
  position: { latitude: number; longitude: number } | null;
  currentStopSequence: number;
  currentStatus: number;
  timestamp: Long;
  stopId: string;
  vehicle: VehicleDescriptor | null;
}

export interface TimeRange {
  start: Long;
  end: Long;
}

export interface Alert {
  activePeriod: TimeRange[];
  communicationPeriod: TimeRange[];
  impactPeriod: TimeRange[];
  informedEntity: EntitySelector[];
  effect: number;
  headerText: TranslatedString | null;
  descriptionText: TranslatedString | null;
  severityLevel: number;
}

export interface EntitySelector {
  agencyId: string;
  routeId: string;
  routeType: number;
  trip: TripDescriptor | null;
  stopId: string;
  directionId: number;
}

export interface TranslatedString {
  translation: { text: string; language: string }[];
}
