import assert from "node:assert/strict";
import { join } from "node:path";
import { Engine } from "../../db/engine.ts";
import { parseDay } from "../../domain/calendar-day.ts";
import { subtractSpans } from "../../domain/time-span.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import { BUCKETS } from "../../history/prediction-accuracy.ts";
import { HistoryStore } from "../../history/store/history-store.ts";
import { RIVERTON_TRIPS } from "./agency/riverton.ts";
import { startWithAgency } from "./pretend-agency.ts";

export const ZONE = "America/New_York";
export const DAY_ONE = parseDay("2025-10-06");
export const NOON = Date.parse("2025-10-06T12:00:00-04:00") / 1000;

/** A visit so many seconds after noon, or at an unknown time. */
export function visit(trip, sequence, stop, seconds, others = {}) {
  const time = seconds === null ? null : NOON + seconds;
  return {
    service_date: DAY_ONE,
    trip_id_performed: trip,
    trip_stop_sequence: sequence,
    route_id: "R",
    direction_id: "0",
    vehicle_id: null,
    stop_id: stop,
    schedule_arrival_time: null,
    schedule_departure_time: null,
    actual_arrival_time: time,
    actual_departure_time: time,
    schedule_relationship: "Scheduled",
    time_source: time === null ? null : "stopped",
    trip_id_scheduled: null,
    is_last_stop: false,
    predicted_arrival_0_3: null,
    predicted_arrival_3_6: null,
    predicted_arrival_6_10: null,
    predicted_arrival_10_15: null,
    ...others,
  };
}

/** An empty store in a folder of its own. */
export async function tempHistory() {
  const dataDir = await Deno.makeTempDir();
  return {
    dataDir,
    store: new HistoryStore(new Engine(dataDir)),
    files: (kind, city = "town") =>
      [...Deno.readDirSync(join(dataDir, "history/v1", city, kind))].map(({ name }) => name).sort(),
    [Symbol.asyncDispose]: () => Deno.remove(dataDir, { recursive: true }),
  };
}

/** A generator of numbers from 0 up to 1. */
export function seeded(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

export const TODAY = parseDay("2026-09-15");
const zone = new TimeZone(ZONE);
export const midnightOf = (day) => zone.instantAt(day * 86_400);

/**
 * Records Riverton's days up to yesterday. `late(trip, day, position)` gives a call's delay in
 * seconds, null if it is not made, or NaN if its time is unknown. Nothing is seen in `coverageGaps`.
 */
export async function recordRiverton(
  store,
  { days = 21, late = () => 0, coverageGaps = [], trips = RIVERTON_TRIPS } = {},
) {
  const heard = subtractSpans(
    [{ from: midnightOf(TODAY - days), to: midnightOf(TODAY) }],
    coverageGaps,
  );
  const visits = Array.from({ length: days + 1 }, (_, back) => TODAY - 1 - back).flatMap((day) =>
    trips.flatMap((trip) =>
      trip.calls.flatMap(({ stop, seconds }, at) => {
        const due = midnightOf(day) + seconds;
        const delay = late(trip, day, at);
        const time = due + (delay || 0);
        if (delay === null || !heard.some(({ from, to }) => time >= from && time < to)) return [];
        return visit(trip.id, at + 1, stop, Number.isNaN(delay) ? null : time - NOON, {
          schedule_relationship: Number.isNaN(delay) ? "Missing" : "Scheduled",
          service_date: day,
          route_id: trip.route,
          direction_id: `${trip.direction}`,
          schedule_arrival_time: due,
          schedule_departure_time: due,
          trip_id_scheduled: trip.id,
          ...Number.isNaN(delay)
            ? {}
            : Object.fromEntries(BUCKETS.map(({ column }) => [column, due])),
          is_last_stop: at === trip.calls.length - 1,
        });
      })
    )
  );
  const coverage = heard.map((span) => ({ routes: null, ...span }));
  assert.ok((await store.append("riverton", { timeZone: ZONE, visits, coverage })).ok);
}

/** Headway with a pretend agency, and Riverton's history as `recordRiverton` makes it. */
export async function startWithHistory(history = {}, options = {}) {
  const kept = await tempHistory();
  await recordRiverton(kept.store, history);
  const settings = { DATA_DIR: kept.dataDir, ...options.settings };
  const headway = await startWithAgency({ ...options, settings });
  return {
    ...headway,
    async [Symbol.asyncDispose]() {
      await headway.stop();
      await kept[Symbol.asyncDispose]();
    },
  };
}
