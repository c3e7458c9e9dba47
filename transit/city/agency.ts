import type { Result } from "../../domain/result.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import type { Work } from "../../domain/work.ts";
import type { Download } from "../feeds/download.ts";
import type { FeedRegistry } from "../feeds/feed-registry.ts";
import type { Reading } from "../feeds/feed.ts";
import type { Directory } from "../places/directory.ts";
import type { LineKnowledge } from "../places/line-directory.ts";
import type { PlatformSigns } from "../realtime/arrivals.ts";
import type { BusPosition, BusRoute, BusStop, BusStopPredictions } from "../realtime/buses.ts";
import type { LiveTrips } from "../realtime/live-trips.ts";
import type { Notice } from "../realtime/notices.ts";
import type { UnitOutage } from "../realtime/outages.ts";
import type { Tracking } from "../realtime/tracking.ts";
import type { Vehicles } from "../realtime/vehicles.ts";
import type { FareLeg, Price } from "../timetable/fares/tables.ts";
import type { Mode } from "../timetable/modes.ts";
import type { Line, Network } from "../timetable/network.ts";
import type { CacheParts, TimetableCache } from "../timetable/renewal/timetable-cache.ts";
import type { Access } from "./access.ts";
import type { Signage } from "./signage.ts";

/** What an agency is built from. */
export interface AgencyParts extends CacheParts {
  download: Download;
  feeds: FeedRegistry;
}

/** The network and the time that a reading is wanted for. */
export interface ReadRequest {
  /** The agency's own network, with its names. */
  directory: Directory;
  /** The transit clock, in epoch seconds. */
  now: number;
  work: Work;
}

export type Read<T> = Promise<Result<Reading<T>>>;

/** One feed, and the lines that it speaks for. */
export interface LineFeed<T> {
  lines: readonly Line[];
  reading: Result<Reading<T>>;
}

/** What can be said of an agency before anything of it is loaded. */
export interface Listing {
  /** Its timetable's, in the Mobility Database. */
  catalogId?: string;
  isLive: boolean;
  /** The setting that would unlock one of its feeds. */
  needsKey?: string;
  licenseUrl?: string;
}

/** An operator's data, turned into the model. It knows nothing of questions or their answers. */
export interface Agency {
  readonly code: string;
  /** As it reads in a sentence. */
  readonly name: string;
  readonly lineKnowledge: LineKnowledge;

  /** What riders call it, besides its name and code. */
  readonly aliases?: readonly string[];
  /** The modes that it runs, where that is known without loading it. */
  readonly modes?: readonly Mode[];
  /** Its stations beside those of the city's first agency: their names, by the first's ids. */
  readonly meets?: ReadonlyMap<string, string>;
  /** A large network beside a city's main ones, which a question about those must not download. */
  readonly isLoadedLast?: boolean;
  readonly listing: Listing;
  /** What holds its timetables in memory. */
  readonly caches: readonly TimetableCache[];
  /** How far ahead its live trips say anything; by default, any later day. */
  readonly liveReachSeconds?: number;
  /** Whether its notices tell of work that has yet to begin. */
  readonly announcesFutureWork: boolean;

  timetable(work: Work): Promise<Result<Network>>;
  /** The same, once any renewal that is due has been tried. */
  currentTimetable(work: Work): Promise<Result<Network>>;
  /** A timetable with planned work written in, if one that covers this time is at hand. */
  amendedTimetable?(time: number, now: number): Network | undefined;
  /** `withVisitors` adds feeds whose vehicles get rerouted onto these lines. */
  liveTrips(
    request: ReadRequest,
    lines: readonly Line[],
    withVisitors?: boolean,
  ): Promise<LineFeed<LiveTrips>[]>;
  readonly tracking: Tracking;
  /** Every notice, whenever it is in effect. */
  notices(request: ReadRequest): Read<Notice[]>;
  signage(request: ReadRequest): Promise<Signage>;
  access(request: ReadRequest): Promise<Result<Access>>;

  /** Where an agency has these, boards follow them and not its trips. */
  platformSigns?(request: ReadRequest): Read<PlatformSigns>;
  /** Undefined while they cannot be had. */
  stationDetails?(work: Work): Promise<StationDetails | undefined>;
  readonly elevators?: Elevators;
  readonly fares: Fares;
  readonly vehiclePositions?: VehiclePositions;
  readonly buses?: Buses;
}

export interface Address {
  street?: string;
  city?: string;
  state?: string;
  zip?: string;
}

/** What an agency says of its stations beyond the timetable, by station id. */
export interface StationDetails {
  names: ReadonlyMap<string, string>;
  addresses: ReadonlyMap<string, Address>;
}

export interface Elevators {
  outages(request: ReadRequest): Read<UnitOutage[]>;
}

/** Agencies that honour each other's tickets share one of these. */
export interface Fares {
  /** For legs that follow one another. A ride that has no known fare is `not_found`. */
  price(legs: readonly FareLeg[], work: Work): Result<Price> | Promise<Result<Price>>;
}

export interface VehiclePositions {
  /** Longer than any ordinary stop at a platform or a signal. */
  readonly stalledAfterSeconds: number;
  read(request: ReadRequest): Read<Vehicles>;
}

/** These need no timetable, so they answer even while it cannot be had. */
export interface Buses {
  readonly zone: TimeZone;
  /** What may explain a route id that is not found. */
  readonly routeNote?: string;
  /** A route's id without any mark of a variant. */
  baseRouteId(text: string): string;
  routes(work: Work): Read<BusRoute[]>;
  stops(work: Work): Read<BusStop[]>;
  positions(work: Work): Read<BusPosition[]>;
  /** A stop that the agency lacks is `not_found`, and an id that none could have is `invalid`. */
  predictions(stopId: string, work: Work): Read<BusStopPredictions>;
  notices(request: ReadRequest): Read<Notice[]>;
}
