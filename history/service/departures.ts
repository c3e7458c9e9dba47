import type { Database } from "../../db/database.ts";
import { isOneOf, jsonRows, parquet } from "../../db/sql.ts";
import type { Schedule } from "../../domain/schedule.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { Directory } from "../../transit/places/directory.ts";
import { platformNamed } from "../../transit/realtime/find-trip.ts";
import { BUCKETS, type PredictionCounts } from "../prediction-accuracy.ts";
import { withPredictions } from "../store/visit-file.ts";

/** A trip as the measures read it, whether it ran or was only promised. Ids are the feed's. */
export interface TripTimes {
  /** -1 where the feed gave none. */
  direction: number;
  stopIds: readonly string[];
  stationIds: readonly string[];
  /** Added to `times`. */
  start: number;
  /** When it left each stop, or reached its last. */
  times: readonly number[];
  /** Positions at which no rider could board. */
  noPickup: readonly number[];
  /** Positions whose time is only a guess. */
  guessed: readonly number[];
  /** For a trip that ran: how long it stood at each stop, and how the predictions for each fared. */
  dwells?: ArrayLike<number>;
  scores?: ArrayLike<number>;
  ran?: Outcome;
}

export interface Outcome {
  isMatched: boolean;
  /** Some of its line's trips matched a timetable that day. */
  isMatchable: boolean;
  /** At its last stop. NaN when that is not known. */
  delay: number;
  /** At its first. */
  startDelay: number;
  hasEnded: boolean;
}

/** One service day's trips, by line. */
export type TripsByLine = Map<string, TripTimes[]>;

/** Which line a route is, and which station a stop. Undefined for a stop that is no station. */
export interface Names {
  lineOf(routeId: string): string;
  stationOf(stopId: string): string | undefined;
}

const NONE: readonly number[] = [];

/** By the day's own timetable, and else by today's. */
export function namesOf({ patterns }: Schedule, { network, lines }: Directory): Names {
  const routes = new Map(patterns.map(({ routeId, lineId }) => [routeId, lineId]));
  const stations = new Map<string, string>();
  for (const { stopIds, stationIds } of patterns) {
    stopIds.forEach((id, at) => stations.set(id, stationIds[at]));
  }
  return {
    lineOf(routeId) {
      const line = network.lineOfRoute(routeId);
      return routes.get(routeId) ?? (line ? lines.base(line).feedId : routeId);
    },
    stationOf: (stopId) => stations.get(stopId) ?? platformNamed(stopId, network)?.station.feedId,
  };
}

export function scheduledTrips({ origin, patterns }: Schedule, lineId: string): TripTimes[] {
  return patterns.filter((pattern) => pattern.lineId === lineId).flatMap((pattern) => {
    const { direction, stopIds, stationIds, trips } = pattern;
    const last = stopIds.length - 1;
    const noPickup = [...pattern.noPickup, last];
    const timings = pattern.timings.map((timing) =>
      stopIds.map((_, at) => timing[2 * at + +(at < last)])
    );
    return trips.start.map((start, at) => ({
      direction,
      stopIds,
      stationIds,
      start: origin + start,
      times: timings[trips.timing[at]],
      noPickup,
      guessed: NONE,
    }));
  });
}

/** Two bits for each bucket: the lower if a prediction was kept, and the higher if it was near enough. */
const SCORE = BUCKETS.map(({ column, early, late }, at) =>
  `if(${column} IS NULL, 0, if(epoch(actual_arrival_time) - epoch(${column}) BETWEEN ${-early} AND ${late}, 3, 1) << ${
    2 * at
  })`
).join(" + ");

export function addScore(counts: PredictionCounts, score: number): void {
  BUCKETS.forEach((_, at) => counts.add(at, score >> 2 * at & 1, score >> 2 * at + 1 & 1));
}

/** Ids cross from the engine as numbers, many times faster than as text. */
const idsByHash = new Map<number, string>();
const hashOf = (column: string): string => `(hash(${column}) >> 12)::DOUBLE`;

/** The trips in one day's file of visits: of these routes, or of all. */
export async function recordedTrips(
  database: Database,
  path: string,
  routeIds: readonly string[] | undefined,
  names: Names,
): Promise<TripsByLine> {
  const [isAsked, routes] = isOneOf("route_id", routeIds);
  const visits = withPredictions(
    `FROM ${parquet("path")} WHERE ${isAsked} AND schedule_relationship <> 'Skipped'`,
  );
  const { route, stop, trip, direction, time, isLast, isMatched, delay, lateOut, dwell, score } =
    await database.columns(
      `SELECT ${hashOf("route_id")} AS route, ${hashOf("stop_id")} AS stop,
      ${
        hashOf("trip_id_performed")
      } AS trip, coalesce(try_cast(direction_id AS DOUBLE), -1) AS direction,
      coalesce(epoch(if(is_last_stop, coalesce(actual_arrival_time, actual_departure_time),
        coalesce(actual_departure_time, actual_arrival_time))), 'NaN') AS time,
      is_last_stop::DOUBLE AS isLast, (trip_id_scheduled IS NOT NULL)::DOUBLE AS isMatched,
      coalesce(time - epoch(schedule_arrival_time), 'NaN') AS delay,
      coalesce(time - epoch(schedule_departure_time), 'NaN') AS lateOut,
      coalesce(time - epoch(actual_arrival_time), 0) AS dwell, (${SCORE})::DOUBLE AS score
    FROM ${visits}`,
      { path, ...routes },
    );
  if ([route, stop].some((column) => column.some((hash) => !idsByHash.has(hash)))) {
    const ids = await jsonRows<{ id: string | null; hash: number }>(
      database,
      `SELECT id, ${hashOf("id")} AS hash
      FROM (SELECT DISTINCT unnest([route_id, stop_id]) AS id FROM ${visits})`,
      { path, ...routes },
    );
    for (const { id, hash } of ids) idsByHash.set(hash, id ?? "");
  }

  const byLine: TripsByLine = new Map();
  // A file keeps each trip's rows together, in running order.
  for (let first = 0, end = 0; first < trip.length; first = end) {
    const [stopIds, stationIds, times]: [string[], string[], number[]] = [[], [], []];
    const noPickup: number[] = [];
    const ran: Outcome = {
      isMatched: false,
      isMatchable: false,
      delay: NaN,
      startDelay: lateOut[first],
      hasEnded: false,
    };
    for (; trip[end] === trip[first] && route[end] === route[first]; end++) {
      const stopId = idsByHash.get(stop[end])!;
      const stationId = names.stationOf(stopId);
      if (isLast[end] || stationId === undefined) noPickup.push(times.length);
      stopIds.push(stopId);
      stationIds.push(stationId ?? stopId);
      times.push(time[end]);
      ran.isMatched ||= isMatched[end] === 1;
      if (isLast[end] && time[end]) Object.assign(ran, { hasEnded: true, delay: delay[end] });
    }
    getOrInsert(byLine, names.lineOf(idsByHash.get(route[first])!), () => [])
      .push(
        withGuesses({
          direction: direction[first],
          stopIds,
          stationIds,
          start: 0,
          times,
          noPickup,
          guessed: NONE,
          dwells: dwell.slice(first, end),
          scores: score.slice(first, end),
          ran,
        }),
      );
  }
  for (const trips of byLine.values()) {
    const isMatchable = trips.some(({ ran }) => ran!.isMatched);
    for (const { ran } of trips) ran!.isMatchable = isMatchable;
  }
  return byLine;
}

/**
 * A call at an unknown time, by a vehicle that was seen before and after, is put in its share of the
 * time between. That tells well enough which headway it split. Other unknown times stay NaN.
 */
function withGuesses(trip: TripTimes & { times: number[] }): TripTimes {
  const { times } = trip;
  const guessed: number[] = [];
  for (let at = 0, known = -1; at < times.length; at++) {
    if (Number.isNaN(times[at])) continue;
    for (let lost = known + 1; known >= 0 && lost < at; lost++) {
      times[lost] = Math.floor(
        times[known] + (times[at] - times[known]) * (lost - known) / (at - known),
      );
      guessed.push(lost);
    }
    known = at;
  }
  return guessed.length > 0 ? { ...trip, guessed } : trip;
}
