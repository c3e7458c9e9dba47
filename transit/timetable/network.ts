import { TimeZone } from "../../domain/time-zone.ts";
import { Calendar } from "./calendar.ts";
import type { CompiledNetwork, CompiledPattern, CompiledRoute, CompiledStation } from "./format.ts";

/** To change trains, or cross a complex, where `transfers.txt` gives no time. */
export const DEFAULT_CHANGE_SECONDS = 180;

export type Direction = 0 | 1;

export interface Station extends Omit<CompiledStation, "complex"> {
  index: number;
  /** Every record of this station's complex, itself included. They all share this one list. */
  complex: Station[];
  /** The time to change trains without leaving this record; infinite where that is forbidden. */
  changeSeconds: number;
  walks: { to: Station; seconds: number }[];
  /** Where it comes in each pattern that calls here. */
  calls: { pattern: Pattern; position: number }[];
}

export interface Platform {
  id: string;
  station: Station;
}

export interface Line extends CompiledRoute {
  patterns: Pattern[];
}

export interface Pattern extends Omit<CompiledPattern, "route" | "platforms"> {
  line: Line;
  platforms: Platform[];
  stations: Station[];
}

/** A compiled network with its indexes turned into references. */
export class Network {
  readonly zone: TimeZone;
  readonly calendar: Calendar;
  readonly stations: Station[];
  readonly lines: Line[];
  readonly patterns: Pattern[];
  readonly stationsById: Map<string, Station>;
  readonly platformsById: Map<string, Platform>;
  readonly linesById: Map<string, Line>;
  readonly skippedTrips: number;
  /** How long after a service day starts its last trip may end. */
  readonly longestDaySeconds: number;

  constructor(compiled: CompiledNetwork) {
    this.zone = new TimeZone(compiled.timeZone);
    this.skippedTrips = compiled.skippedTrips;
    this.stations = linkStations(compiled);
    this.lines = compiled.routes.map((route) => ({ ...route, patterns: [] }));
    const platforms = compiled.platforms.map(({ id, station }) => ({
      id,
      station: this.stations[station],
    }));
    const tripCounts = compiled.services.map(() => 0);
    this.patterns = compiled.patterns.map(({ route, ...rest }) => {
      const called = rest.platforms.map((index) => platforms[index]);
      const stations = called.map((platform) => platform.station);
      const pattern = { ...rest, line: this.lines[route], platforms: called, stations };
      pattern.line.patterns.push(pattern);
      stations.forEach((station, position) => station.calls.push({ pattern, position }));
      for (const service of pattern.trips.service) tripCounts[service]++;
      return pattern;
    });
    this.longestDaySeconds = this.patterns.reduce((longest, { trips, timings }) => {
      const slowest = timings.reduce((most, timing) => Math.max(most, timing.at(-1)!), 0);
      return Math.max(longest, trips.start.at(-1)! + slowest);
    }, 0);
    this.calendar = new Calendar(compiled.services, tripCounts);
    this.stationsById = byId(this.stations);
    this.platformsById = byId(platforms);
    this.linesById = byId(this.lines);
  }
}

/** The way that a train of this line is going, if the timetable ever runs it from here to there. */
export function directionBetween(line: Line, from: Station, to: Station): Direction | undefined {
  return from.calls.find(({ pattern, position }) =>
    pattern.line === line && to.complex.some((end) => pattern.stations.includes(end, position + 1))
  )?.pattern.direction;
}

export function allowsBoarding(pattern: Pattern, position: number): boolean {
  return position < pattern.stations.length - 1 && !pattern.noPickup.includes(position);
}

function linkStations(compiled: CompiledNetwork): Station[] {
  const complexes = compiled.stations.map((): Station[] => []);
  const stations = compiled.stations.map((record, index) => {
    const complex = complexes[record.complex];
    const station = {
      ...record,
      index,
      complex,
      changeSeconds: DEFAULT_CHANGE_SECONDS,
      walks: [],
      calls: [],
    };
    complex.push(station);
    return station as Station;
  });
  for (const { from, to, seconds } of compiled.transfers) {
    if (from === to) stations[from].changeSeconds = seconds ?? Infinity;
    else if (seconds !== null) stations[from].walks.push({ to: stations[to], seconds });
  }
  return stations;
}

function byId<T extends { id: string }>(things: T[]): Map<string, T> {
  return new Map(things.map((thing) => [thing.id, thing]));
}
