import assert from "node:assert/strict";
import { NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { mtaPath, mtaTrain } from "../../support/agency/mta.ts";
import { realtimeFeed } from "../../support/agency/realtime.ts";
import { WMATA, WMATA_KEY } from "../../support/agency/wmata.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const L_FEED = mtaPath("gtfs-l");
const board = (headway, stationName = "Bedford Av", options) =>
  headway.call("get_station_predictions", { city: "nyc", stationName }, options);

for (
  const [name, fault, cause] of [
    ["an error status", { status: 500 }, /HTTP 500/],
    ["a JSON error with status 200", { body: '{"message":"Forbidden"}' }, /was not the feed/],
    ["a web page", { body: "<html>Sorry</html>" }, /was not the feed/],
    ["an empty body", { body: "" }, /was not the feed/],
    ["a cut body", "cut", /cut short/],
    ["no answer", "stall", /in time/],
    ["a body that stops", "trickle", /in time/],
    ["an endless body", "endless", /over 16 MB/],
  ]
) {
  Deno.test(`${name} ends in the timetable, labelled, then in recovery`, async () => {
    const platform = { agencyDeadlineMs: cause.source === "in time" ? 1000 : undefined };
    await using headway = await startWithAgency({ platform });
    headway.agency.fault = (path) => path === L_FEED ? fault : undefined;
    const { freshness, warnings } = await board(headway);
    assert.equal(freshness.source, "timetable");
    assert.match(warnings.join(), cause);
    headway.agency.fault = () => undefined;
    headway.skip(3);
    assert.equal((await board(headway)).freshness.source, "live");
  });
}

Deno.test("one failed feed leaves the others live, and its lines are named", async () => {
  await using headway = await startWithAgency();
  headway.agency.fault = (path) => path === L_FEED ? { body: "<html>" } : undefined;
  const { predictions, warnings } = await board(headway, "Union Square");
  assert.deepEqual(
    ["6", "L"].map((id) => predictions.some(({ line, tracked }) => line === id && tracked)),
    [true, false],
  );
  assert.match(warnings.join(), /Times for the L come from the timetable/);
});

Deno.test("a crowd costs one fetch of each feed needed, and none of the others", async () => {
  await using headway = await startWithAgency();
  await Promise.all(Array.from({ length: 100 }, () => board(headway)));
  assert.deepEqual(headway.agency.requests.toSorted(), [
    "/mta/Stations.csv",
    mtaPath("subway-alerts"),
    L_FEED,
  ]);
  headway.skip(21);
  await board(headway);
  assert.deepEqual([headway.agency.count(L_FEED), headway.agency.count("/mta/Stations.csv")], [
    2,
    1,
  ]);
});

Deno.test("the last good copy serves for five minutes, with its age", async () => {
  await using headway = await startWithAgency();
  await headway.call("get_incidents", { city: "dc" });
  headway.agency.fault = () => ({ status: 502 });
  headway.skip(120);
  const { freshness, warnings, totalIncidents } = await headway.call("get_incidents", {
    city: "dc",
  });
  assert.deepEqual([freshness.source, totalIncidents], ["stale", 1]);
  assert.ok(freshness.ageSeconds >= 120);
  assert.match(warnings.join(), /2 minutes old, because the agency is having trouble \(HTTP 502\)/);
  headway.skip(200);
  assert.match(await headway.refusal("get_incidents", { city: "dc" }), /HTTP 502/);
});

Deno.test("age runs from the feed's own time, and a frozen feed is not believed", async () => {
  const train = mtaTrain("L", { L08N: 300, L01N: 900 });
  await using headway = await startWithAgency({
    files: { [L_FEED]: realtimeFeed(train, NOW_SECONDS - 61) },
  });
  assert.deepEqual((await board(headway)).freshness, {
    source: "stale",
    asOf: "2026-09-15T08:28:59-04:00",
    ageSeconds: 61,
  });
  headway.agency.files[L_FEED] = realtimeFeed(train, NOW_SECONDS - 3600);
  headway.skip(21);
  assert.match((await board(headway)).warnings.join(), /dated 60 minutes ago.*timetable/);
});

Deno.test("tries at a failing feed are spaced ever wider", async () => {
  let now = 0;
  await using headway = await startWithAgency({ platform: { clock: () => now * 1000 } });
  headway.agency.fault = () => ({ status: 500 });
  const triedAt = [];
  for (; now < 62; now++) {
    await board(headway);
    if (headway.agency.count(L_FEED) > triedAt.length) triedAt.push(now);
  }
  assert.deepEqual(triedAt, [0, 2, 6, 14, 30, 60]);
});

Deno.test("a caller who hangs up stops waiting, and the shared fetch goes on", async () => {
  await using headway = await startWithAgency();
  const [asked, release] = [Promise.withResolvers(), Promise.withResolvers()];
  headway.agency.fault = (path) => path === L_FEED ? (asked.resolve(), release.promise) : undefined;
  const leaver = new AbortController();
  const left = board(headway, "Bedford Av", { signal: leaver.signal, legacy: true });
  await asked.promise;
  const stayed = board(headway);
  leaver.abort();
  await assert.rejects(left, { name: "AbortError" });
  assert.equal((await headway.nextLog()).outcome, "cancelled");
  release.resolve();
  assert.equal((await stayed).freshness.source, "live");
  assert.equal(headway.agency.count(L_FEED), 1);
});

Deno.test("WMATA's key travels in api_key, and a missing or refused one is named but not shown", async () => {
  await using refused = await startWithAgency({ settings: { WMATA_API_KEY: "wrong-key" } });
  const text = await refused.refusal("get_bus_routes");
  assert.match(text, /refused the key; check WMATA_API_KEY/);
  assert.deepEqual([refused.agency.headers[0].api_key, refused.agency.headers[0].authorization], [
    "wrong-key",
    undefined,
  ]);
  assert.doesNotMatch(
    text + refused.logs + await (await fetch(`${refused.url}/health`)).text(),
    /wrong-key/,
  );

  await using keyless = await startWithAgency({ settings: { WMATA_API_KEY: "" } });
  for (
    const [tool, args] of [["search_stations", { city: "dc", query: "Rosslyn" }], [
      "get_bus_stops",
      {},
    ], ["get_train_positions", {}]]
  ) {
    assert.match(await keyless.refusal(tool, args), /developer.wmata.com, set WMATA_API_KEY/);
  }
  assert.deepEqual(keyless.agency.requests, []);
});

Deno.test("WMATA's Retry-After pauses every endpoint", async () => {
  await using headway = await startWithAgency();
  headway.agency.fault = () => ({ status: 429, headers: { "retry-after": "90" } });
  await headway.refusal("get_bus_routes");
  headway.agency.fault = () => undefined;
  headway.skip(60);
  assert.match(await headway.refusal("get_bus_positions"), /asked for a pause/);
  assert.deepEqual(headway.agency.requests, [WMATA.busRoutes]);
  headway.skip(31);
  assert.equal((await headway.call("get_bus_routes")).totalRoutes, 4);
  assert.equal(headway.agency.headers.at(-1).api_key, WMATA_KEY);
});
