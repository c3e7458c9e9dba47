import assert from "node:assert/strict";
import { Water } from "../../../transit/streets/water.ts";
import { gridTown, offset, osmPbf } from "../../support/osm.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const CORNER = offset({ lat: 42.02, lon: -72 }, -1000, -1000);
const spot = (east, north) =>
  Object.values(offset(CORNER, east, north)).map((degrees) => degrees.toFixed(6)).join();

function townMap() {
  const { nodes, ways } = gridTown(CORNER, { blocks: 24 });
  nodes.push({
    ...offset(CORNER, 700, 600),
    tags: { "addr:housenumber": "12", "addr:street": "7th Street" },
  });
  for (const east of [0, 2000]) {
    nodes.push({ ...offset(CORNER, east, 50), tags: { name: "Joe's", amenity: "cafe" } });
  }
  return osmPbf(nodes, ways);
}

const withMap = (map) =>
  startWithAgency({
    files: { "/town.osm.pbf": map },
    riverton: (url) => ({ streetsUrl: `${url}/town.osm.pbf` }),
  });
const plan = (from, to = "Harbour") => ["plan_trip", { city: "riverton", from, to }];

Deno.test("a journey from an address walks the streets, and a bad renewal leaves the map in place", async () => {
  await using headway = await withMap(townMap());
  await headway.call("get_station_predictions", { city: "riverton", stationName: "Northgate" });
  assert.equal(headway.agency.count("/town.osm.pbf"), 0);
  const walked = async () => {
    const { itineraries: [{ legs: [walk] }], footnotes } = await headway.call(
      ...plan("12 Seventh St"),
    );
    assert.match(footnotes.join(), /© OpenStreetMap contributors/);
    assert.deepEqual([
      Math.round(walk.distanceMeters / 10),
      walk.minutes,
      walk.estimated,
      walk.streets.length > 1,
    ], [70, 9, false, true]);
  };
  await walked();
  const { stations } = await headway.call("find_nearby", {
    city: "riverton",
    place: "12 7th Street",
  });
  assert.deepEqual([stations[0].name, stations[0].walkMinutes], ["Northgate", 9]);
  assert.match(
    await headway.refusal(...plan("7th Street")),
    /is a whole street. Add a house number/,
  );
  assert.match(await headway.refusal(...plan("Joe's")), /fits 2 places.*Joe's, 1th Avenue/);
  assert.match(
    await headway.refusal(...plan("99 Northgate Road")),
    /is an address, and no station.*not on the street map/,
  );

  headway.agency.files["/town.osm.pbf"] = townMap().subarray(0, -50);
  headway.skip(31 * 86_400);
  await walked();
  await headway.runBackground();
  assert.equal(headway.agency.count("/town.osm.pbf"), 2);
  await walked();
});

Deno.test("with a map that is no map, walks are straight, and the answer says so", async () => {
  await using headway = await withMap("<html>Busy</html>");
  const { itineraries: [{ legs: [walk] }], missing } = await headway.call(...plan(spot(700, 600)));
  assert.deepEqual([walk.distanceMeters, walk.estimated, walk.path, missing.includes("streets")], [
    500,
    true,
    null,
    true,
  ]);
});

Deno.test("with no map, no walk crosses the water", async () => {
  const [nyc, dc] = ["nyc", "dc"].map((city) =>
    new Water(JSON.parse(Deno.readTextFileSync(`data/water/${city}.json`)))
  );
  for (
    const [name, water, [a, b, c, d], isWet] of [
      ["Roosevelt Island to Manhattan", nyc, [40.7592, -73.9532, 40.7648, -73.9548], true],
      ["Newtown Creek", nyc, [40.7365, -73.955, 40.7425, -73.953], true],
      ["Bayonne to Staten Island", nyc, [40.648, -74.128, 40.638, -74.128], true],
      ["Bushwick to Ridgewood", nyc, [40.698, -73.915, 40.703, -73.906], false],
      ["Wakefield to Mount Vernon", nyc, [40.9, -73.851, 40.908, -73.845], false],
      ["Rosslyn to Georgetown", dc, [38.8965, -77.0715, 38.905, -77.065], true],
      ["Navy Yard to Anacostia", dc, [38.8765, -77.005, 38.863, -76.995], true],
      ["Foggy Bottom to Georgetown", dc, [38.9007, -77.0503, 38.905, -77.063], false],
    ]
  ) {
    const ends = [{ lat: a, lon: b }, { lat: c, lon: d }];
    assert.deepEqual([water.isBetween(...ends), water.isBetween(...ends.toReversed())], [
      isWet,
      isWet,
    ], name);
  }
  await using headway = await startWithAgency();
  const { itineraries } = await headway.call("plan_trip", {
    city: "nyc",
    from: "Roosevelt Island",
    to: "Weill Cornell",
  });
  assert.ok(itineraries.every(({ legs }) => legs.some(({ mode }) => mode === "ride")));
  assert.match(
    await headway.refusal("plan_trip", {
      city: "nyc",
      from: "125 Lexington Ave",
      to: "Bedford Av",
    }),
    /is an address/,
  );
});

Deno.test("a journey to an airport ends at the terminal, with the link's time and fare", async () => {
  await using headway = await startWithAgency();
  const ask = (
    to,
  ) => ["plan_trip", { city: "nyc", from: "Times Square", to, departAt: "2026-09-16T08:00" }];
  const { itineraries: [{ legs, arrival, fare }] } = await headway.call(...ask("JFK Terminal 5"));
  const { to, estimated, minutes, line } = legs.at(-1);
  assert.deepEqual([to.name, estimated, line, legs.at(-1).arrival], [
    "JFK Terminal 5",
    true,
    "airtrain-jfk:AirTrain",
    arrival,
  ]);
  assert.ok([22, 23].includes(minutes), "14 or 15 minutes, after a wait of up to 8");
  assert.deepEqual(fare.parts.map(({ amount }) => amount), [3, 8.5]);
  assert.match(await headway.refusal(...ask("JFK Terminal 3")), /no Terminal 3. It has Terminal 1/);
});
