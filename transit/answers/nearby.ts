import { z } from "zod";
import { invalid } from "../../domain/errors.ts";
import { either, say, withId } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { MINUTE } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import { nearestFirst, type Point } from "../../lib/geography.ts";
import { distance } from "../../lib/wording.ts";
import type { Mode } from "../timetable/modes.ts";
import type { Station } from "../timetable/network.ts";
import { stationInCity } from "./agencies/find-in-city.ts";
import { agenciesForList, isServedBy } from "./agencies/for-modes.ts";
import { ownerOf } from "./agencies/load-agencies.ts";
import { lineLabelsSchema } from "./line-labels.ts";
import { findPoint } from "./points.ts";
import { notesShape } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";
import { endOfList, recorderFor, type StationRecord, stationSchema } from "./stations.ts";
import { noteWalks, walkerFor } from "./walks.ts";

const DEFAULT_RADIUS_METERS = 800;
/** A station that is further round by the streets than this many radiuses cannot be walked to. */
const LONGEST_WAY_ROUND = 2;

const MOST_STATIONS = 60;

export const nearbySchema = z.object({
  city: z.string(),
  origin: z.object({ lat: z.number(), lon: z.number(), name: z.string().nullable() }),
  at: stationSchema.nullable().describe(
    "The station at the place itself, which stations leaves out",
  ),
  stations: z.array(stationSchema.extend({
    distanceMeters: z.int(),
    walkMinutes: z.int(),
    stepFree: z.boolean().nullable().describe(
      "Whether any of its platforms is built step-free; outages aside",
    ),
  })),
  lineLabels: lineLabelsSchema,
  ...notesShape,
});

export type Nearby = z.infer<typeof nearbySchema>;

export interface NearbyQuery {
  place?: string;
  latitude?: number;
  longitude?: number;
  radiusMeters?: number;
  modes?: Mode[];
}

export interface Origin extends Point {
  name: string | null;
  station?: Station;
  /** Of the agency that has `station`. */
  context?: QuestionContext;
}

export async function findNearby(
  context: QuestionContext,
  query: NearbyQuery,
): Promise<Result<Nearby>> {
  const { city, provenance } = context;
  const origin = await locate(context, query);
  if (!origin.ok) return origin;
  const searched = await agenciesForList(context, query.modes);
  if (!searched.ok) return searched;
  const { lat, lon, name, station: own, context: ownContext } = origin.value;
  const contexts = unique([...searched.value, ownContext ?? searched.value[0]]);
  const radius = query.radiusMeters ?? DEFAULT_RADIUS_METERS;
  const others = searched.value.flatMap(({ directory }) => directory.network.stations)
    .filter((station) => station.complex !== own?.complex && isServedBy(station, query.modes));
  const byComplex = Map.groupBy(nearestFirst(origin.value, others), ({ place }) => place.complex);
  const ranked = [...byComplex.values()].map(([nearest]) => nearest);
  const inRadius = ranked.filter(({ meters }) => meters <= radius);
  const reach = {
    straight: radius,
    street: LONGEST_WAY_ROUND * Math.max(radius, DEFAULT_RADIUS_METERS),
  };
  const walks = (await walkerFor(context)).walksTo(
    own ?? { lat, lon },
    inRadius.map(({ place }) => place),
    reach,
  );
  const within = inRadius.flatMap(({ place }, at) => walks[at] ? [{ place, ...walks[at] }] : [])
    .sort((a, b) => a.seconds - b.seconds);

  const [toRecord, accesses] = await Promise.all([
    recorderFor(contexts),
    Promise.all(contexts.map((one) => one.agency.access(one))),
  ]);
  const wholeComplex = (station: Station): StationRecord => ({
    ...toRecord(station),
    lines: unique(station.complex.flatMap((record) => toRecord(record).lines)),
  });
  noteWalks(provenance, within);
  for (const access of accesses) {
    if (!access.ok) {
      provenance.lacks("access", say`Step-free access is unknown. ${access.error}`);
    }
  }
  if (within.length > MOST_STATIONS) {
    provenance.warn("cut", `These are the nearest ${MOST_STATIONS} of ${within.length}.`);
  }
  if (within.length === 0 && ranked.length > 0) {
    const { place, meters } = ranked[0];
    const none = own ? `${own.name} is at this place, and no other station` : "No station";
    provenance.warn(
      "question",
      say`${none} is within ${inRadius.length > 0 ? "a walk" : `${radius} m`}. The nearest is ${
        withId(place.name, place.id)
      }, ${distance(meters)} away.`,
    );
  }
  const stations = within.slice(0, MOST_STATIONS).map(({ place, meters, seconds }) => {
    const access = accesses[contexts.indexOf(ownerOf(contexts, place))];
    const built = place.complex.map((record) =>
      access.ok ? access.value.isBuiltStepFree(record) : null
    );
    if (built.includes(true) && built.includes(false)) {
      provenance.warn("data", `Only part of ${place.name} is step-free.`);
    }
    return {
      ...wholeComplex(place),
      distanceMeters: Math.round(meters),
      walkMinutes: Math.ceil(seconds / MINUTE),
      stepFree: built.includes(true) || (built.includes(null) ? null : false),
    };
  });
  const at = own ? wholeComplex(own) : null;
  return ok({
    city: city.code,
    origin: { lat, lon, name },
    at,
    stations,
    ...endOfList(contexts, at ? [...stations, at] : stations),
  });
}

/** A landmark is measured from where it stands, not from its station. */
export async function locatePlace(
  context: QuestionContext,
  text: string,
  argument: string,
): Promise<Result<Origin>> {
  return await findPoint<Origin>(context, text, argument, (point) => point, async () => {
    const found = await stationInCity(context, text, argument);
    if (!found.ok) return found;
    const { station } = found.value;
    return ok({
      lat: station.lat,
      lon: station.lon,
      name: station.name,
      station,
      context: found.value.context,
    });
  });
}

async function locate(
  context: QuestionContext,
  { place, latitude, longitude }: NearbyQuery,
): Promise<Result<Origin>> {
  const hasCoordinates = latitude !== undefined || longitude !== undefined;
  if (place?.trim() && !hasCoordinates) return await locatePlace(context, place, "place");
  if (!place?.trim() && latitude !== undefined && longitude !== undefined) {
    return ok({ lat: latitude, lon: longitude, name: null });
  }
  return invalid(
    either(
      "Give either place (a station or landmark), or both latitude and longitude.",
      "Name one place: a station, an address or a landmark.",
    ),
  );
}
