import { MINUTE } from "../lib/clock.ts";
import { metersBetween, type Point } from "../lib/geography.ts";
import { Course } from "./course.ts";
import type { TripPattern } from "./schedule.ts";

/** A vehicle this close to a stop, along its way, is at it. */
const AT_STOP_METERS = 30;
/** A trip's first and last fixes may be this far short of its ends, as the vehicle changes trips. */
const END_METERS = 150;
const FASTEST_METERS_A_SECOND = 60;
/** For a vehicle whose own speed is not known. */
const USUAL_METERS_A_SECOND = 6;
/** A fix may seem to be this far behind the one before. */
const JITTER_METERS = 50;
/** A time is worked out only from a fix this close to it, and between two that are no further apart. */
const NEAR_SECONDS = 2 * MINUTE;
const LONGEST_SILENCE_SECONDS = 6 * MINUTE;
/** How many places, of the fixes just before, a fix may follow on from. */
const LOOK_BACK = 12;

/** Where a vehicle said that it was. */
export interface Ping extends Point {
  time: number;
}

/** NaN is unknown. */
export interface Passing {
  arrival: number;
  departure: number;
}

interface Fix {
  ping: Ping;
  time: number;
  along: number;
  score: number;
  before: Fix | undefined;
}

/** When a vehicle reached and left each stop of a trip, from its positions in any order. */
export function passingsOf(pattern: TripPattern, pings: readonly Ping[]): Passing[] {
  const course = Course.of(pattern);
  const track = trackOf(course, pings.toSorted((a, b) => a.time - b.time));
  return course.stops.map((along, position) => {
    const isFirst = position === 0;
    const isLast = position === course.stops.length - 1;
    const arrival = isFirst ? NaN : arrivalAt(track, along, isLast);
    const departure = isLast ? NaN : departureFrom(track, along, isFirst);
    return { arrival, departure: departure < arrival ? arrival : departure };
  });
}

/** The longest run of fixes that moves forward along the course. Wild ones, and the way there, fall out. */
function trackOf(course: Course, pings: readonly Ping[]): Fix[] {
  const fixes: Fix[] = [];
  let best: Fix | undefined;
  for (const [at, ping] of pings.entries()) {
    if (ping.time === pings[at - 1]?.time) continue;
    const earlier = fixes.length;
    const leader = best;
    for (const { along, astray } of course.feetOf(ping)) {
      const fix: Fix = { ping, time: ping.time, along, score: 0, before: undefined };
      for (let back = 0; back <= LOOK_BACK; back++) {
        const before = back === 0 ? leader : fixes[earlier - back];
        // No step adds to a score, so one that is already too low need not be measured.
        const score = before && before.score > fix.score
          ? before.score - costOfStep(before, fix)
          : 0;
        if (score <= fix.score) continue;
        fix.score = score;
        fix.before = before;
      }
      fix.score += 1 - (astray / course.tolerance) ** 2 / 2;
      fixes.push(fix);
      if (fix.score > (best?.score ?? 0)) best = fix;
    }
  }
  const track: Fix[] = [];
  for (let fix = best; fix; fix = fix.before) track.push(fix);
  track.reverse();
  for (let at = 1; at < track.length; at++) {
    track[at].along = Math.max(track[at].along, track[at - 1].along);
  }
  return track;
}

/** A step is likelier the nearer its length along the way is to its length as the crow flies. */
function costOfStep(from: Fix, to: Fix): number {
  const meters = to.along - from.along;
  if (
    meters < -JITTER_METERS ||
    meters > JITTER_METERS + FASTEST_METERS_A_SECOND * (to.time - from.time)
  ) return Infinity;
  return Math.min(Math.abs(meters - metersBetween(from.ping, to.ping)) / 400, 0.9);
}

function arrivalAt(track: Fix[], stop: number, isEnd: boolean): number {
  const at = track.findIndex(({ along }) => along >= stop - AT_STOP_METERS);
  const last = track.at(-1);
  if (at < 0) {
    if (!isEnd || !last || !(stop - last.along <= END_METERS)) return NaN;
    // It may have stood there a while, waiting to begin its next trip.
    const stood = track.find(({ along }) => along >= last.along - AT_STOP_METERS)!;
    return Math.round(stood.time + (stop - stood.along) / USUAL_METERS_A_SECOND);
  }
  if (at === 0) return NaN;
  const [before, after] = [track[at - 1], track[at]];
  const speed = after.along > stop + AT_STOP_METERS
    ? speedAfter(track, at - 1)
    : Math.max(speedAfter(track, at - 1), speedAfter(track, at - 2));
  return between(before, after, before.time + (stop - before.along) / speed);
}

function departureFrom(track: Fix[], stop: number, isStart: boolean): number {
  const at = track.findIndex(({ along }) => along > stop + AT_STOP_METERS);
  if (at < 0) return NaN;
  const after = track[at];
  if (at === 0) {
    const meters = after.along - stop;
    const isJustOff = isStart && meters <= END_METERS;
    const moving = track.findLast(({ along }) => along <= after.along + AT_STOP_METERS)!;
    return isJustOff ? Math.round(moving.time - meters / USUAL_METERS_A_SECOND) : NaN;
  }
  const before = track[at - 1];
  const speed = before.along < stop - AT_STOP_METERS
    ? speedAfter(track, at - 1)
    : Math.max(speedAfter(track, at - 1), speedAfter(track, at));
  return between(before, after, after.time - (after.along - stop) / speed);
}

function speedAfter(track: Fix[], at: number): number {
  const [from, to] = [track[at], track[at + 1]];
  return from && to ? (to.along - from.along) / (to.time - from.time) : 0;
}

function between(before: Fix, after: Fix, estimate: number): number {
  const time = Math.round(Math.min(Math.max(estimate, before.time), after.time));
  const isNear = Math.min(time - before.time, after.time - time) <= NEAR_SECONDS;
  return isNear && after.time - before.time <= LONGEST_SILENCE_SECONDS ? time : NaN;
}
