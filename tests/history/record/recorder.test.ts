import assert from "node:assert/strict";
import { unavailable } from "../../../domain/errors.ts";
import { ok } from "../../../domain/result.ts";
import { Outbox } from "../../../history/record/outbox.ts";
import { MIDNIGHT, NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { mtaPath } from "../../support/agency/mta.ts";
import { realtimeFeed } from "../../support/agency/realtime.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { simulateRailway } from "../../support/agency/simulated-railway.ts";
import { WMATA } from "../../support/agency/wmata.ts";
import { NOON, visit } from "../../support/history.ts";
import { assertTrue, recordingBench } from "../../support/recorder.ts";
import { hurryTimers } from "../../support/timers.ts";

const railway = simulateRailway({ days: 2 });

async function poll(bench, minutes, ...recorders) {
  for (let polls = 0; polls < 2 * minutes; polls++) {
    bench.now += 30;
    bench.agency.files[RIVERTON.tripUpdates] = railway.combined(bench.now);
    for (const recorder of recorders) await recorder.step();
  }
}

Deno.test("one recorder holds a city, and another takes over within 20 seconds of its death", async () => {
  await using bench = await recordingBench();
  const first = bench.recorder({ openStore: () => Promise.resolve(bench.history.store) });
  const second = bench.recorder();
  await poll(bench, 2, first, second);
  assert.deepEqual([first.state.state, second.state.state], ["recording", "standby"]);
  assert.equal(bench.agency.count(RIVERTON.tripUpdates), 4);
  first.kill();
  bench.now += 10;
  assert.equal(await second.step(), false);
  bench.now += 9;
  assert.equal(await second.step(), true);
  assert.equal(await first.step(), false);
  assert.match(first.state.failure, /Deno KV/);
  await second.stop();
  assert.equal(await bench.recorder().step(), true, "one that stops hands over at once");
});

Deno.test("a store that fails is shown and tried again, and nothing is lost", async () => {
  await using bench = await recordingBench();
  const { dataDir } = bench.history;
  const recorder = bench.recorder();
  await poll(bench, 6, recorder);
  Deno.renameSync(`${dataDir}/history`, `${dataDir}/aside`);
  Deno.writeTextFileSync(`${dataDir}/history`, "");
  await poll(bench, 15, recorder);
  assert.equal(recorder.state.state, "failing");
  assert.match(recorder.state.failure, /could not be read or written/);
  assert.ok(recorder.state.visitsWaiting > 10);
  Deno.removeSync(`${dataDir}/history`);
  Deno.renameSync(`${dataDir}/aside`, `${dataDir}/history`);
  await poll(bench, 4, recorder);
  assert.equal(recorder.state.state, "recording");
  await recorder.stop();
  const found = await bench.read();
  assert.deepEqual(found.heard, [{ from: NOW_SECONDS + 30, to: bench.now }]);
  assert.ok(assertTrue(found, railway, 40) > 30);
});

Deno.test("a recorder that cannot write hands its city to one that can", async () => {
  await using bench = await recordingBench();
  const stuck = bench.recorder({ openStore: () => Promise.reject(new Error("no disk")) });
  const standby = bench.recorder();
  await poll(bench, 2, stuck, standby);
  assert.equal(standby.state.state, "standby");
  for (let polls = 0; polls < 60 && standby.state.state === "standby"; polls++) {
    await poll(bench, 0.5, stuck, standby);
  }
  await poll(bench, 10, standby, stuck);
  assert.equal(standby.state.state, "recording");
  await standby.stop();
  assert.ok((await bench.read()).visits.length > 0);
});

Deno.test("polling goes on beside a write that hangs", async () => {
  await using bench = await recordingBench();
  using _writeWait = hurryTimers(2000);
  const hang = Promise.withResolvers();
  const recorder = bench.recorder({ openStore: () => hang.promise });
  await poll(bench, 10, recorder);
  assert.equal(bench.agency.count(RIVERTON.tripUpdates), 20);
  hang.resolve(bench.history.store);
  await recorder.stop();
  assert.ok(assertTrue(await bench.read(), railway, 40) > 5);
});

Deno.test("a feed that fails or stands still shows as failing", async () => {
  await using bench = await recordingBench();
  const recorder = bench.recorder();
  await poll(bench, 1, recorder);
  bench.now += 301;
  await recorder.step();
  assert.match(recorder.state.failure, /No feed has moved on/);
  bench.agency.fault = () => ({ status: 503 });
  await poll(bench, 0.5, recorder);
  assert.match(recorder.state.failure, /live feed for Riverton.*503/);
});

Deno.test("an outbox that overflows claims no span that it has dropped visits from", async () => {
  const outbox = new Outbox(3);
  for (const seconds of [0, 100, 200, 300, 400]) {
    const span = { from: NOON + seconds, to: NOON + seconds + 100, routes: null };
    outbox.add({ visits: [visit(`trip ${seconds}`, 1, "A", seconds + 50)], coverage: [span] });
    await outbox.send(() => Promise.resolve(unavailable("full")));
  }
  const batches = [];
  for (const _ of [1, 2]) await outbox.send((batch) => Promise.resolve(ok(batches.push(batch))));
  assert.deepEqual([outbox.dropped, batches.length, batches[0].visits.length], [2, 1, 3]);
  assert.deepEqual(batches[0].coverage, [{ from: NOON + 151, to: NOON + 500, routes: null }]);
});

Deno.test("the recorder and riders share their fetches", async () => {
  await using bench = await recordingBench({ city: "nyc" });
  const city = bench.wire();
  const recorder = bench.recorder({}, city);
  const directory = (await city.directory(city.agencies[0], {})).value;
  const ask = () =>
    city.agencies[0].liveTrips({ directory, now: bench.now, work: {} }, [
      directory.network.linesById.get("G"),
    ]);
  const counts = [];
  for (const [seconds, act] of [[0, "poll"], [5, "ask"], [22, "ask"], [30, "poll"], [60, "poll"]]) {
    bench.now = NOW_SECONDS + seconds;
    await (act === "ask" ? ask() : recorder.step());
    counts.push(bench.agency.count(mtaPath("gtfs-g")));
  }
  assert.deepEqual(counts, [1, 1, 2, 2, 3]);
});

Deno.test("WMATA's trains are recorded with their positions, at a pace that it allows", async () => {
  await using bench = await recordingBench({ city: "dc" });
  const [agency] = bench.wire().agencies;
  const network = (await agency.timetable({})).value;
  const { trips } = (await agency.tracking.readers[0]({ network, now: bench.now }, 15)).value;
  const trip = trips.find(({ tracked }) => tracked);
  const { stopId } = trip.calls.find(({ arrival }) => arrival < NOW_SECONDS + 3600);
  const recorder = bench.recorder({ everySeconds: 0.01 });
  const before = bench.agency.count(WMATA.tripUpdates);
  bench.now += 2;
  for (let polls = 0; polls < 8; polls++, bench.now += 0.125) await recorder.step();
  assert.equal(bench.agency.count(WMATA.tripUpdates) - before, 2);

  bench.now = NOW_SECONDS + 30;
  const listing = { tripId: trip.id };
  bench.agency.files[WMATA.tripUpdates] = realtimeFeed([{
    tripUpdate: { trip: listing, stopTimeUpdate: [{ stopId, arrival: { time: bench.now } }] },
  }], bench.now);
  bench.agency.files["/wmata/gtfs/rail-gtfsrt-vehiclepositions.pb"] = realtimeFeed([{
    vehicle: { trip: listing, stopId, currentStatus: 1, timestamp: bench.now - 7 },
  }], bench.now);
  await recorder.step();
  await recorder.stop();
  const seen = (await bench.read()).visits.filter(({ time_source }) => time_source === "stopped");
  assert.deepEqual(
    seen.map((one) => [one.trip_id_scheduled, one.stop_id, one.actual_arrival_time]),
    [[trip.id, stopId, bench.now - 7]],
  );
});

Deno.test("a day's parts become one file once its last trains have run", async () => {
  await using bench = await recordingBench();
  const recorder = bench.recorder();
  await poll(bench, 8, recorder);
  assert.ok(bench.history.files("visits", "riverton").length > 1);
  bench.now = MIDNIGHT + 31 * 3600;
  await poll(bench, 6, recorder);
  const files = bench.history.files("visits", "riverton");
  assert.equal(files.filter((name) => name.startsWith("2026-09-15")).length, 1);
});
