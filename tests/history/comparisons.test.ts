import assert from "node:assert/strict";
import { join } from "node:path";
import { formatDay, isWeekend } from "../../domain/calendar-day.ts";
import { gtfsZip } from "../support/agency/gtfs.ts";
import { RIVERTON, RIVERTON_TRIPS, rivertonTables } from "../support/agency/riverton.ts";
import { recordRiverton, startWithHistory, tempHistory, TODAY } from "../support/history.ts";
import { startWithAgency } from "../support/pretend-agency.ts";

const MONDAY = TODAY - 1;
const LABOR_DAY = TODAY - 8;
const isOdd = (trip) => Math.floor(trip.calls[0].seconds / 600) % 2 === 1;
const on = (day) => ({ from: formatDay(day), to: formatDay(day) });

Deno.test("comparisons", async (t) => {
  // Weekends have half the Amber trains. On Monday its southbound ones lose 3 minutes after their first stop.
  await using headway = await startWithHistory({
    days: 22,
    late(trip, day, position) {
      if (trip.route !== "1") return 0;
      if (isWeekend(day) && isOdd(trip)) return null;
      return day === MONDAY && trip.direction === 0 && position > 0 ? 180 : 0;
    },
  });
  const ask = (args) =>
    headway.call("get_service_history", {
      city: "riverton",
      line: "Amber",
      fromTime: "08:00",
      toTime: "20:00",
      ...args,
    });

  await t.step("the usual has the same kinds of day, in the same proportions", async () => {
    const usual = async (from, to) =>
      (await ask({ from: formatDay(from), to: formatDay(to) })).usual.meanWaitMinutes;
    assert.deepEqual([
      await usual(MONDAY, MONDAY),
      await usual(MONDAY - 2, MONDAY - 1),
      await usual(MONDAY - 1, MONDAY),
    ], [5, 10, 7.5]);
  });
  await t.step("a weekend is never set against weekdays", async () => {
    const { usual, verdict, warnings } = await ask({
      ...on(MONDAY - 1),
      compareFrom: formatDay(LABOR_DAY + 1),
      compareTo: formatDay(LABOR_DAY + 4),
    });
    assert.deepEqual([usual, verdict], [null, "unknown"]);
    assert.match(warnings.join(), /Too few like days/);
  });
  await t.step("trips that never ran are counted against the day's schedule", async () => {
    const { overall } = await ask({ ...on(MONDAY - 1), station: "Town Hall" });
    assert.deepEqual([overall.trips, overall.scheduledTrips, overall.deliveredPct], [72, 144, 50]);
  });
  await t.step("weeks begin on Monday, and each has a usual of its own mix of days", async () => {
    const period = { from: formatDay(MONDAY - 2), to: formatDay(MONDAY) };
    const { groups } = await ask({ ...period, by: "week" });
    assert.deepEqual(
      groups.map((one) => [one.key, one.meanWaitMinutes, one.usualMeanWaitMinutes]),
      [["2026-09-07", 10, 10], ["2026-09-14", 5, 5]],
    );
    assert.deepEqual(
      (await ask({ from: "2026-08-30", by: "month" })).groups.map(({ name }) => name),
      ["August 2026", "September 2026"],
    );
  });
  await t.step(
    "the segment that lost most time is first, from summaries or from visits",
    async () => {
      for (const hours of [{}, { fromTime: undefined, toTime: undefined }]) {
        const [first, second] = (await ask({ ...on(MONDAY), by: "segment", ...hours })).groups;
        assert.deepEqual([first.name, first.runMinutes, first.usualRunMinutes], [
          "Northgate to Mill Lane North",
          6,
          3,
        ]);
        assert.equal(second.runMinutes, second.usualRunMinutes);
      }
    },
  );
  await t.step("summaries give what the visits do", async () => {
    const period = { from: formatDay(MONDAY - 6), to: formatDay(MONDAY), by: "day" };
    const [summed, read] = [
      await ask({ ...period, fromTime: "04:00" }),
      await ask({ ...period, fromTime: "04:01" }),
    ];
    assert.deepEqual([summed.overall, summed.groups], [read.overall, read.groups]);
  });
});

Deno.test("the first of several lines comes sooner than any one", async () => {
  const twin = RIVERTON_TRIPS.filter(({ route }) => route === "1").map((trip) => ({
    ...trip,
    id: `twin ${trip.id}`,
    route: "2",
    calls: trip.calls.map((call) => ({ ...call, seconds: call.seconds + 300 })),
  }));
  await using headway = await startWithHistory({
    days: 2,
    trips: [...RIVERTON_TRIPS.filter(({ route }) => route === "1"), ...twin],
  });
  const { overall } = await headway.call("get_service_history", {
    city: "riverton",
    line: "Amber/Teal",
    station: "Northgate",
    ...on(MONDAY),
    fromTime: "08:00",
    toTime: "10:00",
  });
  assert.deepEqual([overall.meanWaitMinutes, overall.anyLineWaitMinutes], [5, 2.5]);
});

Deno.test("a new timetable changes no past figure", async () => {
  await using kept = await tempHistory();
  await recordRiverton(kept.store, { days: 4, late: (trip) => isOdd(trip) ? null : 0 });
  async function figures(files) {
    await using headway = await startWithAgency({ files, settings: { DATA_DIR: kept.dataDir } });
    const { overall, lines } = await headway.call("get_service_history", {
      city: "riverton",
      ...on(MONDAY - 1),
    });
    return { overall, lines };
  }
  const before = await figures();
  assert.ok(before.overall.deliveredPct < 51 && before.overall.scheduledWaitMinutes === 5);
  const tables = rivertonTables();
  const isKept = ({ trip_id }) => /^1-.*[024]\d$/.test(trip_id);
  const thinner = {
    ...tables,
    routes: tables.routes.slice(0, 1),
    trips: tables.trips.filter(isKept),
    stop_times: tables.stop_times.filter(isKept),
  };
  // Renamed files make the summaries stale, in memory too.
  const folder = join(kept.dataDir, "history/v1/riverton");
  for (const name of kept.files("visits", "riverton")) {
    await Deno.rename(
      join(folder, "visits", name),
      join(folder, "visits", name.replace(/-\w{8}\./, "-00000000.")),
    );
  }
  assert.deepEqual(await figures({ [RIVERTON.timetable]: gtfsZip(thinner) }), before);
  assert.equal(
    kept.files("summary", "riverton").filter((name) => name.startsWith(formatDay(MONDAY - 1)))
      .length,
    1,
  );
});
