import { MINUTE } from "../../lib/clock.ts";
import { hasNotStarted, nextCall } from "../../transit/realtime/progress.ts";
import {
  isPredicted,
  timekeepingOf,
  type TripInstance,
  wholeTrip,
} from "../../transit/realtime/trip-instances.ts";
import { departureAt } from "../../transit/timetable/dated-trips.ts";
import type { Mode } from "../../transit/timetable/modes.ts";
import type { Line } from "../../transit/timetable/network.ts";
import { TIMETABLE } from "../service/day-runs.ts";
import type { Estimate } from "./estimate.ts";
import type { RunningTimes } from "./running-times.ts";

// When one vehicle will reach a stop: from where it is, by the running times of the past.
// docs/aboard.md says where each figure here comes from.

/** The share of a run's time that is the agency's own, which knows of today's changes. */
const AGENCY_SHARE = 0.1;
/** When the agency allows this much more than the usual, it knows of a hold or of works, and is believed. */
const FORESEEN = { seconds: 120, share: 0.25 };
/** Delays along a trip go together, so its spread grows a little faster than independent ones would. */
const GROWTH = 0.16;
/** The median, and the reach on each side, in spreads of the runs ahead. */
const RUNS = { middle: -0.05, early: 0.7, late: 1.17 };
/** For a segment with no history, and the least for any. */
const UNKNOWN_VARIANCE = 30 ** 2;
const LEAST_VARIANCE = 10 ** 2;
/** The reach of the next stop's own time: in seconds, and in variances of the run into that stop. */
const NEXT_STOP = { early: 32, late: 48, earlyShare: 0.2, lateShare: 2, timedLateShare: 0.6 };
/** The least reach of a first departure. */
const START = { early: 20, late: 130 };
/** A vehicle that is seen standing has this much of its usual dwell still to come. */
const DWELL_LEFT = 0.75;
/** A wait that differs from the usual by more than this is this trip's own. */
const OWN_WAIT_SECONDS = 90;
const KEEP_TO_TIMETABLE: readonly Mode[] = ["rail", "ferry"];

/** One agency's past, as a forecast reads it. */
export interface Past {
  times: RunningTimes;
  lineIdOf(line: Line): string;
  slotAt(time: number): number;
}

export interface CallForecast {
  arrival: Estimate;
  departure: Estimate;
}

/** Undefined where the vehicle's whereabouts, or most of its way, are not known. */
export function forecastCall(
  past: Past,
  piece: TripInstance,
  place: number,
  now: number,
): CallForecast | undefined {
  const trip = wholeTrip(piece);
  const position = piece.offset + place;
  const { stopPattern: { line, platforms }, start, timing } = trip;
  const lineId = past.lineIdOf(line);
  const first = firstKnownCall(trip, now);
  if (first === undefined || position < first) return undefined;
  const origin = leaving(past, trip, first, now);
  let { arrival, departure } = origin;
  let [variance, unknown, usually] = [0, 0, 0];
  for (let at = first + 1; at <= position; at++) {
    const ride = timing[2 * at] - timing[2 * at - 1];
    const wait = timing[2 * at + 1] - timing[2 * at];
    const usual = past.times.between(
      lineId,
      platforms[at - 1].station.feedId,
      platforms[at].station.feedId,
      past.slotAt(departure),
    );
    if (!usual) unknown++;
    const { seconds = ride + wait, dwell = wait } = usual ?? {};
    const leaves = departure + seconds + AGENCY_SHARE * (ride + wait - seconds);
    arrival = Math.max(leaves - dwell, arrival);
    departure = Math.abs(wait - dwell) > OWN_WAIT_SECONDS ? arrival + wait : leaves;
    // Trains and boats that are early wait for their time.
    if (KEEP_TO_TIMETABLE.includes(line.mode)) {
      departure = Math.max(departure, timekeepingOf(trip, at).scheduled ?? 0);
    }
    usually += seconds;
    variance += usual?.variance ?? UNKNOWN_VARIANCE;
  }
  const runs = position - first;
  if (2 * unknown > runs && runs > 1) return undefined;
  const spread = runs === 0 ? 0 : Math.sqrt(variance + LEAST_VARIANCE) * runs ** GROWTH;
  const beyond = timing[2 * position] - timing[2 * first + 1] - (arrival - origin.departure);
  const ordinary = FORESEEN.seconds + FORESEEN.share * usually;
  const belief = runs === 0 ? 0 : Math.min(Math.max(beyond / ordinary - 1, 0), 1);
  arrival += belief * beyond;
  departure += belief * beyond;
  const reach = {
    early: Math.hypot(origin.early, RUNS.early * spread, belief * beyond / 4),
    late: Math.hypot(
      origin.late,
      RUNS.late * spread,
      belief > 0 ? Math.max(1 - belief, 1 / 4) * beyond : 0,
    ),
  };
  const due = KEEP_TO_TIMETABLE.includes(line.mode) && timekeepingOf(trip, position).scheduled ||
    now;
  const notBefore = (time: number, earliest: number): Estimate => {
    const middle = Math.max(time + RUNS.middle * spread, earliest);
    return { time: middle, early: Math.min(reach.early, middle - earliest), late: reach.late };
  };
  const leaves = notBefore(
    departure,
    Math.min(Math.max(due, now), Math.max(start + timing[2 * position + 1], now)),
  );
  // Nobody waits for a vehicle to reach the stop that it starts from.
  return {
    arrival: origin.isStart && runs === 0 ? leaves : notBefore(arrival, now),
    departure: leaves,
  };
}

/** The call that the forecast starts from: the next one that is predicted, or the first of a trip that is yet to start. */
function firstKnownCall(trip: TripInstance, now: number): number | undefined {
  if (!trip.live?.tracked) return trip.start + trip.timing[1] >= now - MINUTE ? 0 : undefined;
  let position = nextCall(trip, now);
  const { length } = trip.stopPattern.platforms;
  while (position < length && !isPredicted(trip, position)) position++;
  return position < length ? position : undefined;
}

interface Origin extends Omit<Estimate, "time"> {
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
    early: Math.hypot(START.early, RUNS.early * spread),
    late: Math.max(START.late, RUNS.late * spread),
    isStart: true,
  };
}

function leaving(past: Past, trip: TripInstance, position: number, now: number): Origin {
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
