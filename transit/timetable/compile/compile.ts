import { parseDay, WEEKDAY_NAMES } from "../../../domain/calendar-day.ts";
import { invalid } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { TimeZone } from "../../../domain/time-zone.ts";
import type { Progress } from "../../../domain/work.ts";
import { getOrInsert, runsSameWay, unique } from "../../../lib/collections.ts";
import { isPlaced } from "../../../lib/geography.ts";
import { messageOf } from "../../../lib/thrown.ts";
import type { Dialect } from "../dialect.ts";
import type { CompiledNetwork, CompiledRoute, Service } from "../format.ts";
import { isOfType } from "../modes.ts";
import { GtfsArchive } from "./archive.ts";
import { compilePlaces, hasPosition } from "./compile-places.ts";
import { groupTrips, type Indexes, toPattern, type TripGroup } from "./group-patterns.ts";
import { GtfsFault } from "./gtfs-fault.ts";
import { Numbering } from "./numbering.ts";
import { readFares } from "./read-fares.ts";
import { PLATFORM, readStops } from "./read-stops.ts";
import { type OtherNames, readTranslations } from "./read-translations.ts";
import { readTrips } from "./read-trips.ts";
import { StopTimeLog } from "./stop-time-log.ts";

const REQUIRED_FILES = ["agency.txt", "stops.txt", "routes.txt", "trips.txt", "stop_times.txt"];

/** A zip's path, or its bytes. */
export type Zip = string | Uint8Array;

/** Turns any GTFS zip into a network. */
export async function compileGtfs(
  zip: Zip,
  dialect: Dialect,
  report: (progress: Progress) => void = () => {},
): Promise<Result<CompiledNetwork>> {
  try {
    using file = typeof zip === "string" ? await Deno.open(zip) : undefined;
    return ok(await compile(await GtfsArchive.open(file ?? zip as Uint8Array, report), dialect));
  } catch (thrown) {
    const cause = messageOf(thrown);
    return invalid(thrown instanceof GtfsFault ? cause : `the zip cannot be read (${cause})`);
  }
}

async function compile(archive: GtfsArchive, dialect: Dialect): Promise<CompiledNetwork> {
  const missing = REQUIRED_FILES.find((name) => !archive.has(name));
  if (missing) throw new GtfsFault(`the zip has no ${missing}`);

  const { timeZone, agencyIds } = await readAgencies(archive);
  const onlyAgencyId = agencyIds.length === 1 ? agencyIds[0] : undefined;
  const otherNames = await readTranslations(archive);
  const routes = await readRoutes(archive, dialect, onlyAgencyId, otherNames);
  const services = await readServices(archive);
  const allStops = await readStops(archive, otherNames);
  const stopsById = new Map(allStops.map((stop) => [stop.id, stop]));
  const stops = allStops.filter((stop) =>
    [stop, stopsById.get(stop.parentId)].some((place) => place && hasPosition(place))
  );
  const stopIndexes = new Map(stops.map((stop, index) => [stop.id, index]));
  const headsigns = new Numbering();
  const log = new StopTimeLog();
  const trips = await readTrips(
    archive,
    (id) => routes.has(id),
    (id) => stopIndexes.get(id),
    headsigns,
    log,
  );
  const dated = trips.filter((trip) => services.has(trip.serviceId));
  const { groups, skipped } = groupTrips(dated, log, dialect.keepsShapes ?? false);
  if (groups.length === 0) {
    const scope = dialect.routeTypes ? ` of route types ${dialect.routeTypes.join(", ")}` : "";
    throw new GtfsFault(`it has no usable trips${scope}`);
  }

  // A served station keeps all its platforms, since live trains use ones that the timetable does not.
  const served = new Set(
    groups.flatMap((group) => group.stopTimes.map((stopTime) => stops[stopTime.stop])),
  );
  const parents = new Set([...served].map((stop) => stop.parentId).filter(Boolean));
  const platforms = stops.filter((stop) =>
    served.has(stop) || stop.locationType === PLATFORM && parents.has(stop.parentId)
  );
  const places = await compilePlaces(archive, platforms, stopsById, dialect);

  const platformIndexes = new Map(platforms.map((stop, index) => [stop, index]));
  const byRoute = Map.groupBy(groups, (group) => group.routeId);
  const routeIds = [...routes.keys()].filter((id) => byRoute.has(id));
  const runs = [...byRoute.values()].flat().flatMap((group) => group.runs);
  const serviceIds = unique(runs.map(({ trip }) => trip.serviceId));
  const serviceIndexes = new Map(serviceIds.map((id, index) => [id, index]));
  const routeIndexes = new Map(routeIds.map((id, index) => [id, index]));
  const indexes: Indexes = {
    route: (id) => routeIndexes.get(id)!,
    service: (id) => serviceIndexes.get(id)!,
    platform: (stop) => platformIndexes.get(stops[stop])!,
  };
  const complexes = (group: TripGroup): number[] =>
    group.stopTimes.map((stopTime) =>
      places.stations[places.platforms[indexes.platform(stopTime.stop)].station].complex
    );
  const patterns = [...byRoute.values()].flatMap((variants) => {
    const longest = variants.reduce((a, b) => b.stopTimes.length > a.stopTimes.length ? b : a);
    return variants.map((group) => {
      const direction = group.direction ??
        (runsSameWay(complexes(group), complexes(longest)) ? 0 : 1);
      return toPattern(group, direction, indexes);
    });
  });
  return {
    timeZone,
    ...places,
    agencyIds,
    headsigns: headsigns.texts,
    routes: routeIds.map((id) => routes.get(id)!),
    services: serviceIds.map((id) => services.get(id)!),
    patterns,
    fares: await readFares(archive, allStops, services, (id) => dialect.lineIds?.get(id) ?? id),

    shapes: dialect.keepsShapes
      ? await readShapes(archive, new Set(groups.map(({ shapeId }) => shapeId)))
      : undefined,

    skippedTrips: skipped + trips.length - dated.length +
      dated.filter(({ hasUnknownStop }) => hasUnknownStop).length,
  };
}

async function readShapes(
  archive: GtfsArchive,
  wanted: ReadonlySet<string | undefined>,
): Promise<[string, number[]][]> {
  const shapes = new Map<string, number[][]>();
  await archive.eachRow("shapes.txt", [], (row) => {
    const [sequence, lat, lon] = ["sequence", "lat", "lon"].map((part) =>
      parseFloat(row(`shape_pt_${part}`))
    );
    if (wanted.has(row("shape_id")) && isPlaced({ lat, lon })) {
      getOrInsert(shapes, row("shape_id"), () => []).push([sequence, lat, lon]);
    }
  });
  return [...shapes].map((
    [id, points],
  ) => [id, points.sort((a, b) => a[0] - b[0]).flatMap((point) => point.slice(1))]);
}

async function readAgencies(
  archive: GtfsArchive,
): Promise<{ timeZone: string; agencyIds: string[] }> {
  let timeZone = "";
  const ids: string[] = [];
  await archive.eachRow("agency.txt", ["agency_timezone"], (row) => {
    timeZone ||= row("agency_timezone");
    ids.push(row("agency_id"));
  });
  if (!TimeZone.exists(timeZone)) {
    throw new GtfsFault(`agency.txt has the unknown time zone '${timeZone}'`);
  }
  return { timeZone, agencyIds: ids.filter(Boolean) };
}

async function readRoutes(
  archive: GtfsArchive,
  dialect: Dialect,
  onlyAgencyId: string | undefined,
  otherNames: OtherNames,
): Promise<Map<string, CompiledRoute>> {
  const routes = new Map<string, CompiledRoute>();
  await archive.eachRow("routes.txt", ["route_id"], (row) => {
    const id = row("route_id");
    const type = Number(row("route_type")) || 0;
    const color = row("route_color");
    if (dialect.routeTypes && !dialect.routeTypes.some((wanted) => isOfType(type, wanted))) return;
    const translated = otherNames("routes", id, [row("route_short_name"), row("route_long_name")]);
    routes.set(id, {
      id: dialect.lineIds?.get(id) ?? id,
      shortName: row("route_short_name"),
      longName: row("route_long_name"),
      otherNames: translated.length > 0 ? translated : undefined,
      color: /^[0-9a-f]{6}$/i.test(color) ? `#${color.toUpperCase()}` : null,
      type,
      agencyId: row("agency_id") || onlyAgencyId,
    });
  });
  return routes;
}

/** `calendar.txt` and `calendar_dates.txt`, by service id. Either may stand alone. */
async function readServices(archive: GtfsArchive): Promise<Map<string, Service>> {
  const services = new Map<string, Service>();
  const serviceOf = (id: string): Service =>
    getOrInsert(services, id, () => ({ weekdays: 0, start: 0, end: -1, added: [], removed: [] }));

  await archive.eachRow("calendar.txt", ["service_id", "start_date", "end_date"], (row) => {
    const start = parseDay(row("start_date"));
    const end = parseDay(row("end_date"));
    if (start === undefined || end === undefined) return;
    const weekdays = WEEKDAY_NAMES
      .reduce((bits, name, index) => row(name.toLowerCase()) === "1" ? bits | 1 << index : bits, 0);
    Object.assign(serviceOf(row("service_id")), { weekdays, start, end });
  });
  await archive.eachRow("calendar_dates.txt", ["service_id", "date", "exception_type"], (row) => {
    const day = parseDay(row("date"));
    if (day === undefined) return;
    const service = serviceOf(row("service_id"));
    if (row("exception_type") === "1") service.added.push(day);
    else service.removed.push(day);
  });
  return services;
}
