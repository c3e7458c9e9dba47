import assert from "node:assert/strict";
import { gtfsZip, shuttleTrips, tripTables } from "../../../support/agency/gtfs.ts";
import { RIVERTON, rivertonTables } from "../../../support/agency/riverton.ts";
import { startWithAgency } from "../../../support/pretend-agency.ts";

/** Amber reaches Town Hall at 4 past each ten minutes; Teal leaves it `wait` minutes later, until 23:30. */
function riverton(wait) {
  const amber = shuttleTrips({
    route: "1",
    stops: ["NGT", "MLN", "TH1", "HAR"],
    everyMinutes: 10,
    firstMinute: 8,
  });
  const teal = shuttleTrips({
    route: "2",
    stops: ["WST", "MLW", "TH2", "ZOO"],
    everyMinutes: 10,
    firstMinute: 8 + wait,
  })
    .filter(({ calls }) => calls[2].seconds <= 23.5 * 3600);
  const zip = gtfsZip({
    ...rivertonTables(),
    ...tripTables([...amber, ...teal]),
    transfers: [{
      from_stop_id: "TH1",
      to_stop_id: "TH2",
      transfer_type: 2,
      min_transfer_time: 120,
    }],
  });
  return startWithAgency({ files: { [RIVERTON.timetable]: zip } });
}

const plan = (headway, args) =>
  headway.call("plan_trip", { city: "riverton", from: "Northgate", to: "Zoo", ...args });
const ridesOf = ({ itineraries: [best] }) => best.legs.filter(({ mode }) => mode === "ride");
const clock = (answer) => ridesOf(answer).map(({ departure }) => departure.slice(8, 16));

Deno.test("late at night", async (t) => {
  await using headway = await riverton(5);

  await t.step("nobody is sent to a change whose last train has gone", async () => {
    const answer = await plan(headway, { departAt: "2026-09-16T23:40" });
    assert.deepEqual(clock(answer), ["17T05:08", "17T05:19"]);
    assert.match(answer.warnings.join(), /last connection has gone/);
  });

  await t.step("last is the last that connects, not the last to leave", async () => {
    const answer = await plan(headway, { departAt: "2026-09-16T20:00", last: true });
    assert.deepEqual(clock(answer), ["16T23:18", "16T23:29"]);
    assert.match(answer.warnings.join(), /none to fall back on/);
  });

  await t.step("a change with three minutes to spare is not tight", async () => {
    assert.equal(ridesOf(await plan(headway, { departAt: "2026-09-16T12:00" }))[1].tight, false);
  });
});

Deno.test("a change with a minute to spare is tight, and minChangeMinutes passes it up", async () => {
  await using headway = await riverton(3);
  const departAt = "2026-09-16T12:00";
  const quick = await plan(headway, { departAt });
  assert.deepEqual([clock(quick), ridesOf(quick)[1].tight], [["16T12:08", "16T12:17"], true]);
  const safe = await plan(headway, { departAt, minChangeMinutes: 6 });
  assert.deepEqual([clock(safe), ridesOf(safe)[1].tight], [["16T12:08", "16T12:27"], false]);
});

Deno.test("in New York", async (t) => {
  await using headway = await startWithAgency();
  const trip = (from, to, args) =>
    plan(headway, { city: "nyc", from, to, departAt: "2026-09-16T12:00", ...args });

  await t.step(
    "a change to the other direction is never timed as across the platform",
    async () => {
      for (let minute = 10; minute < 40; minute += 3) {
        // North on the 1 to 96 St, then south on an express, by way of the stairs.
        const answer = await trip("121", "127", {
          via: "120",
          departAt: `2026-09-16T12:${minute}`,
        });
        const [first, second] = ridesOf(answer);
        assert.ok(Date.parse(second.departure) - Date.parse(first.arrival) >= 120_000);
      }
    },
  );

  await t.step("step-free keeps out of the passage from Times Sq to Port Authority", async () => {
    const usesPassage = ({ itineraries }) =>
      itineraries.some(({ legs }) =>
        legs.some(({ mode, from, to }) => mode === "walk" && [from.id, to.id].includes("A27"))
      );
    assert.ok(usesPassage(await trip("723", "A32", { avoidLines: ["B", "D", "F", "M"] })));
    assert.ok(!usesPassage(await trip("723", "A32", { stepFree: true })));
  });
});
