import { HOUR } from "../../domain/clock.ts";
import { unique } from "../../domain/collections.ts";
import { type LiveCall, type LiveTrip, LiveTrips } from "../live-trips.ts";
import type { Dialect } from "../timetable/dialect.ts";
import type { Line, Network, Pattern, Station } from "../timetable/network.ts";
import { arrivalAt, departureAt, type Run, runsDuring } from "../timetable/runs.ts";
import type { StopEvent, StopUpdate, TripUpdate } from "./trip-updates.ts";

/** How far from the feed's time a trip that it updates may be running. */
const SEARCH_SECONDS = 6 * HOUR;

/** For a train that names no route and whose stops fit several lines. */
const UNKNOWN_LINE: Line = {
  id: "unknown",
  shortName: "",
  longName: "",
  color: null,
  type: 0,
  patterns: [],
};

export interface MatchOptions {
  dialect: Dialect;
  /** The feed's time. */
  now: number;
  /** Whether a line's absence from the feed means that it is not running. */
  reportsEveryLine: boolean;
}

/** Undefined when most of the feed is about trips and stops that this timetable does not have. */
export function matchTrips(
  updates: TripUpdate[],
  network: Network,
  options: MatchOptions,
): LiveTrips | undefined {
  const { dialect, now } = options;
  const runs = runsDuring(network, network.patterns, {
    from: now - SEARCH_SECONDS,
    to: now + SEARCH_SECONDS,
  });
  const runsById = Map.groupBy(runs, (run) => run.pattern.trips.id?.[run.trip]);
  const running = new Set(
    runs.filter(({ start }) => Math.abs(start - now) < 2 * HOUR).map(({ pattern }) => pattern),
  );
  const trips: LiveTrip[] = [];
  const cancelled: Run[] = [];
  let misfits = 0;
  for (const update of updates) {
    const line = update.routeId &&
        network.linesById.get(dialect.lineIds?.get(update.routeId) ?? update.routeId) ||
      undefined;
    const run = update.relationship === "added"
      ? undefined
      : findRun(runsById.get(update.tripId) ?? [], update, network, now);
    if (update.relationship === "cancelled") {
      if (run) cancelled.push(run);
      continue;
    }
    // A route that the network leaves out is no misfit.
    if (update.routeId && !line && !run) continue;
    const trip = run && update.relationship !== "replaced"
      ? fromRun(run, update, network, now)
      : fromStops(update, line ?? run?.pattern.line, network, running, now);
    if (trip) trips.push({ ...trip, run: update.relationship === "duplicated" ? undefined : run });
    else if (update.stops.some(({ stopId }) => stopId && !network.platformsById.has(stopId))) {
      // Without a route, it may well belong to the part of the system that was left out.
      if (line || run || !dialect.routeTypes) misfits++;
    }
  }
  if (misfits > trips.length) return undefined;
  const reported = new Set([
    ...trips.map(({ line }) => line),
    ...cancelled.map(({ pattern }) => pattern.line),
  ]);
  const saysNothing = options.reportsEveryLine || updates.length === 0;
  const unreported = saysNothing ? [] : network.lines.filter((line) => !reported.has(line));
  return new LiveTrips(trips, { listsAheadSeconds: 0, cancelled, unreported });
}

function findRun(
  namesakes: Run[],
  update: TripUpdate,
  { zone }: Network,
  now: number,
): Run | undefined {
  const { startDay, startTime, relationship } = update;
  const dated = namesakes.filter(({ day }) =>
    relationship === "duplicated" || day === (startDay ?? day)
  );
  const startOn = (run: Run): number | undefined =>
    startTime === undefined ? undefined : zone.serviceDayStart(startDay ?? run.day) + startTime;
  const firstTimed = update.stops.find((stop) => timeOf(stop) !== undefined);
  const distance = (run: Run): number => {
    const position = firstTimed ? positionOf(run.pattern, firstTimed, 0) : -1;
    const expected = position < 0
      ? now - run.timing.at(-1)! / 2
      : timeOf(firstTimed!)! - run.timing[2 * position];
    return Math.abs((startOn(run) ?? expected) - run.start);
  };
  const [run] = dated.toSorted((a, b) => distance(a) - distance(b));
  return run && relationship === "duplicated" ? { ...run, start: startOn(run) ?? run.start } : run;
}

/** By stop id where there is one, since some feeds' sequence numbers disagree with their timetable's. */
function positionOf(
  { platforms, stations, sequences }: Pattern,
  stop: StopUpdate,
  from: number,
  at?: Station,
): number {
  const bySequence = sequences?.indexOf(stop.sequence ?? -1, from) ?? -1;
  if (stop.stopId === undefined || platforms[bySequence]?.id === stop.stopId) return bySequence;
  return platforms.findIndex(({ id }, position) =>
    position >= from && (id === stop.stopId || stations[position] === at)
  );
}

/** The timetable's calls from the first updated one on, each delay carried to the next update. */
function fromRun(
  run: Run,
  update: TripUpdate,
  network: Network,
  now: number,
): LiveTrip | undefined {
  const { pattern } = run;
  const updated = new Map<number, StopUpdate>();
  let next = 0;
  for (const stop of update.stops) {
    const position = positionOf(pattern, stop, next, stationOf(stop, network));
    if (position < 0) continue;
    updated.set(position, stop);
    next = position + 1;
  }
  if (updated.size === 0 && update.stops.length > 0) return undefined;

  // Stops before the first prediction are behind the train, unless the trip has yet to start.
  const firstPredicted = [...updated].find(([, stop]) => isPrediction(stop))?.[0] ?? 0;
  const first = update.delay !== undefined || run.start > now ? 0 : firstPredicted;
  let delay = update.delay ?? 0;
  const calls: LiveCall[] = [];
  for (let position = first; position < pattern.stations.length; position++) {
    const stop = updated.get(position);
    if (stop?.skipped) continue;
    const [dueIn, dueOut] = [arrivalAt(run, position), departureAt(run, position)];
    const lateIn = stop && lateness(stop.arrival, dueIn);
    delay = stop?.noData ? 0 : (stop && lateness(stop.departure, dueOut)) ?? lateIn ?? delay;
    const arrival = dueIn + (lateIn ?? delay);
    calls.push({
      station: pattern.stations[position],
      stopId: stop?.stopId ?? pattern.platforms[position].id,
      direction: pattern.direction,
      arrival,
      departure: Math.max(arrival, dueOut + delay),
      track: null,
      pickup: !pattern.noPickup.includes(position),
      dropOff: !pattern.noDropOff.includes(position),
    });
  }
  const last = calls.at(-1);
  if (!last) return undefined;
  last.pickup = false;
  const tracked = first > 0 || calls[0].departure <= now;
  return {
    line: pattern.line,
    direction: pattern.direction,
    calls,
    destination: last.station,
    tracked,
  };
}

/** A trip that the timetable lacks is known only by the stops that its update lists. */
function fromStops(
  update: TripUpdate,
  named: Line | undefined,
  network: Network,
  running: Set<Pattern>,
  now: number,
): LiveTrip | undefined {
  const stops = update.stops.flatMap((stop) => {
    const [station, arrival] = [stationOf(stop, network), timeOf(stop)];
    return station && arrival !== undefined && !stop.skipped ? [{ stop, station, arrival }] : [];
  });
  if (stops.length === 0) return undefined;
  const path = stops.map(({ station }) => station);
  const fitting = path[0].calls.map(({ pattern }) => pattern).filter((pattern) =>
    (named ? pattern.line === named : running.has(pattern)) && callsInOrder(pattern, path)
  );
  const line = named ?? onlyOne(fitting.map((pattern) => pattern.line)) ?? UNKNOWN_LINE;
  const direction = update.direction ?? onlyOne(fitting.map((pattern) => pattern.direction));
  // Feeds that name no route, such as BART's, also leave the last stop out.
  const destination =
    (named ? undefined : onlyOne(fitting.map(({ stations }) => stations.at(-1)!))) ?? path.at(-1)!;
  const calls = stops.map(({ stop, station, arrival }, index): LiveCall => ({
    station,
    stopId: stop.stopId!,
    direction,
    arrival,
    departure: stop.departure.time ?? arrival,
    track: null,
    pickup: index < stops.length - 1 || station !== destination,
    dropOff: true,
  }));
  const awaitsDeparture = calls[0].departure > now &&
    fitting.some(({ stations }) => stations[0] === path[0]);
  return { line, direction, calls, destination, tracked: !awaitsDeparture };
}

function callsInOrder({ stations }: Pattern, path: Station[]): boolean {
  let next = 0;
  return path.every((station) => (next = stations.indexOf(station, next) + 1) > 0);
}

function stationOf({ stopId = "" }: StopUpdate, network: Network): Station | undefined {
  return network.platformsById.get(stopId)?.station ?? network.stationsById.get(stopId);
}

function timeOf({ arrival, departure }: StopUpdate): number | undefined {
  return arrival.time ?? departure.time;
}

function isPrediction({ arrival, departure, skipped }: StopUpdate): boolean {
  return !skipped &&
    (arrival.time ?? arrival.delay ?? departure.time ?? departure.delay) !== undefined;
}

function lateness({ time, delay }: StopEvent, due: number): number | undefined {
  return time === undefined ? delay : time - due;
}

function onlyOne<T>(values: T[]): T | undefined {
  return unique(values).length === 1 ? values[0] : undefined;
}
