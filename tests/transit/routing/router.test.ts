import assert from "node:assert/strict";
import * as fc from "fast-check";
import { metersBetween } from "../../../lib/geography.ts";
import { timedTrips } from "../../../transit/answers/live/timed-trips.ts";
import { reportedTimes } from "../../../transit/realtime/live-trips.ts";
import { atStations } from "../../../transit/routing/journey.ts";
import { Router } from "../../../transit/routing/router.ts";
import { compileGtfs } from "../../../transit/timetable/compile/compile.ts";
import { arrivalAt, departureAt, tripsDuring } from "../../../transit/timetable/dated-trips.ts";
import { Network } from "../../../transit/timetable/network.ts";
import { DAILY, gtfsZip, MIDNIGHT, tripTables } from "../../support/agency/gtfs.ts";
import { bundledNyc } from "../../support/bundled-nyc.ts";

const HOURS = 3600;
const callsOf = (datedTrip) =>
  datedTrip.pattern.platforms.map((platform, at) => ({
    platform,
    station: platform.station,
    route: datedTrip.pattern.routeId,
    arrival: arrivalAt(datedTrip, at),
    departure: departureAt(datedTrip, at),
  }));

/** The plain way: every leg of every trip in order of departure, with `change(off, on)` in seconds. */
function connectionScan(trips, transfer, access, egress, time) {
  const legs = trips.flatMap((calls) =>
    calls.slice(1).map((next, at) => ({ calls, here: calls[at], next }))
  )
    .filter(({ here }) => here.departure >= time).sort((a, b) =>
      a.here.departure - b.here.departure
    );
  const boarded = new Set();
  const earliest = new Map();
  let best = Infinity;
  for (const { calls, here, next } of legs) {
    if (here.departure > best) break;
    const canBoard = boarded.has(calls) ||
      access.some(({ station, seconds }) =>
        station === here.station && time + seconds <= here.departure
      ) ||
      transfer.near(here.station).some((station) =>
        earliest.get(station)?.some((off) => off.arrival + transfer(off, here) <= here.departure)
      );
    if (!canBoard) continue;
    boarded.add(calls);
    const known = earliest.get(next.station) ?? [];
    const isNew = !known.some((off) =>
      off.platform === next.platform && off.route === next.route && off.arrival <= next.arrival
    );
    if (isNew) earliest.set(next.station, [...known, next]);
    for (const { station, seconds } of egress) {
      if (station === next.station) best = Math.min(best, next.arrival + seconds);
    }
  }
  return best;
}

async function assertAgrees(services, trips, transfer, access, egress, time) {
  const router = Router.over(services.map(({ network }) => network));
  const routing = {
    services,
    access,
    egress,
    time,
    now: time,
    maxRides: 20,
    arriveBy: false,
    isSoonOnly: true,
  };
  const [best] = await router.journeys(routing);
  const scan = (from) => connectionScan(trips, transfer, access, egress, from);
  const earliest = scan(time);
  if (earliest === Infinity) return assert.equal(best, undefined);
  assert.equal(best.arrival, earliest);
  const [latest] = await router.journeys({
    ...routing,
    arriveBy: true,
    time: earliest,
    isSoonOnly: false,
    earliest: time,
  });
  assert.equal(scan(latest.departure), earliest, "it can be ridden");
  assert.ok(scan(latest.departure + 1) > earliest, "none leaves later");
}

const STOPS = [..."ABCDE"];
const minutes = (min, max) => fc.integer({ min, max }).map((count) => count * 60);
const route = fc.record({
  stops: fc.shuffledSubarray(STOPS, { minLength: 2, maxLength: 5 }),
  // Each trip has its own speeds, so trips overtake.
  trips: fc.array(
    fc.record({
      start: minutes(1380, 1500),
      legs: fc.array(minutes(1, 15), { minLength: 5, maxLength: 5 }),
    }),
    { minLength: 1, maxLength: 6 },
  ),
});
const rule = fc.record({
  from_stop_id: fc.constantFrom(...STOPS),
  to_stop_id: fc.constantFrom(...STOPS),
  from_route_id: fc.constantFrom("", "", "0", "1"),
  transfer_type: fc.constantFrom(2, 2, 3),
  min_transfer_time: minutes(0, 9),
});
const agency = fc.record({
  // Metres along one street, so that some stops are within a walk of others.
  places: fc.array(fc.integer({ min: 0, max: 2500 }), { minLength: 5, maxLength: 5 }),
  routes: fc.array(route, { minLength: 1, maxLength: 3 }),
  rules: fc.uniqueArray(rule, {
    maxLength: 5,
    selector: (one) => one.from_stop_id + one.to_stop_id + one.from_route_id,
  }),
});

async function networkOf({ places, routes, rules }, index) {
  const trips = routes.flatMap(({ stops, trips }, route) =>
    trips.map(({ start, legs }, trip) => {
      let seconds = start;
      const calls = stops.map((stop, at) => ({
        stop,
        seconds: seconds += legs[at],
        leaves: seconds += 30,
      }));
      return { id: `${route}-${trip}`, route, direction: 0, calls };
    })
  );
  const zip = gtfsZip({
    agency: [{ agency_timezone: "America/New_York" }],
    routes: routes.map((_, route_id) => ({ route_id })),
    stops: STOPS.map((stop_id, at) => ({
      stop_id,
      stop_name: stop_id,
      stop_lat: places[at] / 111_195,
      stop_lon: 1,
    })),
    calendar: [DAILY],
    transfers: rules,
    ...tripTables(trips),
  });
  return new Network((await compileGtfs(zip, {})).value, { idPrefix: `${index}:` });
}

Deno.test("on random networks of several agencies, with walks and rules, the router agrees with a plain scan", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(agency, { minLength: 1, maxLength: 3 }),
      minutes(1380, 1430),
      async (agencies, at) => {
        const networks = await Promise.all(agencies.map(networkOf));
        const stations = networks.flatMap((network) => network.stations);
        const now = MIDNIGHT + at;
        function transfer(off, on) {
          const own = off.station.network === on.station.network
            ? agencies[networks.indexOf(on.station.network)].rules
            : [];
          const fitting = own.filter((one) =>
            one.from_stop_id === off.station.feedId && one.to_stop_id === on.station.feedId
          );
          const rule = fitting.find((one) => one.from_route_id === off.route) ??
            fitting.find((one) => !one.from_route_id);
          if (rule) return rule.transfer_type === 3 ? Infinity : rule.min_transfer_time;
          const meters = metersBetween(off.station, on.station);
          return meters <= 400 ? Math.max(60, Math.round(meters)) : Infinity;
        }
        transfer.near = () => stations;
        const runsOf = (network) =>
          tripsDuring(network, network.patterns, { from: now, to: now + 5 * HOURS });
        // The same trips again as feeds, where those under way have lost the start of their stop pattern.
        const feedOf = (network) =>
          timedTrips({
            isComplete: false,
            listsAheadSeconds: 0,
            trips: runsOf(network).map((datedTrip) => ({
              datedTrip,
              line: datedTrip.pattern.line,
              direction: 0,
              calls: callsOf(datedTrip).filter(({ departure }) => departure >= now)
                .map((call) => ({
                  ...call,
                  ...reportedTimes(call.arrival, call.departure),
                  pickup: true,
                  dropOff: true,
                })),
            })),
          });
        const timetable = networks.map((network) => ({ network, feeds: [], notices: [] }));
        const live = await Promise.all(timetable.map(async (one) => ({
          ...one,
          feeds: [{ lines: one.network.lines, trips: await feedOf(one.network) }],
        })));
        const trips = networks.flatMap(runsOf).map(callsOf);
        const walksTo = (place) =>
          stations.map((station) => ({
            station,
            seconds: Math.round(metersBetween(place, station)),
          }))
            .filter(({ seconds }) => seconds < 500);
        for (const from of stations.slice(0, 4)) {
          for (
            const to of stations.slice(-4).filter((other) => metersBetween(from, other) > 1000)
          ) {
            for (const services of [timetable, live]) {
              await assertAgrees(
                services,
                trips,
                transfer,
                atStations([from]),
                atStations([to]),
                now,
              );
              await assertAgrees(services, trips, transfer, walksTo(from), walksTo(to), now);
            }
          }
        }
      },
    ),
    { seed: 7, numRuns: 80 },
  ));

Deno.test("on New York's network, the router agrees with a plain scan", async () => {
  const { network } = await bundledNyc();
  function transfer(off, on) {
    if (off.station !== on.station) {
      return off.station.walks.find(({ to }) => to === on.station)?.seconds ?? Infinity;
    }
    const listed = off.station.transferSeconds ?? 180;
    return listed < 120 && off.platform !== on.platform ? 180 : listed;
  }
  transfer.near = (station) => [station, ...station.walks.map(({ to }) => to)];
  const station = fc.constantFrom(...network.stations);
  await fc.assert(
    fc.asyncProperty(station, station, minutes(0, 7 * 1440), async (from, to, at) => {
      fc.pre(from.complex !== to.complex);
      const time = MIDNIGHT + at;
      const trips = tripsDuring(network, network.patterns, { from: time, to: time + 3 * HOURS })
        .map(
          callsOf,
        );
      const services = [{ network, feeds: [], notices: [] }];
      await assertAgrees(
        services,
        trips,
        transfer,
        atStations(from.complex),
        atStations(to.complex),
        time,
      );
    }),
    { seed: 7, numRuns: 20, unbiased: true },
  );
});
