import assert from "node:assert/strict";
import { decodeRealtime } from "../../../transit/realtime/message.ts";
import { DAILY, gtfsZip, runningNow, shuttleTrips, tripTables } from "../../support/agency/gtfs.ts";
import { railroadFiles, railroadPaths } from "../../support/agency/railroads.ts";
import { realtimeFeed, tripUpdate } from "../../support/agency/realtime.ts";
import { recordedFiles, recording, RECORDINGS } from "../../support/agency/recordings.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { startHeadway } from "../../support/headway.ts";
import { startAgency, startWithAgency } from "../../support/pretend-agency.ts";

// Two bus companies with one live feed between them. Each calls across the street from a terminus.
const COMPANIES = {
  hill: { route: "H", stops: [["1", "North Turn", 42.0209], ["2", "Observatory", 42.05]] },
  shore: { route: "S", stops: [["3", "Quayside", 41.9791], ["4", "Lighthouse", 41.95]] },
};
const tripsOf = ({ route, stops }) =>
  shuttleTrips({ route, stops: stops.map(([id]) => id), everyMinutes: 10, firstMinute: 2 });
const zipOf = (company, calendar = DAILY) =>
  gtfsZip({
    agency: [{ agency_timezone: "America/New_York" }],
    routes: [{ route_id: company.route, route_short_name: company.route, route_type: 3 }],
    stops: company.stops.map(([stop_id, stop_name, stop_lat]) => ({
      stop_id,
      stop_name,
      stop_lat,
      stop_lon: -72,
    })),
    calendar: [calendar],
    ...tripTables(tripsOf(company)),
  });

async function startCity(files = {}) {
  const agency = await startAgency({
    "/hill.zip": zipOf(COMPANIES.hill),
    "/shore.zip": zipOf(COMPANIES.shore),
    "/buses.pb": realtimeFeed(
      runningNow(Object.values(COMPANIES).flatMap(tripsOf)).map(tripUpdate),
    ),
    ...files,
  });
  agency.setRiverton({
    agencies: Object.keys(COMPANIES).map((code) => ({
      code,
      name: `${code} buses`,
      gtfsUrl: `${agency.url}/${code}.zip`,
      tripUpdatesUrl: `${agency.url}/buses.pb`,
    })),
  });
  const headway = await startHeadway(agency.settings);
  return {
    ...headway,
    agency,
    plan: (from, to) => headway.call("plan_trip", { city: "riverton", from, to }),
    [Symbol.asyncDispose]: () => Promise.all([agency.stop(), headway.stop()]),
  };
}

const told = ({ itineraries: [{ legs }] }) =>
  legs.map(({ line, distanceMeters }) => line ?? `${distanceMeters} m`);

Deno.test("three agencies are one network, and a shared feed is fetched once", async () => {
  await using city = await startCity();
  const answer = await city.plan("Observatory", "Lighthouse");
  assert.deepEqual(told(answer), ["hill:H", "100 m", "1", "100 m", "shore:S"]);
  assert.doesNotMatch(answer.warnings.join(), /from the timetable/);
  assert.equal(city.agency.count("/buses.pb"), 1);
});

Deno.test("one agency's outage touches only its own legs", async () => {
  await using city = await startCity();
  city.agency.fault = (path) => path === RIVERTON.tripUpdates ? { status: 503 } : undefined;
  const { warnings } = await city.plan("Observatory", "Lighthouse");
  assert.deepEqual(warnings.join().match(/Times for the \w+/g), ["Times for the Amber"]);
  assert.doesNotMatch((await city.plan("Observatory", "North Turn")).warnings.join(), /Riverton/);
});

Deno.test("an agency whose timetable cannot be had is left out in the open", async () => {
  await using city = await startCity({ "/shore.zip": "not a zip" });
  const answer = await city.plan("Observatory", "Harbour");
  assert.deepEqual(told(answer), ["hill:H", "100 m", "1"]);
  assert.match(answer.warnings.join(), /timetable for shore buses/);
});

Deno.test("one agency's expired calendar is warned of only where it is ridden", async () => {
  await using city = await startCity({
    "/shore.zip": zipOf(COMPANIES.shore, { ...DAILY, end_date: 20260831 }),
    "/buses.pb": realtimeFeed([]),
  });
  assert.match((await city.plan("Northgate", "Lighthouse")).warnings.join(), /2026-08-31/);
  assert.doesNotMatch((await city.plan("Observatory", "Harbour")).warnings.join(), /2026-08-31/);
});

Deno.test("New York's railroads", async (t) => {
  await using headway = await startWithAgency({ files: railroadFiles() });
  const nyc = (tool, args) => headway.call(tool, { city: "nyc", ...args });

  await t.step("cost a subway question nothing", async () => {
    await nyc("plan_trip", { from: "Times Square", to: "Bedford Av" });
    assert.equal(headway.agency.count(railroadPaths("lirr").timetable), 0);
  });

  await t.step("have boards with tracks, each train once, matched by id or by number", async () => {
    for (const station of ["Hicksville", "White Plains"]) {
      const { predictions } = await nyc("get_station_predictions", { stationName: station });
      const [{ track, agencyStatus, minutesAway }, next] = predictions;
      assert.deepEqual([track, agencyStatus, minutesAway, next.minutesAway], ["7", "Late", 31, 61]);
    }
  });

  await t.step(
    "give a train's number and delay, and are found by a direction or the other end",
    async () => {
      const board = (stationName, more) => nyc("get_station_predictions", { stationName, ...more });
      const { predictions: [first] } = await board("Grand Central", { direction: "White Plains" });
      assert.deepEqual([first.agency, first.delayMinutes, /^\d+$/.test(first.trainNumber)], [
        "mnr",
        2,
        true,
      ]);
      assert.match((await board("Grand Central")).warnings.join(), /Metro-North/);
      assert.equal(
        (await board("White Plains", { direction: "New York" })).predictions[0].destination,
        "Grand Central",
      );
      assert.equal(
        (await nyc("plan_trip", { from: "Jamaica", to: "Hicksville" })).from.id,
        "lirr:102",
      );
    },
  );

  await t.step("a line or a direction settles a subway name", async () => {
    for (const more of [{ line: "6" }, { direction: "Pelham Bay Park" }]) {
      assert.equal(
        (await nyc("get_station_predictions", { stationName: "86th", ...more })).station,
        "626",
      );
    }
  });

  await t.step("join the subway in a plan", async () => {
    const { itineraries: [{ legs }] } = await nyc("plan_trip", {
      from: "Bedford Av",
      to: "White Plains",
    });
    const rides = legs.filter(({ mode }) => mode === "ride");
    assert.deepEqual([rides[0].agency, rides.at(-1).agency, rides.at(-1).track], [
      "subway",
      "mnr",
      "7",
    ]);
  });
});

Deno.test(
  "recorded: a cities file's ferry joins the subway",
  { ignore: !RECORDINGS },
  async () => {
    await using agency = await startAgency({
      ...recordedFiles(),
      "/rtt/public/utility/gtfs.aspx": recording("region/ferry-gtfs.zip"),
      "/rtt/public/utility/gtfsrealtime.aspx/tripupdate": recording("region/ferry_tu_a.pb"),
    });
    const at = `${agency.url}/rtt/public/utility`;
    const agencies = [{
      code: "ferry",
      name: "NYC Ferry",
      gtfsUrl: `${at}/gtfs.aspx`,
      tripUpdatesUrl: `${at}/gtfsrealtime.aspx/tripupdate`,
    }];
    Deno.writeTextFileSync(
      agency.settings.CITIES_FILE,
      JSON.stringify([{ code: "nyc", agencies }]),
    );
    const { timestamp } = decodeRealtime(recording("region/ferry_tu_a.pb")).header;
    const FREEZE_TIME = new Date(timestamp * 1000).toISOString();
    await using headway = await startHeadway({ ...agency.settings, FREEZE_TIME });
    const board = await headway.call("get_station_predictions", {
      city: "nyc",
      stationName: "Wall St/Pier 11",
    });
    assert.ok(board.predictions.some(({ tracked }) => tracked));
    const { itineraries: [{ legs }] } = await headway.call("plan_trip", {
      city: "nyc",
      from: "Times Square",
      to: "Red Hook/Atlantic Basin",
    });
    assert.deepEqual([...new Set(legs.flatMap(({ vehicle }) => vehicle ?? []))], [
      "subway",
      "ferry",
    ]);
  },
);
