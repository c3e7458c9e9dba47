import assert from "node:assert/strict";
import { mtaTripFeeds } from "../../support/agency/mta.ts";
import { alertOn, at, clock, startTown, trip } from "../../support/agency/town.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const late = (tripId, delay, stopSequence = 1, more = []) => ({
  trip: { tripId },
  stopTimeUpdate: [{ stopSequence, arrival: { delay }, departure: { delay } }, ...more],
});
const TOWN = {
  routes: { R: { route_type: 2 } },
  trips: [
    trip("slow", "R", "Quay@08:20 Fair@08:32 Mill@08:40 Park@09:00 Zoo@09:30", {
      trip_short_name: "411",
    }),
    trip("next", "R", "Quay@09:20 Fair@09:32 Mill@09:40 Park@10:00 Zoo@10:30", {
      trip_short_name: "413",
    }),
    trip("fast", "X", "Mill@08:45 Zoo@09:00"),
    trip("branch", "B", "Fair@08:36 Dock@08:50"),
    trip("branch2", "B", "Fair@09:06 Dock@09:20"),
  ],
};
const follow = (town, args) => town.ask("get_trip", { trainNumber: "411", ...args });
const stopsOf = ({ stops }) =>
  stops.map((stop) => `${stop.name} ${stop.arrivalTime && clock(stop.arrivalTime)}`);
const ridesOf = ({ legs }) =>
  legs.map((leg) => `${leg.line} ${leg.from.name}>${leg.to.name} ${clock(leg.arrival)}`);

async function refOf411() {
  await using town = await startTown({ ...TOWN, updates: [late("slow", 0)] });
  return (await town.board("Mill", { line: "R" })).predictions[0].tripRef;
}
const tripRef = await refOf411();
const aboard = (town, to, args) => town.ask("plan_trip", { aboard: tripRef, to, ...args });

Deno.test("a train is followed by its number or its tripRef, on any instance", async () => {
  await using town = await startTown({ ...TOWN, updates: [late("slow", 420)] });
  const found = await follow(town, { trainNumber: "train #0411" });
  assert.deepEqual(
    [found.status, found.position, found.delayMinutes, found.headsign, found.tripRef],
    ["under_way", "Between Quay and Fair", 7, "Zoo", tripRef],
  );
  assert.deepEqual(stopsOf(found), ["Fair 08:39", "Mill 08:47", "Park 09:07", "Zoo 09:37"]);
  assert.deepEqual(await town.ask("get_trip", { tripRef }), found);
  assert.equal((await town.legs("Fair", "Park"))[0].tripRef, tripRef);
  assert.deepEqual(stopsOf(await follow(town, { to: "mill" })), ["Fair 08:39", "Mill 08:47"]);
  const refusal = (args) => town.refusal("get_trip", { city: "riverton", ...args });
  assert.match(
    await refusal({ tripRef, to: "Quay" }),
    /^Quay is not a stop.*Ahead: Fair, Mill, Park and Zoo/,
  );
  assert.match(await refusal({ trainNumber: "999" }), /No train 999 runs today/);
  assert.match(await refusal({ tripRef: tripRef.replace(".", ".1") }), /not a tripRef of Riverton/);
  assert.match(await refusal({}), /tripRef.*trainNumber/);
});

for (
  const [name, scene, status, stops] of [
    ["is yet to leave", { now: at("08:00") }, "not_started", 5],
    ["has left the feed", { updates: [late("next", 0)] }, "unknown", 5],
    [
      "is cancelled",
      { updates: [{ trip: { tripId: "slow", scheduleRelationship: 3 } }] },
      "cancelled",
      0,
    ],
    ["may only be late", { now: at("09:45") }, "unknown", 1],
    ["is long over", { now: at("10:30") }, "ended", 0],
    ["ran yesterday", { now: at("08:30", "2026-09-16"), updates: [late("slow", 60)] }, "ended", 0],
    [
      "has a feed that is down",
      { now: at("10:30"), files: { "/riverton/trips.pb": undefined } },
      "unknown",
      5,
    ],
  ]
) {
  Deno.test(`a train that ${name} is ${status}, and never on time`, async () => {
    await using town = await startTown({ ...TOWN, ...scene });
    const found = await town.ask("get_trip", { tripRef });
    assert.deepEqual([found.status, found.stops.length, found.delayMinutes], [status, stops, null]);
    if (status === "unknown") assert.ok(found.stops.every((stop) => stop.arrivalTime === null));
    if (stops > 0 && scene.now !== at("09:45") && !scene.files) return;
    assert.match(
      await town.refusal("plan_trip", { city: "riverton", aboard: tripRef, to: "Zoo" }),
      /ended|cancelled|cannot be told/,
    );
  });
}

Deno.test("a stop that the feed skips, or a notice closes, is marked and not got off at", async () => {
  await using town = await startTown({
    ...TOWN,
    updates: [late("slow", 0, 2, [{ stopSequence: 3, scheduleRelationship: 1 }])],
    alerts: [alertOn([{ stopId: "Park" }])],
  });
  const { stops, incidents } = await follow(town);
  assert.deepEqual(stopsOf({ stops }), ["Fair 08:32", "Mill null", "Park null", "Zoo 09:30"]);
  assert.deepEqual([stops.map(({ isSkipped }) => isSkipped), incidents.length], [[
    false,
    true,
    true,
    false,
  ], 1]);
  assert.deepEqual(ridesOf((await aboard(town, "Zoo")).itineraries[0]), ["R Fair>Zoo 09:30"]);
});

Deno.test("from aboard, the choices are to get off or to stay on, as the train really runs", async () => {
  await using town = await startTown({ ...TOWN, updates: [late("slow", 0)] });
  assert.deepEqual((await aboard(town, "Zoo")).itineraries.map(ridesOf), [
    ["R Fair>Mill 08:40", "X Mill>Zoo 09:00"],
    ["R Fair>Zoo 09:30"],
  ]);
  assert.deepEqual(ridesOf((await aboard(town, "Fair")).itineraries[0]), ["R Fair>Fair 08:32"]);
  assert.deepEqual(ridesOf((await aboard(town, "Zoo", { via: "Park" })).itineraries[0]), [
    "R Fair>Zoo 09:30",
  ]);
  assert.match(
    await town.refusal("plan_trip", {
      city: "riverton",
      aboard: tripRef,
      to: "Zoo",
      departAt: "09:00",
    }),
    /Leave out departAt/,
  );
  await using later = await startTown({ ...TOWN, updates: [late("slow", 420)] });
  assert.deepEqual((await aboard(later, "Zoo")).itineraries.map(ridesOf), [["R Fair>Zoo 09:37"]]);
  assert.deepEqual(ridesOf((await aboard(later, "Dock")).itineraries[0]), [
    "R Fair>Fair 08:39",
    "B Fair>Dock 09:20",
  ]);
});

Deno.test("a rider stays aboard a vehicle that goes on as another trip", async () => {
  await using town = await startTown({
    trips: [
      trip("in", "7", "Quay@08:20 Fair@08:35 Mill@08:40", { block_id: "b" }),
      trip("on", "8", "Mill@08:40 Zoo@08:55", { block_id: "b" }),
    ],
  });
  const [{ tripRef }] = (await town.board("Fair")).predictions;
  const { itineraries: [best], warnings } = await town.ask("plan_trip", {
    aboard: tripRef,
    to: "Zoo",
  });
  assert.deepEqual([ridesOf(best), best.transfers], [["7 Fair>Mill 08:40", "8 Mill>Zoo 08:55"], 0]);
  assert.match(warnings.join(), /does not list this bus/);
});

Deno.test("subway trains with one id are told apart, and a stalled one is planned from now", async () => {
  const twin = (trainId, stops, standing) => ({
    line: "L",
    stops,
    tripId: "050000_L..N",
    trainId,
    standing,
  });
  const stalled = twin("A", { L10N: -240, L08N: -120, L06N: 120, L05N: 180 }, 300);
  await using headway = await startWithAgency({
    files: mtaTripFeeds([
      stalled,
      twin("B", { L11N: 600, L10N: 700, L08N: 800, L06N: 1000, L05N: 1060 }),
    ]),
  });
  const { predictions } = await headway.call("get_station_predictions", {
    city: "nyc",
    stationName: "L06",
  });
  const trips = await Promise.all(
    predictions.map(({ tripRef }) => headway.call("get_trip", { city: "nyc", tripRef })),
  );
  assert.deepEqual(trips.map(({ stops }) => stops[0].id), ["L10", "L11"]);
  assert.match(trips[0].warnings.join(), /has not moved for 5 minutes/);
  const plan = await headway.call("plan_trip", {
    city: "nyc",
    aboard: predictions[0].tripRef,
    to: "L05",
  });
  assert.deepEqual([clock(plan.itineraries[0].departure), clock(plan.itineraries[0].arrival)], [
    "08:30",
    "08:37",
  ]);
});

Deno.test("a stop with no prediction has no time, and a long way to the next is no missed train", async () => {
  await using town = await startTown({
    ...TOWN,
    updates: [late("slow", 900, 2, [{ stopSequence: 3, scheduleRelationship: 2 }])],
  });
  assert.deepEqual(stopsOf(await follow(town)), [
    "Fair 08:47",
    "Mill null",
    "Park null",
    "Zoo null",
  ]);

  await using far = await startTown({
    trips: [
      trip("coach", "C", "Quay@08:20 Fair@10:00 Mill@10:40 Zoo@11:00", { trip_short_name: "A1b" }, {
        2: { pickup_type: 1, drop_off_type: 1 },
      }),
    ],
    updates: [late("coach", 0, 2)],
  });
  const { stops, tripRef } = await far.ask("get_trip", { trainNumber: "train a1B" });
  assert.deepEqual(stops.map(({ isSkipped }) => isSkipped), [false, true, false]);
  assert.deepEqual((await far.ask("plan_trip", { aboard: tripRef, to: "Zoo" })).warnings, []);
});
