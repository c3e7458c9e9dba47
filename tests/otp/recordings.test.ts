import assert from "node:assert/strict";
import { join } from "node:path";
import { counts, toolsOn } from "./support.ts";

const RECORDINGS = Deno.env.get("RECORDINGS_DIR");
const path = (name) => join(RECORDINGS, "otp", name);
const test = (name, fn) => Deno.test({ name, ignore: !RECORDINGS, fn });

test("Cityflo's week", async () => {
  const tools = toolsOn(path("cityflo_trips.csv"));
  const route = await tools.summary({ route: "Route 12" });
  assert.deepEqual([...counts(route), route.median_delay_min, route.p90_delay_min], [
    8,
    8,
    6,
    13.5,
    16.6,
  ]);
  const network = await tools.summary();
  assert.deepEqual([counts(network), network.late_pct_interval], [[140, 136, 9], [3.5, 12.1]]);
  assert.equal((await tools.quality()).overlapping_trips, 101);
  assert.equal((await tools.breakdown({ by: "day" })).cause.early_departures, 15);
  assert.deepEqual((await tools.rank()).routes.slice(0, 2).map((each) => each.route_id), [
    "R-12",
    "R-27",
  ]);
});

test("every late US flight's delay is the one its publisher gives", async () => {
  const file = path("us_dot_flights_2015.csv");
  const tools = toolsOn(file, {
    clock: "hhmm",
    allow_arrival_before_departure: true,
    columns: {
      route_id: "airline",
      service_date: ["year", "month", "day"],
      scheduled_departure: "scheduled_departure",
      scheduled_arrival: "scheduled_arrival",
      actual_arrival: "arrival_time",
      cancelled: ["cancelled", "diverted"],
    },
  });
  assert.deepEqual(counts(await tools.summary()), [2500, 2464, 538]);
  const lines = Deno.readTextFileSync(file).split("\n").map((line) => line.split(","));
  const published = lines[0].indexOf("ARRIVAL_DELAY");
  const trips = [];
  for (let offset = 0; offset !== null;) {
    const page = await tools.late({ late_threshold_min: 0, limit: 1000, offset });
    trips.push(...page.trips);
    offset = page.nextOffset;
  }
  const delays = lines.slice(1).map((cells) => Number(cells[published]));
  assert.equal(trips.length, delays.filter((delay) => delay > 0).length);
  for (const { arrival_delay_min, source } of trips) {
    assert.equal(arrival_delay_min, delays[source.line - 2]);
  }
});

test("Swiss stop visits, where a route with no usable trip has no score", async () => {
  const tools = toolsOn(path("swiss_istdaten_2016.csv"), {
    timezone: "Europe/Zurich",
    columns: {
      route_id: "linien_text",
      trip_id: "fahrt_bezeichner",
      service_date: "betriebstag",
      stop: "bpuic",
      scheduled_departure: "abfahrtszeit",
      actual_departure: "ab_prognose",
      scheduled_arrival: "ankunftszeit",
      actual_arrival: "an_prognose",
      cancelled: "faellt_aus_tf",
    },
  });
  assert.deepEqual(counts(await tools.summary()), [3, 2, 0]);
  assert.equal((await tools.summary({ route: "RE" })).late_pct, null);
});

test("a Zurich tram with no dates ends 55 seconds late", async () => {
  const tools = toolsOn(path("vbz_zurich_2012.csv"), {
    clock: "seconds",
    columns: {
      route_id: "routeNumber",
      trip_id: "tripId",
      stop_sequence: "stopSequenceNr",
      scheduled_departure: "departureScheduled",
      actual_departure: "departureActual",
      scheduled_arrival: "arrivalScheduled",
      actual_arrival: "arrivalActual",
    },
  });
  assert.deepEqual(counts(await tools.summary({ late_threshold_min: 54 / 60 })), [1, 1, 1]);
  assert.deepEqual(counts(await tools.summary({ late_threshold_min: 55 / 60 })), [1, 1, 0]);
});
