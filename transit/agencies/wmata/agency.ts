import local from "../../../data/agencies/wmata.json" with { type: "json" };
import { unavailable } from "../../../domain/errors.ts";
import { ok } from "../../../domain/result.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import type { Agency, AgencyParts } from "../../city/agency.ts";
import { PAIRED_HEADINGS, timetableSignage } from "../../city/signage.ts";
import { ageOf, derived, LIVE, REFERENCE } from "../../feeds/feed.ts";
import { liveTripsFrom } from "../../realtime/live-feed.ts";
import { steadied } from "../../realtime/thin-polls.ts";
import { standardTracking } from "../../realtime/tracking.ts";
import { decodeTripUpdates } from "../../realtime/trip-updates.ts";
import { decodePositions } from "../../realtime/vehicle-reports.ts";
import type { Dialect } from "../../timetable/dialect.ts";
import { DEFAULT_TRANSFER_SECONDS } from "../../timetable/network.ts";
import { TimetableCache } from "../../timetable/renewal/timetable-cache.ts";
import { createGtfsAgency, type GtfsParts } from "../gtfs/agency.ts";
import { MISSING_KEY, WmataApi } from "./api.ts";
import { createMetrobus } from "./buses.ts";
import { outageRowSchema, placeOutages, wmataAccess } from "./elevators.ts";
import { incidentsFrom } from "./incidents.ts";
import { decodePredictions, placeSigns } from "./predictions.ts";
import { decodeFares, decodeStationDetails, isPeak, PEAK_RULE } from "./reference.ts";
import { decodeCircuits, placeTrains, trainRowSchema } from "./train-positions.ts";

const BUS_ROUTE_TYPE = 3;
const STALLED_AFTER_SECONDS = 3 * MINUTE;

export interface WmataSettings {
  url: string;
  key: string | undefined;
}

/** Metrorail, then Metrobus. They share one key, and its quota. */
export function createWmata(
  settings: WmataSettings,
  city: string,
  parts: GtfsParts,
): [Agency, Agency] {
  const { url, key } = settings;
  const api = new WmataApi(url, key, parts.download, parts.clock);
  const buses = createGtfsAgency(
    {
      code: "metrobus",
      name: "Metrobus",
      gtfsUrl: `${url}/gtfs/bus-gtfs-static.zip`,
      tripUpdatesUrl: `${url}/gtfs/bus-gtfsrt-tripupdates.pb`,
      vehiclePositionsUrl: `${url}/gtfs/bus-gtfsrt-vehiclepositions.pb`,
      alertsUrl: `${url}/gtfs/bus-gtfsrt-alerts.pb`,
    },
    { city, isFirst: false },
    { ...parts, download: api.downloader() },
  );
  const listing = { isLive: key !== undefined, needsKey: key ? undefined : "WMATA_API_KEY" };
  return [
    { ...createMetrorail(settings, api, parts), listing: { ...listing, catalogId: "mdb-1847" } },
    { ...buses, listing, modes: ["bus"], isLoadedLast: true },
  ];
}

function createMetrorail(
  { url, key }: WmataSettings,
  api: WmataApi,
  parts: AgencyParts,
): Omit<Agency, "listing"> {
  const { feeds } = parts;
  const cache = feeds.watch(
    new TimetableCache({
      storeKey: "dc",
      name: "WMATA's timetable",
      url: `${url}/gtfs/rail-gtfs-static.zip`,
      download: api.downloader(),
      dialect: wmataDialect,
    }, parts),
  );
  // Each is the all-stations form, so that any number of riders cost one call.
  const signs = feeds.add(
    api.feed(
      "train predictions",
      "/StationPrediction.svc/json/GetPrediction/All",
      LIVE,
      decodePredictions,
    ),
  );
  const updates = feeds.add(
    api.feed("trip updates", "/gtfs/rail-gtfsrt-tripupdates.pb", LIVE, steadied(decodeTripUpdates)),
  );
  const positions = feeds.add(
    api.feed("vehicle positions", "/gtfs/rail-gtfsrt-vehiclepositions.pb", LIVE, decodePositions),
  );
  const outages = feeds.add(
    api.rows(
      "elevator feed",
      "/Incidents.svc/json/ElevatorIncidents",
      LIVE,
      "ElevatorIncidents",
      outageRowSchema,
    ),
  );
  const trains = feeds.add(
    api.rows(
      "train positions",
      "/TrainPositions/TrainPositions?contentType=json",
      LIVE,
      "TrainPositions",
      trainRowSchema,
    ),
  );
  const circuits = feeds.add(
    api.feed(
      "track map",
      "/TrainPositions/StandardRoutes?contentType=json",
      REFERENCE,
      decodeCircuits,
    ),
  );
  const details = feeds.add(
    api.feed("station list", "/Rail.svc/json/jStations", REFERENCE, decodeStationDetails),
  );
  const fares = feeds.add(
    api.feed("fare table", "/Rail.svc/json/jSrcStationToDstStationInfo", REFERENCE, decodeFares),
  );
  const matching = { isComplete: true, coversMore: false };
  const liveTrips = liveTripsFrom(updates, matching);
  const signage = timetableSignage((_line, direction) => PAIRED_HEADINGS[direction]);

  return {
    code: "metrorail",
    name: "WMATA",
    aliases: ["Metrorail"],
    caches: [cache],
    modes: ["subway"],
    liveReachSeconds: HOUR,
    announcesFutureWork: false,
    lineKnowledge: {
      lineName: ({ longName }) => longName,
      isReplacement: ({ type }) => type === BUS_ROUTE_TYPE,
    },
    notices: incidentsFrom(feeds, api, "rail incidents", "Incidents"),
    buses: createMetrobus(api, parts),
    signage: () => Promise.resolve(signage),
    access: () => Promise.resolve(ok(wmataAccess)),
    stationDetails: (work) => key ? details.readIfHealthy(work) : Promise.resolve(undefined),
    timetable: async (work) =>
      key ? await cache.network(work) : unavailable(`No data for Washington: ${MISSING_KEY}.`),
    currentTimetable: async (work) =>
      key ? await cache.current(work) : unavailable(`No data for Washington: ${MISSING_KEY}.`),
    liveTrips: async ({ directory, now, work }) => [{
      lines: directory.lines.inService,
      reading: await liveTrips(directory.network, now, work),
    }],
    tracking: standardTracking({
      updates,
      positions,
      decode: decodeTripUpdates,
      options: () => matching,
      shortestIntervalSeconds: () => api.shortestPollSeconds,
    }),
    async platformSigns({ directory, work, now }) {
      const reading = await signs.read(work);
      const age = reading.ok ? ageOf(reading.value, now) : 0;
      return derived(reading, (value) => placeSigns(value, directory, now, age));
    },
    elevators: {
      outages: async ({ directory, work, now }) =>
        derived(await outages.read(work), ({ rows }) => placeOutages(rows, directory.network, now)),
    },
    vehiclePositions: {
      stalledAfterSeconds: STALLED_AFTER_SECONDS,
      async read({ directory, work }) {
        const [reading, map] = await Promise.all([trains.read(work), circuits.readIfHealthy(work)]);
        return derived(reading, ({ rows }) => placeTrains(rows, map, directory.network));
      },
    },
    fares: {
      async price(legs, work) {
        const table = await fares.read(work);
        if (!table.ok) return table;
        const [from, to] = [legs[0].platforms[0].station, legs.at(-1)!.platforms.at(-1)!.station];
        const fare = table.value.value.get(`${from.id} ${to.id}`);
        if (!fare) {
          return unavailable(`WMATA's fare table has no fare from ${from.name} to ${to.name}.`);
        }
        const { peak, offPeak, currency } = fare;
        const range = { peak, offPeak, isPeak: isPeak(legs[0].departure, from.zone) };
        return ok({ charges: [range.isPeak ? peak : offPeak], currency, range, note: PEAK_RULE });
      },
    },
  };
}

/** WMATA's GTFS in the codes of its other APIs: `PF_C01_C` is a platform of station C01. */
const wmataDialect: Dialect = {
  hasCompleteTransfers: true,
  isTurnUpAndGo: true,
  samePlatformSeconds: DEFAULT_TRANSFER_SECONDS,
  keepsNamesakeRoutes: true,
  lineIds: new Map(Object.entries(local.lineIds)),
  stationInPlatformId: /^[A-Z]+_([A-Z]\d\d)(?:_|$)/,
  walks: local.walks.map(({ between: [from, to], seconds }) => ({ between: [from, to], seconds })),
};
