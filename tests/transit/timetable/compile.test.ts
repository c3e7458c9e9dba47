import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { zipSync } from "fflate";
import { formatDay, parseDay } from "../../../domain/calendar-day.ts";
import { BUNDLED_NETWORK } from "../../../transit/agencies/mta-subway/agency.ts";
import { subwayDialect } from "../../../transit/agencies/mta-subway/dialect.ts";
import { compileGtfs } from "../../../transit/timetable/compile/compile.ts";
import { departuresFrom } from "../../../transit/timetable/dated-trips.ts";
import { Network } from "../../../transit/timetable/network.ts";
import { packNetwork, unpackNetwork } from "../../../transit/timetable/timetable-file.ts";
import { networkAsGtfs } from "../../support/agency/full-timetable.ts";
import { csv, DAILY, gtfsZip } from "../../support/agency/gtfs.ts";
import { rivertonTables } from "../../support/agency/riverton.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";

const compile = (changes = {}, dialect = {}) =>
  compileGtfs(gtfsZip({ ...rivertonTables(), ...changes }), dialect);

/** A network of one trip; each row is "stop,arrival,departure". */
async function oneTrip(rows, changes = {}) {
  const stop_times = [
    "trip_id,stop_sequence,stop_id,arrival_time,departure_time",
    ...rows.map((row, at) => `t,${at + 1},${row}`),
  ];
  const trips = [{ route_id: "1", service_id: "daily", trip_id: "t" }];
  return new Network(
    (await compile({ trips, stop_times: stop_times.join("\n"), ...changes })).value,
  );
}

function departures(network, stationId, from, to) {
  const span = { from: network.zone.parse(from), to: network.zone.parse(to) };
  return departuresFrom(network, network.stationsById.get(stationId), network.lines, span).map((
    { time },
  ) => network.zone.format(time));
}

Deno.test("a time past 24:00 falls on the next date", async () => {
  const calendar = [{ ...DAILY, saturday: 0, sunday: 0 }];
  const network = await oneTrip(["NGT,25:10:00,25:10:00", "HAR,25:20:00,25:20:00"], { calendar });
  assert.deepEqual(departures(network, "NGT", "2026-09-19T00:00", "2026-09-22T00:00"), [
    "2026-09-19T01:10:00-04:00",
  ]);
});

Deno.test("a morning train keeps its clock time on both clock-change days", async () => {
  const network = await oneTrip(["NGT,6:30:00,6:30:00", "HAR,06:40:00,06:40:00"]);
  assert.deepEqual(departures(network, "NGT", "2026-03-08T00:00", "2026-03-08T23:00"), [
    "2026-03-08T06:30:00-04:00",
  ]);
  assert.deepEqual(departures(network, "NGT", "2026-11-01T00:00", "2026-11-01T23:00"), [
    "2026-11-01T06:30:00-05:00",
  ]);
});

Deno.test("calls between timepoints are spread evenly, and a wrapped midnight is unwrapped", async () => {
  const network = await oneTrip([
    "NGT,23:56:00,23:56:00",
    "MLN,,",
    "TH1,00:04:00,",
    "HAR,00:08:00,00:08:00",
  ]);
  const times = ["MLN", "TH1"].flatMap((id) =>
    departures(network, id, "2026-09-15T12:00", "2026-09-16T12:00")
  );
  assert.deepEqual(times, ["2026-09-16T00:00:00-04:00", "2026-09-16T00:04:00-04:00"]);
});

Deno.test("frequencies.txt replaces a trip's own start", async () => {
  const frequencies = [{
    trip_id: "t",
    start_time: "08:00:00",
    end_time: "09:00:00",
    headway_secs: 1200,
  }];
  const network = await oneTrip([
    "NGT,00:00:00,00:00:00",
    "MLN,00:05:00,00:05:00",
    "HAR,00:09:00,00:09:00",
  ], { frequencies });
  const times = departures(network, "MLN", "2026-09-15T00:00", "2026-09-15T23:00").map((time) =>
    time.slice(11, 16)
  );
  assert.deepEqual(times, ["08:05", "08:25", "08:45"]);
});

Deno.test("calendar_dates.txt stands alone, and a day that it skips has no service", async () => {
  const calendar_dates = [14, 15, 17].map((day) => ({
    service_id: "daily",
    date: `202609${day}`,
    exception_type: 1,
  }));
  const network = await oneTrip(["NGT,08:00:00,08:00:00", "HAR,08:10:00,08:10:00"], {
    calendar: null,
    calendar_dates,
  });
  const days = departures(network, "NGT", "2026-09-14T00:00", "2026-09-17T23:00").map((time) =>
    time.slice(8, 10)
  );
  assert.deepEqual(days, ["14", "15", "17"]);
});

Deno.test("outside the calendar, the nearest ordinary day of that weekday stands in, never a holiday", async () => {
  const calendar_dates = [{ service_id: "daily", date: "20261225", exception_type: 2 }];
  const { calendar } = await oneTrip(["NGT,08:00:00,08:00:00", "HAR,08:10:00,08:10:00"], {
    calendar_dates,
  });
  assert.deepEqual(calendar.servicesOn(parseDay("2026-12-25")), [false]);
  assert.equal(calendar.covers(parseDay("2027-01-08")), false);
  assert.equal(formatDay(calendar.ordinaryDayLike(parseDay("2027-01-08"))), "2026-12-18");
  assert.equal(formatDay(calendar.ordinaryDayLike(parseDay("2025-06-02"))), "2026-01-05");
});

Deno.test("a folder inside, bytes after, stored files, a byte-order mark and CRLF change nothing", async () => {
  const plain = (await compile()).value;
  const tables = rivertonTables();
  const windows = Object.fromEntries(
    Object.entries(tables).map((
      [name, rows],
    ) => [name, `\ufeff${csv(rows)}\n\n`.replaceAll("\n", "\r\n")]),
  );
  const stored = Object.entries(tables).map((
    [name, rows],
  ) => [`${name}.txt`, new TextEncoder().encode(csv(rows))]);
  for (
    const zip of [
      gtfsZip(tables, "feed/2026/"),
      new Uint8Array([...gtfsZip(tables), ...new TextEncoder().encode("<html>".repeat(20_000))]),
      zipSync(Object.fromEntries(stored), { level: 0 }),
      gtfsZip(windows),
    ]
  ) assert.deepEqual((await compileGtfs(zip, {})).value, plain);
});

Deno.test("stop times may come in any order", async () => {
  assert.deepEqual(
    (await compile({ stop_times: rivertonTables().stop_times.toReversed() })).value,
    (await compile()).value,
  );
});

Deno.test("a trip that runs backwards in time is counted and left out", async () => {
  const { stop_times } = rivertonTables();
  stop_times[1].arrival_time = stop_times[1].departure_time = "04:00:00";
  assert.equal((await compile({ stop_times })).value.skippedTrips, 1);
});

Deno.test("without parent stations, near namesakes are one complex", async () => {
  const { complex, walks } = new Network((await compile()).value).stationsById.get("TH1");
  assert.deepEqual([complex.map(({ id }) => id), walks.map(({ seconds }) => seconds)], [[
    "TH1",
    "TH2",
  ], [180]]);
});

Deno.test("without direction ids, a line's two ways are still told apart", async () => {
  const trips = rivertonTables().trips.map((trip) => ({ ...trip, direction_id: "" }));
  assert.deepEqual((await compile({ trips })).value.patterns.map(({ direction }) => direction), [
    0,
    1,
    0,
    1,
  ]);
});

Deno.test("routeTypes keeps part of a system", async () => {
  const { routes, stations } = (await compile({}, { routeTypes: [0] })).value;
  assert.deepEqual([routes.map(({ id }) => id), stations.length], [["2"], 4]);
});

Deno.test("a feed that cannot be used says why", async () => {
  const zip = gtfsZip(rivertonTables());
  const frequencies = [{
    trip_id: "1-0-05:08",
    start_time: "00:00:00",
    end_time: "99:00:00",
    headway_secs: 1,
  }];
  for (
    const [result, cause] of [
      [await compileGtfs(zip.slice(0, -200), {}), /not a whole zip/],
      [await compileGtfs(new TextEncoder().encode("<html>"), {}), /not a whole zip/],
      [
        await compileGtfs(zip.slice().fill(7, zip.length - 2000, zip.length - 1000), {}),
        /damaged|cannot be read/,
      ],
      [await compile({ stops: null }), /no stops.txt/],
      [await compile({ trips: "trip_id\n1" }), /trips.txt has no route_id column/],
      [await compile({ agency: [{ agency_timezone: "Mars/Olympus" }] }), /Mars\/Olympus/],
      [await compile({}, { routeTypes: [4] }), /no usable trips of route types 4/],
      [await compile({ frequencies: Array(30).fill(frequencies[0]) }), /over 10,000,000 runs/],
    ]
  ) assert.match(result.error.message, cause);
});

Deno.test("the bundled network is whole and small, and compiles back to itself", async () => {
  const { network } = await bundledNyc();
  const complexes = new Set(network.stations.map(({ complex }) => complex));
  assert.deepEqual([network.stations.length, complexes.size, network.lines.length], [496, 445, 29]);
  assert.ok(Deno.statSync(BUNDLED_NETWORK).size < 2e6);
  const again = new Network((await compileGtfs(networkAsGtfs(network), subwayDialect)).value);
  const day = ["127", "2026-09-07T00:00", "2026-09-08T00:00"];
  assert.deepEqual(departures(again, ...day), departures(network, ...day));
});

Deno.test("one long-lived trip does not hide that the rest of the calendar has ended", async () => {
  const { trips } = rivertonTables();
  trips[0].service_id = "lasting";
  const calendar = [{ ...DAILY, end_date: 20260831 }, { ...DAILY, service_id: "lasting" }];
  assert.equal(
    formatDay(new Network((await compile({ trips, calendar })).value).calendar.last),
    "2026-08-31",
  );
});

Deno.test("a ban between two platforms is no ban on their station", async () => {
  const { stops } = rivertonTables();
  for (const stop of stops) if (stop.stop_name === "Town Hall") stop.parent_station = "TH";
  stops.push({
    stop_id: "TH",
    stop_name: "Town Hall",
    stop_lat: 42,
    stop_lon: -72,
    location_type: 1,
  });
  const transfers = [{ from_stop_id: "TH2", to_stop_id: "TH1", transfer_type: 3 }];
  assert.equal(
    new Network((await compile({ stops, transfers })).value).stationsById.get("TH").transferSeconds,
    undefined,
  );
});

Deno.test("a stray quote is refused, and a stop with no position is counted", async () => {
  const { stops } = rivertonTables();
  assert.match(
    (await compile({ stops: csv(stops).replace("Mill Lane West", '"Mill" Lane West') })).error
      .message,
    /stops.txt has a stray quote.*MLW/,
  );
  stops[0].stop_lat = "";
  assert.equal((await compile({ stops })).value.skippedTrips, 234);
});

Deno.test("the bundled network names each trip and numbers each stop", async () => {
  const { network } = await bundledNyc();
  for (const { trips, sequences, stations } of network.patterns) {
    assert.equal(
      new Set(Array.from(trips.start, (_, trip) => trips.id.at(trip))).size,
      trips.start.length,
    );
    assert.equal(sequences.length, stations.length);
  }
});

Deno.test("a timetable stored without trip ids or stop sequences still opens", () => {
  const stored = unpackNetwork(Deno.readFileSync(BUNDLED_NETWORK));
  const day = ["127", "2026-09-07T00:00", "2026-09-08T00:00"];
  const expected = departures(new Network(stored), ...day);
  for (const pattern of stored.patterns) {
    delete pattern.sequences;
    delete pattern.trips.id;
  }
  assert.ok(expected.length > 100);
  assert.deepEqual(departures(new Network(unpackNetwork(packNetwork(stored))), ...day), expected);
});

/** A feed of one trip, small enough to damage in every place. */
function smallZip(level, stopName = "Northgate", encoding = "utf8") {
  const files = {
    "agency.txt": "agency_timezone\nUTC",
    "routes.txt": "route_id\n1",
    "trips.txt": "route_id,service_id,trip_id\n1,s,t",
    "calendar_dates.txt": "service_id,date,exception_type\ns,20260915,1",
    "stops.txt": `stop_id,stop_name,stop_lat,stop_lon\nA,${stopName},42,-72\nB,Harbor,43,-72`,
    "stop_times.txt": "trip_id,stop_id,stop_sequence,arrival_time\nt,A,1,8:00:00\nt,B,2,8:10:00",
    "transfers.txt": "from_stop_id,to_stop_id,min_transfer_time\nA,A,60",
  };
  const encoded = Object.entries(files).map(([name, text]) => [name, Buffer.from(text, encoding)]);
  return Buffer.from(zipSync(Object.fromEntries(encoded), { level }));
}

Deno.test("one changed byte in a station's name is refused", async () => {
  const zip = smallZip(0);
  zip.write("X", zip.indexOf("Northgate"));
  assert.match((await compileGtfs(zip, {})).error.message, /stops.txt is damaged.*CRC/);
});

Deno.test("a changed byte anywhere is refused, or changes nothing", async () => {
  const zip = smallZip(6);
  const whole = (await compileGtfs(zip, {})).value;
  assert.equal(whole.transfers.length, 1);
  for (let at = 0; at < zip.length; at += 5) {
    const result = await compileGtfs(Uint8Array.from(zip).with(at, zip[at] ^ 1), {});
    if (result.ok) assert.deepEqual(result.value, whole, `byte ${at}`);
  }
});

Deno.test("a file may not unpack past the limit, nor past its stated size", async () => {
  for (const [size, cause] of [[4.2e9, /over 4000 MB/], [10, /stops.txt is damaged/]]) {
    const zip = smallZip(6);
    zip.writeUInt32LE(size, zip.indexOf("stops.txt") - 8);
    zip.writeUInt32LE(size, zip.lastIndexOf("stops.txt") - 22);
    assert.match((await compileGtfs(zip, {})).error.message, cause);
  }
});

Deno.test("a feed saved as Windows-1252 keeps its accents", async () => {
  const { value } = await compileGtfs(smallZip(6, "Gare de l'Opéra", "latin1"), {});
  assert.equal(value.stations[0].name, "Gare de l'Opéra");
});

Deno.test("rows in any order, and a file of columns, give the timetable that sorted rows do", async () => {
  const day = ["TH1", "2026-09-15T00:00", "2026-09-16T00:00"];
  const expected = departures(new Network((await compile({})).value), ...day);
  assert.ok(expected.length > 100);
  const rows = rivertonTables().stop_times;
  for (
    const stop_times of [
      rows.toReversed(),
      rows.toSorted((a, b) => a.stop_id.localeCompare(b.stop_id)),
      [...rows.slice(2), ...rows.slice(0, 2)],
    ]
  ) {
    const packed = packNetwork((await compile({ stop_times })).value);
    assert.deepEqual(departures(new Network(unpackNetwork(packed)), ...day), expected);
  }
});

Deno.test("a frequency is stored as one row, however often it runs", async () => {
  const sizeAt = async (headway_secs) =>
    packNetwork(
      (await compile({
        frequencies: [{
          trip_id: "1-0-05:08",
          start_time: "05:00:00",
          end_time: "23:00:00",
          headway_secs,
        }],
      })).value,
    ).length;
  assert.equal(await sizeAt(10), await sizeAt(90));
});
