import assert from "node:assert/strict";
import { PositionFollower } from "../../../history/record/inference/position-follower.ts";
import { compileGtfs } from "../../../transit/timetable/compile/compile.ts";
import { Network } from "../../../transit/timetable/network.ts";
import { gtfsZip } from "../../support/agency/gtfs.ts";
import { at, townTables, trip } from "../../support/agency/town.ts";

Deno.test("positions alone give visits, and a feed that stands still gives no coverage", async () => {
  const zip = gtfsZip(townTables({ trips: [trip("a", "7", "Quay@09:00 Fair@09:10 Zoo@09:20")] }));
  const network = new Network((await compileGtfs(zip, {})).value);
  const follower = new PositionFollower();
  const hear = (time, heard, legs) =>
    follower.observe({
      time,
      network,
      positions: [{ tripId: "a", time: heard, point: { lat: 42 + 0.018 * legs, lon: -72 } }],
    });
  for (let step = -2; step <= 42; step++) {
    const time = at("09:01") + 30 * step;
    assert.ok(hear(time, time, Math.min(Math.max(step / 20, 0), 2)));
    if (step === 10) assert.equal(hear(time + 10, time, 0.5), false);
  }
  const { visits, coverage } = follower.finish();
  assert.deepEqual(visits.map((visit) => visit.actual_arrival_time - visit.schedule_arrival_time), [
    60,
    60,
    60,
  ]);
  assert.deepEqual(coverage, [{ from: at("09:00"), to: at("09:22"), routes: ["7"] }]);
});
