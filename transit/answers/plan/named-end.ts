import { ok, type Result } from "../../../domain/result.ts";
import { nameKey } from "../../../domain/words/words.ts";
import { isWithin, type Point } from "../../../lib/geography.ts";
import type { Mode } from "../../timetable/modes.ts";
import type { Station } from "../../timetable/network.ts";
import {
  askWhich,
  isOnePlace,
  ONE_PLACE_METERS,
  type StationInCity,
  stationsInCity,
} from "../agencies/find-in-city.ts";
import { findPoint } from "../points.ts";
import type { QuestionContext } from "../question-context.ts";
import { type AirportEnd, airportNamed } from "./airports.ts";

/** What the text for one end of a journey names. */
export interface NamedEnd extends Point {
  text: string;
  id: string;
  name: string;
  /** One for each complex that it means; none for a point. */
  found: StationInCity[];
  /** Those that a local would use for a landmark. */
  usualStations: Station[];
  airport?: AirportEnd;
}

export async function nameEnd(
  context: QuestionContext,
  text: string,
  argument: string,
  modes: readonly Mode[] | undefined,
): Promise<Result<NamedEnd>> {
  const { city, directory } = context;
  const airport = airportNamed(city, text);
  if (airport) {
    if (!airport.ok) return airport;
    const { lat, lon, name } = airport.value;
    return ok({
      text,
      id: `${lat},${lon}`,
      name,
      lat,
      lon,
      found: [],
      usualStations: [],
      airport: airport.value,
    });
  }
  return await findPoint<NamedEnd>(context, text, argument, (point) => {
    const usual = directory.landmark(text)?.lat === point.lat &&
      directory.findStations(text, argument);
    const usualStations = usual && usual.ok
      ? usual.value.flatMap(({ station }) => station.complex)
      : [];
    // A landmark goes by its station's id, which the other tools take.
    const id = usual && usual.ok ? usual.value[0].station.id : `${point.lat},${point.lon}`;
    return { ...point, text, id, found: [], usualStations };
  }, async () => {
    const found = await onePlaceNamed(context, text, argument, modes);
    if (!found.ok) return found;
    const [{ station: { id, name, lat, lon } }] = found.value;
    return ok({ text, id, name, lat, lon, found: found.value, usualStations: [] });
  });
}

/** Where the other end is a further agency's, a name that is one of its stations' in full means that one. */
export function onAgencyOf(
  other: Result<NamedEnd>,
  text: string,
  end: Result<NamedEnd>,
): Result<NamedEnd> {
  const context = other.ok ? other.value.found[0]?.context : undefined;
  if (!context || context.agency === context.city.agencies[0]) return end;
  const station = context.directory.named(text);
  if (!station || nameKey(station.name) !== nameKey(text)) return end;
  const isSettled = end.ok
    ? end.value.found.length === 0 || isWithin(end.value, station, ONE_PLACE_METERS)
    : end.error.kind !== "ambiguous";
  const { id, name, lat, lon } = station;
  return isSettled
    ? end
    : ok({ text, id, name, lat, lon, found: [{ station, context }], usualStations: [] });
}

/** Several stations of one name are one place when they are close, and are asked about when not. */
export async function onePlaceNamed(
  context: QuestionContext,
  text: string,
  argument: string,
  modes: readonly Mode[] | undefined,
): Promise<Result<StationInCity[]>> {
  const found = await stationsInCity(context, text, argument, modes);
  return !found.ok || isOnePlace(found.value) ? found : askWhich(found.value, text, argument);
}
