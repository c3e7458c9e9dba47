import { MINUTE } from "../../lib/clock.ts";
import { perValue } from "../../lib/memo.ts";
import type { TripInstance } from "../realtime/trip-instances.ts";
import { isSameDatedTrip } from "../timetable/dated-trips.ts";
import type { Mode } from "../timetable/modes.ts";
import type { Platform, Station } from "../timetable/network.ts";
import { stopOfTrip } from "./nodes.ts";
import { type StreetWalks, type Transfer, transferBetween } from "./transfers.ts";

/** With less than this in hand, a change is tight. */
export const MARGIN_SECONDS = 2 * MINUTE;
/** These are reached by stairs, gates or a gangway, and their doors close early. */
const BEHIND_GATES: readonly Mode[] = ["subway", "rail", "ferry"];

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
  /** How the search that found it walked between stations. */
  walks?: StreetWalks;
}

/** The way between one end of a journey and a station. It takes no time when the end is the station. */
export interface EndWalk {
  station: Station;
  seconds: number;
  /** For a walk that is worked out, and not listed by an agency. */
  meters?: number;
  isEstimated?: boolean;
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
  return transferBetween(
    stopOfTrip(before.trip, before.to),
    stopOfTrip(leg.trip, leg.from),
    leg.walks,
  );
}

/** How far the rider walks along the street, not counting walks that an agency lists. */
export function streetMeters({ access, legs, egress }: Journey): number {
  const transfers = legs.slice(1).map((leg, index) => transferOf(legs[index], leg));
  return [access, ...transfers, egress].reduce((meters, walk) => meters + (walk?.meters ?? 0), 0);
}

export function legOf(
  trip: TripInstance,
  boarded: number,
  left: number,
  staysAboard: boolean,
  walks?: StreetWalks,
): TransitLeg {
  const { stopPattern: { platforms }, start, timing } = trip;
  return {
    trip,
    from: platforms[boarded],
    to: platforms[left],
    boarded,
    left,
    departure: start + timing[2 * boarded + 1],
    arrival: start + timing[2 * left],
    staysAboard,
    walks,
  };
}

export function isWalked(walk: EndWalk | undefined): walk is EndWalk {
  return walk?.meters !== undefined || walk?.end !== undefined;
}

const isForTrainsOrBoats = perValue((platform: Platform): boolean =>
  platform.station.calls.some(({ pattern, position }) =>
    pattern.platforms[position] === platform && BEHIND_GATES.includes(pattern.line.mode)
  )
);

/** How long before it leaves a first walk reaches a vehicle's stop. */
export function secondsInHand(walk: EndWalk, platform: Platform): number {
  return isWalked(walk) && isForTrainsOrBoats(platform) ? MARGIN_SECONDS : 0;
}

export function secondsToSpare(before: TransitLeg, leg: TransitLeg): number {
  return leg.departure - before.arrival - (transferOf(before, leg)?.seconds ?? 0);
}

export function isTight(before: TransitLeg, leg: TransitLeg): boolean {
  return !transferOf(before, leg)?.isTimed && !leg.from.station.network.dialect.isEstimate &&
    secondsToSpare(before, leg) < MARGIN_SECONDS;
}

export function hasTightChange({ legs }: Journey): boolean {
  return legs.slice(1).some((leg, index) => isTight(legs[index], leg));
}

/** They may come from different tables, each with trip instances of its own. */
export function isSameTrip(a: TripInstance, b: TripInstance): boolean {
  if (a.offset !== b.offset || a.live !== b.live) return false;
  return a.live !== undefined || isSameDatedTrip(a.datedTrip, b.datedTrip!);
}
