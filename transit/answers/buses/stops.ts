import { invalid, notFound } from "../../../domain/errors.ts";
import { either, sentences } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { warning } from "../../../domain/warning.ts";
import { nearestFirst, type Point } from "../../../lib/geography.ts";
import { page, type PageRequest } from "../../../lib/page.ts";
import { distance } from "../../../lib/wording.ts";
import { locatePlace } from "../nearby.ts";
import { skippedRowWarnings } from "../provenance.ts";
import { type BusContext, DEFAULT_BUS_ROWS } from "./bus-context.ts";
import type { BusStops } from "./schemas.ts";

const DEFAULT_RADIUS_METERS = 500;
/** A place with no stop this near is outside the agency's area. */
const AREA_METERS = 30_000;

export interface BusStopsQuery extends PageRequest {
  latitude?: number;
  longitude?: number;
  radius?: number;
  near?: string;
}

export async function busStops(
  context: BusContext,
  query: BusStopsQuery,
): Promise<Result<BusStops>> {
  const { city, buses, work } = context;
  const centre = await centreOf(context, query);
  if (!centre.ok) return centre;
  const around = centre.value;
  const reading = await buses.stops(work);
  if (!reading.ok) return reading;
  const radiusMeters = query.radius ?? DEFAULT_RADIUS_METERS;
  const ranked = around && nearestFirst(around, reading.value.value);
  if (ranked?.length && ranked[0].meters > Math.max(radiusMeters, AREA_METERS)) {
    return notFound(
      sentences(
        `That place is not covered: this tool has only the bus stops of ${city.name}, and the nearest is ` +
          `${distance(ranked[0].meters)} away.`,
        either("Elsewhere, try find_nearby with modes.", "Elsewhere, look for stations nearby."),
      ),
    );
  }
  const found = ranked
    ? ranked.filter(({ meters }) => meters <= radiusMeters)
    : reading.value.value.map((place) => ({ place, meters: null }));
  const all = found.map(({ place: { id, name, lat, lon, routeIds }, meters }) => ({
    id,
    name,
    coordinates: { lat, lon },
    routes: routeIds,
    distanceMeters: meters === null ? null : Math.round(meters),
  }));
  const { rows, nextOffset } = page(all, query, DEFAULT_BUS_ROWS);
  const warnings = skippedRowWarnings(reading.value);
  if (all.length === 0) warnings.push(warning("question", `No stop is within ${radiusMeters} m.`));
  return ok({
    city: city.code,
    totalStops: all.length,
    ...around?.name && { nearName: around.name },
    searchLocation: around ? { lat: around.lat, lon: around.lon, radiusMeters } : null,
    stops: rows,
    nextOffset,
    warnings,
  });
}

/** Undefined when every stop is wanted. */
async function centreOf(
  { transit, city, work }: BusContext,
  { latitude: lat, longitude: lon, radius, near: text }: BusStopsQuery,
): Promise<Result<Point & { name?: string | null } | undefined>> {
  const near = text?.trim();
  const hasCoordinates = lat !== undefined || lon !== undefined;
  if (near && !hasCoordinates) {
    return await transit.ask(city.code, work, (context) => locatePlace(context, near, "near"));
  }
  if (!near && lat !== undefined && lon !== undefined) return ok({ lat, lon });
  if (!hasCoordinates && radius === undefined) return ok(undefined);
  return invalid("To search around a place, give either near, or both latitude and longitude.");
}
