import {
  timekeepingOf,
  type TripInstance,
  wholeTrip,
} from "../../transit/realtime/trip-instances.ts";
import type { Mode } from "../../transit/timetable/modes.ts";
import type { Estimate } from "./estimate.ts";
import { firstKnownCall, leaving, type Origin } from "./origin.ts";
import { type Past, UNKNOWN_VARIANCE } from "./running-times.ts";

// When one vehicle will reach a stop: from where it is, by the running times of the past.
// docs/aboard.md says where each figure here comes from.

/** The share of a run's time that is the agency's own, which knows of today's changes. */
const AGENCY_SHARE = 0.1;
/** When the agency allows this much more than the usual, it knows of a hold or of works, and is believed. */
const FORESEEN = { seconds: 120, share: 0.25, doubt: 0.25 };
/** Delays along a trip go together, so its spread grows a little faster than independent ones would. */
const GROWTH = 0.16;
/** The median, and the reach on each side, in spreads of the runs ahead. */
const RUNS = { middle: -0.05, early: 0.7, late: 1.17 };

const LEAST_VARIANCE = 10 ** 2;
/** A wait that differs from the usual by more than this is this trip's own. */
const OWN_WAIT_SECONDS = 90;
const KEEP_TO_TIMETABLE: readonly Mode[] = ["rail", "ferry"];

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
  const first = firstKnownCall(trip, now);
  if (first === undefined || position < first) return undefined;
  const origin = leaving(past, trip, first, now);
  const runs = runOn(past, trip, { ...origin, first }, position);
  if (!runs) return undefined;
  const estimate = (time: number, earliest: number): Estimate => {
    const middle = Math.max(time, earliest);
    return {
      time: middle,
      early: Math.min(Math.hypot(origin.early, runs.early), middle - earliest),
      late: Math.hypot(origin.late, runs.late),
    };
  };
  const predicted = trip.start + trip.timing[2 * position + 1];
  const departure = estimate(
    runs.departure,
    Math.max(now, Math.min(heldUntil(trip, position), predicted)),
  );
  // Nobody waits for a vehicle to reach the stop that it starts from.
  const isFirstStop = origin.isStart && position === first;
  return { arrival: isFirstStop ? departure : estimate(runs.arrival, now), departure };
}

/** Trains and boats that are early wait for their time. */
function heldUntil(trip: TripInstance, position: number): number {
  return KEEP_TO_TIMETABLE.includes(trip.stopPattern.line.mode) &&
      timekeepingOf(trip, position).scheduled || 0;
}

/** The times at a later stop, with the reach that the runs there add. */
function runOn(
  past: Past,
  trip: TripInstance,
  origin: Origin & { first: number },
  position: number,
): Origin | undefined {
  const { stopPattern: { line, platforms }, timing } = trip;
  const { first } = origin;
  let { arrival, departure } = origin;
  const runs = position - first;
  if (runs === 0) return { arrival, departure, early: 0, late: 0 };
  const lineId = past.lineIdOf(line);
  let [variance, unknown] = [LEAST_VARIANCE, 0];
  for (let at = first + 1; at <= position; at++) {
    const [from, to] = [platforms[at - 1].station.feedId, platforms[at].station.feedId];
    const usual = past.times.between(lineId, from, to, past.slotAt(departure));
    const wait = timing[2 * at + 1] - timing[2 * at];
    const allowed = timing[2 * at + 1] - timing[2 * at - 1];
    const { seconds = allowed, dwell = wait } = usual ?? {};
    const leaves = departure + seconds + AGENCY_SHARE * (allowed - seconds);
    arrival = Math.max(leaves - dwell, arrival);
    departure = Math.max(
      Math.abs(wait - dwell) > OWN_WAIT_SECONDS ? arrival + wait : leaves,
      heldUntil(trip, at),
    );
    variance += usual?.variance ?? UNKNOWN_VARIANCE;
    if (!usual) unknown++;
  }
  if (2 * unknown > runs && runs > 1) return undefined;
  const spread = Math.sqrt(variance) * runs ** GROWTH;
  const usually = arrival - origin.departure;
  const beyond = timing[2 * position] - timing[2 * first + 1] - usually;
  const belief = Math.min(
    Math.max(beyond / (FORESEEN.seconds + FORESEEN.share * usually) - 1, 0),
    1,
  );
  const later = belief * beyond + RUNS.middle * spread;
  return {
    arrival: arrival + later,
    departure: departure + later,
    early: Math.hypot(RUNS.early * spread, belief * beyond * FORESEEN.doubt),
    late: Math.hypot(
      RUNS.late * spread,
      belief > 0 ? Math.max(1 - belief, FORESEEN.doubt) * beyond : 0,
    ),
  };
}
