import assert from "node:assert/strict";
import { weekdayOf } from "../../domain/calendar-day.ts";
import { ServiceTotals } from "../../history/service/totals.ts";
import { verdictOf } from "../../history/service/verdict.ts";
import { midnightOf, seeded, startWithHistory, TODAY } from "../support/history.ts";
import { startWithAgency } from "../support/pretend-agency.ts";

const MONDAY = TODAY - 1;
const HOUR = 3600;
const startOf = (trip) => trip.calls[0].seconds;
const isOdd = (trip) => Math.floor(startOf(trip) / 600) % 2 === 1;

Deno.test("with no history, both tools say how to get some", async () => {
  await using headway = await startWithAgency();
  assert.match(
    await headway.refusal("get_service_history", { city: "nyc" }),
    /deno task import nyc --last 28/,
  );
  const journey = { city: "riverton", from: "Northgate", to: "Zoo", arriveBy: "09:00" };
  assert.match(await headway.refusal("when_to_leave", journey), /can set RECORD_CITIES=riverton/);
});

Deno.test("what really ran", async (t) => {
  const hole = { from: midnightOf(MONDAY - 3) + 12 * HOUR, to: midnightOf(MONDAY - 3) + 14 * HOUR };
  await using headway = await startWithHistory({
    coverageGaps: [hole],
    late(trip, day) {
      const isBetween = (from, to) => startOf(trip) >= from * HOUR && startOf(trip) < to * HOUR;
      // Monday's southbound Amber trains bunch into gaps of 4 and 16 minutes.
      if (trip.route === "1") {
        return day === MONDAY && trip.direction === 0 && isOdd(trip) ? 360 : 0;
      }
      if (day === MONDAY - 4 && isBetween(8, 9)) return null;
      return day === MONDAY - 1 && isBetween(10, 16) ? null : 0;
    },
  });
  const ask = (args) => headway.call("get_service_history", { city: "riverton", ...args });
  const on = (date) => ({ from: date, to: date });

  await t.step("a railway on time waits half its gap, and the closed night is no gap", async () => {
    const { overall, coverage, verdict, footnotes } = await ask({
      line: "Amber",
      from: "2026-09-08",
      to: "2026-09-09",
    });
    assert.deepEqual(overall, {
      trips: 468,
      meanWaitMinutes: 5,
      anyLineWaitMinutes: null,
      scheduledTrips: 468,
      deliveredPct: 100,
      p90WaitMinutes: 9,
      predictionAccuracyPct: 100,
      longestGapMinutes: 10,
      scheduledWaitMinutes: 5,
      excessWaitMinutes: 0,
      closedPct: 0,
      endToEndMinutes: 9,
      onTimePct: 100,
      matchedPct: 100,
    });
    assert.deepEqual([coverage, verdict], [{ recordedPct: 100, gaps: [] }, "usual"]);
    assert.match(footnotes.join(), /100% of the time asked about was recorded.*inferred/);
  });
  await t.step("bunching lengthens the wait, by direction and against the usual", async () => {
    const monday = { line: "Amber", ...on("2026-09-14"), fromTime: "07:00", toTime: "10:00" };
    const { overall, usual, verdict, groups } = await ask({
      ...monday,
      station: "Town Hall",
      direction: "Harbour",
    });
    assert.deepEqual([overall.meanWaitMinutes, overall.p90WaitMinutes, overall.excessWaitMinutes], [
      6.8,
      14,
      1.8,
    ]);
    assert.deepEqual([overall.trips, overall.onTimePct, usual.meanWaitMinutes, verdict], [
      18,
      50,
      5,
      "worse",
    ]);
    assert.deepEqual([groups[0].key, groups[0].usualMeanWaitMinutes], ["2026-09-14", 5]);
    assert.equal((await ask({ ...monday, direction: "north" })).overall.meanWaitMinutes, 5);
    const stations = (await ask({ ...monday, by: "station" })).groups;
    assert.deepEqual([stations.at(0).key, stations.at(-1).key], ["NGT", "HAR"]);
  });
  await t.step("a dead recorder is a coverage gap, not a dead railway", async () => {
    const { overall, coverage } = await ask(on("2026-09-11"));
    assert.deepEqual([overall.meanWaitMinutes, overall.longestGapMinutes, overall.closedPct], [
      5,
      10,
      0,
    ]);
    assert.deepEqual(coverage, {
      recordedPct: 91.7,
      gaps: [{ from: "2026-09-11T12:00:00-04:00", to: "2026-09-11T14:00:00-04:00", lines: null }],
    });
    const { groups } = await ask({
      ...on("2026-09-11"),
      by: "hour",
      fromTime: "11:00",
      toTime: "15:00",
    });
    assert.deepEqual(groups.map(({ key }) => key), ["11:00", "14:00"]);
    const unrecorded = await ask(on("2026-07-01"));
    assert.deepEqual([unrecorded.overall.meanWaitMinutes, unrecorded.verdict], [null, "unknown"]);
    assert.match(unrecorded.warnings[0], /Nothing was recorded.*says nothing of what ran/);
  });
  await t.step("a dead railway counts, even if it died before the hours asked about", async () => {
    const { overall } = await ask({
      station: "Westfield",
      ...on("2026-09-10"),
      fromTime: "08:05",
      toTime: "09:05",
    });
    assert.deepEqual([overall.trips, overall.meanWaitMinutes, overall.longestGapMinutes], [
      0,
      30,
      70,
    ]);
  });
  await t.step("a closure is told apart from the waits, and is never usual", async () => {
    const { overall, verdict, warnings } = await ask({ line: "Teal", ...on("2026-09-13") });
    assert.deepEqual([overall.meanWaitMinutes, overall.longestGapMinutes, verdict], [
      5,
      10,
      "worse",
    ]);
    assert.ok(Math.abs(overall.closedPct - 31.9) < 0.2, `${overall.closedPct}`);
    assert.match(warnings.join(), /The longest was 6 hours on the Teal/);
  });
  await t.step("days, hours past midnight and pages narrow it", async () => {
    const weekend = await ask({
      line: "Amber",
      days: "weekend",
      fromTime: "23:00",
      toTime: "01:00",
      limit: 1,
    });
    assert.deepEqual([weekend.groups.map(({ key }) => key), weekend.nextOffset], [
      ["2026-09-12"],
      1,
    ]);
    assert.deepEqual((await ask({})).groups.map(({ name }) => name), ["Amber", "Teal"]);
  });
  await t.step("bad arguments are named", async () => {
    for (
      const [args, expected] of [
        [{ from: "2026-02-30" }, /Cannot read from/],
        [{ from: "2026-09-10", to: "2026-09-01" }, /is before from/],
        [{ from: "2027-01-01" }, /in the future/],
        [{ from: "2020-01-01" }, /366 days at most/],
        [{ compareFrom: "2026-09-10" }, /overlap 2026-09-09 to 2026-09-15/],
        [{ compareTo: "soon" }, /Cannot read compareTo/],
        [{ agency: "ferry" }, /has no agency/],
        [{ fromTime: "teatime" }, /Cannot read fromTime/],
        [{ ...on("2026-09-14"), days: "weekend" }, /No time that has passed fits/],
        [{ line: "'; DROP TABLE visits" }, /No line matches/],
        [{ direction: "north" }, /needs a line or a station/],
      ]
    ) {
      assert.match(
        await headway.refusal("get_service_history", { city: "riverton", ...args }),
        expected,
      );
    }
  });
});

Deno.test("an unchanged week is seldom called different, and a worse one usually is", () => {
  const random = seeded(7);
  const verdicts = (factor) =>
    Array.from({ length: 400 }, () => {
      const totals = new ServiceTotals("day");
      for (let day = 0; day < 35; day++) {
        const noise = 1 + 0.2 * (random() + random() - 1);
        const gap = 600 * noise * (weekdayOf(day) > 4 ? 1.5 : 1) * (day >= 28 ? factor : 1);
        const tally = Object.assign(totals.day(day), { askedSeconds: 1, coveredSeconds: 1 });
        tally.headways.actual.add(gap);
      }
      const slots = [...totals.days.keys()].map((day) => ({
        day,
        kind: weekdayOf(day) > 4 ? "sunday" : "weekday",
        period: day < 28 ? 1 : 0,
      }));
      return verdictOf(totals, { slots }).verdict;
    });
  const share = (all, wanted) => all.filter((verdict) => verdict === wanted).length / all.length;
  assert.ok(share(verdicts(1), "usual") >= 0.92);
  assert.ok(share(verdicts(1.15), "worse") >= 0.9);
  assert.ok(share(verdicts(0.85), "better") >= 0.9);
});

Deno.test("a train that the feed lost for a while makes no long gap, unless it never came back", async () => {
  const isLost = (trip) => trip.id === "1-0-09:08";
  await using headway = await startWithHistory({
    days: 3,
    late(trip, day, position) {
      if (!isLost(trip) || position === 0) return 0;
      if (day === MONDAY) return position < trip.calls.length - 1 ? NaN : 0;
      return day === MONDAY - 1 ? NaN : 0;
    },
  });
  const ask = (date) =>
    headway.call("get_service_history", {
      city: "riverton",
      line: "Amber",
      station: "Town Hall",
      from: date,
      to: date,
    });
  const lost = await ask("2026-09-14");
  assert.deepEqual([lost.overall.longestGapMinutes, lost.overall.meanWaitMinutes], [10, 5]);
  assert.match(lost.footnotes.join(), /Left out of the waits: 2 headways next to a vehicle/);
  assert.equal((await ask("2026-09-13")).overall.longestGapMinutes, 20);
});

Deno.test("a closure that runs into a coverage gap still counts, and trips count alike however grouped", async () => {
  const sunday = midnightOf(MONDAY - 1);
  await using headway = await startWithHistory({
    days: 10,
    coverageGaps: [{ from: sunday + 15 * HOUR, to: sunday + 17 * HOUR }],
    late: (trip, day) =>
      day === MONDAY - 1 && startOf(trip) >= 10 * HOUR && startOf(trip) < 16 * HOUR ? null : 0,
  });
  const ask = (by) => headway.call("get_service_history", { city: "riverton", line: "Amber", by });
  const { overall } = await ask("day");
  assert.equal(overall.longestGapMinutes, 10);
  // Five of the six recorded days' 114 scheduled hours.
  assert.ok(Math.abs(overall.closedPct - 4.5) < 0.3, `${overall.closedPct}`);
  assert.equal((await ask("station")).overall.trips, overall.trips);
});

Deno.test("otp_by_stop gives the same waits, though the trips that never ran left no visits", async () => {
  await using headway = await startWithHistory({
    days: 3,
    late: (trip, day) =>
      day === MONDAY && startOf(trip) >= 8 * HOUR && startOf(trip) < 9.5 * HOUR ? null : 0,
  });
  const day = { from: "2026-09-14", to: "2026-09-14" };
  const { overall } = await headway.call("get_service_history", {
    city: "riverton",
    line: "Amber",
    station: "Town Hall",
    direction: "Harbour",
    ...day,
  });
  const { stops } = await headway.call("otp_by_stop", {
    dataset: "riverton",
    route: "Amber",
    direction: "0",
    ...day,
  });
  const row = stops.find(({ stop }) => stop.startsWith("Town Hall"));
  assert.deepEqual([row.mean_wait_min, row.excess_wait_min, row.scheduled_gap_min], [
    overall.meanWaitMinutes,
    overall.excessWaitMinutes,
    10,
  ]);
  assert.ok(row.excess_wait_min > 3.5);
});
