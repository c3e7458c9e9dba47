import { globSync } from "node:fs";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { gtfsZip } from "../../support/agency/gtfs.ts";
import { RIVERTON, rivertonTables } from "../../support/agency/riverton.ts";
import { DATA_DIR, startHeadway } from "../../support/headway.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const [HOUR, DAY] = [3600, 86_400];
/** Other tests compile on their own thread. */
const IN_A_WORKER = { compile: undefined };
const names = async (headway) =>
  (await headway.call("get_all_stations", { city: "riverton" })).stations.map(({ name }) => name);

const storedFiles = () => globSync(`${DATA_DIR}/derived/compiled/*/*`);

function renamed() {
  const tables = rivertonTables();
  tables.stops[0].stop_name = "Northgate Park";
  return gtfsZip(tables);
}

Deno.test("one download serves a crowd, and a second instance with no lasting disk finds it in KV", async () => {
  const settings = { DENO_DEPLOY: "1" };
  await using first = await startWithAgency({ platform: IN_A_WORKER, settings });
  await Promise.all(Array.from({ length: 20 }, () => names(first)));
  await using second = await startHeadway({ ...first.agency.settings, ...settings }, {
    kv: first.kv,
  });
  assert.deepEqual(storedFiles(), []);
  assert.equal((await names(second)).length, 8);
  assert.equal(first.agency.count(RIVERTON.timetable), 1);
});

Deno.test("after seven days the old timetable answers while the new one is fetched", async () => {
  await using headway = await startWithAgency({ platform: IN_A_WORKER });
  await names(headway);
  headway.agency.files[RIVERTON.timetable] = renamed();
  headway.skip(6 * DAY);
  await names(headway);
  assert.equal(await headway.runBackground(), 0);
  headway.skip(DAY + 1);
  assert.equal((await names(headway))[0], "Northgate");
  await headway.runBackground();
  assert.equal((await names(headway))[0], "Northgate Park");
  assert.equal(storedFiles().length, 1, "the old file is gone");
});

Deno.test("a stored file serves the next process, and one that is damaged is fetched again", async () => {
  await using first = await startWithAgency();
  await names(first);
  for (const downloads of [1, 2]) {
    await using next = await startHeadway(first.agency.settings);
    assert.equal((await names(next)).length, 8);
    assert.equal(first.agency.count(RIVERTON.timetable), downloads);
    const [path] = storedFiles();
    Deno.writeFileSync(path, Deno.readFileSync(path).fill(7, -200));
  }
});

Deno.test("a broken renewal leaves the old timetable, and is tried once an hour by one instance", async () => {
  await using headway = await startWithAgency({ platform: IN_A_WORKER });
  await using twin = await startHeadway(headway.agency.settings, { kv: headway.kv });
  await names(headway);
  headway.agency.files[RIVERTON.timetable] = renamed().slice(0, 500);
  for (const [seconds, downloads] of [[8 * DAY, 2], [HOUR / 2, 2], [HOUR, 3]]) {
    for (const instance of [headway, twin]) {
      instance.skip(seconds);
      await names(instance);
      await instance.runBackground();
      assert.equal((await names(instance))[0], "Northgate");
    }
    assert.equal(headway.agency.count(RIVERTON.timetable), downloads);
  }
});

Deno.test("a timetable past its calendar is renewed early, and warns meanwhile", async () => {
  await using headway = await startWithAgency({
    settings: { FREEZE_TIME: "2027-02-02T13:00:00Z" },
  });
  const { warnings } = await headway.call("get_route_info", { city: "riverton", routeId: "Amber" });
  assert.match(warnings.join(), /2026-12-29, an ordinary day .* stands in for 2027-02-02/);
  headway.skip(HOUR + 1);
  await names(headway);
  assert.equal(await headway.runBackground(), 1);
});

Deno.test("a renewal that loses most stations is not trusted", async () => {
  await using headway = await startWithAgency({
    files: { "/mta/gtfs_subway.zip": gtfsZip(rivertonTables()) },
  });
  await headway.call("get_all_stations", { city: "nyc" });
  assert.equal(await headway.runBackground(), 1);
  assert.equal((await headway.call("get_all_stations", { city: "nyc" })).totalStations, 496);
  assert.match(await (await fetch(`${headway.url}/health`)).text(), /only 8 of 496 stations/);
});

Deno.test("a first download that fails, or is too large, is an error that heals itself", async () => {
  await using headway = await startWithAgency();
  headway.agency.fault = () => ({ headers: { "content-length": "2000000000" } });
  assert.match(
    await headway.refusal("get_all_stations", { city: "riverton" }),
    /timetable for Riverton.*over 1000 MB/,
  );
  headway.agency.fault = () => undefined;
  headway.skip(600);
  await headway.refusal("get_all_stations", { city: "riverton" });
  assert.equal(
    headway.agency.count(RIVERTON.timetable),
    1,
    "what was refused is not soon fetched again",
  );
  headway.skip(3600);
  assert.equal((await names(headway)).length, 8);
});

Deno.test("the timetable works while KV is down", async () => {
  await using headway = await startWithAgency({
    platform: { openKv: () => Promise.reject(new Error("down")) },
  });
  assert.equal((await names(headway)).length, 8);
});

Deno.test("a network stored in format 1 opens", async () => {
  const stored = {
    format: 1,
    timeZone: "America/New_York",
    stations: [{ id: "A", name: "Alder", lat: 42, lon: -72, complex: 0, stepFree: true }, {
      id: "B",
      name: "Birch",
      lat: 42.1,
      lon: -72,
      complex: 1,
    }],
    platforms: [{ id: "A", station: 0 }, { id: "B", station: 1 }],
    routes: [{ id: "1", shortName: "One", longName: "", color: null, type: 1 }],
    transfers: [{ from: 0, to: 0, seconds: 60 }],
    services: [{ weekdays: 127, start: 20_454, end: 20_818, added: [], removed: [] }],
    patterns: [{
      route: 0,
      direction: 0,
      platforms: [0, 1],
      sequences: [1, 2],
      noPickup: [],
      noDropOff: [],
      timings: [[0, 0, 600, 600]],
      trips: { start: [43_200], timing: [0], service: [0], id: ["noon"] },
    }],
    skippedTrips: 0,
  };
  await using headway = await startWithAgency();
  const source = createHash("sha256").update(`${headway.agency.url}${RIVERTON.timetable} `).digest(
    "hex",
  ).slice(0, 16);
  const prefix = ["v1", "timetable", "riverton", source];
  await headway.kv.set(
    [...prefix, "chunk", "g", 0],
    new Uint8Array(gzipSync(JSON.stringify(stored))),
  );
  await headway.kv.set([...prefix, "header"], {
    generation: "g",
    chunks: 1,
    fetchedAt: Date.now(),
  });
  const { itineraries } = await headway.call("plan_trip", {
    city: "riverton",
    from: "Alder",
    to: "Birch",
    departAt: "2026-09-16T11:45",
  });
  assert.equal(itineraries[0].arrival, "2026-09-16T12:10:00-04:00");
});
