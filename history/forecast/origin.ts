import { MINUTE } from "../../lib/clock.ts";
import { hasNotStarted, nextCall } from "../../transit/realtime/progress.ts";
import { isPredicted, type TripInstance } from "../../transit/realtime/trip-instances.ts";
import { departureAt } from "../../transit/timetable/dated-trips.ts";
import { TIMETABLE } from "../service/day-runs.ts";
import type { Estimate } from "./estimate.ts";
import { type Past, UNKNOWN_VARIANCE } from "./running-times.ts";

// Where a forecast starts from: when the vehicle will leave its next stop, and how sure that is.
// docs/aboard.md says where each figure here comes from.

/** The reach of the next stop's own time: in seconds, and in variances of the run into that stop. */
const NEXT_STOP = { early: 32, late: 48, earlyShare: 0.2, lateShare: 2, timedLateShare: 0.6 };
/** The least reach of a first departure, and its reach in spreads of the line's own lateness there. */
const START = { early: 20, late: 130, lateSpreads: 1.3 };
/** A vehicle that is seen standing has this much of its usual dwell still to come. */
const DWELL_LEFT = 0.75;

/** The call that the forecast starts from: the next one that is predicted, or the first of a trip that is yet to start. */
export function firstKnownCall(trip: TripInstance, now: number): number | undefined {
  if (!trip.live?.tracked) return trip.start + trip.timing[1] >= now - MINUTE ? 0 : undefined;
  let position = nextCall(trip, now);
  const { length } = trip.stopPattern.platforms;
  while (position < length && !isPredicted(trip, position)) position++;
  return position < length ? position : undefined;
}

export interface Origin extends Omit<Estimate, "time"> {
  arrival: number;
  departure: number;
  isStart?: boolean;
}

/** Some lines habitually set out late. */
function starting(
  past: Past,
  { datedTrip, stopPattern: { line, platforms } }: TripInstance,
  due: number,
  now: number,
): Origin {
  const usual = datedTrip &&
    past.times.between(
      past.lineIdOf(line),
      TIMETABLE,
      platforms[0].station.feedId,
      past.slotAt(due),
    );
  const spread = Math.sqrt(usual?.variance ?? 0);
  const departure = Math.max(due, now, usual ? departureAt(datedTrip, 0) + usual.seconds : 0);
  return {
    arrival: departure,
    departure,
    early: Math.hypot(START.early, spread),
    late: Math.max(START.late, START.lateSpreads * spread),
    isStart: true,
  };
}

export function leaving(past: Past, trip: TripInstance, position: number, now: number): Origin {
  const { stopPattern: { line, platforms }, start, timing, live } = trip;
  const [due, dueOut] = [start + timing[2 * position], start + timing[2 * position + 1]];
  if (position === 0 && hasNotStarted(trip, now)) {
    return starting(past, trip, dueOut, now);
  }
  const { vehicle, stalledSeconds } = live!;
  const { station } = platforms[position];
  const [lineId, slot] = [past.lineIdOf(line), past.slotAt(now)];
  // Some feeds go on naming the stop that a vehicle has left, with the time that it left.
  const hasLeft = vehicle?.isStopped && platforms.every((one) => one.station !== vehicle.station);
  const sinceLeft = hasLeft
    ? past.times.between(lineId, vehicle.station.feedId, station.feedId, slot)
    : undefined;
  const { dwell = 0, variance = UNKNOWN_VARIANCE } = sinceLeft ??
    past.times.into(lineId, station.feedId, platforms[position + 1]?.station.feedId, slot) ?? {};
  const isStanding = vehicle?.isStopped && vehicle.station === station;

  let departure = dueOut > due ? dueOut : due + (isStanding ? DWELL_LEFT : 1) * dwell;
  if (sinceLeft) departure = vehicle!.time + sinceLeft.seconds;
  const stands = dueOut > due ? dueOut - due : dwell;
  const overdue = sinceLeft ? now - (departure - stands) : (stalledSeconds ?? 0) - MINUTE;
  if (overdue > 0) {
    // The longer a vehicle has been held, the longer it is still likely to be.
    const moves = Math.max(departure, isStanding ? now : now + stands) + 30 + 0.3 * overdue;
    return {
      arrival: moves - stands,
      departure: moves,
      early: 25 + 0.27 * overdue,
      late: 130 + 0.9 * overdue,
    };
  }
  // Where a feed gives no departure, a long stand is unforeseen.
  const lateShare = dueOut === due && dwell >= MINUTE / 2
    ? NEXT_STOP.lateShare
    : NEXT_STOP.timedLateShare;
  return {
    arrival: departure - stands,
    departure,
    early: Math.sqrt(NEXT_STOP.early ** 2 + NEXT_STOP.earlyShare * variance),
    late: Math.sqrt(NEXT_STOP.late ** 2 + lateShare * variance),
  };
}
