import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { DatedTrip, DatedTripSet } from "../timetable/dated-trips.ts";
import type { Direction, Line, Platform, Station } from "../timetable/network.ts";

/** `carried` is worked out from another time of the same trip; an `unknown` time is undefined. */
export type TimeBasis = "reported" | "carried" | "unknown";

/** A live trip's stop at one station. */
export interface LiveCall {
  station: Station;
  platform: Platform;
  /** As answers show it: the platform's id, or the station's where the feed names no platform. */
  stopId: string;
  direction: Direction | undefined;
  /** Its place in the pattern, for a call that is the timetable's. */
  position: number | undefined;
  arrival: number | undefined;
  arrivalBasis: TimeBasis;
  departure: number | undefined;
  departureBasis: TimeBasis;
  /** What the timetable, or the feed itself, had planned. */
  scheduledArrival?: number;
  scheduledDeparture?: number;
  headsign?: string;
  status?: string;
  isSkipped: boolean;
  track: string | null;
  pickup: boolean;
  dropOff: boolean;
}

/** The stop that a trip's vehicle stands at, or is on its way to. */
export interface VehicleStatus {
  station: Station;
  /** Its place in the pattern, where the feed tells. */
  position: number | undefined;
  isStopped: boolean;
  /** When the vehicle reported this. */
  time: number;
}

/** All that a feed says of one trip, including what riders have no use for. */
export interface LiveTrip {
  /** The feed's id, which need not be the timetable's, nor unique. */
  id: string;
  serviceDay: CalendarDay | undefined;
  vehicleId: string | undefined;
  /** A standard feed's trips have this only in a `Snapshot`. */
  vehicle?: VehicleStatus;
  /** The timetable's trip that this is. */
  datedTrip: DatedTrip | undefined;
  /** Set when only its times pointed to `datedTrip`. */
  isLooseMatch?: boolean;
  /** When its predictions were made, if that is long before the feed's own time. */
  lastHeard?: number;
  /** Missing from this copy of the feed, and kept from the one before. */
  isHeldOver?: boolean;
  /** Another trip in this copy has its id. */
  hasNamesake?: boolean;
  /** The number that riders know it by, where the feed gives that. */
  trainNumber?: string;
  headsign?: string;
  /** Whether its vehicle cannot take a wheelchair. Where this is absent, its dated trip says. */
  hasSteps?: boolean;
  line: Line;
  direction: Direction | undefined;
  isCancelled: boolean;
  /** The feed says that it is extra to the timetable. */
  isAdded?: boolean;
  /** Still listed, though it has finished or never left. */
  isLeftOver: boolean;
  /** Under way, as against announced. */
  tracked: boolean;
  /** How long it has not moved, when that is long enough to doubt its times. */
  stalledSeconds: number | undefined;
  calls: LiveCall[];
  /** Where it ends, for a feed whose calls stop short of that. */
  endsAt: Station | undefined;
}

/** One copy of a trip updates feed, in the network's terms. */
export interface LiveTrips {
  trips: readonly LiveTrip[];
  /**
   * A trip that a complete feed leaves out is cancelled. One that a partial feed leaves out has no
   * live data, and runs as timetabled.
   */
  isComplete: boolean;
  /** Whether each copy holds only what has changed, so that earlier news is lost. */
  isDifferential?: boolean;
  /** How far ahead it lists trips that have not started. */
  listsAheadSeconds: number;
  /** When the copy was made. Without it, no delay is carried from one trip to another. */
  time?: number;
}

export interface TimedCall extends LiveCall {
  arrival: number;
  departure: number;
}

/** A live trip cut down to the calls that it will make, each with times: the timetable's, where unknown. */
export interface TimedTrip extends LiveTrip {
  calls: TimedCall[];
  destination: Station;
  /** Set when its times are put back for a late trip: its own vehicle's last, or one that it waits for. */
  heldFor?: "vehicle" | "connection";
}

/** The part of a feed that can be ridden. */
export interface TimedTrips extends LiveTrips {
  trips: readonly TimedTrip[];
  onLine(line: Line): readonly TimedTrip[];
  cancelled: readonly DatedTrip[];
  /** The dated trips that are cancelled, or that a live trip stands for. */
  spokenFor: DatedTripSet;
}

type CallTimes = Pick<LiveCall, "arrival" | "arrivalBasis" | "departure" | "departureBasis">;

/** Where a feed gives only one of a call's two times, it stands for the other. */
export function reportedTimes(
  arrival: number | undefined,
  departure: number | undefined,
): CallTimes {
  const otherwise = arrival === undefined && departure === undefined ? "unknown" : "carried";
  return {
    arrival: arrival ?? departure,
    arrivalBasis: arrival === undefined ? otherwise : "reported",
    departure: departure ?? arrival,
    departureBasis: departure === undefined ? otherwise : "reported",
  };
}

export function isTimed(call: LiveCall): call is TimedCall {
  return call.arrival !== undefined;
}
