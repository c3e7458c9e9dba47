import assert from "node:assert/strict";
import { joinSpans } from "../../../domain/time-span.ts";
import { FeedFollower } from "../../../history/record/inference/feed-follower.ts";
import { decodeTripFeed, placeTrips } from "../../../transit/agencies/mta-subway/trip-feed.ts";
import { arrivalAt, tripIdOf, tripsDuring } from "../../../transit/timetable/dated-trips.ts";
import { NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { extension, realtimeFeed } from "../../support/agency/realtime.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";

const { network } = await bundledNyc();

/** A southbound G. `stops` maps stations to times, and `at` is where and since when it stands. */
function train(stops, { id = "A", car = id, assigned = true, at, towards } = {}) {
  return (base) => {
    const trip = { tripId: id, routeId: "G", ...extension({ 1: car, 2: assigned }) };
    const stopTimeUpdate = Object.entries(stops).map(([station, seconds]) => {
      const event = seconds === null ? undefined : { time: base + seconds };
      return { stopId: `${station}S`, arrival: event, departure: event };
    });
    const [station, since] = at ?? towards ?? [];
    const vehicle = {
      trip,
      stopId: `${station}S`,
      currentStatus: at ? 1 : 2,
      timestamp: base + since,
    };
    return [{ tripUpdate: { trip, stopTimeUpdate } }, ...station ? [{ vehicle }] : []];
  };
}

/** Keeps the feed from being empty. */
const ANNOUNCED = train({ G22: 9000, G24: 9100 }, { id: "later", assigned: false });

/** Plays `[time, ...trains]` in turn, taking inferred visits after each, and keeps each visit's last form. */
async function play(script, base = NOW_SECONDS) {
  const follower = new FeedFollower();
  const findings = [];
  for (const [seconds, ...trains] of script) {
    const time = base + seconds;
    const feed = realtimeFeed([...trains, ANNOUNCED].flatMap((one) => one(base)), time);
    const trips = await placeTrips(await decodeTripFeed(feed), network, 0);
    follower.observe({ ...trips, feedName: "G", lineIds: ["G"], time, network });
    findings.push(follower.take());
  }
  findings.push(follower.finish());
  const visits = [
    ...new Map(
      findings.flatMap(({ visits }) => visits)
        .map((visit) => [visit.trip_id_performed + visit.stop_id, visit]),
    ).values(),
  ];
  const since = (time) => time === null ? "?" : time - base;
  return {
    visits,
    said: visits.map((visit) =>
      [
        visit.trip_id_performed,
        visit.stop_id.slice(0, -1),
        visit.time_source ?? visit.schedule_relationship,
        ...visit.time_source ? [since(visit.actual_arrival_time)] : [],
        ...visit.time_source && !visit.is_last_stop ? [since(visit.actual_departure_time)] : [],
        ...visit.is_last_stop ? ["end"] : [],
      ].join(" ")
    ),
    heard: joinSpans(findings.flatMap(({ coverage }) => coverage))
      .map(({ from, to }) => [since(from), since(to)]),
  };
}

const quiet = (from, to) =>
  Array.from({ length: (to - from) / 30 + 1 }, (_, index) => [from + index * 30]);

Deno.test("arrival is the first standing time, and departure the prediction that followed the clock", async () => {
  const { said } = await play([
    [0, train({ G26: 20, G28: 140, F27: 900 }, { at: ["G24", -60] })],
    [30, train({ G26: 25, G28: 140, F27: 900 }, { at: ["G26", 25] })],
    [60, train({ G26: 55, G28: 150, F27: 900 }, { at: ["G26", 55] })],
    [90, train({ G28: 150, F27: 900 }, { at: ["G26", 55] })],
  ]);
  assert.deepEqual(said, ["A G26 stopped 25 55"]);
});

Deno.test("without a position the last prediction stands, unless the stop was dropped early", async () => {
  const { said } = await play([
    [0, train({ G26: 40, G28: 400, G29: 500, F27: 900 })],
    [30, train({ G26: 45, G28: 400, G29: 500, F27: 900 })],
    [60, train({ G29: 300, F27: 900 })],
  ]);
  assert.deepEqual(said, ["A G26 predicted 45 45"]);
});

Deno.test("a stop that comes back is revised, but not once the train has been further on", async () => {
  const { said } = await play([
    [0, train({ G26: 10, G28: 140, F27: 900 })],
    [30, train({ G28: 140, F27: 900 })],
    [60, train({ G26: 50, G28: 140, F27: 900 }, { at: ["G26", 50] })],
    [150, train({ G28: 145, F27: 900 }, { at: ["G28", 145] })],
    [180, train({ G24: 175, G26: 176, G28: 177, F27: 900 }, { at: ["G28", 177] })],
    [210, train({ F27: 900 }, { at: ["G28", 177] })],
  ]);
  assert.deepEqual(said, ["A G26 stopped 50 50", "A G28 stopped 145 177"]);
});

Deno.test("a trip that vanishes and returns is one trip, with unknown times for what it did unseen", async () => {
  const { said, heard } = await play([
    [0, train({ G26: 10, G28: 200, G29: 400, F27: 900 })],
    [30, train({ G28: 200, G29: 400, F27: 900 })],
    ...quiet(60, 360),
    [390, train({ G29: 410, F27: 900 })],
    [420, train({ F27: 900 })],
  ]);
  assert.deepEqual(said, ["A G26 predicted 10 10", "A G28 Missing", "A G29 predicted 410 410"]);
  assert.deepEqual(heard, [[0, 420]]);
});

Deno.test("one train with two ids, in turn or at once, is one trip", async () => {
  const as = (id, stops) => train({ ...stops, F27: 900 }, { id, car: "0G" });
  const { said } = await play([
    [0, as("A", { G26: 10, G28: 70, G29: 130 })],
    [30, as("A", { G28: 70, G29: 130 })],
    [60, as("A", { G28: 70, G29: 130 }), as("A43R", { G28: 72, G29: 130 })],
    [90, as("A", { G29: 130 }), as("A43R", { G29: 130 })],
    [120, as("A43R", { G29: 135 })],
    [150, as("A43R", {})],
  ]);
  assert.deepEqual(said, [
    "A G26 predicted 10 10",
    "A G28 predicted 70 70",
    "A G29 predicted 135 135",
  ]);
});

Deno.test("two trains with one id are two trips, whichever is listed first", async () => {
  const script = [
    [0, train({ G26: 10, F27: 900 }, { car: "1" }), train({ G33: 20, F27: 500 }, { car: "2" })],
    [30, train({ F27: 500 }, { car: "2" }), train({ F27: 900 }, { car: "1" })],
  ];
  assert.deepEqual((await play(script)).said, [
    "A#1 G26 predicted 10 10",
    "A#2 G33 predicted 20 20",
  ]);
});

Deno.test("a run that goes on as a new trip with a new train is one trip", async () => {
  const second = (assigned, stops) => train({ ...stops, F27: 900 }, { id: "B", assigned });
  const { said } = await play([
    [0, train({ G22: 10, G24: 120, F27: 900 }), second(false, { G24: 130 })],
    [30, train({ G24: 120, F27: 900 }), second(false, { G24: 130 })],
    [60, second(false, { G24: 130 })],
    [120, second(true, { G24: 130 })],
    [150, second(true, {})],
  ]);
  assert.deepEqual(said, ["A G22 predicted 10 10", "A G24 predicted 130 130"]);
});

Deno.test("a train that follows one which was lost is not taken for it", async () => {
  const { said } = await play([
    [
      0,
      train({ G26: 10, G28: 120, F27: 900 }),
      train({ G24: 10, G28: 150, F27: 930 }, { id: "B" }),
    ],
    [30, train({ G28: 120, F27: 900 }), train({ G28: 150, F27: 930 }, { id: "B" })],
    [120, train({ G28: 150, F27: 930 }, { id: "B" })],
    [180, train({ F27: 930 }, { id: "B" })],
  ]);
  assert.deepEqual(said.slice(2), ["B G28 predicted 150 150", "A F27 Missing end"]);
});

Deno.test("a trip has no visits for as long as no train is assigned to it", async () => {
  const ghost = (stops, at) => train({ ...stops, F27: 900 }, { assigned: false, at });
  const unassigned = [
    [0, ghost({ G22: 10, G24: 100, G26: 400 })],
    [30, ghost({ G24: 100, G26: 400 }, ["G22", 10])],
    ...quiet(120, 360).map(([time]) => [time, ghost({ G26: 400 }, ["G24", 100])]),
  ];
  assert.deepEqual((await play(unassigned)).said, []);
  const assignedLate = [[390, train({ G26: 400, F27: 900 })], [420, train({ F27: 900 })]];
  assert.deepEqual((await play([...unassigned, ...assignedLate])).said, [
    "A G26 predicted 400 400",
  ]);
});

Deno.test("waiting at the origin is no arrival, and a train that never leaves made no visit", async () => {
  const waiting = [
    [0, train({ G22: 60, G24: 200, F27: 900 }, { assigned: false })],
    [30, train({ G22: 60, G24: 200, F27: 900 }, { at: ["G22", 25] })],
    [90, train({ G22: 60, G24: 200, F27: 900 }, { at: ["G22", 85] })],
  ];
  assert.deepEqual((await play([...waiting, ...quiet(120, 300)])).said, []);
  const left = [120, train({ G24: 200, F27: 900 }, { towards: ["G24", 110] })];
  assert.deepEqual((await play([...waiting, left])).said, ["A G22 stopped 85 85"]);
});

Deno.test("a trip that vanishes just short of its end arrived; one far from it is unknown there", async () => {
  const ending = async (due) =>
    (await play([
      [0, train({ F26: 20, F27: due }, { towards: ["F26", 0] })],
      [30, train({ F26: 25, F27: due }, { at: ["F26", 25] })],
      ...quiet(60, 150),
    ])).said;
  assert.deepEqual(await ending(90), ["A F26 stopped 25 25", "A F27 predicted 90 end"]);
  assert.deepEqual(await ending(2400), ["A F26 stopped 25 ?", "A F27 Missing end"]);
});

Deno.test("a held train's frozen predictions make no visits ahead of it", async () => {
  const held = (
    time,
  ) => [time, train({ G26: 20, G28: 100, G29: 160, F27: 900 }, { at: ["G26", 20] })];
  const { said } = await play([
    [0, train({ G26: 20, G28: 100, G29: 160, F27: 900 })],
    ...quiet(30, 600).map(([time]) => held(time)),
  ]);
  assert.deepEqual(said, ["A G26 stopped 20 ?"]);
});

Deno.test("a position far beyond the predictions is not believed, and a stop needs no time", async () => {
  const { said } = await play([
    [0, train({ G26: null, G28: 300, G29: 500, F27: 900 })],
    [30, train({ G26: null, G28: 300, G29: 500, F27: 900 }, { at: ["G29", 25] })],
    [60, train({ G26: null, G28: 300, G29: 500, F27: 900 }, { at: ["G26", 50] })],
  ]);
  assert.deepEqual(said, ["A G26 stopped 50 ?"]);
});

Deno.test("a frozen feed is a coverage gap, and a train found standing after it has no known arrival", async () => {
  const before = train({ G26: 300, G28: 640, F27: 900 });
  const { said, heard } = await play([
    [0, before],
    [30, before],
    [30, before],
    [0, before],
    [660, train({ G28: 655, F27: 900 }, { at: ["G28", 655] })],
    [690, train({ F27: 900 })],
  ]);
  assert.deepEqual(said, ["A G26 Missing", "A G28 Missing"]);
  assert.deepEqual(heard, [[0, 30], [660, 690]]);
});

Deno.test("a feed whose header keeps time over frozen trips is a coverage gap too", async () => {
  const trains = ["A", "B", "C"].map((id) => train({ G26: 20, G28: 200, F27: 900 }, { id }));
  const { said, heard } = await play(quiet(0, 600).map(([time]) => [time, ...trains]));
  assert.deepEqual([said, heard], [[], [[0, 60]]]);
});

Deno.test("one snapshot dated next year does not deafen the recorder", async () => {
  const { said, heard } = await play([
    [0],
    [30],
    [365 * 86_400],
    [60],
    [90, train({ G26: 100, F27: 900 })],
    [120, train({ F27: 900 })],
  ]);
  assert.deepEqual([said, heard], [["A G26 predicted 100 100"], [[0, 30], [90, 120]]]);
});

Deno.test("scheduled times come from a timetable in force, and never from a stand-in", async () => {
  const { patterns } = network.linesById.get("G");
  const run = tripsDuring(network, patterns, { from: NOW_SECONDS, to: NOW_SECONDS })
    .find(({ pattern }) => pattern.direction === 1);
  const id = tripIdOf(run).slice(tripIdOf(run).indexOf("_") + 1);
  const script = [[0, train({ G26: 10, F27: 900 }, { id })], [30, train({ F27: 900 }, { id })]];
  const [inForce] = (await play(script)).visits;
  const position = run.pattern.stations.findIndex((station) => station.id === "G26");
  assert.equal(inForce.trip_id_scheduled, tripIdOf(run));
  assert.equal(inForce.schedule_arrival_time, arrivalAt(run, position));
  const [earlier] = (await play(script, NOW_SECONDS - 104 * 7 * 86_400)).visits;
  assert.deepEqual([earlier.trip_id_scheduled, earlier.schedule_arrival_time], [null, null]);
});

Deno.test("a stop that leaves early, but alone and in running order, was made when it left", async () => {
  const { said } = await play([
    [0, train({ G26: 20, G28: 400, G29: 100, F27: 900 })],
    [30, train({ G28: 400, G29: 100, F27: 900 })],
    [60, train({ G29: 100, F27: 900 })],
    [120, train({ F27: 900 })],
  ]);
  assert.deepEqual(said.map((line) => line.split(" ").slice(1, 4).join(" ")), [
    "G26 predicted 20",
    "G28 predicted 60",
    "G29 predicted 100",
  ]);
});

Deno.test("a visit keeps what was predicted in the middle of each of the benchmark's buckets", async () => {
  // The train comes at 900, and each prediction is a tenth of the wait too soon.
  const polls = Array.from({ length: 15 }, (_, n) => 60 * n).map((
    now,
  ) => [now, train({ G26: 810 + now / 10, F27: 2000 }, { towards: ["G26", now] })]);
  const { visits } = await play([
    ...polls,
    [900, train({ G26: 900, F27: 2000 }, { at: ["G26", 900] })],
    [960, train({ F27: 2000 }, { towards: ["F27", 960] })],
  ]);
  const kept = ["0_3", "3_6", "6_10", "10_15"].map((bucket) =>
    visits[0][`predicted_arrival_${bucket}`] - NOW_SECONDS
  );
  assert.deepEqual(kept, [888, 870, 852, 822]);
});
