import { DAY, HOUR } from "../../domain/clock.ts";
import { getOrInsert } from "../../domain/collections.ts";
import { type GtfsArchive, GtfsFault } from "./archive.ts";
import { NO_TIME, readTime } from "./service-time.ts";

export const MAX_STOP_TIMES = 3_000_000;
const MAX_TRIPS = 300_000;

export interface GtfsTrip {
  id: string;
  routeId: string;
  serviceId: string;
  direction: 0 | 1 | undefined;
  /** `CALL_FIELDS` numbers a call, in the file's order: one flat list keeps a big feed small. */
  calls: number[];
  /** Start times from `frequencies.txt`, which replace the trip's own. */
  starts?: number[];
}

export interface Call {
  sequence: number;
  stop: number;
  arrival: number;
  departure: number;
  pickup: boolean;
  dropOff: boolean;
}

const CALL_FIELDS = 4;
const [NO_PICKUP, NO_DROP_OFF, FLAG_BITS] = [1, 2, 2];

/** The trips that `keep` accepts, with their calls. A call at an unknown stop is dropped. */
export function readTrips(
  archive: GtfsArchive,
  keep: (routeId: string) => boolean,
  stopIndex: (stopId: string) => number | undefined,
): GtfsTrip[] {
  const trips = new Map<string, GtfsTrip>();
  archive.eachRow("trips.txt", ["route_id", "service_id", "trip_id"], (row) => {
    if (!keep(row("route_id"))) return;
    const direction = row("direction_id") === "" ? undefined : row("direction_id") === "1" ? 1 : 0;
    const [id, routeId, serviceId] = [row("trip_id"), row("route_id"), row("service_id")];
    trips.set(id, { id, routeId, serviceId, direction, calls: [] });
    if (trips.size > MAX_TRIPS) throw tooLarge(MAX_TRIPS, "trips");
  });

  let rows = 0;
  archive.eachRow("stop_times.txt", ["trip_id", "stop_id", "stop_sequence"], (row) => {
    const trip = trips.get(row("trip_id"));
    const stop = trip && stopIndex(row("stop_id"));
    if (!trip || stop === undefined) return;
    if (++rows > MAX_STOP_TIMES) throw tooLarge(MAX_STOP_TIMES, "stop times");
    const flags = (row("pickup_type") === "1" ? NO_PICKUP : 0) |
      (row("drop_off_type") === "1" ? NO_DROP_OFF : 0);
    const [arrival, departure] = [readTime(row("arrival_time")), readTime(row("departure_time"))];
    trip.calls.push(
      Number(row("stop_sequence")) | 0,
      stop << FLAG_BITS | flags,
      arrival,
      departure,
    );
  });

  const repeats = new Map<GtfsTrip, number[]>();
  let runs = trips.size;
  archive.eachRow("frequencies.txt", [], (row) => {
    const trip = trips.get(row("trip_id"));
    const [start, end] = [readTime(row("start_time")), readTime(row("end_time"))];
    const headway = Number(row("headway_secs"));
    if (!trip || start === NO_TIME || !(headway >= 1)) return;
    trip.starts = getOrInsert(repeats, trip, () => []);
    for (let time = start; time < end; time += Math.round(headway)) {
      trip.starts.push(time);
      if (++runs > MAX_TRIPS) throw tooLarge(MAX_TRIPS, "trips");
    }
  });
  return [...trips.values()];
}

/** A trip's calls in order, each with both times; undefined when they cannot be made sense of. */
export function timedCalls({ calls: flat }: GtfsTrip): Call[] | undefined {
  const calls: Call[] = [];
  for (let at = 0; at < flat.length; at += CALL_FIELDS) {
    const [arrival, departure] = [flat[at + 2], flat[at + 3]];
    calls.push({
      sequence: flat[at],
      stop: flat[at + 1] >> FLAG_BITS,
      pickup: !(flat[at + 1] & NO_PICKUP),
      dropOff: !(flat[at + 1] & NO_DROP_OFF),
      arrival: arrival === NO_TIME ? departure : arrival,
      departure: departure === NO_TIME ? arrival : departure,
    });
  }
  calls.sort((a, b) => a.sequence - b.sequence);
  if (calls.length < 2 || calls[0].arrival === NO_TIME || calls.at(-1)!.arrival === NO_TIME) return;

  let timed = 0;
  for (const [index, call] of calls.entries()) {
    if (call.arrival === NO_TIME) continue;
    const since = index === 0 ? call.arrival : calls[timed].departure;
    // Some feeds write 00:05 where GTFS wants 24:05.
    if (since - call.arrival > 12 * HOUR) call.arrival += DAY;
    if (call.arrival - call.departure > 12 * HOUR) call.departure += DAY;
    if (call.arrival < since || call.departure < call.arrival) return;
    // Calls between timepoints are spread evenly.
    for (let between = timed + 1; between < index; between++) {
      const time = Math.round(since + (call.arrival - since) * (between - timed) / (index - timed));
      calls[between].arrival = calls[between].departure = time;
    }
    timed = index;
  }
  return calls;
}

function tooLarge(limit: number, things: string): GtfsFault {
  return new GtfsFault(
    `it has over ${limit.toLocaleString("en-US")} ${things}, the limit; narrow it with routeTypes`,
  );
}
