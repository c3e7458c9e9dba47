import { ambiguous, invalid, notFound } from "../../domain/errors.ts";
import { argumentWords, forModel, say, sentences, type Words } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { nameKey } from "../../domain/words/words.ts";
import { unique } from "../../lib/collections.ts";
import { isPlaced, type Point } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import { median } from "../../lib/statistics.ts";
import { areaAt } from "../places/directory.ts";
import type { NamedPoint } from "../places/geocoder.ts";
import { stationsWithin } from "../places/spatial-index.ts";
import { isAddress, isCorner, isStreet, placesNamed, streetAt } from "../streets/map-places.ts";
import type { StreetMap } from "../streets/street-map.ts";
import type { Network } from "../timetable/network.ts";
import { agencyNamedFor, stationsInCity } from "./agencies/find-in-city.ts";
import { loadAgencies } from "./agencies/load-agencies.ts";
import type { QuestionContext } from "./question-context.ts";
import { STREETS_CREDIT } from "./walks.ts";

const COORDINATES =
  /^\s*\(?\s*([+-]?\d{1,3}\.\d+|[+-]?\d{1,3}(?=\s*,))\s*[,; ]\s*([+-]?\d{1,3}(?:\.\d+)?)\s*\)?\s*$/;
/** A geocoder's match that is further than this from every stop is some other town's street. */
const NEAR_NETWORK_METERS = 25_000;
const MOST_CANDIDATES = 12;

const centreOf = perValue(({ stations }: Network): Point => {
  const placed = stations.filter(isPlaced);
  return {
    lat: median(placed.map(({ lat }) => lat)) ?? 0,
    lon: median(placed.map(({ lon }) => lon)) ?? 0,
  };
});

/** Reads a place as coordinates, a landmark, a station, a place on the map, and last by the geocoder. */
export async function findPoint<T>(
  context: QuestionContext,
  text: string,
  argument: string,
  atPoint: (point: NamedPoint) => T,
  asStation: () => Promise<Result<T>>,
): Promise<Result<T>> {
  const { city, directory, provenance, work } = context;
  const parts = directory.byId(text) ? null : COORDINATES.exec(text);
  if (parts) {
    const lat = Number(parts[1]);
    const lon = Number(parts[2]);
    if (Math.abs(lat) <= 90 && Math.abs(lon) <= 180) {
      return ok(atPoint({ lat, lon, name: `${lat},${lon}` }));
    }
    return invalid(
      say`${argumentWords(argument)} '${text}' is not on the globe. Give latitude, then longitude.`,
    );
  }
  const isHouse = isAddress(text, city.local.untypedStreets) && !isStationsOwn(context, text);
  const landmark = isHouse || agencyNamedFor(context, text) ? undefined : directory.landmark(text);
  if (landmark) return ok(atPoint(landmark));
  const onMap = (map: StreetMap | undefined): Result<T> | undefined => {
    const point = map && placeOnMap(context, map, text, argument);
    return point?.ok ? ok(atPoint(point.value)) : point;
  };
  // A corner is nearer to what was meant than a station that shares one of its streets.
  const looksFirst = isHouse || isCorner(text) && !isStationsOwn(context, text);
  const early = looksFirst ? await city.streets?.map(work) : undefined;
  const mapped = onMap(early?.ok ? early.value : undefined);
  if (mapped) return mapped;
  const station = isHouse
    ? notFound(`'${text}' is an address, and no station.`)
    : await asStation();
  if (station.ok || station.error.kind !== "not_found") {
    // A place's own name beats a station's that it only resembles, but is not worth a download.
    const resembles = station.ok && !await isKnownAsWritten(context, text);
    return resembles && onMap(await city.streets?.stored()) || station;
  }
  const map = early ?? await city.streets?.map(work);
  const late = early ? undefined : onMap(map?.ok ? map.value : undefined);
  if (late) return late;
  if (map?.ok && isStreet(map.value, text)) {
    return notFound(
      `'${text}' is a whole street. Add a house number, or "and" with a cross street.`,
    );
  }
  const isLoading = map?.ok === false && map.error.kind === "unavailable" && map.error.isLoading;
  if (isLoading && isHouse) return map;
  if (isLoading) return notFound(sentences(forModel(station.error.message), map.error));
  const candidates = station.error.instead?.candidates;
  const nowhere = (...more: Words[]): Result<never> =>
    notFound(
      sentences(
        station.error,
        map?.ok ? "It is not on the street map." : map?.error ?? "",
        ...more,
      ),
      candidates && { argument, candidates },
    );
  const otherwise = 'give its coordinates as "latitude,longitude".';
  if (!city.geocoder) {
    return nowhere(
      map
        ? `For such a place, ${otherwise}`
        : `This server looks up no addresses: for one, ${otherwise}`,
    );
  }
  const centre = centreOf(directory.network);
  const found = await city.geocoder.find(text, centre, work);
  if (!found.ok) return nowhere(found.error, `For an address, ${otherwise}`);
  const networks = (await loadAgencies(context)).loaded.map((own) => own.directory.network);
  const point = found.value.find((one) =>
    stationsWithin(networks, one, NEAR_NETWORK_METERS).length > 0
  );
  if (!point) return nowhere(`Nor is it an address near ${city.name}; ${otherwise}`);
  provenance.warn(
    "question",
    `'${text}' was taken to be the address ${point.name}${
      point.credit ? ` (${point.credit})` : ""
    }.`,
  );
  return ok(atPoint(point));
}

/** A stop may be named for an address or a corner. */
function isStationsOwn({ directory }: QuestionContext, text: string): boolean {
  const station = directory.byId(text)?.station ?? directory.named(text);
  return directory.byId(text) !== undefined ||
    directory.search(text).concat(station ?? []).some(({ name }) =>
      nameKey(name) === nameKey(text)
    );
}

async function isKnownAsWritten(context: QuestionContext, text: string): Promise<boolean> {
  if (context.directory.knowsAsWritten(text) || agencyNamedFor(context, text)) return true;
  const found = await stationsInCity(context, text, "");
  return !found.ok || found.value.some((one) => one.context.directory.knowsAsWritten(text));
}

/** Undefined when the map has no such place. Several are asked about. */
function placeOnMap(
  { city, provenance }: QuestionContext,
  map: StreetMap,
  text: string,
  argument: string,
): Result<NamedPoint> | undefined {
  const areaOf = (place: Point): string => areaAt(city.local.areas ?? [], place) ?? "";
  const all = placesNamed(map, text);
  const areas =
    city.local.areas?.map(({ name }) => name).filter((name) =>
      new RegExp(`\\b${name.replace(/^the /i, "")}\\b(,.*| \\w\\w)?( \\d{5})?$`, "i").test(text)
    ) ?? [];
  const places = areas.length > 0 ? all.filter((place) => areas.includes(areaOf(place))) : all;
  if (places.length === 0) return undefined;
  if (places.length === 1) {
    provenance.warn("method", STREETS_CREDIT);
    return ok(places[0]);
  }
  const candidates = places.slice(0, MOST_CANDIDATES).map((place) => ({
    id: `${place.lat},${place.lon}`,
    label: unique([place.name, streetAt(map, place), areaOf(place)]).filter(Boolean).join(", "),
  }));
  return ambiguous(`'${text}' fits ${places.length} places.`, argument, candidates);
}
