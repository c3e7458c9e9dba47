import assert from "node:assert/strict";
import { gtfsZip } from "../support/agency/gtfs.ts";
import { townTables, trip } from "../support/agency/town.ts";
import { assertWarns, counts, file, folder, toolsFor, toolsOn } from "./support.ts";

const [MON, TUE, WED] = ["2026-06-15", "2026-06-16", "2026-06-17"];
const lines = (...rows) => rows.flat().join("\n");
const timepoints = ({ timepoints: { visits, early, late } }) => [visits, early, late];
const delivery = (score) => [score.scheduled_trips, score.missing_trips, score.delivered_pct];
const zipOf = (trips, more) => file(gtfsZip(townTables({ trips, ...more })), "town.zip");

Deno.test("exports as they come", async (t) => {
  const STOPS = "date,route,trip,stop,scheduled,actual";
  const dated = (...rows) => rows.map((row) => `${MON},7,${row}`);
  const cases = {
    "a departure that is a trip's last row is not forgiven for being early": [
      `${STOPS},is_arrival`,
      dated("a,A,08:00,07:57,FALSE", "b,A,09:00,09:00,FALSE", "b,B,09:30,09:25,TRUE"),
      [2, 2, 0],
      [3, 1, 0],
    ],
    "an arrival and a departure are one visit": [
      `${STOPS},event_type`,
      dated(
        "a,A,08:00,08:00,DEP",
        "a,B,08:10,08:05,ARR",
        "a,B,08:11,08:12,DEP",
        "a,C,08:20,08:35,ARR",
      ),
      [1, 1, 1],
      [3, 0, 1],
    ],
    "they are one trip where no stop is named": [
      "date,route,trip,scheduled,actual,event",
      dated("a,08:00,08:01,Departure", "a,08:30,08:45,Arrival"),
      [1, 1, 1],
      [2, 0, 1],
    ],
    "a stop seen twice was left the second time": [
      STOPS,
      dated("a,A,08:00,07:50", "a,A,08:00,08:01", "a,B,08:20,08:21"),
      [1, 1, 0],
      [2, 0, 0],
    ],
    "a trip cut short is scored where it ended": [
      `${STOPS},status`,
      dated("a,A,08:00,08:00,", "a,B,08:10,08:25,", "a,C,08:20,,Skipped"),
      [1, 1, 1],
      [2, 0, 1],
    ],
    "stops with no trip id are timepoints, and no trips": [
      STOPS,
      dated("a,A,08:00,08:00", "a,B,08:20,08:20", ",A,09:00,09:15", ",B,09:20,09:35"),
      [1, 1, 0],
      [4, 0, 2],
    ],
    "times on a dummy date": [
      STOPS,
      dated(
        "a,A,1900-01-01T23:40:00Z,1900-01-01T23:41:00Z",
        "a,B,1900-01-01T23:55:00Z,1900-01-02T00:09:00Z",
      ),
      [1, 1, 1],
      [2, 0, 1],
    ],
    "times as SAS writes them": [
      STOPS,
      dated(
        "a,A,15JUN2026:08:00:00,15JUN2026:08:00:00",
        "a,B,15JUN2026:08:20:00,15JUN2026:08:31:00",
      ),
      [1, 1, 1],
      [2, 0, 1],
    ],
  };
  for (const [name, [header, rows, trips, visits]] of Object.entries(cases)) {
    await t.step(name, async () => {
      const summary = await toolsFor(lines(header, rows)).summary();
      assert.deepEqual([counts(summary), timepoints(summary)], [trips, visits]);
    });
  }

  await t.step(
    "rows that may be stops are asked about, with a profile that reads them",
    async () => {
      const tools = toolsFor(
        lines(
          "date,route,trip,Wo,scheduled,actual",
          dated("a,Mill,08:00,07:55", "a,Park,08:10,08:22"),
        ),
      );
      const profile = JSON.parse(/\{.*\}/s.exec(await tools.refusal())[0]);
      assert.deepEqual(counts(await tools.summary({ profile })), [1, 1, 1]);
      assert.deepEqual(counts(await tools.summary({ profile: { rows_are_trips: true } })), [
        2,
        2,
        1,
      ]);
    },
  );

  await t.step(
    "a trip that is given both whole and by its stops counts once, under its route",
    async () => {
      const into = folder();
      file(
        lines(
          "date,trip,route,scheduled_arrival,actual_arrival,cancelled",
          `${MON},a,7,08:20,08:35,no`,
          `${MON},b,7,09:20,,yes`,
        ),
        "trips.csv",
        into,
      );
      file(
        lines(
          "date,trip,stop,scheduled,actual",
          `${MON},a,A,08:00,08:00`,
          `${MON},a,B,08:20,08:35`,
        ),
        "visits.csv",
        into,
      );
      const summary = await toolsOn(into).summary({ route: "7" });
      assert.deepEqual([counts(summary), timepoints(summary)], [[2, 1, 1], [2, 0, 1]]);
    },
  );

  await t.step(
    "a route goes by its short name too, and answers state their filters and empty days",
    async () => {
      const tools = toolsFor(
        lines(
          "date,route_id,route_short_name,scheduled_arrival,actual_arrival",
          `${MON},5338,S6,08:20,08:21`,
          `${WED},5338,S6,08:20,08:21`,
        ),
      );
      const { filter, days_without_data } = await tools.summary({ route: "S6", from_time: "7:15" });
      assert.deepEqual([filter, days_without_data], [{
        route: "5338",
        from_time: "07:15",
        to_time: "23:59",
      }, [TUE]]);
    },
  );
});

Deno.test("with a timetable", async (t) => {
  const gtfs = zipOf([
    trip("a", "7", "Quay@08:00 Fair@08:10 Zoo@08:20", {}, { 1: { timepoint: 0 } }),
    trip("b", "7", "Quay@09:00 Fair@09:10 Quay@09:20"),
    trip("owl", "8", "Quay@24:10 Zoo@24:30"),
  ]);
  const SEEN = lines(
    "service_date,trip_id,stop_id,actual_time,status",
    [["a", "Quay", "07:57"], ["a", "Fair", "08:30"], ["a", "Zoo", "08:32"], [
      "owl",
      "Quay",
      "00:10",
    ], ["owl", "Zoo", "00:33"]].map((row) => `${MON},${row},`),
    [["b", "Quay", "09:19"], ["b", "Fair", "09:10"], ["b", "Quay", "09:00"]].map((row) =>
      `${WED},${row},`
    ),
    `${WED},a,Quay,,Cancelled`,
  );

  await t.step("actual times are enough, and what no row names is missing", async () => {
    assert.match(await toolsFor(SEEN).refusal(), /gtfs/);
    const tools = toolsFor(SEEN, { gtfs });
    const summary = await tools.summary();
    assert.deepEqual([counts(summary), timepoints(summary), delivery(summary)], [[4, 3, 1], [
      7,
      1,
      1,
    ], [6, 2, 50]]);
    const shown = async (show) =>
      (await tools.late({ show })).trips.map((one) => `${one.service_date} ${one.trip_id}`);
    assert.deepEqual([await shown("missing"), await shown("cancelled"), await shown("early")], [
      [`${MON} b`, `${WED} owl`],
      [`${WED} a`],
      [`${MON} a`],
    ]);
    assert.deepEqual(delivery(await tools.summary({ route: "8" })), [2, 1, 50]);
  });

  await t.step("the contract is the default, and keeps its own rule", async () => {
    const rule = { window_early_min: 5, missing_is_late: true, target_pct: 42.8 };
    const tools = toolsFor(SEEN, { gtfs, rule });
    assert.deepEqual(timepoints(await tools.summary()), [7, 0, 1]);
    const { contract } = await tools.summary({ window_early_min: 0 });
    assert.deepEqual([contract.on_time, contract.counted, contract.met], [6, 14, true]);
  });

  await t.step("some other timetable makes no trip missing", async () => {
    const tools = toolsFor(
      lines("date,trip,scheduled_arrival,actual_arrival", `${MON},x,08:20,08:21`),
      { gtfs },
    );
    const summary = await tools.summary();
    assert.deepEqual(delivery(summary), [null, null, null]);
    assertWarns(summary, /Only 0 of 1 trip match/);
  });

  await t.step("a caller of a server names no path, in whatever letter case", async () => {
    const datasets = toolsFor(SEEN).datasets.limitedTo({ operatorsExports: true, anyFile: false });
    for (const choice of [{ gtfs }, { profile: { GTFS: [gtfs] } }]) {
      assert.equal((await datasets.open(choice, {})).error.kind, "forbidden");
    }
  });

  await t.step(
    "positions out and back along one road become visits, but not across a silence",
    async () => {
      const start = Date.parse(`${MON}T09:02:00-04:00`) / 1000;
      const pings = Array.from({ length: 45 }, (_, n) => {
        const legs = Math.min(Math.max((n - 2) / 20, 0), 2);
        return [
          start + 30 * (n - 2),
          "b",
          n === 9 ? 43 : 42 + 0.018 * (1 - Math.abs(1 - legs)),
          -72,
        ].join();
      });
      const delays = async (rows) =>
        (await toolsFor(lines("timestamp,trip_id,lat,lon", rows.toReversed()), { gtfs }).byStop({
          route: "7",
        }))
          .stops.map(({ median_delay_min }) => median_delay_min);
      assert.deepEqual(await delays(pings), [2, 2, 2]);
      assert.deepEqual(await delays(pings.toSpliced(14, 17)), [2, null, 2]);
    },
  );
});

Deno.test("running times tell standing from moving", async () => {
  const tools = toolsFor(
    lines(
      "date,trip,stop,scheduled_arrival,scheduled_departure,actual_arrival,actual_departure",
      ["a,A,,07:00,,07:01", "a,B,07:10,07:10,07:09,07:12", "a,C,07:20,,07:25,"].map((row) =>
        `${MON},${row}`
      ),
    ),
  );
  const [, middle] = (await tools.byStop()).stops;
  const [hour] = (await tools.breakdown({ by: "hour" })).groups;
  assert.deepEqual([
    middle.median_moving_min,
    middle.median_dwell_min,
    hour.scheduled_run_min,
    hour.median_run_min,
  ], [8, 3, 20, 24]);
});

Deno.test("a briefing tells what was unusual for each route, and of a quiet day", async () => {
  const days = Array.from({ length: 19 }, (_, n) => `2026-06-${String(n + 1).padStart(2, "0")}`)
    .filter((day) => day !== WED);
  const rows = days.flatMap((day) =>
    ["always", "today", "fine"].flatMap((route) =>
      Array.from({ length: 12 }, (_, n) => {
        const isLate = route === "always" || route === "today" && day === days.at(-1);
        return [`A,${n + 10}:00,${n + 10}:00`, `B,${n + 10}:20,${n + 10}:${isLate ? 35 : 21}`].map((
          call,
        ) => `${day},${route},${route}${n},${call}`);
      }).flat()
    )
  );
  const tools = toolsFor(lines("date,route,trip,stop,scheduled,actual", rows));
  const { findings } = await tools.briefing();
  assert.deepEqual(findings.map(({ kind, route_id, stop }) => [kind, route_id, stop]), [[
    "late",
    "today",
    "B",
  ], ["slow", "today", "B"]]);
  assert.equal(
    (await tools.run(findings[0].evidence.tool, findings[0].evidence.arguments)).value.total,
    12,
  );
  assert.match((await tools.briefing({ to: TUE })).summary, /Nothing was out of the ordinary/);
  assert.deepEqual((await tools.briefing({ to: WED })).findings.map(({ kind }) => kind), [
    "no_data",
  ]);
});
