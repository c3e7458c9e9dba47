import assert from "node:assert/strict";
import { deviationAt } from "../../history/forecast/estimate.ts";
import { oddsOf } from "../../history/forecast/odds.ts";
import { poolDays } from "../../history/forecast/pool-days.ts";
import { RunningTimes } from "../../history/forecast/running-times.ts";
import { gtfsZip } from "../support/agency/gtfs.ts";
import { realtimeFeed } from "../support/agency/realtime.ts";
import { RIVERTON } from "../support/agency/riverton.ts";
import { at, clock, townTables, trip } from "../support/agency/town.ts";
import {
  midnightOf,
  NOON,
  seeded,
  startWithHistory,
  tempHistory,
  TODAY,
  visit,
  ZONE,
} from "../support/history.ts";
import { startWithAgency } from "../support/pretend-agency.ts";

const hourly = (route, calls) =>
  [7, 8, 9, 10, 17].map((hour) =>
    trip(`${route}${hour}`, route, calls.replaceAll("HH", `${hour}`.padStart(2, "0")))
  );
const trips = [
  ...hourly("A", "Quay@HH:25 Fair@HH:32 Mill@HH:37 Park@HH:42"),
  ...hourly("B", "Park@HH:46 Dock@HH:50 Zoo@HH:55"),
];
const onTime = (tripId, stopSequence) => ({
  tripUpdate: { trip: { tripId }, stopTimeUpdate: [{ stopSequence, arrival: { delay: 0 } }] },
});

/** In the morning, the A has always lost about two minutes between each pair of stops. */
async function withSlowMornings(days, { startsLate = 0, update = onTime("A8", 2) } = {}) {
  const random = seeded(3);
  const late = ({ route, calls }, _day, position) =>
    route === "A" && calls[0].seconds < 43_200
      ? startsLate + position * 120 + Math.round(20 * random())
      : 0;
  const headway = await startWithHistory({ days, trips, late }, {
    files: {
      [RIVERTON.timetable]: gtfsZip(townTables({ trips })),
      [RIVERTON.tripUpdates]: realtimeFeed([update]),
      [RIVERTON.alerts]: realtimeFeed([]),
    },
  });
  const ask = (tool, args) => headway.call(tool, { city: "riverton", ...args });
  const [first] = (await ask("get_station_predictions", { stationName: "Mill" })).predictions;
  assert.equal(first.likely, null, "no question waits for history");
  await headway.runBackground();
  return { ...headway, ask };
}
const secondsOf = (likely) => Object.values(likely).map((time) => Date.parse(time) / 1000);

Deno.test("ranges and odds come from how the line really runs at that hour", async () => {
  await using town = await withSlowMornings(14);
  const [row] = (await town.ask("get_station_predictions", { stationName: "Mill" })).predictions;
  const [from, expected, to] = secondsOf(row.likely);
  assert.equal(clock(row.arrivalTime), "08:37");
  assert.ok(
    Math.abs(expected - at("08:39")) < 30 && from < expected && to - expected > expected - from,
    row.likely,
  );
  const { stops } = await town.ask("get_trip", { tripRef: row.tripRef });
  assert.deepEqual(stops[1].likely, row.likely);

  const [evening] =
    (await town.ask("plan_trip", { from: "Quay", to: "Zoo", departAt: "2026-09-15T17:00" }))
      .itineraries;
  assert.ok(
    evening.legs[1].chancePct > 85 && evening.legs[0].chancePct === null,
    `${evening.legs[1].chancePct}`,
  );

  const { itineraries: [best, safer], warnings } = await town.ask("plan_trip", {
    aboard: row.tripRef,
    to: "Zoo",
  });
  assert.deepEqual([best.reason, best.legs[1].tight, safer.reason], ["best", false, "safer"]);
  assert.ok(
    best.legs[1].chancePct < 50 && safer.legs[1].chancePct === 99,
    `${best.legs[1].chancePct}`,
  );
  assert.deepEqual([clock(best.arrival), best.likelyArrival.to.slice(11, 13)], ["08:55", "09"]);
  assert.match(
    warnings.join(),
    /change at Park has a \d+% chance, and missing it costs .*safer journey.*09:55/,
  );
});

Deno.test("a hold that the agency foresees is believed, and a habit of starting late is learnt", async () => {
  const update = onTime("A8", 2);
  update.tripUpdate.stopTimeUpdate.push({ stopSequence: 3, arrival: { delay: 1200 } });
  await using town = await withSlowMornings(14, { startsLate: 420, update });
  const [held] = (await town.ask("get_station_predictions", { stationName: "Mill" })).predictions;
  const [from, expected, to] = secondsOf(held.likely);
  assert.ok(
    from < at("08:57") && Math.abs(expected - at("08:57")) < 30 && to > at("08:59"),
    JSON.stringify(held.likely),
  );
  const [next] =
    (await town.ask("get_station_predictions", { stationName: "Quay", at: "9:20" })).predictions;
  assert.deepEqual([clock(next.arrivalTime), clock(next.likely.expected)], ["09:25", "09:32"]);
});

Deno.test("under ten days of history give no range", async () => {
  await using town = await withSlowMornings(9);
  const { itineraries: [best] } = await town.ask("plan_trip", { from: "Fair", to: "Zoo" });
  assert.deepEqual([best.likelyArrival, best.legs[1].chancePct], [null, null]);
});

Deno.test("one day's incident hardly moves a segment's usual time", async () => {
  const day = (seconds) => ({
    isRestDay: false,
    runs: {
      about: [["A", "quay", "fair"]],
      columns: { segment: [0], hour: [8], count: [1], seconds: [seconds], spread: [0], dwell: [0] },
    },
  });
  const times = new RunningTimes(await poolDays([...Array(9).fill(day(120)), day(3600)], () => 0));
  assert.deepEqual(times.between("A", "quay", "fair", 8), {
    seconds: 138,
    variance: 54 ** 2,
    dwell: 0,
  });
});

Deno.test("an estimate's reaches are its 10th and 90th percentiles", () => {
  [[0.1, -1], [0.5, 0], [0.9, 1]].forEach(([share, deviation]) =>
    assert.ok(Math.abs(deviationAt(share) - deviation) < 1e-9)
  );
});

Deno.test("a change's chance is that of independent delays, and a missed last train leaves no range", () => {
  const random = seeded(5);
  const passage = (time, reach) => {
    const estimate = { time, early: reach / 2, late: reach };
    return { departure: estimate, arrival: { ...estimate, time: time + 600 } };
  };
  const drawn = (reach, deviation = deviationAt(random())) =>
    deviation * (deviation < 0 ? reach / 2 : reach);
  for (const slack of [-120, -30, 0, 60, 240]) {
    const rides = [{ planned: passage(0, 90), later: [] }, {
      planned: passage(660 + slack, 140),
      later: [],
      changeSeconds: 60,
    }];
    const { chances: [, chance], arrival } = oddsOf(rides);
    const made = Array.from({ length: 20_000 }).filter(() =>
      slack + drawn(140) >= drawn(90)
    ).length / 20_000;
    assert.ok(Math.abs(chance - made) < 0.025, `${slack}: ${chance} against ${made}`);
    assert.equal(arrival === undefined, chance < 0.9);
  }
});

Deno.test("prediction accuracy is the mean of the four buckets, with their limits included", async () => {
  await using history = await tempHistory();
  const day = TODAY - 1;
  const visits = [[30, 60, 60, 90], [31, -150, -210, -271], [-90, -151, 61, 91], [0, 0, null, null]]
    .flatMap((errors, n) => {
      const time = midnightOf(day) + 36_000 + 600 * n;
      const [a, b, c, d] = errors.map((error) => error === null ? null : time + error);
      const own = { service_date: day, route_id: "1" };
      const predicted = {
        predicted_arrival_0_3: a,
        predicted_arrival_3_6: b,
        predicted_arrival_6_10: c,
        predicted_arrival_10_15: d,
      };
      return [
        visit(`t${n}`, 1, "MLN", time - NOON, { ...own, ...predicted }),
        visit(`t${n}`, 2, "TH1", time - NOON + 120, own),
      ];
    });
  const coverage = [{ routes: null, from: midnightOf(day), to: midnightOf(TODAY) }];
  await history.store.append("riverton", { timeZone: ZONE, visits, coverage });
  await using headway = await startWithAgency({ settings: { DATA_DIR: history.dataDir } });
  const ask = (args) =>
    headway.call("get_service_history", { city: "riverton", line: "Amber", ...args });
  // 3 of 4, 3 of 4, 2 of 3 and 1 of 3.
  for (const args of [{}, { station: "Mill Lane North" }, { by: "station" }, { by: "hour" }]) {
    const { overall, groups } = await ask(args);
    assert.deepEqual([
      overall.predictionAccuracyPct,
      groups.flatMap((group) => group.predictionAccuracyPct ?? []),
    ], [62.5, [62.5]]);
  }
  assert.equal((await ask({ station: "Town Hall" })).overall.predictionAccuracyPct, null);
});
