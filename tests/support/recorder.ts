import assert from "node:assert/strict";
import { readSettings } from "../../config.ts";
import { formatDay } from "../../domain/calendar-day.ts";
import { coveredSpans } from "../../domain/coverage.ts";
import { CityRecorder } from "../../history/record/city-recorder.ts";
import { replayFiles } from "../../history/record/replay.ts";
import { recordedAgencies } from "../../history/recorded-agency.ts";
import { downloadWith } from "../../transit/feeds/download.ts";
import { FeedRegistry } from "../../transit/feeds/feed-registry.ts";
import { wireCities } from "../../wire-cities.ts";
import { NOW_SECONDS } from "./agency/gtfs.ts";
import { compileOnce } from "./compile.ts";
import { baseSettings } from "./headway.ts";
import { tempHistory } from "./history.ts";
import { startAgency } from "./pretend-agency.ts";

export const POSITIONS = "/riverton/positions.pb";

export const keyOf = ({ service_date, trip_id_performed, stop_id }) =>
  `${formatDay(service_date)} ${trip_id_performed} ${stop_id}`;

/** A city's visits, and when one of its lines was covered. */
export async function readBack(store, city, line) {
  const days = (await store.days(city)).value;
  const visits = [];
  for (const day of days) visits.push(...(await store.visits(city, day)).value);
  const coverage = (await store.coverage(city, { from: -Infinity, to: Infinity })).value;
  return { visits, heard: coveredSpans(coverage, [line]) };
}

/** Every true visit in a span that is claimed as covered is there once, at its true time. */
export function assertTrue({ visits, heard }, { truth }, withinSeconds) {
  assert.equal(new Set(visits.map(keyOf)).size, visits.length, "no visit is there twice");
  const timed = new Map(visits.filter((one) => one.time_source).map((one) => [keyOf(one), one]));
  for (const [key, visit] of timed) {
    const { arrives, leaves, due, isOrigin } = truth.get(key);
    const error = Math.abs(visit.actual_arrival_time - arrives);
    const isExact = visit.time_source === "stopped" && !isOrigin;
    assert.ok(error <= (isExact ? 0 : withinSeconds), `${key} arrives ${error} s out`);
    const departure = visit.actual_departure_time ?? leaves;
    assert.ok(Math.abs(departure - leaves) <= withinSeconds, `${key} leaves ${departure - leaves}`);
    assert.equal(visit.schedule_arrival_time, due);
  }
  const owed = [...truth].filter(([, { arrives }]) =>
    heard.some(({ from, to }) => arrives > from && arrives < to - 90)
  );
  assert.deepEqual(owed.map(([key]) => key).filter((key) => !timed.has(key)), []);
  return owed.length;
}

/** A pretend agency, a store and a clock that a test moves. Use with `await using`. */
export async function recordingBench({ city = "riverton", files, riverton = () => ({}) } = {}) {
  const agency = await startAgency(files);
  agency.setRiverton(riverton(agency.url));
  const history = await tempHistory();
  const kv = await Deno.openKv(":memory:");
  const settings = readSettings({ ...baseSettings(1), ...agency.settings }, "local").value;
  const started = [];
  const bench = { agency, history, kv, now: NOW_SECONDS };
  const clock = () => bench.now * 1000;
  const shared = { clock, transitClock: clock, openKv: () => Promise.resolve(kv) };
  const wire = () =>
    wireCities(settings, {
      ...shared,
      inBackground() {},
      compile: compileOnce,
      download: downloadWith(fetch),
      feeds: new FeedRegistry(clock),
    }).own.find(({ code }) => code === city);
  return Object.assign(bench, {
    wire,
    /** As in a process of its own. `kill()` cuts it off from KV and the store, with no last word. */
    recorder(parts = {}, served = wire()) {
      let isKilled = false;
      const unlessKilled = (part) => () =>
        isKilled ? Promise.reject(new Error("killed")) : Promise.resolve(part);
      const recorder = new CityRecorder(recordedAgencies(served)[0], {
        tidy: ({ id }, openDay) => history.store.merge(id, openDay),
        ...shared,
        everySeconds: 30,
        openKv: unlessKilled(kv),
        openStore: unlessKilled(history.store),
        ...parts,
      });
      started.push(recorder);
      return Object.assign(recorder, {
        kill: () => isKilled = true,
        revive: () => isKilled = false,
      });
    },
    /** Imports snapshots, given by file name. */
    async replay(snapshots) {
      const folder = await Deno.makeTempDir({ dir: history.dataDir });
      for (const [name, body] of snapshots) Deno.writeFileSync(`${folder}/${name}`, body);
      const [first] = wire().agencies;
      const network = (await first.timetable({})).value;
      const target = { id: city, network, agency: first, store: history.store };
      const paths = snapshots.map(([name]) => `${folder}/${name}`);
      return (await replayFiles(target, paths, () => {})).value;
    },
    read: (line = "1") => readBack(history.store, city, line),
    async [Symbol.asyncDispose]() {
      for (const recorder of started) {
        recorder.revive();
        await recorder.stop();
      }
      await agency.stop();
      kv.close();
      await history[Symbol.asyncDispose]();
    },
  });
}
