import { MINUTE } from "../../../lib/clock.ts";
import { arrivalAt, departureAt, tripIdOf } from "../../../transit/timetable/dated-trips.ts";
import type { RecordedVisit } from "../../store/recorded-visit.ts";
import type { ActualTimes, FollowedStop } from "./followed-stop.ts";
import type { FollowedTrip } from "./followed-trip.ts";
import { SAME_VISIT_SECONDS } from "./limits.ts";
import type { TripLabel } from "./trip-labels.ts";

/** A cancellation is often taken back, so it stands only this long after the stop was due. */
const SKIP_STANDS_AFTER_SECONDS = MINUTE;

/**
 * The trip's visits that are new or revised since it was last asked. Stops that it never made are
 * left out, but for those that the feed called skipped, and the last of a trip that `isOver`.
 */
export function takeVisits(trip: FollowedTrip, now: number, isOver: boolean): RecordedVisit[] {
  const { label, list: { stops, last, reached } } = trip;
  if (!label) return [];
  const times = inOrder(stops.map((stop) => stop.wasMade ? stop.times() : undefined));
  const visits: RecordedVisit[] = [];
  for (const [index, stop] of stops.entries()) {
    const isSkipped = stop.isSkipped &&
      (index < reached || isLongDue(stop, label, now) || isOver && reached >= 0);
    const isUnreachedEnd = isOver && stop === last && reached >= 0;
    if (!stop.wasMade && !isSkipped && !isUnreachedEnd) continue;
    const visit = visitOf(trip, label, index, times[index]);
    if (stop.reported && !revises(visit, stop.reported)) continue;
    stop.reported = visit;
    visits.push({ ...visit, ...times[index] && stop.log?.before(times[index].arrival) });
  }
  return visits;
}

/** A predicted time gives way to those around it, and nothing leaves after its next arrival. */
function inOrder(times: (ActualTimes | undefined)[]): (ActualTimes | undefined)[] {
  const known = times.filter((time) => time !== undefined);
  let next = Infinity;
  for (const time of known.toReversed()) {
    if (time.source === "predicted") time.arrival = Math.min(time.arrival, next);
    next = time.arrival;
  }
  for (const [index, time] of known.entries()) {
    time.arrival = Math.max(time.arrival, known[index - 1]?.arrival ?? 0);
    if (time.departure === undefined) continue;
    const nextArrival = known[index + 1]?.arrival ?? Infinity;
    time.departure = Math.max(time.arrival, Math.min(time.departure, nextArrival));
  }
  return times;
}

function visitOf(
  { list, vehicleId }: FollowedTrip,
  label: TripLabel,
  index: number,
  times: ActualTimes | undefined,
): RecordedVisit {
  const stop = list.stops[index];
  const isLast = stop === list.last;
  const planned = plannedTimes(stop, label);
  const whenMade = label.isAdded ? "Added" : "Scheduled";
  const whenUnknown = stop.isSkipped ? "Skipped" : "Missing";
  return {
    service_date: label.day,
    trip_id_performed: label.name,
    trip_stop_sequence: index + 1,
    route_id: label.routeId,
    direction_id: label.direction,
    vehicle_id: vehicleId ?? null,
    stop_id: stop.stopId,
    schedule_arrival_time: planned?.arrival ?? null,
    schedule_departure_time: planned?.departure ?? null,
    actual_arrival_time: times?.arrival ?? null,
    actual_departure_time: isLast ? null : times?.departure ?? null,
    schedule_relationship: times ? whenMade : whenUnknown,
    time_source: times?.source ?? null,
    trip_id_scheduled: label.datedTrip ? tripIdOf(label.datedTrip) ?? label.name : null,
    is_last_stop: isLast,
  };
}

function plannedTimes(
  { stationId, position }: FollowedStop,
  { datedTrip }: TripLabel,
): { arrival: number; departure: number } | undefined {
  if (!datedTrip) return undefined;
  const { stations } = datedTrip.pattern;
  const at = stations[position ?? -1]?.id === stationId
    ? position!
    : stations.findIndex(({ id }) => id === stationId);
  return at < 0
    ? undefined
    : { arrival: arrivalAt(datedTrip, at), departure: departureAt(datedTrip, at) };
}

function isLongDue(stop: FollowedStop, label: TripLabel, now: number): boolean {
  return (plannedTimes(stop, label)?.departure ?? now) < now - SKIP_STANDS_AFTER_SECONDS;
}

/** Whether it says something new, and the store would take it for the same visit. */
function revises(visit: RecordedVisit, earlier: RecordedVisit): boolean {
  const [arrival, before] = [visit.actual_arrival_time, earlier.actual_arrival_time];
  if (before !== null) {
    if (arrival === null) return false;
    const isFar = Math.abs(arrival - before) > SAME_VISIT_SECONDS;
    if (isFar && visit.schedule_arrival_time === null) return false;
  }
  return arrival !== before || visit.actual_departure_time !== earlier.actual_departure_time ||
    visit.time_source !== earlier.time_source || visit.is_last_stop !== earlier.is_last_stop ||
    visit.schedule_relationship !== earlier.schedule_relationship;
}
