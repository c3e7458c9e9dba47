import assert from "node:assert/strict";
import { DAY_ONE, NOON, tempHistory, visit, ZONE } from "../../support/history.ts";

const batch = (visits, coverage = []) => ({ timeZone: ZONE, visits, coverage });
const seen = async (store) =>
  (await store.visits("town", DAY_ONE)).value
    .map((each) => [each.trip_stop_sequence, each.stop_id, each.actual_arrival_time - NOON]);

Deno.test("visits and coverage come back as they were written", async () => {
  await using history = await tempHistory();
  const visits = [
    visit("t1", 1, "A", 0, { schedule_arrival_time: NOON - 30, trip_id_scheduled: "it's" }),
    visit("t1", 2, "B", null, { schedule_relationship: "Missing", is_last_stop: true }),
  ];
  const span = { routes: ["R"], from: NOON, to: NOON + 86_400 };
  assert.ok((await history.store.append("town", batch(visits, [span]))).ok);
  assert.deepEqual((await history.store.visits("town", DAY_ONE)).value, visits);
  assert.deepEqual((await history.store.days("town")).value, [DAY_ONE, DAY_ONE + 1]);
  assert.deepEqual((await history.store.days("other")).value, []);
  const coverage = await history.store.coverage("town", { from: DAY_ONE, to: DAY_ONE + 1 });
  assert.deepEqual(coverage.value, [{ origin: "feed", ...span }]);
});

Deno.test("a later report replaces a visit, before the merge and after it", async () => {
  await using history = await tempHistory();
  const { store } = history;
  await store.append("town", batch([visit("t", 1, "A", 0), visit("t", 2, "B", 100)]));
  await store.append("town", batch([visit("t", 1, "B", 130), visit("t", 2, "C", 200)]));
  await store.append("town", batch([visit("t", 1, "C", null), visit("t", 2, "A", 900)]));
  const expected = [[1, "A", 0], [2, "B", 130], [3, "C", 200], [4, "A", 900]];
  assert.deepEqual(await seen(store), expected);
  await store.merge("town", DAY_ONE);
  assert.equal(history.files("visits").length, 3);
  await store.merge("town", DAY_ONE + 1);
  assert.equal(history.files("visits").length, 1);
  assert.deepEqual(await seen(store), expected);
});

Deno.test("writers, mergers and readers at once lose nothing and repeat nothing", async () => {
  await using history = await tempHistory();
  const { store } = history;
  await Promise.all([0, 1, 2].map(async (writer) => {
    for (let at = 0; at < 5; at++) {
      const span = { routes: null, from: NOON + at * 60, to: NOON + at * 60 + 60 };
      const visits = [visit(`t${writer}`, at, `S${at}`, at * 60)];
      assert.ok((await store.append("town", batch(visits, [span]))).ok);
      await store.merge("town");
    }
  }));
  await store.merge("town");
  assert.equal((await seen(store)).length, 15);
  const coverage = await store.coverage("town", { from: DAY_ONE, to: DAY_ONE });
  assert.deepEqual(coverage.value, [{ origin: "feed", routes: null, from: NOON, to: NOON + 300 }]);
});

Deno.test("a visit that is written again without its timetable keeps its scheduled times", async () => {
  await using history = await tempHistory();
  const promised = {
    schedule_arrival_time: NOON,
    schedule_departure_time: NOON,
    trip_id_scheduled: "t",
  };
  for (const visits of [[visit("t", 1, "A", null, promised)], [visit("t", 1, "A", 30)]]) {
    await history.store.append("town", { timeZone: ZONE, visits, coverage: [] });
  }
  const { value } = await history.store.visits("town", DAY_ONE);
  assert.deepEqual(
    value.map((one) => [one.schedule_arrival_time, one.trip_id_scheduled, one.actual_arrival_time]),
    [[NOON, "t", NOON + 30]],
  );
});

Deno.test("a merge that fails is no failed write", async () => {
  await using history = await tempHistory();
  const append = (at) =>
    history.store.append("town", {
      timeZone: ZONE,
      visits: [visit(`t${at}`, 1, "A", at)],
      coverage: [],
    });
  await append(0);
  const folder = `${history.dataDir}/history/v1/town/visits`;
  for (let part = 10; part < 41; part++) {
    await Deno.writeTextFile(`${folder}/2025-10-06.1000000000000-000000${part}.parquet`, "cut");
  }
  assert.ok((await append(1)).ok);
  assert.equal(history.files("visits").length, 33);
});

Deno.test("one caller's hang-up does not fail another who waits for the same merge", async () => {
  await using history = await tempHistory();
  const { scratch } = history.store.storage;
  const hangUp = Promise.withResolvers();
  const started = Promise.withResolvers();
  const first = scratch.derived(["a"], () => (started.resolve(), hangUp.promise)).catch(() =>
    "gone"
  );
  await started.promise;
  const second = scratch.derived(["a"], (path) => Deno.writeTextFile(path, "whole"));
  await Deno.stat(history.dataDir);
  hangUp.reject(new Error("interrupted"));
  assert.deepEqual([await first, await Deno.readTextFile(await second)], ["gone", "whole"]);
});
