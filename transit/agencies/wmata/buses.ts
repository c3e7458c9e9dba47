import { LRUCache } from "lru-cache";
import { z } from "zod";
import local from "../../../data/agencies/wmata.json" with { type: "json" };
import { HOUR } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { invalid, notFound, unavailable } from "../../../domain/errors.ts";
import { createLimiter } from "../../../lib/limiter.ts";
import { TimeZone } from "../../../domain/time-zone.ts";
import type { AgencyParts, Buses } from "../../city/agency.ts";
import { derived, Feed, LIVE, REFERENCE } from "../../feeds/feed.ts";
import { decodeRows, looseText } from "../../feeds/json-rows.ts";
import type { BusPosition, BusRoute, BusStop, BusStopPredictions } from "../../realtime/buses.ts";
import type { WmataApi } from "./api.ts";
import { incidentsFrom } from "./incidents.ts";

const CACHED_STOPS = 500;
/** One caller's share of the calls, each of which is for a single stop. */
const STOPS_AT_A_TIME = 12;
const STOPS_AN_HOUR = 600;
const STOP_ID = /^[1-9]\d{0,9}$/;
const ZONE = new TimeZone("America/New_York");
const LOOP_DIRECTIONS = new Map([["CLOCKWIS", "CLOCKWISE"], ["ANTICLKW", "COUNTERCLOCKWISE"]]);

const busPredictionRowSchema = z.object({
  RouteID: z.string(),
  Minutes: z.int(),
  DirectionText: looseText,
  VehicleID: looseText,
  TripID: looseText,
});

const busRouteRowSchema = z.object({
  RouteID: z.string(),
  Name: looseText,
  LineDescription: looseText,
});

const busStopRowSchema = z.object({
  StopID: looseText,
  Name: looseText,
  Lat: z.number(),
  Lon: z.number(),
  Routes: z.array(z.string()).catch([]),
});

const busPositionRowSchema = z.object({
  VehicleID: z.string(),
  RouteID: z.string(),
  Lat: z.number(),
  Lon: z.number(),
  DateTime: z.string(),
  DirectionText: looseText,
  TripHeadsign: looseText,
  Deviation: z.number().nullable().catch(null),
});

/** Metrobus, from WMATA's own API. */
export function createMetrobus(api: WmataApi, { feeds, clock }: AgencyParts): Buses {
  const routes = feeds.add(
    api.rows(
      "bus routes",
      "/Bus.svc/json/jRoutes",
      REFERENCE,
      "Routes",
      busRouteRowSchema.transform(toRoute),
    ),
  );
  const stops = feeds.add(
    api.rows(
      "bus stops",
      "/Bus.svc/json/jStops",
      REFERENCE,
      "Stops",
      busStopRowSchema.transform(toStop),
    ),
  );
  const positions = feeds.add(
    api.feed("bus positions", "/Bus.svc/json/jBusPositions", LIVE, decodePositions),
  );
  const predictions = new LRUCache<string, Feed<BusStopPredictions>>({ max: CACHED_STOPS });
  const atATime = createLimiter(STOPS_AT_A_TIME, clock, LIVE.freshSeconds);
  const anHour = createLimiter(STOPS_AN_HOUR, clock, HOUR);

  function stopFeed(stopId: string): Feed<BusStopPredictions> {
    const url = `${api.baseUrl}/NextBusService.svc/json/jPredictions?StopID=${stopId}`;
    return new Feed({
      name: "WMATA's bus predictions",
      policy: LIVE,
      fetch: () => api.downloader("optional")({ url }),
      decode: (body) => decodePredictions(body, stopId),
    }, clock);
  }

  return {
    zone: ZONE,
    routeNote: local.busRouteNote,
    baseRouteId,
    notices: incidentsFrom(feeds, api, "bus incidents", "BusIncidents"),
    routes: async (work) => derived(await routes.read(work), ({ rows }) => rows),
    // Several entries that are not stops share the id "0".
    stops: async (work) =>
      derived(await stops.read(work), ({ rows }) => rows.filter(({ id }) => id && id !== "0")),
    positions: async (work) => derived(await positions.read(work), ({ rows }) => rows),
    async predictions(stopId, work) {
      const unknown = `WMATA has no bus stop '${stopId}'. Its stop ids have 7 digits.`;
      if (!STOP_ID.test(stopId)) return invalid(unknown);
      const feed = predictions.get(stopId) ?? stopFeed(stopId);
      if (work.allowance !== undefined && feed.wouldFetch) {
        const waitSeconds = atATime(work.allowance) || anHour(work.allowance);
        if (waitSeconds > 0) {
          return unavailable(
            "WMATA limits calls for bus stops, and you have used your share of them. " +
              `Ask again in ${waitSeconds} s.`,
          );
        }
      }
      predictions.set(stopId, feed);
      const reading = await feed.read(work);
      return !reading.ok && feed.lastFailure?.status === 400 ? notFound(unknown) : reading;
    },
  };
}

function toRoute(row: z.infer<typeof busRouteRowSchema>): BusRoute {
  return {
    id: row.RouteID,
    baseId: baseRouteId(row.RouteID),
    name: row.Name,
    description: row.LineDescription || null,
  };
}

function toStop(row: z.infer<typeof busStopRowSchema>): BusStop {
  const routeIds = unique(row.Routes.map(baseRouteId));
  return { id: row.StopID, name: row.Name, lat: row.Lat, lon: row.Lon, routeIds };
}

function decodePositions(
  body: Uint8Array,
): { rows: BusPosition[]; skipped: number; timestamp: number | undefined } {
  const { rows: listed, skipped } = decodeRows(body, "BusPositions", busPositionRowSchema);
  const rows = listed.map((row): BusPosition => ({
    vehicleId: row.VehicleID,
    routeId: row.RouteID,
    lat: row.Lat,
    lon: row.Lon,
    direction: LOOP_DIRECTIONS.get(row.DirectionText) ?? row.DirectionText,
    headsign: row.TripHeadsign || null,
    minutesLate: row.Deviation,
    reportedAt: ZONE.parse(row.DateTime),
    reportedAs: row.DateTime,
  }));
  // The feed has no time of its own; its newest position is the nearest thing.
  const newest = rows.reduce((latest, { reportedAt }) => Math.max(latest, reportedAt ?? 0), 0);
  return { rows, skipped, timestamp: newest || undefined };
}

function decodePredictions(
  body: Uint8Array,
  stopId: string,
): BusStopPredictions & { skipped: number } {
  const { rows, skipped } = decodeRows(body, "Predictions", busPredictionRowSchema);
  const predictions = rows.map((row) => ({
    routeId: row.RouteID,
    direction: row.DirectionText,
    minutes: row.Minutes,
    vehicleId: row.VehicleID || null,
    tripId: row.TripID || null,
  }));
  const stopName = String(JSON.parse(new TextDecoder().decode(body)).StopName ?? stopId);
  return { stopId, stopName, predictions, skipped };
}

/** Variants are spelled `16M*5`, `10Av1` or `W4/`; buses report the base route. */
function baseRouteId(text: string): string {
  return text.replace(/([*/].*|(?<=\d[a-z]?)[cv]\d+)$/i, "").toUpperCase();
}
