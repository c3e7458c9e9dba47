import assert from "node:assert/strict";
import { departureAt, tripsDuring } from "../../../transit/timetable/dated-trips.ts";
import { clockTime, NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { mtaPath, mtaTrain, mtaTripFeeds, punctualTrains } from "../../support/agency/mta.ts";
import { realtimeFeed } from "../../support/agency/realtime.ts";
import { startTown, trip } from "../../support/agency/town.ts";
import { WMATA, wmataTrains } from "../../support/agency/wmata.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const NO_ALERTS = { [mtaPath("subway-alerts")]: realtimeFeed([]) };

async function statusWith(trains, line, files = NO_ALERTS) {
  await using headway = await startWithAgency({ files: { ...mtaTripFeeds(trains), ...files } });
  return await headway.call("get_line_status", { city: "nyc", line });
}
const without = (drop) => punctualTrains().filter((train) => !drop(train));

Deno.test("a punctual rush raises no alarm on any trunk or branch", async () => {
  const { lines, summary } = await statusWith(punctualTrains());
  assert.deepEqual(lines.filter(({ status }) => status !== "good"), []);
  assert.deepEqual([summary.linesRunning, summary.linesGood], [26, 26]);
});

Deno.test("nor does a punctual night, when some lines do not run", async () => {
  const { network } = await bundledNyc();
  const night = Date.parse("2026-09-16T03:00:00-04:00") / 1000;
  const trains = tripsDuring(network, network.patterns, { from: night, to: night + 3600 }).map((
    run,
    index,
  ) => ({
    line: run.pattern.line.id,
    options: { tripId: `${index}`, assigned: run.start <= night, standing: NOW_SECONDS - night },
    stops: Object.fromEntries(
      run.pattern.platforms.map(({ id }, at) => [id, departureAt(run, at) - NOW_SECONDS]).filter((
        [, wait],
      ) => wait >= night - NOW_SECONDS),
    ),
  }));
  const feed = realtimeFeed(
    trains.flatMap(({ line, stops, options }) => mtaTrain(line, stops, options)),
    night,
  );
  const files = Object.fromEntries(Object.keys(mtaTripFeeds([])).map((path) => [path, feed]));
  await using headway = await startWithAgency({
    files: { ...files, ...NO_ALERTS },
    settings: { FREEZE_TIME: "2026-09-16T07:00:00Z" },
  });
  const { lines } = await headway.call("get_line_status", { city: "nyc" });
  assert.deepEqual(
    lines.filter(({ status }) => status !== "good").map(({ line, status }) => `${line} ${status}`)
      .sort(),
    [
      "B not_running",
      "C not_running",
      "GS not_running",
      "W not_running",
      "Z not_running",
    ],
  );
});

Deno.test("missing trains show as a long headway that nobody announced", async () => {
  const trains = without(({ line, stops }) => line === "G" && stops.F20S > 60 && stops.F20S < 1200);
  const { lines: [g] } = await statusWith(trains, "G");
  assert.equal(g.status, "long_gaps");
  assert.match(g.reasons[0], /^\d\d min (gap|wait) toward Church Av at .+; \d+ scheduled$/);
  assert.deepEqual(g.directions.map(({ longestGapMinutes }) => longestGapMinutes > 18), [
    false,
    true,
  ]);
});

Deno.test("a long headway is twice the timetable's, 8 minutes longer, and starts within 15", async () => {
  for (
    const [scheduled, actual, startsIn, expected] of [
      [4, 11, 15, "good"],
      [4, 12, 15, "long_gaps"],
      [4, 12, 16, "good"],
      [10, 19, 15, "good"],
      [10, 20, 15, "long_gaps"],
    ]
  ) {
    const slots = Array.from({ length: 30 }, (_, index) => startsIn + (index - 15) * scheduled);
    const time = (minutes) => clockTime((8.5 * 60 + minutes) * 60).slice(0, 5);
    const trips = slots.map((at) => trip(`${at}`, "7", `Quay@${time(at)} Fair@${time(at + 3)}`));
    const updates = slots.filter((at) => at > -3).map((at) => ({
      trip: { tripId: `${at}` },
      stopTimeUpdate: [{
        stopId: "Quay",
        departure: { delay: at > startsIn ? (actual - scheduled) * 60 : 0 },
      }],
    }));
    await using town = await startTown({ trips, updates });
    const { status } = await town.status("7");
    assert.equal(status, expected, `${actual} for ${scheduled}, in ${startsIn}`);
  }
});

Deno.test("half the trains is trouble even with no single long headway", async () => {
  const trains = punctualTrains().filter(({ line, stops }) => line === "G" && "F27S" in stops).sort(
    (a, b) => a.stops.F27S - b.stops.F27S,
  );
  const { lines: [g] } = await statusWith([
    ...trains.filter((_, at) => at % 2),
    ...without((train) => "F27S" in train.stops),
  ], "G");
  assert.equal(g.status, "long_gaps");
});

Deno.test("a short stand is counted, and a long one means delays", async () => {
  for (const [standing, status] of [[120, "good"], [480, "delays"]]) {
    const trains = punctualTrains();
    trains.find(({ line, assigned }) => line === "L" && assigned).standing = standing;
    const { lines: [l] } = await statusWith(trains, "L");
    assert.deepEqual([l.status, l.stalledTrains], [status, 1]);
  }
});

Deno.test("a line missing from a working feed is suspended, and a skipped station is a change", async () => {
  const trains = without(({ line }) => line === "W");
  for (const { line, stops } of trains) if (line === "L") delete stops.L06N;
  const { lines, summary } = await statusWith(trains);
  assert.deepEqual(lines.slice(0, 2).map(({ line, status }) => [line, status]), [
    ["W", "suspended"],
    ["L", "service_change"],
  ]);
  assert.deepEqual([lines[1].reasons, summary.linesRunning], [[
    "No trains toward 8 Av are listed at 1 Av",
  ], 25]);
});

Deno.test("an express variant counts with its line, and lost notices are owned up to", async () => {
  const { lines, warnings } = await statusWith(punctualTrains(), "6X", {
    [mtaPath("subway-alerts")]: "<html>",
  });
  assert.deepEqual(lines.map(({ line }) => line), ["6"]);
  assert.match(warnings.join(), /Notices could not be checked/);
});

Deno.test("Washington is measured from its signs and its train positions", async () => {
  const files = wmataTrains(({ id }) => !/^RED-0-08:(18|24)/.test(id));
  const { TrainPositions } = JSON.parse(files[WMATA.trains]);
  const stand = (CircuitId) => ({ ...TrainPositions[0], CircuitId, SecondsAtLocation: 600 });
  files[WMATA.trains] = JSON.stringify({
    TrainPositions: [...TrainPositions, stand(30), stand(10)],
  });
  await using headway = await startWithAgency({ files });
  const { lines: [red] } = await headway.call("get_line_status", { city: "dc", line: "Red" });
  assert.deepEqual([red.status, red.stalledTrains, red.reasons[0]], [
    "delays",
    1,
    "A train has not moved for 10 min at Dupont Circle",
  ]);
  assert.match(red.reasons[1], /toward Glenmont at .*; 6 scheduled/);
});

Deno.test("a train that has stood until all its times are past is still trouble, for half an hour", async () => {
  for (const [standing, status] of [[1200, "delays"], [2400, "good"]]) {
    const stranded = {
      line: "L",
      tripId: "stranded",
      standing,
      stops: { L11N: -1100, L10N: -1000, L08N: -900 },
    };
    await using headway = await startWithAgency({
      files: { ...mtaTripFeeds([...punctualTrains(), stranded]), ...NO_ALERTS },
    });
    assert.equal(
      (await headway.call("get_line_status", { city: "nyc", line: "L" })).lines[0].status,
      status,
    );
    const { warnings } = await headway.call("get_station_predictions", {
      city: "nyc",
      stationName: "L10",
      line: "L",
    });
    assert.equal(/stalled L train .* overdue/.test(warnings.join()), status === "delays");
  }
});

Deno.test("in Washington, a dark direction or DLY on the signs is never good", async () => {
  const { Trains } = JSON.parse(wmataTrains()[WMATA.predictions]);
  for (
    const [signs, status] of [
      [Trains.filter(({ DestinationCode }) => DestinationCode !== "B11"), "unknown"],
      [Trains.map((row) => row.DestinationCode === "B11" ? { ...row, Min: "DLY" } : row), "delays"],
    ]
  ) {
    await using headway = await startWithAgency({
      files: { [WMATA.predictions]: JSON.stringify({ Trains: signs }) },
    });
    assert.equal(
      (await headway.call("get_line_status", { city: "dc", line: "Red" })).lines[0].status,
      status,
    );
  }
});
