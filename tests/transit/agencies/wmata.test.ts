import assert from "node:assert/strict";
import { gtfsZip, shuttleTrips, tripTables } from "../../support/agency/gtfs.ts";
import { WMATA, wmataOutage, wmataSign, wmataTables } from "../../support/agency/wmata.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const pick = (rows, ...fields) => rows.map((row) => fields.map((field) => row[field]).join(" "));
const serving = (path, body) => startWithAgency({ files: { [path]: JSON.stringify(body) } });
const board = (headway, stationName, args) =>
  headway.call("get_station_predictions", { city: "dc", stationName, ...args });

Deno.test("words in place of minutes are statuses, and a train with no time comes last", async () => {
  const Trains = ["---", "12", "ARR", "DLY", "BRD", "3"].map((Min) =>
    wmataSign("A03", "RD", "Glenmont", Min)
  );
  await using headway = await serving(WMATA.predictions, { Trains });
  const { predictions } = await board(headway, "Dupont", { limit: 9 });
  assert.deepEqual(pick(predictions, "arrivalStatus", "minutesAway"), [
    "ARRIVING 0",
    "BOARDING 0",
    "SCHEDULED 3",
    "SCHEDULED 12",
    "SCHEDULED ",
    "DELAYED ",
  ]);
  assert.equal(predictions[2].arrivalTime, "2026-09-15T08:33:00-04:00");
});

Deno.test("signs are read as stations, and trains that nobody can ride are left out", async () => {
  const Trains = [
    wmataSign("C01", "OR", "NewCrlton", "1", { Car: "-" }),
    wmataSign("A01", "RD", "Shady Grv", "2"),
    wmataSign("A01", "No", "No Passenger", "3"),
    wmataSign("A01", "--", "Train", "4"),
    wmataSign("A01", "RD", "Metro Center", "5"),
    wmataSign("C01", "BL", "Special", "6"),
    { LocationCode: null },
  ];
  await using headway = await serving(WMATA.predictions, { Trains });
  const { predictions, warnings } = await board(headway, "Metro Center");
  assert.deepEqual(pick(predictions, "destination", "cars"), [
    "New Carrollton ",
    "Shady Grove 8",
    "Special 8",
  ]);
  assert.match(warnings.join(), /1 train here with no line/);
});

Deno.test("a last train is no station, and one train is listed once", async () => {
  const Trains = [
    wmataSign("C07", "BL", "LastTrain", "5"),
    wmataSign("C07", "BL", "Franconia", "5"),
    wmataSign("C07", "BL", "LastTrain", "9", { Group: "2" }),
    ...["1", "2"].map((Group) => wmataSign("A15", "RD", "Glenmont", "4", { Group })),
  ];
  await using headway = await serving(WMATA.predictions, { Trains });
  const { predictions, warnings } = await board(headway, "Pentagon");
  assert.deepEqual(pick(predictions, "destination", "minutesAway"), [
    "Franconia-Springfield 5",
    "Last train 9",
  ]);
  assert.match(warnings.join(), /last train, with no destination/);
  assert.equal((await board(headway, "Shady Grove")).predictions.length, 1);
});

Deno.test("a prediction is kept when its line is not listed for the station", async () => {
  await using headway = await serving(WMATA.predictions, {
    Trains: [wmataSign("C07", "OR", "Vienna", "2")],
  });
  assert.deepEqual(pick((await board(headway, "Pentagon")).predictions, "line"), ["OR"]);
});

Deno.test("an older copy of the signs counts down", async () => {
  await using headway = await serving(WMATA.predictions, {
    Trains: ["BRD", "7"].map((Min) => wmataSign("A03", "RD", "Glenmont", Min)),
  });
  await board(headway, "A03");
  headway.agency.fault = () => ({ status: 500 });
  headway.skip(125);
  const { predictions, freshness } = await board(headway, "A03");
  assert.deepEqual([pick(predictions, "minutesAway"), freshness.source], [["5"], "stale"]);
});

Deno.test("lines come from the timetable, and longer names and addresses from the station list", async () => {
  await using headway = await startWithAgency();
  const [vienna] =
    (await headway.call("search_stations", { city: "dc", query: "Fairfax-GMU" })).results;
  assert.deepEqual([vienna.id, vienna.lines, vienna.address.state], ["K08", ["OR"], "DC"]);
  const { transfers } = await headway.call("get_station_transfers", {
    city: "dc",
    stationId: "Farragut North",
  });
  assert.deepEqual(pick(transfers, "toStationId", "transferType"), ["C03 nearby"]);
});

Deno.test("two lines part at their last shared station", async () => {
  await using headway = await startWithAgency();
  const { itineraries } = await headway.call("plan_trip", {
    city: "dc",
    from: "Vienna",
    to: "Pentagon",
  });
  assert.deepEqual([itineraries[0].legs[0].to.id, itineraries[0].fare], ["C05", {
    peak: 3.15,
    offPeak: 2.5,
    currency: "USD",
    amount: 3.15,
    isPeak: true,
    parts: [{ agency: "metrorail", amount: 3.15 }],
  }]);
});

Deno.test("a new station, a longer line and a replacement bus need no new code", async () => {
  const tables = wmataTables();
  tables.routes.push({ route_id: "SHUTTLE", route_short_name: "SHUTTLE", route_type: 3 });
  tables.stops.push({ stop_id: "PF_Z01_C", stop_name: "Olney", stop_lat: 39.15, stop_lon: -77.06 });
  const added = tripTables([
    ...shuttleTrips({
      route: "RED",
      stops: ["PF_B03_C", "PF_B11_C", "PF_Z01_C"],
      everyMinutes: 12,
      firstMinute: 1,
    }),
    ...shuttleTrips({ route: "SHUTTLE", stops: ["PF_K08_C", "PF_A15_C"], everyMinutes: 12 }),
  ]);
  for (const name of ["trips", "stop_times"]) tables[name].push(...added[name]);
  await using headway = await startWithAgency({ files: { [WMATA.timetable]: gtfsZip(tables) } });
  assert.equal(
    (await headway.call("get_stations_by_line", { city: "dc", lineCode: "RD" })).stations.at(-1).id,
    "Z01",
  );
  assert.equal((await headway.call("get_line_status", { city: "dc" })).lines.length, 3);
  assert.match(
    (await headway.call("plan_trip", { city: "dc", from: "K08", to: "A15" })).warnings.join(),
    /SHUTTLE is a shuttle bus/,
  );
});

Deno.test("incident text is flattened, empty ones are dropped, and buses have their own", async () => {
  await using headway = await startWithAgency();
  const { Incidents } = JSON.parse(headway.agency.files[WMATA.incidents]);
  headway.agency.files[WMATA.incidents] = JSON.stringify({
    Incidents: [...Incidents, { IncidentID: "2", Description: " " }],
  });
  const { incidents } = await headway.call("get_incidents", { city: "dc" });
  assert.deepEqual(pick(incidents, "description", "linesAffected", "lastUpdated"), [
    "Trains share one track at Stadium-Armory. Expect delays. BL,OR 2026-09-15T08:10:00-04:00",
  ]);
  assert.deepEqual(
    pick(
      (await headway.call("get_incidents", { city: "dc", mode: "bus", line: "d72" })).incidents,
      "id",
    ),
    ["BUS-1"],
  );
  assert.match(
    await headway.refusal("get_incidents", { city: "nyc", mode: "bus" }),
    /no separate bus notices/,
  );
});

Deno.test("a changed format is an error, not an empty list", async () => {
  await using headway = await serving(WMATA.incidents, { Incidents: [{ id: 1, text: "Fire" }] });
  assert.match(await headway.refusal("get_incidents", { city: "dc" }), /was not the feed/);
});

Deno.test("an outage at an unknown station is labelled, a repeated unit counts once, and both levels are one", async () => {
  const lift = wmataOutage("C01N01", "ELEVATOR", "Between platforms");
  await using headway = await serving(WMATA.elevators, {
    ElevatorIncidents: [wmataOutage("T81X01", "ESCALATOR", "Yard"), lift, lift],
  });
  const all = await headway.call("get_elevator_incidents", { city: "dc" });
  assert.deepEqual(pick(all.elevatorIncidents, "stationName", "estimatedReturnToService"), [
    "Metro Center 2026-09-18",
    "unknown station T81 2026-09-18",
  ]);
  assert.equal(
    (await headway.call("get_elevator_incidents", { city: "dc", station: "A01" })).totalOutages,
    1,
  );
});

Deno.test("trains are placed in words, in their direction of travel", async () => {
  const train = (TrainId, CircuitId, DirectionNum, LineCode = "RD") => ({
    TrainId,
    CircuitId,
    DirectionNum,
    LineCode,
    CarCount: 0,
  });
  const TrainPositions = [
    train("1", 30, 1),
    train("2", 29, 1),
    train("3", 29, 2),
    train("4", 9999, 1, null),
  ];
  await using headway = await serving(WMATA.trains, { TrainPositions });
  assert.deepEqual(
    (await headway.call("get_train_positions")).trains.map(({ location }) => location),
    [
      "at Dupont Circle",
      "between Bethesda and Dupont Circle",
      "between Dupont Circle and Bethesda",
      null,
    ],
  );
  assert.equal((await headway.call("get_train_positions", { line: "Red" })).totalTrains, 3);
});

Deno.test("buses", async (t) => {
  await using headway = await startWithAgency();
  await t.step(
    "an unknown stop, a stop with no buses and an outage are three answers",
    async () => {
      assert.deepEqual(
        pick(
          (await headway.call("get_bus_predictions", { stopId: "1000001" })).predictions,
          "minutesAway",
        ),
        ["3", "15"],
      );
      assert.match(
        (await headway.call("get_bus_predictions", { stopId: "1000002" })).warnings[0],
        /no buses/,
      );
      for (const stopId of ["1231233", "1&api_key=x"]) {
        assert.match(
          await headway.refusal("get_bus_predictions", { stopId }),
          /no bus stop '1/,
        );
      }
      headway.agency.fault = () => ({ status: 500 });
      assert.match(await headway.refusal("get_bus_predictions", { stopId: "1000003" }), /HTTP 500/);
      headway.agency.fault = () => undefined;
    },
  );
  await t.step("stops come nearest first, without the ones that are not stops", async () => {
    const { stops } = await headway.call("get_bus_stops", { near: "Dupont Circle" });
    assert.deepEqual(pick(stops, "id", "routes", "distanceMeters"), [
      "1000001 D72 103",
      "1000002 C75 195",
    ]);
    assert.match(
      await headway.refusal("get_bus_stops", { latitude: 38.9 }),
      /both latitude and longitude/,
    );
    assert.deepEqual(
      pick([await headway.call("get_bus_stops", { limit: 2 })], "totalStops", "nextOffset"),
      ["3 2"],
    );
  });
  await t.step("routes keep their variants, whatever the shape of their names", async () => {
    assert.deepEqual(
      pick((await headway.call("get_bus_routes", { query: "connecticut" })).routes, "id"),
      ["D72", "D72*1"],
    );
    assert.deepEqual(
      pick(
        (await headway.call("get_bus_positions", { routeId: "the d4x bus" })).buses,
        "route",
        "direction",
      ),
      ["D4X CLOCKWISE"],
    );
  });
  await t.step("a route with no buses out is not a route that does not exist", async () => {
    assert.match(
      (await headway.call("get_bus_positions", { routeId: "C75" })).warnings[0],
      /no buses on C75/,
    );
    assert.match(
      await headway.refusal("get_bus_positions", { routeId: "D70" }),
      /'D70'.*renamed.*D72/,
    );
  });
});

Deno.test("only a notice that stops a whole line is severe", async () => {
  const Incidents = [
    "No RD train service due to a tunnel project. Use shuttle buses.",
    "No Red Line service due to a derailment btwn Dupont Circle and Bethesda.",
    "Shady Grove is closed. No train service; take a bus.",
    "There is no elevator service today.",
  ].map((Description, at) => ({ IncidentID: `${at}`, LinesAffected: "RD;", Description }));
  await using headway = await serving(WMATA.incidents, { Incidents });
  assert.deepEqual(
    pick((await headway.call("get_incidents", { city: "dc" })).incidents, "severity"),
    ["severe", "major", "major", "minor"],
  );
});

Deno.test("a compass point is the way that the train goes from here, and downtown is not guessed", async () => {
  await using headway = await startWithAgency();
  const going = async (direction) =>
    pick((await board(headway, "Bethesda", { direction, limit: 1 })).predictions, "destination");
  assert.deepEqual([await going("north"), await going("southbound")], [["Shady Grove"], [
    "Glenmont",
  ]]);
  assert.match(
    await headway.refusal("get_station_predictions", {
      city: "dc",
      stationName: "Rosslyn",
      direction: "downtown",
    }),
    /Those listed go/,
  );
});
