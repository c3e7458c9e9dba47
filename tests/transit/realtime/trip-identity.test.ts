import assert from "node:assert/strict";
import bindings from "gtfs-realtime-bindings";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { at, clock, startTown, trip } from "../../support/agency/town.ts";

// Which trip an update is about, and trips that are cancelled, replaced or added. It is 08:30.

const [ADDED, UNSCHEDULED, CANCELED, REPLACEMENT, DUPLICATED, DELETED, NEW] = [1, 2, 3, 5, 6, 7, 8];
const NO_DATA = 2;
const trips = [
  trip("first", "7", "Quay@08:36 Fair@08:44 Mill@08:52", { trip_headsign: "Mill by the river" }),
  trip("second", "7", "Quay@08:51 Fair@08:59 Mill@09:07"),
  trip("back", "7", "Mill@08:36 Fair@08:43 Quay@08:50", { direction_id: 1 }),
];
const due = (stopId, time) => ({ stopId, departure: { time: at(time) } });
const marked = (scheduleRelationship, tripId, rest) => ({ scheduleRelationship, tripId, ...rest });
const copyAt = (startTime, tripId) => ({ tripId, startDate: "20260915", startTime });

Deno.test("a route, a direction and a start time name a trip", async () => {
  const starting = (directionId, startTime, rest) => (
    { routeId: "7", directionId, startTime, startDate: "20260915", ...rest }
  );
  await using town = await startTown({
    trips,
    updates: [
      { trip: starting(1, "08:36:00"), stopTimeUpdate: [due("Mill", "08:40")] },
      { trip: starting(0, "08:51:00", { scheduleRelationship: CANCELED }) },
    ],
  });
  assert.deepEqual(await town.times("Fair"), ["08:44", "08:47"]);
});

Deno.test("a cancellation on a later day holds on that day, and is no suspension now", async () => {
  await using town = await startTown({
    trips,
    updates: [
      { trip: marked(CANCELED, "first", { startDate: "20260924" }) },
      { trip: marked(DELETED, "second") },
    ],
  });
  assert.deepEqual(await town.times("Quay"), ["08:36"]);
  assert.deepEqual(await town.times("Quay", { at: "2026-09-24T08:00" }), ["08:51"]);
  for (const when of [{ departAt: "2026-09-24T08:00" }, { arriveBy: "2026-09-24T09:10" }]) {
    assert.deepEqual(await town.rides("Quay", "Mill", when), ["7 08:51-09:07"]);
  }
  assert.notEqual((await town.status("7")).status, "suspended");
});

Deno.test("a trip after midnight is found by its service day, or by the date on the clock", async () => {
  for (const startDate of ["20260914", "20260915"]) {
    await using town = await startTown({
      now: at("00:20"),
      trips: [trip("owl", "7", "Quay@24:30 Fair@24:40")],
      updates: [{ trip: { tripId: "owl", startDate }, stopTimeUpdate: [due("Quay", "00:37")] }],
    });
    assert.deepEqual(await town.times("Quay"), ["00:37"]);
  }
});

Deno.test("a replacement takes its trip's place, with stops of its own", async () => {
  const unpredicted = {
    stopId: "Kiln",
    scheduleRelationship: NO_DATA,
    arrival: { scheduledTime: at("08:58") },
  };
  await using town = await startTown({
    trips: [...trips, trip("other", "9", "Kiln@12:00 Mill@12:10")],
    updates: [{
      trip: marked(REPLACEMENT, "first"),
      stopTimeUpdate: [due("Quay", "08:38"), unpredicted],
    }],
  });
  const [{ destination, headsign }] = (await town.board("Quay")).predictions;
  assert.deepEqual([destination, headsign], ["Kiln", null]);
  assert.deepEqual(await town.times("Fair"), ["08:43", "08:59"]);
  assert.deepEqual(await town.rides("Quay", "Kiln"), ["7 08:38-08:58"]);
});

Deno.test("a duplicate runs beside its original, with the same sign", async () => {
  await using town = await startTown({
    trips,
    updates: [{
      trip: marked(DUPLICATED, "first"),
      tripProperties: copyAt("08:41:00", "relief"),
      stopTimeUpdate: [{ stopSequence: 1, departure: { delay: 60 } }],
    }],
  });
  const { predictions } = await town.board("Quay");
  assert.deepEqual(predictions.map((row) => `${clock(row.arrivalTime)} ${row.headsign}`), [
    "08:36 Mill by the river",
    "08:42 Mill by the river",
    "08:51 null",
  ]);
});

Deno.test("a trip that a feed gives in both an old form and a new is one bus", async () => {
  const stopTimeUpdate = [due("Quay", "08:41"), due("Mill", "08:57")];
  const added = (tripId) => ({ trip: marked(ADDED, tripId, { routeId: "7" }), stopTimeUpdate });
  const copy = { trip: marked(DUPLICATED, "first"), tripProperties: copyAt("08:41:00", "relief") };
  const brandNew = { trip: marked(NEW, "relief", { routeId: "7" }), stopTimeUpdate };
  for (
    const pair of [[added("first"), copy], [added("relief"), copy], [added("relief"), brandNew]]
  ) {
    await using town = await startTown({ trips, updates: pair });
    assert.deepEqual(await town.times("Quay"), ["08:36", "08:41", "08:51"]);
  }
  const detoured = { modifiedTrip: { modificationsId: "works", affectedTripId: "first" } };
  await using town = await startTown({
    trips,
    updates: [{ trip: detoured, stopTimeUpdate }, { trip: { tripId: "first" }, stopTimeUpdate }],
  });
  assert.deepEqual(await town.times("Quay"), ["08:41", "08:51"]);
});

Deno.test("an unknown id stands for the timetabled bus that it is nearest to", async () => {
  await using town = await startTown({
    trips,
    updates: [{
      trip: { tripId: "block-114", routeId: "7" },
      stopTimeUpdate: [due("Quay", "08:39"), due("Fair", "08:47"), due("Mill", "08:55")],
    }],
  });
  assert.deepEqual(await town.times("Quay"), ["08:39", "08:51"]);
});

Deno.test("a bus on a headway starts when its update says, and not in a slot", async () => {
  await using town = await startTown({
    trips: trips.slice(0, 1),
    frequencies: [
      { trip_id: "first", start_time: "08:20:00", end_time: "09:10:00", headway_secs: 1200 },
    ],
    updates: [{
      trip: marked(UNSCHEDULED, "first", { startTime: "08:44:00", startDate: "20260915" }),
      stopTimeUpdate: [{ stopSequence: 2, arrival: { time: at("08:53") } }],
    }],
  });
  assert.deepEqual([await town.times("Quay"), await town.times("Fair")], [["08:44", "09:00"], [
    "08:53",
    "09:08",
  ]]);
});

Deno.test("a step-free plan goes by the vehicle that runs a trip, or the trip that it copies", async () => {
  const INACCESSIBLE = 3;
  const ACCESSIBLE = 2;
  const datedTrip = (id, minute, wheelchair_accessible) =>
    trip(id, "7", `Quay@08:${minute} Fair@09:${minute}`, { wheelchair_accessible });
  const swapped = (tripId, wheelchairAccessible) => (
    { trip: { tripId }, delay: 0, vehicle: { wheelchairAccessible } }
  );
  await using town = await startTown({
    trips: [datedTrip("low", 35, 1), datedTrip("high", 45, 2), datedTrip("last", 55, 1)],
    stops: { Quay: { wheelchair_boarding: 1 }, Fair: { wheelchair_boarding: 1 } },
    updates: [
      swapped("low", INACCESSIBLE),
      { trip: marked(DUPLICATED, "high"), tripProperties: copyAt("08:40:00", "relief") },
      swapped("high", ACCESSIBLE),
    ],
  });
  assert.deepEqual(await town.rides("Quay", "Fair", { stepFree: true }), ["7 08:45-09:45"]);
});

Deno.test("a differential feed is used as far as it goes, and boards and plans say so", async () => {
  const changes = bindings.transit_realtime.FeedMessage.encode({
    header: { gtfsRealtimeVersion: "2.0", incrementality: 1, timestamp: at("08:30") },
    entity: [
      { id: "a", tripUpdate: { trip: { tripId: "second" }, delay: 120 } },
      { id: "b", isDeleted: true, tripUpdate: { trip: marked(CANCELED, "first") } },
    ],
  }).finish();
  await using town = await startTown({ trips, files: { [RIVERTON.tripUpdates]: changes } });
  assert.deepEqual(await town.times("Quay"), ["08:36", "08:53"]);
  for (const { warnings } of [await town.board("Quay"), await town.plan("Quay", "Mill")]) {
    assert.match(warnings.join(), /holds only changes/);
  }
});
