import { trimmed } from "../../../lib/collections.ts";
import { perValue } from "../../../lib/memo.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import {
  isTimed,
  type LiveCall,
  type LiveTrip,
  type LiveTrips,
  type TimedCall,
  type TimedTrip,
  type TimedTrips,
} from "../../realtime/live-trips.ts";
import { copyOf } from "../../realtime/unreported-call.ts";
import { DatedTripSet, headwayOf } from "../../timetable/dated-trips.ts";
import { withKnockOnDelays } from "./knock-on.ts";

/** What riders see of a feed: no cancelled or left-over trips, and no stops that will not be made. */
export const timedTrips = perValue(async (feed: LiveTrips): Promise<TimedTrips> => {
  const informative = feed.trips.filter(saysSomething);
  const listed = (await mapInTurns(informative, (trip) => forRiders(trip, feed.isComplete)))
    .filter((trip) => trip !== undefined);
  const spokenFor = new DatedTripSet();
  for (const { datedTrip } of informative) if (datedTrip) spokenFor.add(datedTrip);
  // The subway runs extra trains under the ids of timetabled ones.
  const distinct = feed.isComplete ? listed : withoutRepeats(listed);
  const trips = feed.time === undefined
    ? distinct
    : await withKnockOnDelays(distinct, spokenFor, feed.time);
  for (const alike of Map.groupBy(trips, ({ id }) => id).values()) {
    if (alike.length > 1) { for (const trip of alike) trip.hasNamesake = true; }
  }
  const byLine = Map.groupBy(trips, ({ line }) => line);
  return {
    ...feed,
    trips,
    onLine: (line) => byLine.get(line) ?? [],
    cancelled: informative.flatMap(({ isCancelled, datedTrip }) =>
      isCancelled && datedTrip ? [datedTrip] : []
    ),
    spokenFor,
  };
});

/** A trip may be listed under two vehicles, as one relieves another. The one that is heard from stands. */
function withoutRepeats(trips: TimedTrip[]): TimedTrip[] {
  const seen = new DatedTripSet();
  const doubt = ({ isHeldOver, lastHeard }: TimedTrip): number =>
    Number(isHeldOver || lastHeard !== undefined);
  return trips.sort((a, b) => doubt(a) - doubt(b)).filter(({ datedTrip }) => {
    // Vehicles on a headway only stand for the nearest dated trip, and may share one.
    if (!datedTrip || headwayOf(datedTrip)) return true;
    const isFirst = !seen.has(datedTrip);
    seen.add(datedTrip);
    return isFirst;
  });
}

/** A trip that only repeats the timetable is left to the timetable. */
function saysSomething({ isCancelled, hasSteps, calls, datedTrip }: LiveTrip): boolean {
  const differs = (call: LiveCall): boolean => {
    const { position = -1 } = call;
    return isTimed(call) || call.isSkipped ||
      call.platform !== datedTrip?.pattern.platforms[position] ||
      call.pickup === datedTrip.pattern.noPickup.includes(position) ||
      call.dropOff === datedTrip.pattern.noDropOff.includes(position);
  };
  const hasOtherVehicle = hasSteps !== undefined &&
    hasSteps !== Boolean(datedTrip?.pattern.hasSteps);
  return isCancelled || hasOtherVehicle || calls.some(differs);
}

function forRiders(trip: LiveTrip, isComplete: boolean): TimedTrip | undefined {
  if (trip.isCancelled || trip.isLeftOver) return undefined;
  const calls = servedCalls(trip, isComplete);
  const last = calls.pop();
  if (!last) return undefined;
  const destination = trip.endsAt ?? last.station;
  const end = copyOf(last, last.arrival, last.departure);
  end.pickup &&= last.station !== destination;
  calls.push(end);
  return { ...trip, calls: trimmed(calls), destination };
}

/** A call with no prediction keeps its planned time, as far as the predictions around it allow. */
function servedCalls({ calls, tracked }: LiveTrip, isComplete: boolean): TimedCall[] {
  const first = calls.find(isTimed);
  // A vehicle that is early has passed the stops before its first prediction early too.
  const lead = Math.min(0, first ? first.arrival - (first.scheduledArrival ?? first.arrival) : 0);
  const served: TimedCall[] = [];
  let isBeforeFirst = first !== undefined;
  for (const call of calls) {
    isBeforeFirst &&= call !== first;
    if (call.isSkipped) continue;
    if (isTimed(call)) {
      served.push(call);
      continue;
    }
    // A complete feed drops only the stops that are behind the vehicle.
    if (call.scheduledArrival === undefined || isBeforeFirst && tracked && isComplete) continue;
    const shift = isBeforeFirst && tracked ? lead : 0;
    const arrival = Math.max(call.scheduledArrival + shift, served.at(-1)?.departure ?? 0);
    const departure = Math.max(arrival, (call.scheduledDeparture ?? call.scheduledArrival) + shift);
    served.push(copyOf(call, arrival, departure));
  }
  return served;
}
