import { notFound } from "../../../domain/errors.ts";
import { say } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { closest } from "../../../lib/edit-distance.ts";
import { page, type PageRequest } from "../../../lib/page.ts";
import { duration, listed } from "../../../lib/wording.ts";
import { type BusContext, DEFAULT_BUS_ROWS } from "./bus-context.ts";
import { routeAdvice, routeName } from "./routes.ts";
import type { BusPositions } from "./schemas.ts";

const OLD_POSITION_SECONDS = 5 * MINUTE;
const MOST_SUGGESTIONS = 5;

export async function busPositions(
  context: BusContext,
  request: PageRequest & { routeId?: string },
): Promise<Result<BusPositions>> {
  const { city, agency, buses, provenance, work } = context;
  const reading = await buses.positions(work);
  if (!reading.ok) return reading;
  const route = buses.baseRouteId(routeName(request.routeId ?? "")) || null;
  const found = provenance.use(reading.value)
    .filter(({ routeId }) => !route || buses.baseRouteId(routeId) === route);
  if (route && found.length === 0) {
    const known = await checkRoute(context, route);
    if (!known.ok) return known;
  }
  const feedTime = reading.value.timestamp ?? 0;
  const old = found.filter(({ reportedAt = 0 }) => feedTime - reportedAt > OLD_POSITION_SECONDS);
  if (old.length > 0) {
    provenance.warn(
      "source",
      `${old.length} of these positions are over ${duration(OLD_POSITION_SECONDS)} old.`,
    );
  }
  if (found.length === 0) {
    provenance.warn(
      "service",
      `${agency.name} reports no buses ${route ? `on ${route} ` : ""}just now.`,
    );
  }
  const all = found.map((bus) => ({
    vehicleId: bus.vehicleId,
    route: bus.routeId,
    direction: bus.direction,
    coordinates: { lat: bus.lat, lon: bus.lon },
    headsign: bus.headsign,
    deviation: bus.minutesLate,
    lastUpdated: bus.reportedAt === undefined ? bus.reportedAs : buses.zone.format(bus.reportedAt),
  }));
  const { rows, nextOffset } = page(all, request, DEFAULT_BUS_ROWS);
  return ok({
    city: city.code,
    routeFilter: route,
    totalBuses: all.length,
    buses: rows,
    nextOffset,
    ...provenance.fields,
  });
}

/** A mistyped or retired route must not read as one with no buses. */
async function checkRoute(
  { agency, buses, work }: BusContext,
  route: string,
): Promise<Result<void>> {
  const reading = await buses.routes(work);
  if (!reading.ok) return reading;
  const ids = unique(reading.value.value.map(({ baseId }) => baseId));
  if (ids.includes(route)) return ok(undefined);
  const similar = listed(closest(route, ids, MOST_SUGGESTIONS));
  return notFound(
    say`${agency.name} has no bus route '${route}'. ${routeAdvice(buses)} Closest: ${similar}.`,
  );
}
