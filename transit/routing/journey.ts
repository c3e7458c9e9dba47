import type { TripInstance } from "../realtime/trip-instances.ts";
import type { Platform, Station } from "../timetable/network.ts";
import { stopOfTrip } from "./nodes.ts";
import { type Transfer, transferBetween } from "./transfers.ts";

/** The part of one vehicle's trip that a rider is aboard for. */
export interface TransitLeg {
  trip: TripInstance;
  from: Platform;
  to: Platform;
  /** Positions in the trip's stop pattern. */
  boarded: number;
  left: number;
  departure: number;
  arrival: number;
  /** Whether the vehicle is the last leg's, going on as another trip. */
  staysAboard: boolean;
}

/** The way between one end of a journey and a station. It takes no time when the end is the station. */
export interface EndWalk {
  station: Station;
  seconds: number;
  /** In a straight line, for a walk that is worked out from the map. */
  meters?: number;
  /** The station at its other end, when the journey's end is one. */
  end?: Station;
}

/** A rider's way from one end to the other. With no legs, it is a walk alone. */
export interface Journey {
  access: EndWalk | undefined;
  legs: TransitLeg[];
  egress: EndWalk | undefined;
  departure: number;
  arrival: number;
}

/** For an end that is these stations themselves. */
export function atStations(stations: readonly Station[]): EndWalk[] {
  return stations.map((station) => ({ station, seconds: 0 }));
}

/** The number of vehicles boarded. */
export function rideCount({ legs }: Journey): number {
  return legs.filter(({ staysAboard }) => !staysAboard).length;
}

export function transferOf(before: TransitLeg, leg: TransitLeg): Transfer | undefined {
  if (leg.staysAboard) return { seconds: 0, meters: 0, isTimed: true };
  return transferBetween(stopOfTrip(before.trip, before.to), stopOfTrip(leg.trip, leg.from));
}

/** How far the rider walks along the street, not counting walks that an agency lists. */
export function streetMeters({ access, legs, egress }: Journey): number {
  const transfers = legs.slice(1).map((leg, index) => transferOf(legs[index], leg));
  return [access, ...transfers, egress].reduce((meters, walk) => meters + (walk?.meters ?? 0), 0);
}
