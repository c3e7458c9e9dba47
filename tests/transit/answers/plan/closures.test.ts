import assert from "node:assert/strict";
import { DAILY, gtfsZip, shuttleTrips, tripTables } from "../../../support/agency/gtfs.ts";
import { mtaAlert, mtaPath } from "../../../support/agency/mta.ts";
import { realtimeFeed } from "../../../support/agency/realtime.ts";
import { bundledNyc } from "../../../support/bundled-nyc.ts";
import { startWithAgency } from "../../../support/pretend-agency.ts";

const DAY = 86_400;
/** Friday 23:00 to Monday 05:00, this weekend and the next. */
const WEEKENDS = [0, 7].map((days) => [(days + 3.6) * DAY, (days + 5.85) * DAY].map(Math.round));
const [FRIDAY, SATURDAY, NEXT_SATURDAY] = [18, 19, 26].map((day) => `2026-09-${day}T12:00`);

const work = (headline, route, type = "Planned - Part Suspended") =>
  mtaAlert(`lmm:planned_work:${route}`, type, headline, { routes: [route], periods: WEEKENDS });
const withWork = (...alerts) =>
  startWithAgency({ files: { [mtaPath("subway-alerts")]: realtimeFeed(alerts) } });
const ask = (from, to, departAt) => ["plan_trip", { city: "nyc", from, to, departAt }];
const ridesOf = ({ legs }) => legs.filter(({ mode }) => mode === "ride");

Deno.test("a closed stretch", async (t) => {
  await using headway = await withWork(work("No [L] between 8 Av and Lorimer St", "L"));
  const trip = (time) => headway.call(...ask("L12", "L03", time));

  await t.step(
    "is gone round in each of its periods, and the detour names the notice",
    async () => {
      for (const time of [SATURDAY, NEXT_SATURDAY]) {
        const { itineraries, detourCauses, warnings } = await trip(time);
        const onTheL = itineraries.flatMap(ridesOf).filter(({ line }) => line === "L");
        assert.ok(onTheL.every(({ from, to }) => from.id >= "L10" && to.id >= "L10"));
        assert.match(detourCauses[0].description, /between 8 Av and Lorimer St/);
        assert.match(warnings.join(), /usual way is closed/);
      }
    },
  );

  await t.step("is ridden outside them", async () => {
    const { itineraries: [best], detourCauses } = await trip(FRIDAY);
    assert.deepEqual([ridesOf(best).map(({ line }) => line), detourCauses], [["L"], []]);
  });

  await t.step("gives no warning to a plan that it does not touch", async () => {
    const { warnings, detourCauses } = await headway.call(...ask("L29", "L17", SATURDAY));
    assert.deepEqual(detourCauses, []);
    assert.doesNotMatch(warnings.join(), /closed|notice|planned work/i);
  });

  await t.step("empties the board within it, and leaves its end served from outside", async () => {
    const board = (station) =>
      headway.call("get_station_predictions", {
        city: "nyc",
        stationName: station,
        line: "L",
        at: SATURDAY,
      });
    const inside = await board("L08");
    assert.deepEqual(inside.predictions, []);
    assert.match(inside.warnings.join(), /between 8 Av and Lorimer St/);
    const { predictions } = await board("L10");
    assert.ok(predictions.length > 0);
    assert.ok(predictions.every(({ destination }) => !/8 Av/.test(destination)));
  });
});

Deno.test("a stop that is skipped one way is reached by doubling back", async () => {
  await using headway = await withWork(
    work("Uptown [6] skips Astor Pl", "6", "Planned - Stops Skipped"),
  );
  const { itineraries } = await headway.call(...ask("638", "636", SATURDAY));
  for (const itinerary of itineraries) assert.equal(ridesOf(itinerary).at(-1).from.id, "635");
  const downtown = await headway.call(...ask("633", "636", SATURDAY));
  assert.equal(downtown.itineraries[0].transfers, 0);
});

Deno.test("where only a shuttle bus goes, the answer says so", async () => {
  const headline =
    "No [L] between Broadway Junction and Canarsie-Rockaway Pkwy\nTake the free [shuttle bus icon] instead";
  await using headway = await withWork(work(headline, "L"));
  const { result } = await headway.rpc("tools/call", {
    name: "plan_trip",
    arguments: ask("L17", "L29", SATURDAY)[1],
  });
  assert.match(result.content[0].text, /Only a shuttle bus goes that way/);
});

Deno.test("a notice that is not understood is quoted on its own line's plans alone", async () => {
  await using headway = await withWork(
    work("[L] service is rearranged around the tunnel works", "L"),
  );
  const onIt = await headway.call(...ask("L12", "L03", SATURDAY));
  assert.equal(onIt.itineraries[0].transfers, 0);
  assert.match(onIt.warnings.join(), /rearranged around the tunnel works/);
  for (const question of [ask("120", "127", SATURDAY), ask("L12", "L03", FRIDAY)]) {
    assert.doesNotMatch((await headway.call(...question)).warnings.join(), /rearranged/);
  }
});

Deno.test("the supplemented timetable is ridden in the coming week, until it is a day old", async () => {
  const { network } = await bundledNyc();
  // An invented one: the L runs twice an hour, at 7 and 37 minutes past.
  const stations = ["L08", "L06", "L05"].map((id) => network.stationsById.get(id));
  const trips = shuttleTrips({
    route: "L",
    stops: ["L08", "L06", "L05"],
    everyMinutes: 30,
    firstMinute: 7,
  })
    .map((trip) => ({
      ...trip,
      calls: trip.calls.map((call) => ({ ...call, stop: call.stop + "NS"[trip.direction] })),
    }));
  const zip = gtfsZip({
    agency: [{ agency_timezone: "America/New_York" }],
    routes: [{ route_id: "L", route_short_name: "L", route_type: 1 }],
    stops: stations.flatMap(({ id, name, lat, lon }) =>
      ["", "N", "S"].map((side) => ({
        stop_id: id + side,
        stop_name: name,
        stop_lat: lat,
        stop_lon: lon,
        location_type: side ? 0 : 1,
        parent_station: side ? id : "",
      }))
    ),
    calendar: [DAILY],
    ...tripTables(trips),
  });
  await using headway = await startWithAgency({ files: { "/mta/gtfs_supplemented.zip": zip } });
  const leaves = async (time) =>
    (await headway.call(...ask("L08", "L05", time))).itineraries.map(({ departure }) =>
      departure.slice(11, 16)
    );
  const regular = await leaves(NEXT_SATURDAY);
  const unamended = await leaves(SATURDAY);
  while (await headway.runBackground() > 0);
  assert.deepEqual(await leaves(SATURDAY), ["12:07", "12:37"]);
  assert.deepEqual(await leaves(NEXT_SATURDAY), regular);
  assert.notDeepEqual(regular, ["12:07", "12:37"]);
  headway.skip(23.5 * 3600);
  assert.deepEqual(await leaves(SATURDAY), ["12:07", "12:37"]);
  headway.skip(0.5 * 3600);
  assert.deepEqual(await leaves(SATURDAY), unamended);
  assert.notDeepEqual(unamended, ["12:07", "12:37"]);
});

Deno.test("a closed station is walked to from its neighbour", async () => {
  await using headway = await withWork(work("No [L] at Morgan Av", "L"));
  const { itineraries: [{ legs }], detourCauses } = await headway.call(
    ...ask("L08", "L14", SATURDAY),
  );
  assert.deepEqual([legs.at(-1).mode, legs.at(-1).to.id, detourCauses.length], ["walk", "L14", 1]);
});

Deno.test("a notice for one direction stays off rides the other way", async () => {
  await using headway = await withWork(work("Manhattan-bound [L] skips Morgan Av", "L"));
  const noticesOn = async (from, to) =>
    (await headway.call(...ask(from, to, SATURDAY))).itineraries[0].incidents.length;
  assert.deepEqual([await noticesOn("L17", "L08"), await noticesOn("L08", "L17")], [1, 0]);
});
