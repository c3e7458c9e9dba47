import { invalid, notFound } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { isPlaced, type Point } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import { median } from "../../lib/statistics.ts";
import type { NamedPoint } from "../places/geocoder.ts";
import { stationsWithin } from "../places/spatial-index.ts";
import type { Network } from "../timetable/network.ts";
import { agencyNamedFor } from "./agencies/find-in-city.ts";
import { loadAgencies } from "./agencies/load-agencies.ts";
import type { QuestionContext } from "./question-context.ts";

const COORDINATES =
  /^\s*\(?\s*([+-]?\d{1,3}\.\d+|[+-]?\d{1,3}(?=\s*,))\s*[,; ]\s*([+-]?\d{1,3}(?:\.\d+)?)\s*\)?\s*$/;
/** A geocoder's match that is further than this from every stop is some other town's street. */
const NEAR_NETWORK_METERS = 25_000;

const centreOf = perValue(({ stations }: Network): Point => {
  const placed = stations.filter(isPlaced);
  return {
    lat: median(placed.map(({ lat }) => lat)) ?? 0,
    lon: median(placed.map(({ lon }) => lon)) ?? 0,
  };
});

/** Reads a place as coordinates, a landmark, a station and last an address. */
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
    return invalid(`${argument} '${text}' is not on the globe. Give latitude, then longitude.`);
  }
  const landmark = agencyNamedFor(context, text) ? undefined : directory.landmark(text);
  if (landmark) return ok(atPoint(landmark));
  const station = await asStation();
  if (station.ok || station.error.kind !== "not_found") return station;
  const { message } = station.error;
  const otherwise = 'give its coordinates as "latitude,longitude".';
  if (!city.geocoder) {
    return notFound(`${message} This server looks up no addresses: for one, ${otherwise}`);
  }

  const centre = centreOf(directory.network);
  const found = await city.geocoder.find(text, centre, work);
  if (!found.ok) return notFound(`${message} ${found.error.message} For an address, ${otherwise}`);
  const networks = (await loadAgencies(context)).loaded.map((own) => own.directory.network);
  const point = found.value.find((one) =>
    stationsWithin(networks, one, NEAR_NETWORK_METERS).length > 0
  );
  if (!point) return notFound(`${message} Nor is it an address near ${city.name}; ${otherwise}`);
  provenance.warn(
    `'${text}' was taken to be the address ${point.name}${
      point.credit ? ` (${point.credit})` : ""
    }.`,
  );
  return ok(atPoint(point));
}
