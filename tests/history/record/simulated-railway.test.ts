import assert from "node:assert/strict";
import { secondsIn } from "../../../domain/time-span.ts";
import { NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { realtimeFeed } from "../../support/agency/realtime.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { simulateRailway } from "../../support/agency/simulated-railway.ts";
import { assertTrue, POSITIONS, recordingBench } from "../../support/recorder.ts";

/** What the simulated predictions are out by, at the furthest ahead that one is used. */
const WITHIN_SECONDS = 40;

const withPositions = (url) => ({ vehiclePositionsUrl: url + POSITIONS });
const minute = (count) => NOW_SECONDS + count * 60;
const isHeard = (heard, time) => heard.some(({ from, to }) => from <= time && time < to);
const times = (from, to, step = 30) =>
  Array.from({ length: (to - from) / step }, (_, index) => from + index * step);

for (const [seed, hasPositions] of [[1, true], [2, false], [3, true]]) {
  const source = hasPositions ? "positions" : "predictions alone";
  Deno.test(`railway ${seed} gives its true times by ${source}, through dropouts and kills`, async () => {
    const railway = simulateRailway({ seed });
    await using bench = await recordingBench(hasPositions ? { riverton: withPositions } : {});
    const during = (from, to) => bench.now >= minute(from) && bench.now < minute(to);
    bench.agency.fault = (path) => {
      if (path === RIVERTON.timetable) return undefined;
      const feed = path === POSITIONS ? railway.positions : railway.tripUpdates;
      if (during(10, 10.5)) return { status: 503 };
      if (during(14, 14.5)) return { body: feed(bench.now - 90) };
      if (during(20, 28)) return { body: "<html>Sorry</html>" };
      if (during(40, 50)) return { body: feed(minute(40)) };
      if (during(60, 66)) return { body: realtimeFeed([], bench.now) };
      if (during(75, 81)) return { body: feed(bench.now, ({ id }) => id.endsWith("58")) };
      return { body: feed(bench.now) };
    };
    const kills = [minute(92), minute(103.5), minute(117)];
    let recorder = bench.recorder();
    for (bench.now of times(minute(0), minute(130))) {
      await recorder.step();
      if (!kills.includes(bench.now)) continue;
      recorder.kill();
      recorder = bench.recorder();
    }
    await recorder.stop();

    const found = await bench.read();
    assert.ok(assertTrue(found, railway, WITHIN_SECONDS) > 100);
    for (const at of [10.25, 14.25, 35, 55, 70, 85]) {
      assert.ok(isHeard(found.heard, minute(at)), at);
    }
    for (const at of [24, 45, 63, 78]) assert.ok(!isHeard(found.heard, minute(at)), at);
    for (const killed of kills) {
      assert.ok(!isHeard(found.heard, killed), "a kill leaves a hole");
      assert.ok(isHeard(found.heard, killed - 300), "of five minutes at most");
    }
    const sources = new Set(found.visits.map(({ time_source }) => time_source));
    assert.equal(sources.has("stopped"), hasPositions);
  });
}

Deno.test("files give what polling gives, in any order, and a second import adds nothing", async () => {
  const railway = simulateRailway({ seed: 4 });
  const moments = times(minute(0), minute(45));
  await using polled = await recordingBench({ riverton: withPositions });
  const recorder = polled.recorder();
  for (polled.now of moments) {
    polled.agency.files[RIVERTON.tripUpdates] = railway.tripUpdates(polled.now);
    polled.agency.files[POSITIONS] = railway.positions(polled.now);
    await recorder.step();
  }
  await recorder.stop();
  const expected = await polled.read();
  assert.ok(assertTrue(expected, railway, WITHIN_SECONDS) > 60);

  const apart = moments.flatMap((now, index) => [
    [`trips-${index}.pb`, railway.tripUpdates(now)],
    [`vehicles-${index}.pb`, railway.positions(now)],
  ]);
  const together = moments.map((now, index) => [`${index}.pb`, railway.combined(now)]).reverse();
  for (const files of [apart, together]) {
    await using imported = await recordingBench();
    await imported.replay(files);
    assert.deepEqual(await imported.read(), expected);
    await imported.replay(files);
    assert.deepEqual(await imported.read(), expected);
  }
});

Deno.test("snapshots imported over a span that is recorded already count nothing twice", async () => {
  const railway = simulateRailway({ seed: 5 });
  await using bench = await recordingBench();
  for (const [from, to] of [[0, 40], [25.25, 70.25]]) {
    const moments = times(minute(from), minute(to));
    await bench.replay(moments.map((now) => [`${now}.pb`, railway.combined(now)]));
  }
  const found = await bench.read();
  assert.equal(found.heard.length, 1);
  assert.ok(assertTrue(found, railway, WITHIN_SECONDS) > 100);
});

Deno.test("polls two minutes apart leave no coverage gap, and five minutes apart cover nothing", async () => {
  const railway = simulateRailway({ seed: 6 });
  for (const [step, heardSeconds] of [[120, 58 * 60], [300, 0]]) {
    await using bench = await recordingBench();
    const moments = times(minute(0), minute(60), step);
    await bench.replay(moments.map((now) => [`${now}.pb`, railway.combined(now)]));
    const found = await bench.read();
    assert.equal(secondsIn(found.heard), heardSeconds);
    assertTrue({ ...found, heard: [] }, railway, 60);
  }
});

Deno.test("a closed night is covered, and a line that the feed never carries is not", async () => {
  const railway = simulateRailway({ seed: 7, days: 2 });
  await using bench = await recordingBench();
  const moments = times(minute(15.5 * 60), minute(21 * 60), 60);
  const isAmber = ({ route }) => route === "1";
  await bench.replay(moments.map((now) => [`${now}.pb`, railway.combined(now, isAmber)]));
  assert.ok(isHeard((await bench.read("1")).heard, minute(18.5 * 60)));
  assert.deepEqual((await bench.read("2")).heard, []);
});
