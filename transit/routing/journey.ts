import type { Ride } from "../realtime/trip-instances.ts";
import type { Platform, Station } from "../timetable/network.ts";
import { type Change, changeBetween } from "./transfers.ts";
import { stopOfRide } from "./nodes.ts";

/** The part of one vehicle's trip that a rider is aboard for. */
export interface Hop {
  ride: Ride;
  from: Platform;
  to: Platform;
  /** Positions in the ride's course. */
  boarded: number;
  left: number;
  departure: number;
  arrival: number;
  /** Whether the vehicle is the last hop's, going on as another trip. */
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

/** A rider's way from one end to the other. With no hops, it is a walk alone. */
export interface Journey {
  access: EndWalk | undefined;
  hops: Hop[];
  egress: EndWalk | undefined;
  departure: number;
  arrival: number;
}

/** For an end that is these stations themselves. */
export function atStations(stations: readonly Station[]): EndWalk[] {
  return stations.map((station) => ({ station, seconds: 0 }));
}

/** The number of vehicles boarded. */
export function rideCount({ hops }: Journey): number {
  return hops.filter(({ staysAboard }) => !staysAboard).length;
}

export function changeOf(before: Hop, hop: Hop): Change | undefined {
  if (hop.staysAboard) return { seconds: 0, meters: 0, isTimed: true };
  return changeBetween(stopOfRide(before.ride, before.to), stopOfRide(hop.ride, hop.from));
}

/** How far the rider walks along the street, not counting walks that an agency lists. */
export function streetMeters({ access, hops, egress }: Journey): number {
  const changes = hops.slice(1).map((hop, index) => changeOf(hops[index], hop));
  return [access, ...changes, egress].reduce((meters, walk) => meters + (walk?.meters ?? 0), 0);
}
