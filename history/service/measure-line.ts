import { Headways, measureHeadways, type StopService } from "../../domain/headways.ts";
import { intersectSpans, joinSpans, type TimeSpan } from "../../domain/time-span.ts";
import { HOUR, MINUTE } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { PredictionCounts } from "../prediction-accuracy.ts";
import { addScore, type TripTimes } from "./departures.ts";

const ON_TIME_SECONDS = 5 * MINUTE;
/** Trips this far around the windows are read, so that a headway across a closed night has both ends. */
const MARGIN_SECONDS = 12 * HOUR;

export interface TripCounts {
  trips: number;
  /** Those on a day when the line had its own timetable, and those of them that it lists. */
  matchable: number;
  matched: number;
  /** Matched trips that were seen to reach their last stop, and those that did so on time. */
  judged: number;
  onTime: number;
}

/** What one line promised and ran around some windows. */
export interface LineService extends Pick<StopService, "covered" | "sureSeconds"> {
  windows: readonly TimeSpan[];
  ran: readonly TripTimes[];
  scheduled: readonly TripTimes[];
  isStandIn: boolean;
  isAsked?(direction: number, stationId: string): boolean;
}

/** One route's departures in one direction from one station. */
export interface RouteDirectionStop extends TripCounts {
  direction: number;
  stationId: string;
  departures: number[];
  guessed: Set<number>;
  scheduled: number[];
  scheduledTrips: number;
  headways: Headways;
  /** By the start of the window that the visits were in. */
  predictions: Map<number, PredictionCounts>;
}

interface Segment {
  direction: number;
  from: string;
  to: string;
  runs: number[];
}

/** A trip's first and last departures among those that are asked about. */
interface Leaving extends TimeSpan {
  trip: TripTimes;
}

export interface MeasuredLine {
  stops: RouteDirectionStop[];
  /** By direction, and then by window. */
  hours: Map<number, Headways[]>;
  closures: (TimeSpan & { stop: RouteDirectionStop })[];
  leavings: Leaving[];
  segments: Segment[];
}

/** `tallyAt` is where each stop's headways are added. */
export function measureLine(
  service: LineService,
  tallyAt: (direction: number, stationId: string) => Headways = () => new Headways(),
): MeasuredLine {
  const { windows, covered, sureSeconds } = service;
  const gathered = gather(service, tallyAt);
  const hours: MeasuredLine["hours"] = new Map();
  const closures = gathered.stops.flatMap((stop) => {
    const ofHours = getOrInsert(hours, stop.direction, () => windows.map(() => new Headways()));
    const [departures, scheduled] = [stop.departures, stop.scheduled].map((times) =>
      Float64Array.from(times).sort()
    );
    return measureHeadways(
      { departures, guessed: stop.guessed, scheduled, covered, sureSeconds },
      windows,
      (window) => [stop.headways, ofHours[window]],
    ).map((closure) => ({ ...closure, stop }));
  });
  return { ...gathered, hours, closures };
}

/** Turns trips into each stop's departures, and counts on the way what needs the trip. */
function gather(
  { windows, covered, ran, scheduled, isAsked }: LineService,
  tallyAt: (direction: number, stationId: string) => Headways,
): Pick<MeasuredLine, "stops" | "leavings" | "segments"> {
  const [start, end] = [windows[0].from, windows.at(-1)!.to];
  const counted = intersectSpans(joinSpans(windows), covered);
  const stops = new Map<number, Map<string, RouteDirectionStop>>();
  const segments = new Map<string, Map<string, Segment>>();
  const leavings: Leaving[] = [];
  for (const trip of [...ran, ...scheduled]) {
    const { direction, stopIds, stationIds, times, noPickup, guessed } = trip;
    const here = getOrInsert(stops, direction, () => new Map());
    const counts = countsOf(trip);
    const leaving = { trip, from: Infinity, to: -Infinity };
    for (let at = 0; at < times.length; at++) {
      const time = trip.start + times[at];
      const stationId = stationIds[at];
      if (!(time > start - MARGIN_SECONDS && time < end + MARGIN_SECONDS)) continue;
      if (noPickup.includes(at) || isAsked?.(direction, stationId) === false) continue;
      const stop = here.get(stationId) ??
        getOrInsert(
          here,
          stationId,
          () => newStop(direction, stationId, tallyAt(direction, stationId)),
        );
      (trip.ran ? stop.departures : stop.scheduled).push(time);
      if (guessed.includes(at)) {
        stop.guessed.add(time);
        continue;
      }
      leaving.from = Math.min(leaving.from, time);
      leaving.to = Math.max(leaving.to, time);
      if (
        time < start || time >= end || !counted.some(({ from, to }) => time >= from && time < to)
      ) continue;
      if (!trip.ran) stop.scheduledTrips++;
      else addCounts(stop, counts);
      if (trip.scores?.[at]) {
        const { from } = windows.find(({ to }) => time < to)!;
        addScore(
          getOrInsert(stop.predictions, from, () => new PredictionCounts()),
          trip.scores[at],
        );
      }
      const run = times[at + 1] - times[at];
      if (!trip.ran || !(run >= 0) || guessed.includes(at + 1) || stopIds[at] === stopIds[at + 1]) {
        continue;
      }
      const [from, to] = [stopIds[at], stopIds[at + 1]];
      const onward = getOrInsert(segments, from, () => new Map());
      getOrInsert(onward, to, () => ({ direction, from, to, runs: [] })).runs.push(run);
    }
    if (leaving.from < end && leaving.to >= start && (counts.trips > 0 || !trip.ran)) {
      leavings.push(leaving);
    }
  }
  return {
    stops: [...stops.values()].flatMap((here) => [...here.values()]),
    leavings: leavings.sort((a, b) => a.from - b.from),
    segments: [...segments.values()].flatMap((onward) => [...onward.values()]),
  };
}

export function noTrips(): TripCounts {
  return { trips: 0, matchable: 0, matched: 0, judged: 0, onTime: 0 };
}

function addCounts(
  total: TripCounts,
  { trips, matchable, matched, judged, onTime }: TripCounts,
): void {
  total.trips += trips;
  total.matchable += matchable;
  total.matched += matched;
  total.judged += judged;
  total.onTime += onTime;
}

function newStop(direction: number, stationId: string, headways: Headways): RouteDirectionStop {
  const lists = {
    departures: [],
    guessed: new Set<number>(),
    scheduled: [],
    predictions: new Map(),
  };
  return { direction, stationId, ...lists, scheduledTrips: 0, headways, ...noTrips() };
}

/** A trip that was seen at a single stop went nowhere, and is not counted. */
export function countsOf({ ran, times }: TripTimes): TripCounts {
  if (!ran || times.findIndex(Number.isFinite) === times.findLastIndex(Number.isFinite)) {
    return noTrips();
  }
  return {
    trips: 1,
    matchable: +ran.isMatchable,
    matched: +ran.isMatched,
    judged: +Number.isFinite(ran.delay),
    onTime: +(ran.delay <= ON_TIME_SECONDS),
  };
}
