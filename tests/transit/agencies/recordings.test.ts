import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { BUNDLED_NETWORK } from "../../../transit/agencies/mta-subway/agency.ts";
import { subwayDialect } from "../../../transit/agencies/mta-subway/dialect.ts";
import { decodeTripFeed, placeTrips } from "../../../transit/agencies/mta-subway/trip-feed.ts";
import { compileGtfs } from "../../../transit/timetable/compile/compile.ts";
import { packNetwork } from "../../../transit/timetable/timetable-file.ts";
import {
  NYC_CAPTURES,
  recordedFiles,
  recording,
  RECORDINGS,
} from "../../support/agency/recordings.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";
import { startWithAgency } from "../../support/pretend-agency.ts";

const recorded = (name, fn) => Deno.test({ name: `recorded: ${name}`, ignore: !RECORDINGS, fn });
const replay = (FREEZE_TIME, files = recordedFiles()) =>
  startWithAgency({ files, settings: { FREEZE_TIME } });

recorded("the bundled network is what today's compiler makes of the MTA's zip", async () => {
  const { value } = await compileGtfs(recording("nyc/gtfs_subway.zip"), subwayDialect);
  assert.ok(Buffer.from(packNetwork(value)).equals(Deno.readFileSync(BUNDLED_NETWORK)));
});

recorded("every odd feed yields trains", async () => {
  const { network } = await bundledNyc();
  for (const { name } of Deno.readDirSync(`${RECORDINGS}/nyc/odd`)) {
    const { trips } = await placeTrips(
      await decodeTripFeed(recording(`nyc/odd/${name}`)),
      network,
      0,
    );
    assert.ok(trips.filter(({ tracked }) => tracked).length > 30, name);
  }
});

for (const [capture, now] of Object.entries(NYC_CAPTURES)) {
  recorded(
    `on ${capture}, boards are current and status is neither all clear nor all alarms`,
    async () => {
      await using headway = await replay(now, recordedFiles(capture));
      for (const stationName of ["721", "M11", "Times Square", "St George"]) {
        const { predictions, freshness } = await headway.call("get_station_predictions", {
          city: "nyc",
          stationName,
        });
        assert.ok(predictions.length > 0 && freshness.source === "live");
        assert.ok(
          predictions.every(({ arrivalTime }) =>
            Date.parse(arrivalTime) >= Date.parse(now) - 30_000
          ),
        );
      }
      const { summary } = await headway.call("get_line_status", { city: "nyc" });
      assert.ok(summary.linesGood >= 8 && summary.linesGood <= 20, JSON.stringify(summary));
    },
  );
}

recorded("no default answer passes 30,000 characters", async () => {
  await using headway = await replay(NYC_CAPTURES["2026-01-27"]);
  for (
    const [tool, args] of [
      ["get_station_predictions", { city: "nyc", stationName: "Times Square" }],
      ["get_incidents", { city: "nyc", when: "all" }],
      ["get_elevator_incidents", { city: "nyc", when: "all" }],
      ["get_line_status", { city: "nyc" }],
      ["plan_trip", { city: "nyc", from: "Yankee Stadium", to: "Far Rockaway" }],
      ["find_nearby", { city: "dc", place: "Metro Center", radiusMeters: 50_000 }],
      ...["get_bus_routes", "get_bus_stops", "get_bus_positions", "get_train_positions"].map((
        name,
      ) => [name, {}]),
    ]
  ) assert.ok(JSON.stringify(await headway.call(tool, args)).length < 30_000, tool);
});

recorded("WMATA's timetable ends with its last full week, and has today's branches", async () => {
  await using headway = await replay("2026-07-15T12:00:00Z");
  const { terminals, warnings } = await headway.call("get_route_info", {
    city: "dc",
    routeId: "Silver",
  });
  assert.deepEqual(terminals.sort(), ["Ashburn", "Downtown Largo", "New Carrollton"]);
  assert.match(warnings[0], /to 2026-06-27/);
  const { itineraries } = await headway.call("plan_trip", {
    city: "dc",
    from: "Vienna",
    to: "Tysons",
  });
  assert.equal(itineraries[0].legs[0].to.name, "East Falls Church");
});

recorded("BART's trains are matched without route ids", async () => {
  const names = { timetable: "gtfs.zip", tripUpdates: "trip-updates.pb", alerts: "alerts.pb" };
  const files = Object.fromEntries(
    Object.entries(names).map(([feed, name]) => [RIVERTON[feed], recording(`bart/${name}`)]),
  );
  await using headway = await replay("2019-08-07T17:45:21Z", files);
  const { predictions, freshness } = await headway.call("get_station_predictions", {
    city: "riverton",
    stationName: "Powell",
    line: "Yellow",
  });
  assert.deepEqual([freshness.source, predictions.length], ["live", 6]);
  assert.ok(predictions.some(({ destination }) => destination === "Antioch"));
});
