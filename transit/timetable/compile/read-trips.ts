import { DAY, HOUR } from "../../../lib/clock.ts";
import type { Frequency } from "../format.ts";
import { runCount } from "../frequencies.ts";
import { NO_TIME, readTime } from "../service-time.ts";
import type { GtfsArchive } from "./archive.ts";
import { GtfsFault } from "./gtfs-fault.ts";
import { Numbering } from "./numbering.ts";
import {
  BY_DRIVER,
  FLEXIBLE,
  type LoggedTrip,
  NOT_SERVED,
  REGULAR,
  type StopTime,
  type StopTimeLog,
} from "./stop-time-log.ts";

const MAX_STOP_TIMES = 30_000_000;
const MAX_TRIPS = 3_000_000;
/** A row of `frequencies.txt` is kept as it is, but each of its runs takes 20 bytes in a server. */
const MAX_RUNS = 10_000_000;

export interface GtfsTrip extends LoggedTrip {
  id: string;
  routeId: string;
  serviceId: string;
  direction: 0 | 1 | undefined;
  hasSteps: boolean;
  headsign: number;
  shortName: string;
  block: number;
  shapeId: string;
  /** Whether it serves some place on demand, at no set time. */
  isFlexible?: true;
  /** Whether a row names a stop that has no place. */
  hasUnknownStop?: true;
  /** These replace the trip's own start. */
  frequencies?: Omit<Frequency, "trip">[];
}

/** The trips that `keep` accepts, with their stop times. One at an unknown stop is dropped. */
export async function readTrips(
  archive: GtfsArchive,
  keep: (routeId: string) => boolean,
  stopIndex: (stopId: string) => number | undefined,
  headsigns: Numbering,
  log: StopTimeLog,
): Promise<GtfsTrip[]> {
  const blocks = new Numbering();
  const trips = new Map<string, GtfsTrip>();
  await archive.eachRow("trips.txt", ["route_id", "service_id", "trip_id"], (row) => {
    if (!keep(row("route_id"))) return;
    const id = row("trip_id");
    trips.set(id, {
      id,
      routeId: row("route_id"),
      serviceId: row("service_id"),
      direction: readDirection(row("direction_id")),
      hasSteps: row("wheelchair_accessible") === "2",
      headsign: headsigns.of(row("trip_headsign")),
      shortName: row("trip_short_name"),
      block: blocks.of(row("block_id")),
      shapeId: row("shape_id"),
      calls: -1,
      times: -1,
      base: 0,
      lastStray: -1,
    });
    if (trips.size > MAX_TRIPS) throw tooLarge(MAX_TRIPS, "trips");
  });

  let trip: GtfsTrip | undefined;
  await archive.eachRow("stop_times.txt", ["trip_id", "stop_sequence"], (row) => {
    const id = row("trip_id");
    if (id !== trip?.id) trip = trips.get(id);
    if (!trip) return;
    const isFlexible = row("start_pickup_drop_off_window") !== "";
    if (isFlexible) trip.isFlexible = true;
    const stop = stopIndex(row("stop_id"));
    if (stop === undefined) {
      // A zone or a group of stops is no fault, though nothing can be timed there.
      if (!isFlexible) trip.hasUnknownStop = true;
      return;
    }
    if (log.length >= MAX_STOP_TIMES) throw tooLarge(MAX_STOP_TIMES, "stop times");
    const [arrival, departure] = [row("arrival_time"), row("departure_time")];
    const arrives = readTime(arrival);
    log.add(trip, {
      sequence: Number(row("stop_sequence")),
      stop,
      arrival: arrives,
      departure: departure === arrival ? arrives : readTime(departure),
      pickup: readServiceType(row("pickup_type"), isFlexible),
      dropOff: readServiceType(row("drop_off_type"), isFlexible),
      headsign: headsigns.of(row("stop_headsign")),
      isTimepoint: row("timepoint") !== "0" &&
        (arrival || departure) !== "",
    });
  });
  log.finish(trips.values());

  let runs = 0;
  await archive.eachRow("frequencies.txt", [], (row) => {
    const trip = trips.get(row("trip_id"));
    const start = readTime(row("start_time"));
    const end = readTime(row("end_time"));
    const headway = Number(row("headway_secs"));
    if (!trip || start === NO_TIME || !(headway >= 1)) return;
    const frequency = {
      from: start,
      until: end,
      headway: Math.round(headway),
      isExact: row("exact_times") === "1",
    };
    trip.frequencies ??= [];
    if (end > start) trip.frequencies.push(frequency);
    runs += runCount(frequency);
    if (runs > MAX_RUNS) throw tooLarge(MAX_RUNS, "runs in frequencies.txt");
  });
  return [...trips.values()];
}

/** A trip's stop times in order, each with both times; undefined when they cannot be made sense of. */
export function completeStopTimes(stopTimes: StopTime[]): StopTime[] | undefined {
  for (const stopTime of stopTimes) {
    if (stopTime.arrival === NO_TIME) stopTime.arrival = stopTime.departure;
    if (stopTime.departure === NO_TIME) stopTime.departure = stopTime.arrival;
  }
  timeFlexibleEnds(stopTimes);
  if (
    stopTimes.length < 2 || stopTimes[0].arrival === NO_TIME ||
    stopTimes.at(-1)!.arrival === NO_TIME
  ) return;

  let timed = 0;
  for (const [index, stopTime] of stopTimes.entries()) {
    if (stopTime.arrival === NO_TIME) continue;
    const since = index === 0 ? stopTime.arrival : stopTimes[timed].departure;
    // Some feeds write 00:05 where GTFS wants 24:05.
    if (since - stopTime.arrival > 12 * HOUR) stopTime.arrival += DAY;
    if (stopTime.arrival - stopTime.departure > 12 * HOUR) stopTime.departure += DAY;
    if (stopTime.arrival < since || stopTime.departure < stopTime.arrival) return;
    // Stops between timepoints are spread evenly.
    for (let between = timed + 1; between < index; between++) {
      const time = Math.round(
        since + (stopTime.arrival - since) * (between - timed) / (index - timed),
      );
      stopTimes[between].arrival = time;
      stopTimes[between].departure = time;
    }
    timed = index;
  }
  markLayovers(stopTimes);
  return stopTimes;
}

/** Nobody is shown a flexible stop's time, so one at either end borrows the nearest fixed stop's. */
function timeFlexibleEnds(stopTimes: StopTime[]): void {
  const first = stopTimes.findIndex((stopTime) => !isFlexibleStop(stopTime));
  const last = stopTimes.findLastIndex((stopTime) => !isFlexibleStop(stopTime));
  if (first < 0) return;
  for (const [index, stopTime] of stopTimes.entries()) {
    if (index >= first && index <= last) continue;
    stopTime.arrival = index < first ? stopTimes[first].arrival : stopTimes[last].departure;
    stopTime.departure = stopTime.arrival;
  }
}

/** A wait written as two calls at one stop is one arrival, then one departure. */
function markLayovers(stopTimes: StopTime[]): void {
  for (let index = 1; index < stopTimes.length; index++) {
    const first = stopTimes[index - 1];
    const second = stopTimes[index];
    if (first.stop !== second.stop) continue;
    if (second.pickup !== NOT_SERVED || index === stopTimes.length - 1) first.pickup = NOT_SERVED;
    if (first.dropOff !== NOT_SERVED) second.dropOff = NOT_SERVED;
  }
}

function isFlexibleStop({ pickup, dropOff }: StopTime): boolean {
  return pickup === FLEXIBLE || dropOff === FLEXIBLE;
}

function readServiceType(cell: string, isFlexible: boolean): number {
  const type = Number(cell);
  if (isFlexible) return type === NOT_SERVED ? type : FLEXIBLE;
  return Number.isInteger(type) && type > REGULAR && type <= BY_DRIVER ? type : REGULAR;
}

function readDirection(cell: string): 0 | 1 | undefined {
  if (cell === "") return undefined;
  return cell === "1" ? 1 : 0;
}

function tooLarge(limit: number, things: string): GtfsFault {
  return new GtfsFault(
    `it has over ${limit.toLocaleString("en-US")} ${things}, the limit; narrow it with routeTypes`,
  );
}
