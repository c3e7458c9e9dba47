import assert from "node:assert/strict";
import { arrivalAt, tripIdOf, tripsDuring } from "../../../transit/timetable/dated-trips.ts";
import { NOW_SECONDS } from "../../support/agency/gtfs.ts";
import { mtaPath } from "../../support/agency/mta.ts";
import { railroadFiles, railroadPaths } from "../../support/agency/railroads.ts";
import { extension, realtimeFeed } from "../../support/agency/realtime.ts";
import { RIVERTON } from "../../support/agency/riverton.ts";
import { WMATA } from "../../support/agency/wmata.ts";
import { openAgency } from "../../support/cities.ts";

// What any agency must do. `describe` names a timetable trip, and its vehicle, as that agency does.
const standard = (run) => ({ trip: { tripId: tripIdOf(run) }, vehicle: { id: "car 7" } });
const AGENCIES = [
  { city: "riverton", code: "riverton", line: "1", path: RIVERTON.tripUpdates, describe: standard },
  { city: "dc", code: "metrorail", line: "RD", path: WMATA.tripUpdates, describe: standard },
  ...["lirr", "mnr"].map((code) => ({
    city: "nyc",
    code,
    line: "1",
    path: railroadPaths(code).trips,
    describe: standard,
  })),
  {
    city: "nyc",
    code: "subway",
    line: "G",
    path: mtaPath("gtfs-g"),
    describe: (run) => ({
      trip: {
        tripId: /\d{6}_G.*/.exec(tripIdOf(run))[0],
        routeId: "G",
        startDate: "20260915",
        ...extension({ 1: "car 7", 2: true }),
      },
    }),
  },
];

for (const { city, code, line, path, describe } of AGENCIES) {
  Deno.test(`${code}: its readings are in its network's terms`, async () => {
    await using opened = await openAgency(city, code, railroadFiles());
    const { agency, network, request } = opened;
    const feeds = await opened.liveTrips();
    const trips = feeds.flatMap(({ reading }) => reading.value.value.trips);
    assert.ok(trips.length > 0);
    for (const trip of trips) {
      assert.ok(network.lines.includes(trip.line));
      assert.ok(trip.calls.every(({ station }) => network.stations[station.index] === station));
    }
    const notices = (await agency.notices(request)).value.value;
    assert.ok(notices.length > 0 && notices.every((one) => one.headline && one.periods.length > 0));
    const [{ stations, direction, line }] = network.patterns;
    const sign = (await agency.signage(request))({ line, station: stations[0], direction });
    assert.ok(sign.direction && sign.label);
    assert.ok((await agency.access(request)).ok);
  });

  Deno.test(`${code}: a live trip keeps its identity, and says how each time is known`, async () => {
    await using opened = await openAgency(city, code, railroadFiles());
    const { network, pretend } = opened;
    const span = { from: NOW_SECONDS, to: NOW_SECONDS + 3600 };
    const [run, cancelled] = tripsDuring(network, network.linesById.get(line).patterns, span)
      .filter(({ start }) => start > NOW_SECONDS);
    const [first, second, third] = run.pattern.platforms.map(({ feedId }) => feedId);
    const late = arrivalAt(run, 1) + 120;
    const stopTimeUpdate = [
      { stopId: first },
      { stopId: second, arrival: { time: late } },
      { stopId: third, scheduleRelationship: 1 },
    ];
    const { trip: gone } = describe(cancelled);
    pretend.files[path] = realtimeFeed([
      { tripUpdate: { ...describe(run), stopTimeUpdate } },
      {
        tripUpdate: {
          trip: { ...gone, scheduleRelationship: 3 },
          stopTimeUpdate: [{ stopId: cancelled.pattern.platforms[0].feedId }],
        },
      },
    ]);
    const { reading } = (await opened.liveTrips()).find(({ lines }) =>
      lines.includes(run.pattern.line)
    );
    const [trip, other] = reading.value.value.trips;
    assert.deepEqual(
      [trip.id, trip.serviceDay, trip.vehicleId, tripIdOf(trip.datedTrip), trip.isCancelled],
      [describe(run).trip.tripId, run.day, "car 7", tripIdOf(run), false],
    );
    assert.deepEqual(
      trip.calls.slice(0, 3).map((
        call,
      ) => [call.arrival, call.arrivalBasis, call.departureBasis, call.isSkipped]),
      [
        [undefined, "unknown", "unknown", false],
        [late, "reported", "carried", false],
        [undefined, "unknown", "unknown", true],
      ],
    );
    assert.deepEqual([other.isCancelled, tripIdOf(other.datedTrip)], [true, tripIdOf(cancelled)]);
  });

  Deno.test(`${code}: a source that fails is a failure, never an empty list`, async () => {
    for (const fault of [{ status: 503 }, { body: "<html>Down for repairs</html>" }]) {
      await using opened = await openAgency(city, code, railroadFiles());
      const { agency, request, pretend } = opened;
      pretend.fault = () => fault;
      const readings = await Promise.all([
        ...(await opened.liveTrips()).map(({ reading }) => reading),
        agency.notices(request),
        agency.platformSigns?.(request),
        agency.elevators?.outages(request),
        agency.vehiclePositions?.read(request),
        agency.buses?.positions({}),
      ]);
      for (const reading of readings.filter(Boolean)) {
        assert.equal(reading.error?.kind, "unavailable");
      }
    }
  });
}
