import assert from "node:assert/strict";
import { gtfsZip } from "../../support/agency/gtfs.ts";
import { alertOn, at, clock, startTown, townTables, trip } from "../../support/agency/town.ts";

const late = (tripId, delay, stopSequence = 1, more = {}) => ({
  trip: { tripId },
  stopTimeUpdate: [{ stopSequence, arrival: { delay }, departure: { delay } }],
  ...more,
});
const RAIL = { R: { route_type: 2 } };

Deno.test("the last journey leaves before 03:30, whichever day it is filed under", async () => {
  await using town = await startTown({
    trips: [
      trip("evening", "7", "Quay@23:10 Fair@23:20"),
      trip("slow", "7", "Quay@03:10 Fair@03:55"),
      trip("fast", "7", "Quay@27:40 Fair@27:50"),
      trip("feeder", "8", "Quay@24:30 Mill@24:40"),
      trip("early", "9", "Mill@22:00 Zoo@22:10"),
      trip("dawn", "9", "Mill@05:30 Zoo@05:40"),
      trip("sound", "8", "Quay@21:30 Mill@21:40"),
    ],
  });
  const { itineraries: [best], warnings } = await town.plan("Quay", "Fair", { last: true });
  assert.equal(best.departure.slice(8, 16), "16T03:10");
  assert.match(warnings.join(), /all night.*03:40/);
  assert.deepEqual(await town.rides("Quay", "Zoo", { last: true }), [
    "8 21:30-21:40",
    "9 22:00-22:10",
  ]);
});

Deno.test("a late train has its number, its time and its delay everywhere", async () => {
  await using town = await startTown({
    routes: RAIL,
    trips: [
      trip("a", "R", "Quay@08:10 Fair@08:25 Mill@08:50", { trip_short_name: "411" }),
      trip("b", "R", "Quay@08:40 Fair@08:55 Mill@09:20", { trip_short_name: "413" }),
    ],
    updates: [late("a", 600), late("a", 900, 1, { vehicle: { id: "relief" } })],
  });
  const rows = (await town.board("Fair")).predictions;
  assert.deepEqual(
    rows.map((row) => [row.trainNumber, clock(row.scheduledTime), row.delayMinutes]),
    [["411", "08:25", 10], ["413", "08:55", null]],
  );
  const [leg] = await town.legs("Fair", "Mill");
  assert.deepEqual([leg.trainNumber, clock(leg.scheduledDeparture), leg.delayMinutes], [
    "411",
    "08:25",
    10,
  ]);
  const { status, lateTrains, reasons } = await town.status("R");
  assert.deepEqual([status, lateTrains], ["delays", 1]);
  assert.match(reasons.join(), /Train 411 to Mill is 10 min late/);
});

Deno.test("a line is unknown 90 seconds after its feed fails", async () => {
  const trips = [0, 1, 2, 3, 4].map((n) =>
    trip(`t${n}`, "7", `Quay@08:${n + 1}0 Fair@08:${n + 1}8 Mill@09:${n + 1}0`)
  );
  await using town = await startTown({
    trips,
    updates: trips.map(({ id }) => late(id, 0)),
  });
  assert.equal((await town.status("7")).status, "good");
  town.agency.fault = () => ({ status: 503 });
  town.skip(80);
  assert.equal((await town.status("7")).status, "good");
  town.skip(15);
  assert.equal((await town.status("7")).status, "unknown");
});

Deno.test("a delay reaches the trip that riders stay aboard for, and a timed connection", async (t) => {
  const trips = [
    trip("in", "7", "Quay@08:35 Fair@08:45", { block_id: "x" }),
    trip("on", "8", "Fair@08:47 Mill@08:57", { block_id: "x" }),
    trip("meets", "9", "Fair@08:45 Zoo@08:55"),
    trip("later", "9", "Fair@09:45 Zoo@09:55"),
  ];
  const transfers = [{
    from_stop_id: "Fair",
    to_stop_id: "Fair",
    transfer_type: 1,
    from_trip_id: "in",
    to_trip_id: "meets",
  }];
  await t.step("by the delay less the layover", async () => {
    await using town = await startTown({ trips, transfers, updates: [late("in", 300)] });
    assert.deepEqual(await town.rides("Quay", "Mill"), ["7 08:40-08:50", "8 08:50-09:00"]);
    assert.deepEqual(await town.rides("Quay", "Zoo"), ["7 08:40-08:50", "9 08:50-09:00"]);
    assert.match((await town.board("Fair")).warnings.join(), /could still leave as timetabled/);
  });
  await t.step("but no connection waits a quarter of an hour", async () => {
    await using town = await startTown({ trips, transfers, updates: [late("in", 900)] });
    assert.equal((await town.rides("Quay", "Zoo"))[1], "9 09:45-09:55");
  });
});

Deno.test("a tight change has a way on, and a safer journey beside it", async () => {
  await using town = await startTown({
    trips: [
      trip("a", "7", "Quay@08:35 Fair@08:40"),
      trip("b", "8", "Fair@08:41 Zoo@08:50"),
      trip("c", "8", "Fair@09:01 Zoo@09:10"),
      trip("d", "7", "Quay@08:36 Mill@08:45"),
      trip("e", "9", "Mill@08:48 Zoo@08:58"),
    ],
  });
  const { itineraries: [best, safer] } = await town.plan("Quay", "Zoo");
  assert.deepEqual(
    best.legs.map(({ ifMissed }) => ifMissed && Object.values(ifMissed).map(clock)),
    [null, ["09:01", "09:10"]],
  );
  assert.deepEqual([safer.reason, clock(safer.arrival)], ["safer", "08:58"]);
});

Deno.test("the next departure is not another way onto the same train", async () => {
  await using town = await startTown({
    trips: [
      trip("a", "7", "Quay@08:35 Fair@09:00 Zoo@09:30"),
      trip("b", "7", "Quay@09:05 Fair@09:30 Zoo@10:00"),
      trip("chase", "8", "Quay@08:45 Fair@08:55"),
    ],
  });
  const { itineraries } = await town.plan("Quay", "Zoo");
  assert.deepEqual(itineraries.map(({ arrival }) => clock(arrival)), ["09:30", "10:00"]);
});

Deno.test("a notice's words close what they say, and no more", async (t) => {
  const trips = [
    trip("r", "R", "Quay@08:35 Fair@08:40 Mill@08:45 Park@08:50 Zoo@08:55"),
    trip("s", "9", "Quay@08:40 Fair@08:55 Park@09:15 Zoo@09:30"),
  ];
  const cases = [
    [1, "No trains between Fair and Park due to a fire at Quay", "09:10 cut"],
    [2, "Shuttle buses replace R Line service between Fair & Park stations.", "09:10 cut"],
    [2, "Trafic interrompu entre Fair et Park", "09:10 cut"],
    [6, "Trains are not running from Park to Fair", "09:10 cut"],
    [2, "Trains run less often between Fair and Park", "open"],
    [3, "Service has resumed between Fair and Park after being suspended", "open"],
    [2, "No late-night service between Fair and Park next weekend", "open"],
    [3, "Mill station is currently closed. Use Park.", "passed"],
    [3, "The elevator at Mill station is closed", "open"],
  ];
  for (const [effect, text, expected] of cases) {
    await t.step(text, async () => {
      await using town = await startTown({
        trips,
        routes: RAIL,
        alerts: [alertOn([{ routeId: "R" }], text, { effect })],
      });
      const through = (await town.rides("Quay", "Zoo")).includes("R 08:35-08:55");
      const calls = (await town.times("Mill")).length > 0;
      assert.deepEqual([through, calls], [!expected.endsWith("cut"), expected === "open"]);
      assert.deepEqual(await town.rides("Quay", "Fair"), ["R 08:35-08:40"]);
    });
  }
});

Deno.test("a notice is on the rides and boards that its selector fits", async () => {
  await using town = await startTown({
    trips: [
      trip("a", "7", "Quay@08:35 Fair@08:45 Zoo@08:55"),
      trip("b", "7", "Quay@08:55 Fair@09:05 Zoo@09:15"),
    ],
    alerts: [
      alertOn([{ trip: { tripId: "b" } }], "trip", { effect: 3 }),
      alertOn([{ routeId: "7", directionId: 1 }], "other way", { effect: 3 }),
      alertOn([{ routeId: "7", stopId: "Zoo" }], "at the end", { effect: 3 }),
      alertOn([{ stopId: "Fair" }], "moved", { effect: 9 }),
    ],
  });
  const said = ({ incidents }) => incidents.map(({ description }) => description).sort();
  assert.deepEqual((await town.plan("Quay", "Fair")).itineraries.map(said), [["moved"], [
    "moved",
    "trip",
  ]]);
  assert.deepEqual([said(await town.board("Fair")), said(await town.board("Quay"))], [
    ["moved"],
    [],
  ]);
});

Deno.test("pathways time a change, and choose the door", async (t) => {
  const door = (stop_lat) => ({ location_type: 2, stop_lat });
  const way = (from_stop_id, to_stop_id, pathway_mode, traversal_time) => ({
    from_stop_id,
    to_stop_id,
    pathway_mode,
    traversal_time,
    is_bidirectional: 1,
  });
  const station = {
    routes: RAIL,
    trips: [
      trip("a", "R", "Hub.1@08:50 Zoo@09:00"),
      trip("in", "7", "Quay@08:35 Hub.2@08:44"),
      trip("b", "R", "Hub.1@09:10 Zoo@09:20"),
    ],
    spare: ["Hub.N", "Hub.S"],
    stops: {
      Hub: { wheelchair_boarding: 1 },
      Zoo: { wheelchair_boarding: 1 },
      "Hub.N": { ...door(42.001), stop_name: "North" },
      "Hub.S": { ...door(41.999), stop_name: "South" },
    },
    pathways: [way("Hub.N", "Hub.1", 2), way("Hub.S", "Hub.1", 5), way("Hub.2", "Hub.1", 1, 420)],
  };
  const doorOf = async (town, args) => (await town.legs("42.002,-72", "Zoo", args))[0].entrance;
  await t.step("with everything open", async () => {
    await using town = await startTown(station);
    assert.equal((await town.rides("Quay", "Zoo"))[1], "R 09:10-09:20");
    assert.deepEqual([await doorOf(town), await doorOf(town, { stepFree: true })], [
      "North",
      "South",
    ]);
    const [walk] = await town.legs("42.002,-72", "Zoo");
    assert.equal(clock(walk.arrival), "08:48");
  });
  await t.step("with one door shut and the other's elevator out", async () => {
    const alerts = [
      alertOn([{ stopId: "Hub.N" }]),
      alertOn([{ stopId: "Hub.S" }], "Out of order", { effect: 11 }),
    ];
    await using town = await startTown({ ...station, alerts });
    assert.equal(await doorOf(town), "South");
    assert.match(await town.noPlan("Hub", "Zoo", { stepFree: true }), /South/);
  });
});

Deno.test("feeds as they come", async () => {
  const loop = Array.from({ length: 10 }, (_, n) => {
    const [hour, tens] = [10 + (n >> 1), n % 2 * 3];
    return trip(
      `l${n}`,
      "L",
      ["Gate", "Yard", "Loop", "Yard", "End"].map((stop, at) => `${stop}@${hour}:${tens}${2 * at}`)
        .join(" "),
    );
  });
  await using town = await startTown({
    trips: [
      trip("bus", "3", "Quay@08:35 Lost@08:40"),
      trip("trolley", "T", "Quay@08:36 Fair@08:50"),
      trip("far", "4", "Astray@08:45 Zoo@08:50"),
      trip("round", "5", "Near@09:00 Fair@09:02 Mill@09:20"),
      trip("sleeper", "6", "Zoo@14:00 Coast@44:00"),
      ...loop,
    ],
    routes: { T: { route_short_name: "3", route_type: 11 } },
    stops: {
      Lost: { stop_lat: 0, stop_lon: 0 },
      Astray: { stop_lat: 0, stop_lon: 0 },
      Fair: { stop_lat: 43 },
      Near: { stop_lat: 43.002 },
      Gate: { stop_name: "Main Street & 1st Avenue", stop_lat: 44 },
      End: { stop_name: "MAIN ST @ 1 AV", stop_lat: 44.0002 },
    },
  });
  assert.deepEqual((await town.board("Quay")).predictions.map(({ line }) => line), ["3", "T"]);
  assert.match(await town.noPlan("Quay", "Zoo"), /No line or transfer/);
  assert.deepEqual((await town.legs("Quay", "Mill")).map(({ from }) => from.id), ["Quay", "Fair"]);
  assert.equal((await town.legs("Zoo", "Coast"))[0].arrival.slice(8, 16), "16T20:00");
  const { service } = await town.ask("get_route_info", { routeId: "L" });
  assert.equal(service.find(({ period }) => period === "midday").headwayMinutes, 30);
  assert.deepEqual((await town.board("Main St and 1st Ave")).stationIds, ["Gate", "End"]);
});

Deno.test("a name that is what was typed comes first, then one that begins with it", async () => {
  const names = ["西新宿", "新宿三丁目", "新宿", "Cold Spring", "Springfield", "Spring"];
  await using town = await startTown({
    trips: [trip("a", "7", names.map((_, at) => `s${at}@09:0${at}`).join(" "))],
    stops: Object.fromEntries(names.map((stop_name, at) => [`s${at}`, { stop_name }])),
  });
  const search = async (query) =>
    (await town.ask("search_stations", { query })).results.map(({ name }) => name);
  assert.deepEqual([...await search("Spring"), ...await search("新宿")], names.toReversed());
});

Deno.test("two agencies share a stop's board, and either is ridden", async () => {
  const own = [trip("slow", "7", "Quay@08:35 Zoo@09:35")];
  await using town = await startTown({
    trips: own,
    files: {
      "/region.zip": gtfsZip(
        townTables({ trips: [...own, trip("fast", "X", "Quay@08:40 Zoo@08:55")] }),
      ),
    },
    riverton: (url) => ({
      agencies: [{ code: "region", name: "Region", gtfsUrl: `${url}/region.zip` }],
    }),
  });
  assert.deepEqual(await town.times("Quay"), ["08:35", "08:40"]);
  assert.deepEqual(await town.rides("Quay", "Zoo"), ["region:X 08:40-08:55"]);
});

Deno.test("a stand-in timetable gives way to the feed's stops and delay", async () => {
  const stop = (stopId, time) => ({ stopId, departure: { time: at(time), delay: 1200 } });
  await using town = await startTown({
    trips: [trip("a", "7", "Quay@08:20 Fair@08:40"), trip("b", "7", "Mill@12:00 Zoo@12:10")],
    calendar: [{
      service_id: "daily",
      monday: 1,
      tuesday: 1,
      start_date: "20260101",
      end_date: "20260301",
    }],
    updates: [{
      trip: { tripId: "a" },
      stopTimeUpdate: [stop("Fair", "08:50"), stop("Mill", "09:00"), stop("Zoo", "09:10")],
    }],
  });
  const [row] = (await town.board("Mill")).predictions;
  assert.deepEqual([clock(row.arrivalTime), clock(row.scheduledTime), row.delayMinutes], [
    "09:00",
    "08:40",
    20,
  ]);
});
