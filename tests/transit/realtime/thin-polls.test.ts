import assert from "node:assert/strict";
import { NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { mtaPath, mtaTrain, punctualTrains } from "../../support/agency/mta.ts";
import { realtimeFeed } from "../../support/agency/realtime.ts";
import { WMATA, wmataTrains } from "../../support/agency/wmata.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const NUMBERED = punctualTrains().filter(({ line }) => /^[1-7]/.test(line));

/** A line's status after each copy of the numbered lines' feed, given as its age and its trains. */
async function statusesAfter(line, copies) {
  await using headway = await startWithAgency({
    files: { [mtaPath("subway-alerts")]: realtimeFeed([]) },
  });
  const statuses = [];
  for (const [age, keep] of copies) {
    const trains = NUMBERED.filter(keep).flatMap((one) => mtaTrain(one.line, one.stops, one));
    headway.agency.files[mtaPath("gtfs")] = realtimeFeed(trains, NOW_SECONDS - age);
    headway.skip(40);
    statuses.push((await headway.call("get_line_status", { city: "nyc", line })).lines[0].status);
  }
  return statuses;
}

const all = () => true;
const noOnes = ({ line }) => line !== "1";

Deno.test("a line that drops out of one copy is still running, and out of two is suspended", async () => {
  assert.deepEqual(await statusesAfter("1", [[50, all], [40, noOnes], [30, all]]), [
    "good",
    "good",
    "good",
  ]);
  assert.deepEqual(await statusesAfter("1", [[50, all], [40, noOnes], [30, noOnes]]), [
    "good",
    "good",
    "suspended",
  ]);
});

Deno.test("a third of every line missing from one copy lengthens no headway", async () => {
  const twoInThree = (_, index) => index % 9 > 2;
  assert.deepEqual(await statusesAfter("2", [[40, twoInThree]]), ["long_gaps"]);
  assert.deepEqual(await statusesAfter("2", [[50, all], [40, twoInThree]]), ["good", "good"]);
});

Deno.test("one thin copy that is fetched twice is still one", async () => {
  assert.deepEqual(await statusesAfter("1", [[50, all], [40, noOnes], [40, noOnes]]), [
    "good",
    "good",
    "good",
  ]);
});

Deno.test("a copy from minutes ago does not vouch for a line that has gone", async () => {
  assert.equal((await statusesAfter("1", [[280, all], [10, noOnes]]))[1], "suspended");
});

Deno.test("Washington's plans ride out a thin copy too", async () => {
  await using headway = await startWithAgency();
  const plan = async () =>
    (await headway.call("plan_trip", { city: "dc", from: "Bethesda", to: "Union Station" }))
      .itineraries[0].legs;
  const before = await plan();
  Object.assign(headway.agency.files, wmataTrains(({ route }) => route !== "RED"));
  headway.skip(40);
  assert.deepEqual(await plan(), before);
  assert.equal(headway.agency.count(WMATA.tripUpdates), 2);
});
