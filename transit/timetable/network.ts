import { TimeZone } from "../../domain/time-zone.ts";
import { getOrInsert, trimmed } from "../../lib/collections.ts";
import type { Column } from "../../lib/column-file.ts";
import { Calendar } from "./calendar.ts";
import type { Dialect } from "./dialect.ts";
import type {
  CompiledNetwork,
  CompiledPattern,
  CompiledPlatform,
  CompiledRoute,
  CompiledStation,
  TransferRule,
} from "./format.ts";
import { withEveryRun } from "./frequencies.ts";
import { basicType, type Mode, modeOf } from "./modes.ts";

/** To change platforms inside a station, or cross a complex, where `transfers.txt` gives no time. */
export const DEFAULT_TRANSFER_SECONDS = 180;

export type Direction = 0 | 1;

/** `id` is what answers show; `feedId` is what the agency's own files call it. */
interface Part {
  network: Network;
  feedId: string;
}

export interface Station extends Omit<CompiledStation, "complex">, Part {
  index: number;
  zone: TimeZone;
  /** Every record of this station's complex, itself included. They all share this one list. */
  complex: Station[];
  platforms: Platform[];
  /** The listed time to change without leaving this record; infinite where that is forbidden. */
  transferSeconds: number | undefined;
  walks: { to: Station; seconds: number }[];
  /** Stations that a rider may not change to from here. */
  barred: Station[];
  /** Where it comes in each pattern that calls here. */
  calls: { pattern: Pattern; position: number }[];
}

export interface Platform extends Omit<CompiledPlatform, "station"> {
  feedId: string;
  index: number;
  station: Station;
  /** Platforms that can be reached from here only by steps. */
  stepsTo: Platform[];
  /** How long the pathways take to the station's other platforms. */
  secondsTo?: Map<Platform, number>;
}

/** One agency's routes that share a name. It has the first one's id. */
export interface Line extends CompiledRoute, Part {
  mode: Mode;
  routeIds: string[];
  patterns: Pattern[];
}

export interface Pattern extends Omit<CompiledPattern, "route" | "platforms" | "frequencies"> {
  /** Views of `times`, each made when it is first wanted. */
  timings: Column[];
  line: Line;
  routeId: string;
  platforms: Platform[];
  stations: Station[];
}

/** A compiled network with its indexes turned into references. Its maps go by the feed's ids. */
export class Network {
  readonly zone: TimeZone;
  readonly calendar: Calendar;
  readonly stations: Station[];
  readonly platforms: Platform[];
  readonly lines: Line[];
  readonly patterns: Pattern[];
  /** These three go by the feed's own ids, without the prefix that answers show. */
  readonly stationsById: Map<string, Station>;
  readonly platformsById: Map<string, Platform>;
  readonly linesById = new Map<string, Line>();
  readonly transferRules: readonly TransferRule[];
  readonly headsigns: readonly string[];
  readonly agencyIds: readonly string[];
  readonly shapes: ReadonlyMap<string, readonly number[]>;
  readonly skippedTrips: number;
  readonly fares: Uint8Array | undefined;

  /** How long after a service day starts its last trip may end. */
  readonly longestDaySeconds: number;
  readonly longestTripSeconds: number;

  constructor(compiled: CompiledNetwork, readonly dialect: Dialect = {}) {
    this.zone = new TimeZone(compiled.timeZone);
    this.skippedTrips = compiled.skippedTrips;
    this.fares = compiled.fares;

    this.transferRules = compiled.transferRules ?? [];
    this.agencyIds = compiled.agencyIds ?? [];
    this.shapes = new Map(compiled.shapes);
    this.headsigns = compiled.headsigns ?? [];
    this.stations = this.#linkStations(compiled);
    this.platforms = this.#linkPlatforms(compiled);
    this.lines = this.#joinRoutes(compiled.routes);
    const tripCounts = compiled.services.map(() => 0);
    this.patterns = compiled.patterns.map(({ route, frequencies, ...rest }) => {
      const platforms = rest.platforms.map((index) => this.platforms[index]);
      const stations = platforms.map((platform) => platform.station);
      const routeId = compiled.routes[route].id;
      const line = this.linesById.get(routeId)!;
      const trips = withEveryRun(rest.trips, frequencies);
      const pattern = { ...rest, line, routeId, platforms, stations, trips, timings: [] };
      pattern.line.patterns.push(pattern);
      stations.forEach((station, position) => station.calls.push({ pattern, position }));
      for (let trip = 0; trip < trips.service.length; trip++) tripCounts[trips.service[trip]]++;
      return pattern;
    });
    for (const station of this.stations) {
      station.calls = trimmed(station.calls);
      station.platforms = trimmed(station.platforms);
    }
    const slowest = this.patterns.map(slowestRun);
    this.longestTripSeconds = slowest.reduce((most, seconds) => Math.max(most, seconds), 0);
    this.longestDaySeconds = this.patterns.reduce(
      (longest, { trips }, index) => Math.max(longest, trips.start.at(-1)! + slowest[index]),
      0,
    );
    this.calendar = new Calendar(compiled.services, tripCounts);
    this.stationsById = byFeedId(this.stations);
    this.platformsById = byFeedId(this.platforms);
  }

  /** One of the feed's ids as answers show it. */
  shownId(feedId: string): string {
    return (this.dialect.idPrefix ?? "") + feedId;
  }

  /** The line that a feed means by one of its route ids. */
  lineOfRoute(routeId: string): Line | undefined {
    return this.linesById.get(this.dialect.lineIds?.get(routeId) ?? routeId);
  }

  #linkStations(compiled: CompiledNetwork): Station[] {
    const zones = new Map([[this.zone.name, this.zone]]);
    const stations = compiled.stations.map((record, index) => {
      const { timeZone = this.zone.name } = record;
      const station: Station = {
        ...record,
        id: this.shownId(record.id),
        feedId: record.id,
        network: this,
        index,
        zone: getOrInsert(zones, timeZone, () => new TimeZone(timeZone)),
        complex: [],
        platforms: [],
        transferSeconds: undefined,
        walks: [],
        barred: [],
        calls: [],
      };
      return station;
    });
    const complexes = Map.groupBy(stations, ({ index }) => compiled.stations[index].complex);
    for (const complex of [...complexes.values()].map(trimmed)) {
      for (const station of complex) station.complex = complex;
    }
    for (const { from, to, seconds } of compiled.transfers) {
      if (from === to) stations[from].transferSeconds = seconds ?? Infinity;
      else if (seconds === null) stations[from].barred.push(stations[to]);
      else stations[from].walks.push({ to: stations[to], seconds });
    }
    return stations;
  }

  #linkPlatforms(compiled: CompiledNetwork): Platform[] {
    const platforms = compiled.platforms.map((record, index) => {
      const station = this.stations[record.station];
      const id = this.shownId(record.id);
      const platform: Platform = { ...record, id, feedId: record.id, index, station, stepsTo: [] };
      station.platforms.push(platform);
      return platform;
    });
    for (const [from, to] of compiled.stepsBetween ?? []) {
      platforms[from].stepsTo.push(platforms[to]);
    }
    for (const [from, to, seconds] of compiled.pathwaySeconds ?? []) {
      (platforms[from].secondsTo ??= new Map()).set(platforms[to], seconds);
    }
    return platforms;
  }

  #joinRoutes(routes: CompiledRoute[]): Line[] {
    const byName = new Map<string, Line>();
    for (const route of routes) {
      const mode = this.dialect.mode ?? modeOf(route.type);
      const name = this.dialect.keepsNamesakeRoutes ? "" : route.shortName || route.longName;
      const key = JSON.stringify(name ? [route.agencyId, basicType(route.type), name] : [route.id]);
      const line = getOrInsert(byName, key, () => ({
        ...route,
        id: this.shownId(route.id),
        feedId: route.id,
        network: this,
        mode,
        routeIds: [],
        patterns: [],
      }));
      line.routeIds.push(route.id);
      this.linesById.set(route.id, line);
    }
    return [...byName.values()];
  }
}

/** The way that a vehicle of this line is going, if the timetable ever runs it from here to there. */
export function directionBetween(line: Line, from: Station, to: Station): Direction | undefined {
  return from.calls.find(({ pattern, position }) =>
    pattern.line === line && to.complex.some((end) => pattern.stations.includes(end, position + 1))
  )?.pattern.direction;
}

export function allowsBoarding(pattern: Pattern, position: number): boolean {
  return position < pattern.stations.length - 1 && !pattern.noPickup.includes(position);
}

export function timingOf({ times, timings, trips, platforms }: Pattern, trip: number): Column {
  const index = trips.timing[trip];
  const width = 2 * platforms.length;
  return timings[index] ??= times.subarray(index * width, (index + 1) * width);
}

function slowestRun({ times, platforms }: Pattern): number {
  const width = 2 * platforms.length;
  let slowest = 0;
  for (let end = width - 1; end < times.length; end += width) {
    slowest = Math.max(slowest, times[end]);
  }
  return slowest;
}

function byFeedId<T extends { feedId: string }>(things: T[]): Map<string, T> {
  return new Map(things.map((thing) => [thing.feedId, thing]));
}
