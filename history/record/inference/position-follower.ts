import { passingsOf, type Ping } from "../../../domain/stop-passings.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import { tripPatternOf } from "../../../transit/places/schedule.ts";
import type { Snapshot } from "../../../transit/realtime/tracking.ts";
import type { VehicleReport } from "../../../transit/realtime/vehicle-reports.ts";
import {
  arrivalAt,
  type DatedTrip,
  datedTripOn,
  departureAt,
  tripIdOf,
  tripsDuring,
} from "../../../transit/timetable/dated-trips.ts";
import type { Network } from "../../../transit/timetable/network.ts";
import { tripsWithId } from "../../../transit/timetable/trip-index.ts";
import type { RecordedVisit } from "../../store/recorded-visit.ts";
import { CoverageTracker } from "./coverage-tracker.ts";
import type { InferredVisits } from "./feed-follower.ts";

/** A trip that no vehicle has reported on for this long is over. */
const OVER_AFTER_SECONDS = 20 * MINUTE;
/** A trip id means the dated trip that is due within this of now. */
const SAME_TRIP_SECONDS = 6 * HOUR;

interface Followed {
  datedTrip: DatedTrip;
  vehicleId: string | undefined;
  pings: Ping[];
  /** By position, the times that have been given out. */
  reported: string[];
}

/** Turns successive snapshots of positions alone into stop visits and coverage. */
export class PositionFollower {
  readonly #trips = new Map<string, Followed>();
  readonly #coverage = new CoverageTracker();
  readonly #linesSeen = new Set<string>();
  #time = -Infinity;

  get time(): number {
    return this.#time;
  }

  /** False for a snapshot that tells nothing: repeated, out of order, or with no news while vehicles are due. */
  observe({ time: now, network, positions = [] }: Snapshot): boolean {
    if (now <= this.#time) return false;
    const heard = positions.filter((report) => this.#hear(report, network, now));
    const isDue = (): boolean =>
      tripsDuring(network, network.patterns, { from: now, to: now }).length > 0;
    if (heard.length === 0 && isDue()) return false;
    this.#time = now;
    this.#coverage.hear(now);
    return true;
  }

  take(): InferredVisits {
    return this.#take((trip) => this.#time - trip.pings.at(-1)!.time > OVER_AFTER_SECONDS);
  }

  finish(): InferredVisits {
    this.#coverage.end();
    return this.#take(() => true);
  }

  #take(isOver: (trip: Followed) => boolean): InferredVisits {
    const visits = [...this.#trips].flatMap(([key, trip]) => {
      if (isOver(trip)) this.#trips.delete(key);
      return newVisits(trip, isOver(trip));
    });
    const routes = [...this.#linesSeen].sort();
    const coverage = this.#coverage.take().map((span) => ({ ...span, routes }));
    return { visits, coverage: routes.length > 0 ? coverage : [] };
  }

  #hear(
    { tripId = "", vehicleId, point, time: own }: VehicleReport,
    network: Network,
    now: number,
  ): boolean {
    const time = own ?? now;
    const today = network.zone.dayOf(time);
    const apart = ({ start, timing }: DatedTrip): number =>
      Math.abs(start + timing.at(-1)! / 2 - time);
    const [datedTrip] = [today - 1, today, today + 1].flatMap((day) =>
      tripsWithId(network, tripId)
        .filter(({ pattern, trip }) =>
          network.calendar.servicesOn(day)[pattern.trips.service[trip]]
        )
        .map(({ pattern, trip }) => datedTripOn(network, pattern, trip, day))
    ).sort((a, b) => apart(a) - apart(b));
    if (!point || !datedTrip || apart(datedTrip) > SAME_TRIP_SECONDS + datedTrip.timing.at(-1)!) {
      return false;
    }
    const key = `${tripId} ${datedTrip.start}`;
    const trip = getOrInsert(
      this.#trips,
      key,
      () => ({ datedTrip, vehicleId, pings: [], reported: [] }),
    );
    if (trip.pings.at(-1)?.time === time) return false;
    trip.pings.push({ ...point, time });
    this.#linesSeen.add(datedTrip.pattern.line.feedId);
    return true;
  }
}

/** Those that are new or revised. A stop with no time is told of only once the trip is over. */
function newVisits(
  { datedTrip, vehicleId, pings, reported }: Followed,
  isOver: boolean,
): RecordedVisit[] {
  const { pattern, day, start } = datedTrip;
  const { line, direction, platforms } = pattern;
  const isInForce = line.network.calendar.covers(day);
  const id = tripIdOf(datedTrip)!;
  const passings = passingsOf(tripPatternOf(pattern), pings);
  if (passings.every(({ arrival, departure }) => !arrival && !departure)) return [];
  return passings.flatMap(({ arrival, departure }, position): RecordedVisit[] => {
    const time = arrival || departure;
    if (!time && !isOver || reported[position] === `${arrival} ${departure}`) return [];
    reported[position] = `${arrival} ${departure}`;
    return [{
      service_date: day,
      trip_id_performed: tripsWithId(line.network, id).length > 1 ? `${id} ${start}` : id,
      trip_stop_sequence: position + 1,
      route_id: line.feedId,
      direction_id: String(direction),
      vehicle_id: vehicleId ?? null,
      stop_id: platforms[position].feedId,
      schedule_arrival_time: isInForce ? arrivalAt(datedTrip, position) : null,
      schedule_departure_time: isInForce ? departureAt(datedTrip, position) : null,
      actual_arrival_time: time || null,
      actual_departure_time: departure || null,
      schedule_relationship: time ? "Scheduled" : "Missing",
      time_source: time ? "interpolated" : null,
      trip_id_scheduled: isInForce ? id : null,
      is_last_stop: position === platforms.length - 1,
    }];
  });
}
