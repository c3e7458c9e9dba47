import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Column, Texts } from "../../lib/column-file.ts";

/**
 * A compiled timetable. Numbers that name a thing are list indexes. Fields are only ever added, as
 * optional ones, so that every stored timetable still opens.
 */
export interface CompiledNetwork {
  timeZone: string;
  stations: CompiledStation[];
  platforms: CompiledPlatform[];
  routes: CompiledRoute[];
  transfers: CompiledTransfer[];
  transferRules?: TransferRule[];
  /** Pairs of platforms, from then to, that pathways join only by steps. */
  stepsBetween?: [number, number][];
  /** From, to and seconds, for the platforms of one station that timed pathways join. */
  pathwaySeconds?: [number, number, number][];
  headsigns?: string[];
  /** Every agency in the feed, those whose routes were left out included. */
  agencyIds?: string[];
  services: Service[];
  patterns: CompiledPattern[];
  /** By id: each point's latitude, then its longitude. Only where the dialect keeps them. */
  shapes?: [string, number[]][];
  /** `FareTables` as JSON, which only a fare needs parsed. */
  fares?: Uint8Array;
  /** Trips left out, wholly or in part, because their rows could not be used. */
  skippedTrips: number;
}

export interface CompiledStation {
  id: string;
  name: string;
  lat: number;
  lon: number;
  complex: number;
  /** GTFS `wheelchair_boarding`; absent when unknown. */
  stepFree?: boolean;
  /** Its `stop_code`. */
  signCode?: string;
  /** From `translations.txt`. */
  otherNames?: string[];
  /** Where it is not the agency's. */
  timeZone?: string;
  entrances?: Entrance[];
}

export interface Entrance {
  id: string;
  name: string;
  lat: number;
  lon: number;
  stepFree?: boolean;
}

export interface CompiledPlatform {
  id: string;
  station: number;
  /** Its `platform_code`. */
  track?: string;
  signCode?: string;
  /** Its own, inherited or by its pathways. When absent, the station's holds. */
  stepFree?: boolean;
  boardingAreaIds?: string[];
}

export interface CompiledRoute {
  id: string;
  shortName: string;
  longName: string;
  /** From `translations.txt`. */
  otherNames?: string[];
  color: string | null;
  type: number;
  agencyId?: string;
}

/** With `from` equal to `to`, the time to change inside a station. Null seconds forbid it. */
export interface CompiledTransfer {
  from: number;
  to: number;
  seconds: number | null;
}

/** A row of `transfers.txt` that is for some platforms, routes or trips only. Ids are the feed's. */
export interface TransferRule {
  /** A platform or a station. A rule for staying aboard may leave these out. */
  fromStop?: string;
  toStop?: string;
  fromRoute?: string;
  toRoute?: string;
  fromTrip?: string;
  toTrip?: string;
  /** At a `timed` change, the second vehicle waits for the first. */
  kind: "usual" | "timed" | "forbidden" | "stay_aboard" | "get_off";
  seconds?: number;
}

/** What a rider must do for a vehicle to stop. A `flexible` stop has a window and no time. */
export type Arrangement = "phone" | "tell_driver" | "flexible";

export interface Service {
  /** Bit 0 is Monday. */
  weekdays: number;
  start: CalendarDay;
  end: CalendarDay;
  added: CalendarDay[];
  removed: CalendarDay[];
}

/** The trips of one route that call at the same platforms. */
export interface CompiledPattern {
  route: number;
  direction: 0 | 1;
  platforms: number[];
  /** Each call's `stop_sequence`. Like trip ids, a stored timetable may lack them. */
  sequences?: Column;
  /** Positions at which riders may not board, or may not leave. */
  noPickup: number[];
  noDropOff: number[];
  /** By position, for the calls that need one. */
  pickupBy?: Record<number, Arrangement>;
  dropOffBy?: Record<number, Arrangement>;
  /** By position, for the calls that have a `stop_headsign`. */
  stopHeadsigns?: Record<number, number>;
  /** Its vehicles cannot take a wheelchair. */
  hasSteps?: true;
  /** Positions whose times are only estimates. */
  notTimepoints?: number[];
  shapeId?: string;
  /**
   * Its distinct timings, end to end. A timing is the seconds from a trip's first departure to its
   * arrival, then its departure, at each call.
   */
  times: Column;
  trips: Trips;
  /** A trip that has any of these runs only at their times. */
  frequencies?: Frequency[];
}

/** One entry a trip in each column, by start. A start counts from the service day's start. */
export interface Trips {
  start: Column;
  timing: Column;
  service: Column;
  id?: Texts;
  /** -1 for none. */
  headsign?: Column;
  /** The number that riders know a trip by. */
  shortName?: Texts;
  /** Trips with one number, other than -1, are made by one vehicle. */
  block?: Column;
  /** For a trip that only runs about this many seconds after the last; else 0. */
  headway?: Column;
}

/** A row of `frequencies.txt`. */
export interface Frequency {
  trip: number;
  from: number;
  until: number;
  headway: number;
  isExact: boolean;
}

/**
 * Raise this in a release whose compiler writes more, or differently. A timetable stored by an
 * earlier one still opens, and is renewed on its first use. One stored without a revision is 1.
 */
export const COMPILER_REVISION = 4;
