import assert from "node:assert/strict";
import { gtfsZip } from "../../../support/agency/gtfs.ts";
import { RIVERTON, rivertonTables } from "../../../support/agency/riverton.ts";
import { startHeadway } from "../../../support/headway.ts";
import { startAgency, startWithAgency } from "../../../support/pretend-agency.ts";

const departAt = "2026-09-16T12:00";
/** 334 m north of Northgate, and 222 m south of Harbour. */
const [HOME, WORK] = ["42.023,-72", "41.978,-72"];
const question = (
  from,
  to,
  args,
) => ["plan_trip", { city: "riverton", from, to, departAt, ...args }];
const told = ({ legs }) =>
  legs.map(({ line, distanceMeters, departure }) =>
    `${departure.slice(11, 19)} ${line ?? `${distanceMeters} m`}`
  );
const linesOf = ({ legs }) => legs.flatMap(({ line }) => line ?? []);

Deno.test("between points", async (t) => {
  await using headway = await startWithAgency();

  await t.step("both walks count in the times, and the next departure is offered", async () => {
    const { itineraries: [best, next] } = await headway.call(...question(HOME, WORK));
    assert.deepEqual(told(best), ["12:00:26 334 m", "12:08:00 1", "12:17:00 222 m"]);
    assert.deepEqual([best.arrival.slice(11, 19), best.walkMinutes], ["12:20:42", 10]);
    assert.deepEqual([next.reason, told(next)[1]], ["next_departure", "12:18:00 1"]);
  });

  await t.step("arriving by a time leaves room for the last walk", async () => {
    const args = { departAt: undefined, arriveBy: "2026-09-16T12:20" };
    const { itineraries: [best] } = await headway.call(...question(HOME, WORK, args));
    assert.equal(told(best)[1], "11:58:00 1");
  });

  await t.step("a short way is walked", async () => {
    const { itineraries: [best] } = await headway.call(...question(HOME, "42.021,-72"));
    assert.deepEqual(told(best), ["12:00:00 222 m"]);
  });

  await t.step(
    "a place out of reach is not covered, and the answer says what would help",
    async () => {
      assert.match(
        await headway.refusal(...question("42.2,-72", WORK)),
        /not covered.*CITIES_FILE/s,
      );
      assert.match(
        await headway.refusal(...question(HOME, WORK, { maxWalkMeters: 300 })),
        /maxWalkMeters/,
      );
      assert.match(await headway.refusal(...question("142,-72", WORK)), /not on the globe/);
    },
  );

  await t.step("an address needs a geocoder", async () => {
    assert.match(
      await headway.refusal(...question("9 Quince Yard", WORK)),
      /looks up no addresses/,
    );
  });

  await t.step("modes keeps to those vehicles", async () => {
    assert.deepEqual(linesOf((await headway.call(...question(HOME, "Zoo"))).itineraries[0]), [
      "1",
      "2",
    ]);
    assert.match(await headway.refusal(...question(HOME, "Zoo", { modes: ["subway"] })), /Zoo/);
  });
});

Deno.test("an address is looked up once, as text, and a far town's street is passed over", async () => {
  const feature = (label, coordinates) => ({
    geometry: { type: "Point", coordinates },
    properties: { label },
  });
  await using agency = await startAgency({
    [`/find?q=${encodeURIComponent("9 Quince Yard & Co #2")}`]: JSON.stringify({
      features: [feature("Elsewhere", [2, 48]), feature("9 Quince Yard, Riverton", [-72, 42.023])],
    }),
  });
  await using headway = await startHeadway({
    ...agency.settings,
    GEOCODER_URL: `${agency.url}/find?q={query}`,
  });
  for (const _ of [1, 2]) {
    const { itineraries: [best], warnings } = await headway.call(
      ...question("9 Quince Yard & Co #2", WORK),
    );
    assert.equal(told(best)[0], "12:00:26 334 m");
    assert.match(warnings.join(), /taken to be the address 9 Quince Yard, Riverton/);
  }
  assert.equal(agency.count("/find"), 1);
  assert.match(
    await headway.refusal(...question("1 Lost Close", WORK)),
    /No data from the geocoder/,
  );
});

Deno.test("a walk names the entrance nearest its other end", async () => {
  const tables = rivertonTables();
  const at = (stop_id, stop_name, stop_lat, location_type) => ({
    stop_id,
    stop_name,
    stop_lat,
    stop_lon: -72,
    location_type,
    parent_station: location_type === 1 ? "" : "N",
  });
  const stops = [
    ...tables.stops.slice(1),
    at("N", "Northgate", 42.02, 1),
    at("NGT", "Northgate", 42.02, 0),
    at("NS", "South stairs", 42.0195, 2),
    at("NN", "North stairs", 42.0205, 2),
  ];
  await using headway = await startWithAgency({
    files: { [RIVERTON.timetable]: gtfsZip({ ...tables, stops }) },
  });
  const entrance = async (from) =>
    (await headway.call(...question(from, WORK))).itineraries[0].legs[0].entrance;
  assert.deepEqual([await entrance(HOME), await entrance("42.018,-72")], [
    "North stairs",
    "South stairs",
  ]);
});

Deno.test("in the built-in cities", async (t) => {
  await using headway = await startWithAgency();
  const plan = (from, to, args) => headway.call(...question(from, to, { city: "nyc", ...args }));

  await t.step("avoidLines is kept off", async () => {
    const { itineraries } = await plan("120", "137", { avoidLines: ["2", "3"] });
    assert.deepEqual(linesOf(itineraries[0]), ["1"]);
    assert.ok(itineraries.flatMap(linesOf).every((line) => !["2", "3"].includes(line)));
  });

  await t.step("via is passed through", async () => {
    const { itineraries: [best] } = await plan("120", "635", { via: "Grand Central" });
    assert.ok(best.legs.some(({ to }) => /Grand Central/.test(to.name)));
  });

  await t.step("an airport with no terminal named says so", async () => {
    assert.match(
      (await plan("Times Square", "JFK")).warnings.join(),
      /terminal that is quickest.*'JFK Airport Terminal 8'/,
    );
  });

  await t.step("the subway has one fare", async () => {
    const { itineraries: [{ fare, fareNote }] } = await plan("120", "137");
    assert.deepEqual([fare.parts, fareNote], [[{ agency: "subway", amount: 3 }], null]);
  });

  await t.step("Washington's fare is the one for that hour", async () => {
    const amount = async (departAt) =>
      (await plan("Metro Center", "Bethesda", { city: "dc", departAt })).itineraries[0].fare.amount;
    assert.deepEqual([
      await amount(departAt),
      await amount("2026-09-16T22:00"),
      await amount("2026-09-19T12:00"),
    ], [3.15, 2.5, 2.5]);
  });
});
