import assert from "node:assert/strict";
import { assertWarns, counts, toolsFor, toolsForRows, trip } from "../support.ts";

const BERLIN = { timezone: "Europe/Berlin" };
const NEW_YORK = { timezone: "America/New_York" };

/** One trip's arrival delay in minutes, or its reasons for quarantine. */
async function verdict(day, times, profile) {
  const tools = toolsForRows([`T,${day},R,V,${times.join()}`], profile);
  const [quarantined] = (await tools.quality()).quarantined;
  return quarantined?.reasons.join() ?? (await tools.summary()).max_delay_min;
}
const on = (day, ...clocks) => clocks.map((clock) => `${day}T${clock}`);

Deno.test("a clock time past midnight belongs to the day nearest its schedule", async () => {
  assert.equal(await verdict("2026-06-15", ["23:00", "23:00", "23:45", "00:15"]), 30);
  assert.equal(await verdict("2026-06-15", ["23:30", "23:30", "00:10", "23:58"]), -12);
  assert.equal(await verdict("2026-06-15", ["00:02", "23:59", "00:40", "00:41"]), 1);
});

Deno.test("a clock time is from 6 hours before its schedule to 18 after", async () => {
  for (const [actual, minutes] of [["06:00", -6 * 60], ["05:59", 18 * 60 - 1]]) {
    assert.equal(await verdict("2026-06-15", ["05:00", "05:00", "12:00", actual]), minutes);
  }
});

Deno.test("hours from 24 belong to the next day", async () => {
  assert.equal(await verdict("2026-06-15", ["23:00", "23:00", "24:15", "23:59"]), -16);
  const [late] = (await toolsForRows(["T,2026-06-15,R,V,24:10,24:10,25:00,01:20"]).late()).trips;
  assert.deepEqual([late.service_date, late.actual_arrival], ["2026-06-15", "2026-06-16T01:20:00"]);
});

Deno.test("times of a clock-change day are not counted from midnight", async () => {
  const rows = { seconds: "19800,19800,23400,24600", hhmm: "0530,530,0630,650" };
  for (const [clock, times] of Object.entries(rows)) {
    const { trips } = await toolsForRows([`T,2021-03-28,R,V,${times}`], { ...BERLIN, clock })
      .late();
    assert.equal(Date.parse(trips[0].scheduled_arrival) / 1000, 1616905800, clock);
  }
  assert.equal(await verdict("2021-03-28", ["01:00", "01:00", "01:55", "03:05"], BERLIN), 10);
  assert.equal(
    await verdict("2021-03-28", ["01:00", "01:00", "01:55", "02:05"], BERLIN),
    "impossible_time",
  );
});

Deno.test("in the hour that autumn repeats, a time needs its offset", async () => {
  const day = "2026-11-01";
  const marked = on(day, "01:30:00-04:00", "01:30:00-04:00", "01:30:00-05:00", "01:32:00-05:00");
  assert.equal(await verdict(day, marked, NEW_YORK), 2);
  assert.equal(await verdict(day, marked), "mixed_offsets");
  const bare = on(day, "00:30", "00:30", "01:30", "01:32");
  assert.equal(await verdict(day, bare, NEW_YORK), "ambiguous_local_time");
});

Deno.test("day and hour are the operator's, not UTC's", async () => {
  const text =
    "route,scheduled_departure,actual_departure\n1,2026-07-02T02:00:00Z,2026-07-02T02:01:00Z";
  const local = await toolsFor(text, NEW_YORK).breakdown({ by: "hour" });
  assert.deepEqual([local.period.from, local.groups[0].key], ["2026-07-01", "22:00"]);
  assertWarns(await toolsFor(text).breakdown({ by: "hour" }), /in UTC/);
});

Deno.test("offsets left on winter time are caught by the declared zone", async () => {
  const day = "2026-07-01";
  const stale = on(day, "08:00:00+01:00", "08:00:00+02:00", "09:00:00+02:00", "09:05:00+02:00");
  assert.equal(await verdict(day, stale, BERLIN), "mixed_offsets");
  assert.equal(
    await verdict(day, ["08:00", "08:00", "09:00", `${day}T09:05+01:00`], BERLIN),
    "mixed_offsets",
  );
  assert.equal(await verdict(day, ["08:00", "08:00", "09:00", `${day}T07:05Z`], BERLIN), 5);
  assert.equal(await verdict(day, ["08:00", "08:00", "09:00", `${day}T07:05Z`]), "mixed_offsets");
  assertWarns(await toolsForRows([trip("T", 0)], BERLIN).summary(), /1 row whose times all carry/);
});

Deno.test("lateness is judged once, in seconds, and rounded only to be shown", async () => {
  const tools = toolsForRows([trip("a", 600), trip("b", 601), trip("c", 246)]);
  const { trips } = await tools.late();
  assert.deepEqual(trips.map((each) => [each.trip_id, each.arrival_delay_min]), [["b", 10]]);
  assert.equal((await tools.summary({ late_threshold_min: 4.1 })).late_trips, 2);
});

Deno.test("day and month have one order in a file, or the setting is asked for", async () => {
  const rows = (...days) => days.map((day, at) => `${at},${day},R,V,08:00,08:00,09:00,09:00`);
  const days = async (tools) => (await tools.summary()).by_day.map((day) => day.date);
  assert.deepEqual(await days(toolsForRows(rows("02/01/2014", "31/12/2012"))), [
    "2012-12-31",
    "2014-01-02",
  ]);
  assert.deepEqual(await days(toolsForRows(rows("02/01/2014", "12/31/2012"))), [
    "2012-12-31",
    "2014-02-01",
  ]);
  assert.match(await toolsForRows(rows("02/01/2014")).refusal(), /"02\/01\/2014".*date_order/);
  assert.match(await toolsForRows(rows("13/01/2014", "01/13/2014")).refusal(), /date_order/);
  assert.deepEqual(await days(toolsForRows(rows("02/01/2014"), { date_order: "mdy" })), [
    "2014-02-01",
  ]);

  const provenLate = toolsForRows(rows(...Array(5000).fill("02/01/2014"), "12/31/2012"));
  assert.deepEqual(await days(provenLate), ["2012-12-31", "2014-02-01"]);
  assert.deepEqual(counts(await provenLate.summary()), [5001, 5001, 0]);
});

Deno.test("an impossible date or time is never rolled over", async () => {
  const due = on("2023-02-28", "08:00", "08:00", "09:00");
  const impossible = [
    "2023-02-30T09:00:00",
    "2023-02-29 09:00",
    "2023-02-28T08:60:00",
    "2023-02-28T09:00:60",
    "2023-02-28T25:00:00",
    "2023-02-28T09:00:00+25:00",
    "2023-02-28 13:00 PM",
    "2023-02-28",
    "2023-O2-28T09:00:00",
    "1970-01-01T00:00:00",
    "32400",
    "00:00.0",
    "#VALUE!",
  ];
  for (const time of impossible) {
    assert.equal(await verdict("2023-02-28", [...due, time]), "impossible_time", time);
  }
  assert.equal(await verdict("2023-02-30", [...due, due[2]]), "impossible_time");
  assert.equal(await verdict("2023-2-28", [...due, "2023-2-28 9:07"]), 7);
});

Deno.test("a placeholder for an unknown time is flagged, and set aside once declared", async () => {
  for (const unknown of ["00:00:00", "2026-06-16 00:00:00"]) {
    const times = ["20:00", "20:00", "21:30", unknown];
    assertWarns(await toolsForRows([`T,2026-06-15,R,V,${times}`]).summary(), /exactly midnight/);
    assert.equal(
      await verdict("2026-06-15", times, { placeholders: ["00:00:00"] }),
      "missing_time",
    );
  }
  assertWarns(await toolsForRows([trip("T", 86_400)]).summary(), /1 trip over 3 hours/);
});

Deno.test("only like events are compared, and the answer names the columns", async () => {
  const text = "line,gate_due,gate_out,wheels_off\n1,08:00,08:15,08:24";
  const columns = { route_id: "line", scheduled_departure: "gate_due" };
  const summary = await toolsFor(text, { columns: { ...columns, actual_departure: "gate_out" } })
    .summary();
  assert.deepEqual([summary.max_delay_min, summary.rule.measured_on], [15, "departure"]);
  assert.match(summary.rule.text, /gate_out minus gate_due/);
  const unlike = toolsFor(text, { columns: { ...columns, actual_arrival: "wheels_off" } });
  assert.match(await unlike.refusal(), /like with like/);
});

Deno.test("an arrival before its departure is set aside, unless the profile allows it", async () => {
  const times = on("2026-06-15", "10:00", "10:00", "09:30", "09:45");
  assert.equal(await verdict("2026-06-15", times), "arrival_before_departure");
  assert.equal(await verdict("2026-06-15", times, { allow_arrival_before_departure: true }), 15);
});
