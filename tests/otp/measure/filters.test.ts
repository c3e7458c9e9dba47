import assert from "node:assert/strict";
import { clusteredDifferenceInterval, percentOf } from "../../../lib/statistics.ts";
import { assertWarns, counts, HEADER, toolsFor, toolsForRows, trip } from "../support.ts";

const tools = toolsFor([
  `${HEADER},depot,driver,direction,passengers`,
  `${trip("a", 900, { day: "2026-06-26", hour: 7 })},North,Ana,In,30`,
  `${trip("b", 0, { day: "2026-06-27", hour: 9 })},North,Bo,Out,10`,
  `${trip("c", 0, { day: "2026-07-01", hour: 23, route: "R-2" })},South,,In,`,
  "d,2026-07-01,R-2,V,00:30,00:45,01:30,,South,Bo,Out,5",
].join("\n"));

Deno.test("each filter keeps the trips that it says", async () => {
  const cases = [
    [{ depot: "north" }, 2],
    [{ driver: "Bo" }, 2],
    [{ direction: "in", routes: ["1", "2"] }, 2],
    [{ days: "weekend" }, 1],
    [{ exclude_dates: ["2026-07-01", "2026-06-26"] }, 1],
    [{ from_time: "7am", to_time: "09:00" }, 2],
    [{ from_time: "22:00", to_time: "01:00" }, 2],
  ];
  for (const [args, trips] of cases) {
    assert.equal((await tools.summary(args)).total_trips, trips, JSON.stringify(args));
  }
  assert.match(await tools.refusal({ to_time: "soon" }), /to_time is "soon"/);
  assert.match(await tools.refusal({ depot: "East" }), /No depot.*North/);
});

Deno.test("measured on departure, a blank arrival is no fault", async () => {
  assert.deepEqual(counts(await tools.summary()), [4, 3, 1]);
  const summary = await tools.summary({ measure_on: "departure" });
  assert.deepEqual([...counts(summary), summary.max_delay_min], [4, 4, 1, 15]);
  const departures = toolsFor("route,scheduled_departure,actual_departure\n1,08:00,08:01");
  assert.match(await departures.refusal({ measure_on: "arrival" }), /leave out measure_on/);
});

Deno.test("groups by name and month, in pages", async () => {
  const keys = async (args) => (await tools.breakdown(args)).groups.map(({ key }) => key);
  assert.deepEqual(await keys({ by: "month" }), ["2026-06", "2026-07"]);
  assert.deepEqual(await keys({ by: "driver" }), ["Ana", "Bo", "(no driver)"]);
  assert.deepEqual(await keys({ by: "driver", limit: 1, offset: 1 }), ["Bo"]);
  assertWarns(await tools.breakdown({ by: "hour" }), /only cancelled or quarantined trips: 00:00/);
});

Deno.test("passengers weigh the late share, and a half-seen route says so", async () => {
  const summary = await tools.summary();
  assert.deepEqual([summary.passenger_late_pct, summary.scored_pct], [75, 75]);
  assertWarns(summary, /leaves out 1 valid trip/);
  assertWarns(await tools.rank({ min_trips: 1 }), /a good place says little: R-2 \(50%\)/);
});

Deno.test("only all is 100% and only none is 0%", () => {
  assert.deepEqual([0, 1, 2499, 2500].map((part) => percentOf(part, 2500)), [0, 0.1, 99.9, 100]);
});

Deno.test("CSV has its headers even when empty, and no text in it is a formula", async () => {
  const formulas = toolsForRows([trip("=1+1", 900, { route: "@x", vehicle: "-y" })]);
  const { csv } = await formulas.late({ format: "csv" });
  assert.match(csv, /^trip_id,.*,source_file,source_line\r\n"'=1\+1",2026-06-15,"'@x","'-y",/);
  assert.match(
    (await formulas.rank({ format: "csv" })).csv,
    /^rank,.*late_pct_interval_low.*timepoints_visits.*\r\n$/,
  );
});

Deno.test("unchanged service is seldom called different, and a real change mostly is", () => {
  let seed = 7;
  const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
  const week = (usual) =>
    Array.from({ length: 5 }, () => {
      const share = usual + 0.1 * random() + (random() < 0.1 ? 0.3 : 0);
      return {
        hits: Array.from({ length: 300 }, random).filter((each) => each < share).length,
        tries: 300,
      };
    });
  const calledDifferent = (change) =>
    Array.from({ length: 300 }, () => clusteredDifferenceInterval(week(0.05 + change), week(0.05)))
      .filter(([low, high]) => low > 0 || high < 0).length / 300;
  assert.ok(calledDifferent(0) < 0.07);
  assert.ok(calledDifferent(0.3) > 0.8);
  assert.equal(clusteredDifferenceInterval(week(0).slice(0, 1), week(0.5).slice(0, 1)), null);
});
