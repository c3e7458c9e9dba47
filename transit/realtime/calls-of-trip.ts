import { arrivalAt, type DatedTrip, departureAt } from "../timetable/dated-trips.ts";
import type { Network } from "../timetable/network.ts";
import { positionOf } from "./find-trip.ts";
import type { LiveCall, TimeBasis } from "./live-trips.ts";
import { dueByFeed, type StopEvent, type StopUpdate, type TripUpdate } from "./trip-updates.ts";
import { UnreportedCall } from "./unreported-call.ts";

/** The timetable's calls, with each delay carried on to the next update. */
export function callsOfTrip(
  datedTrip: DatedTrip,
  update: TripUpdate,
  network: Network,
  now: number,
): LiveCall[] {
  const { pattern } = datedTrip;
  const isStandIn = !network.calendar.covers(datedTrip.day);
  const updates = byPosition(datedTrip, update.stops, network, now);
  // A duplicate has no times but those that its start gives it.
  let delay = update.delay ?? (update.relationship === "duplicated" ? 0 : undefined);
  const calls = pattern.platforms.map((planned, position): LiveCall => {
    const stop = updates.get(position);
    const dueIn = arrivalAt(datedTrip, position);
    const dueOut = departureAt(datedTrip, position);
    const isSkipped = stop?.isSkipped ?? false;
    const lateIn = stop && !isSkipped ? lateness(stop.arrival, dueIn) : undefined;
    const lateOut = stop && !isSkipped ? lateness(stop.departure, dueOut) : undefined;
    if (stop?.hasNoData) delay = undefined;
    // The second call of a layover is its departure.
    if (delay !== undefined && planned === pattern.platforms[position - 1]) {
      delay = Math.max(departureAt(datedTrip, position - 1) + delay - dueIn, 0);
    }
    const delayIn = lateIn ?? lateOut ?? delay;
    if (lateOut !== undefined) delay = lateOut;
    // A vehicle that is due to wait here makes up time, and does not leave early.
    else if (lateIn !== undefined) {
      const waits = dueOut > dueIn || position === 0;
      delay = waits ? Math.max(dueIn + lateIn - dueOut, 0) : lateIn;
    }
    const isKnown = !isSkipped && delay !== undefined;
    const arrival = isKnown ? dueIn + delayIn! : undefined;
    const departure = isKnown ? Math.max(arrival!, dueOut + delay!) : undefined;
    if (!stop) return new UnreportedCall(datedTrip, position, arrival, departure);
    const otherwise: TimeBasis = isKnown ? "carried" : "unknown";
    const platform = network.platformsById.get(stop.assignedStopId ?? stop.stopId ?? "") ??
      planned;
    return {
      station: platform.station,
      platform,
      stopId: platform.id,
      direction: pattern.direction,
      position,
      arrival,
      arrivalBasis: lateIn === undefined ? otherwise : "reported",
      departure,
      departureBasis: lateOut === undefined ? otherwise : "reported",
      scheduledArrival: isStandIn
        ? dueByFeed(stop.arrival) ?? dueByFeed(stop.departure) ?? dueIn
        : dueIn,
      scheduledDeparture: isStandIn
        ? dueByFeed(stop.departure) ?? dueByFeed(stop.arrival) ?? dueOut
        : dueOut,
      headsign: stop.headsign,
      status: stop.status,
      isSkipped,
      track: stop.track ?? platform.track ?? null,
      pickup: stop.pickup ?? !pattern.noPickup.includes(position),
      dropOff: stop.dropOff ?? !pattern.noDropOff.includes(position),
    };
  });
  holdToReportedTimes(calls);
  return calls;
}

/** Two updates for one stop of a loop are its two calls, in order, however late the vehicle is. */
function byPosition(
  datedTrip: DatedTrip,
  stops: StopUpdate[],
  network: Network,
  now: number,
): Map<number, StopUpdate> {
  const { stations } = datedTrip.pattern;
  const updates = new Map<number, StopUpdate>();
  for (const stop of stops) {
    const position = positionOf(datedTrip, stop, network, now);
    if (position === undefined) continue;
    const rival = updates.get(position);
    const later = rival ? stations.indexOf(stations[position], position + 1) : -1;
    const earlier = rival && position > 0
      ? stations.lastIndexOf(stations[position], position - 1)
      : -1;
    if (later < 0 && earlier >= 0) updates.set(earlier, rival!);
    updates.set(later < 0 ? position : later, stop);
  }
  return updates;
}

/** A delay that is carried forward cannot put a call after one that is reported further on. */
function holdToReportedTimes(calls: LiveCall[]): void {
  let next = Infinity;
  for (const call of calls.toReversed()) {
    if (call.arrival === undefined || call.departure === undefined) continue;
    if (call.departureBasis === "carried") call.departure = Math.min(call.departure, next);
    if (call.arrivalBasis === "carried") call.arrival = Math.min(call.arrival, call.departure);
    next = call.arrival;
  }
}

function lateness({ time, delay }: StopEvent, due: number): number | undefined {
  return time === undefined ? delay : time - due;
}
