import assert from "node:assert/strict";
import { downloadWith } from "../../../transit/feeds/download.ts";
import { TimetableCache } from "../../../transit/timetable/renewal/timetable-cache.ts";
import { DAILY, gtfsZip, NOW, tripTables } from "../../support/agency/gtfs.ts";
import { RIVERTON, RIVERTON_TRIPS, rivertonTables } from "../../support/agency/riverton.ts";
import { compileOnce } from "../../support/compile.ts";
import { startAgency } from "../../support/pretend-agency.ts";

const [HOUR, DAY] = [3600, 86_400];

/** Riverton's timetable, told apart by its first station's name. */
function version(name, { from = 20260101, to = 20261231, ...changes } = {}) {
  const tables = { ...rivertonTables(), calendar: [{ ...DAILY, start_date: from, end_date: to }] };
  tables.stops[0].stop_name = name;
  return gtfsZip({ ...tables, ...changes });
}

/** Instances that share an agency, a store and a clock, which starts on 15 September. */
async function startFleet(first = version("First"), source = {}) {
  const agency = await startAgency({ [RIVERTON.timetable]: first });
  const kv = await Deno.openKv(":memory:");
  let now = Date.parse(NOW);
  function instance() {
    const tasks = [];
    const cache = new TimetableCache({
      storeKey: "riverton",
      name: "the timetable",
      url: agency.url + RIVERTON.timetable,
      download: downloadWith(fetch),
      dialect: {},
      ...source,
    }, {
      clock: () => now,
      transitClock: () => now,
      openKv: () => Promise.resolve(kv),
      inBackground: (task) => tasks.push(task),
      compile: compileOnce,
    });
    const runBackground = () => Promise.all(tasks.splice(0).map((task) => task()));
    const name = async () => (await cache.network({})).value.stations[0].name;
    /** The timetable in force once a question has set off whatever is due. */
    async function settled() {
      await name();
      await runBackground();
      return name();
    }
    return { cache, runBackground, name, settled };
  }
  const records = async (kind) =>
    (await Array.fromAsync(kv.list({ prefix: [] }))).filter(({ key }) => key[4] === kind);
  return {
    agency,
    kv,
    instance,
    records,
    publish: (zip) => agency.files[RIVERTON.timetable] = zip,
    downloads: () => agency.count(RIVERTON.timetable),
    skip: (seconds) => now += seconds * 1000,
    async [Symbol.asyncDispose]() {
      await agency.stop();
      kv.close();
    },
  };
}

Deno.test("a short calendar is renewed before it ends, and its successor waits for its day", async () => {
  await using fleet = await startFleet(version("First", { from: 20260911, to: 20260920 }));
  const one = fleet.instance();
  await one.settled();
  fleet.publish(version("Second", { from: 20260919, to: 20260928 }));
  fleet.skip(DAY);
  await one.settled();
  assert.equal(fleet.downloads(), 1);
  fleet.skip(DAY);
  assert.deepEqual([await one.settled(), fleet.downloads()], ["First", 2]);
  assert.equal(await fleet.instance().settled(), "First");

  fleet.skip(DAY + 15 * HOUR);
  assert.equal(await one.settled(), "First", "23:30 on the 18th");
  fleet.skip(HOUR);
  assert.deepEqual([await one.name(), await fleet.instance().name()], ["Second", "Second"]);
  assert.equal(fleet.downloads(), 2);

  fleet.publish(version("Third", { from: 20260927, to: 20261006 }));
  fleet.skip(6 * DAY);
  assert.deepEqual([await one.settled(), await fleet.instance().name()], ["Second", "Second"]);
  assert.equal((await fleet.records("chunk")).length, 2, "the first one's chunks are gone");
  fleet.skip(2 * DAY);
  assert.equal(await fleet.instance().name(), "Third");
});

Deno.test("a timetable that has not started is better than none, or one that has ended", async () => {
  await using fleet = await startFleet(version("Early", { from: 20260917, to: 20260918 }));
  const one = fleet.instance();
  assert.equal(await one.settled(), "Early");
  fleet.publish(version("Later", { from: 20260925 }));
  fleet.skip(5 * DAY);
  assert.equal(await one.settled(), "Later");
});

const { stop_times: calls } = rivertonTables();
const HALF_EXPORTS = {
  "stop times cut short": [{ stop_times: calls.slice(0, calls.length * 0.9) }, /incomplete/],
  "45% of the trips gone": [
    tripTables(RIVERTON_TRIPS.filter((_, index) => index % 20 < 11)),
    /only 18\d\d trips a week, against 3276/,
  ],
};

for (const [what, [changes, reason]] of Object.entries(HALF_EXPORTS)) {
  Deno.test(`a renewal with ${what} leaves the old timetable, and says why`, async () => {
    await using fleet = await startFleet();
    const one = fleet.instance();
    await one.settled();
    fleet.publish(version("Half", changes));
    fleet.skip(8 * DAY);
    assert.deepEqual([await one.settled(), await fleet.instance().name()], ["First", "First"]);
    assert.match(one.cache.state.failure, reason);
  });
}

Deno.test("a small line that vanishes is doubted, and one that is renumbered is not", async () => {
  const amber = RIVERTON_TRIPS.filter(({ route }) => route === "1");
  const fewTeal = RIVERTON_TRIPS.filter(({ route }) => route === "2").slice(0, 10);
  await using fleet = await startFleet(version("First", tripTables([...amber, ...fewTeal])));
  const one = fleet.instance();
  await one.settled();
  fleet.publish(version("Emptied", tripTables([...amber, { ...fewTeal[0], route: "1" }])));
  fleet.skip(8 * DAY);
  assert.equal(await one.settled(), "First");
  assert.match(one.cache.state.failure, /no trips for line Teal/);
  const routes = rivertonTables().routes.map((route, at) => ({ ...route, route_id: "13"[at] }));
  const trips = [...amber, ...fewTeal.map((trip) => ({ ...trip, route: "3" }))];
  fleet.publish(version("Renumbered", { ...tripTables(trips), routes }));
  fleet.skip(HOUR);
  assert.equal(await one.settled(), "Renumbered");
});

Deno.test("a cut in service is believed after three days, and a damaged file only at the end", async () => {
  for (const [what, days] of [["45% of the trips gone", 3], ["stop times cut short", 101]]) {
    await using fleet = await startFleet();
    await fleet.instance().settled();
    fleet.publish(version("Smaller", HALF_EXPORTS[what][0]));
    fleet.skip(8 * DAY);
    await fleet.instance().settled();
    fleet.skip((days - 2) * DAY);
    assert.equal(await fleet.instance().settled(), "First", what);
    fleet.skip(2 * DAY);
    assert.equal(await fleet.instance().settled(), "Smaller", what);
  }
});

Deno.test("one instance renews while the others wait, and they take its copy", async () => {
  await using fleet = await startFleet();
  const [one, other] = [fleet.instance(), fleet.instance()];
  await one.settled();
  await other.settled();
  fleet.publish(version("Second"));
  fleet.skip(8 * DAY);
  fleet.agency.fault = async () => assert.equal(await other.settled(), "First");
  assert.equal(await one.settled(), "Second");
  fleet.skip(4);
  assert.deepEqual([await other.settled(), fleet.downloads()], ["Second", 2]);
});

Deno.test("a timetable stored by an earlier compiler answers, and is renewed at once", async () => {
  await using fleet = await startFleet();
  await fleet.instance().settled();
  const [{ key, value: { revision: _, ...header } }] = await fleet.records("header");
  await fleet.kv.set(key, header);
  fleet.publish(version("Second"));
  fleet.skip(1);
  const upgraded = fleet.instance();
  assert.deepEqual([await upgraded.name(), await upgraded.settled()], ["First", "Second"]);
  await fleet.instance().settled();
  assert.equal(fleet.downloads(), 2);
});

Deno.test("a stored timetable with a chunk missing or damaged is downloaded again", async () => {
  await using fleet = await startFleet();
  await fleet.instance().settled();
  for (
    const spoil of [(key) => fleet.kv.delete(key), (key) => fleet.kv.set(key, new Uint8Array(9))]
  ) {
    await spoil((await fleet.records("chunk"))[0].key);
    assert.equal(await fleet.instance().name(), "First");
  }
  assert.equal(fleet.downloads(), 3);
});

Deno.test("the chunks of a save that was cut short are cleared by the next", async () => {
  await using fleet = await startFleet();
  await fleet.instance().settled();
  const [{ key }] = await fleet.records("chunk");
  for (let index = 0; index < 25; index++) {
    await fleet.kv.set([...key.slice(0, -2), "abandoned", index], new Uint8Array(1));
  }
  fleet.skip(8 * DAY);
  await fleet.instance().settled();
  assert.equal((await fleet.records("chunk")).length, 1);
});

Deno.test("networkIfReady never waits, and a source may ask to be renewed sooner", async () => {
  await using fleet = await startFleet(version("First"), { renewAfterSeconds: 3 * HOUR });
  const { cache, runBackground } = fleet.instance();
  const name = () => cache.networkIfReady()?.stations[0].name;
  assert.deepEqual([name(), name(), fleet.downloads()], [undefined, undefined, 0]);
  await runBackground();
  assert.deepEqual([name(), fleet.downloads()], ["First", 1]);
  fleet.publish(version("Second"));
  fleet.skip(3 * HOUR + 1);
  assert.equal(name(), "First");
  await runBackground();
  assert.equal(name(), "Second");
});
