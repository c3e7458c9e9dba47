// @ts-types="@types/mapbox__polyline"
import polyline from "@mapbox/polyline";
import { z } from "zod";
import type { TimeSpan } from "../../../domain/time-span.ts";
import type { TimeZone } from "../../../domain/time-zone.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { isPlaced, metersBetween, nearestFirst, type Point } from "../../../lib/geography.ts";
import { toMinutes } from "../../../lib/statistics.ts";
import { headsignOf, isPredicted, timekeepingOf } from "../../realtime/trip-instances.ts";
import {
  type EndWalk,
  isTight,
  isWalked,
  type Journey,
  transferOf,
  type TransitLeg,
} from "../../routing/journey.ts";
import type { Walk } from "../../streets/walker.ts";
import type { Station } from "../../timetable/network.ts";
import { ownerOf } from "../agencies/load-agencies.ts";
import { noticesDuring } from "../live/relevant-notices.ts";
import { coordinatesSchema } from "../stations.ts";
import { tripRefOf, tripRefSchema } from "../trip/trip-ref.ts";
import { vehicleSchema } from "../vehicle-words.ts";
import { noteWalks } from "../walks.ts";
import { noticesOf } from "./conditions.ts";
import { spotOf } from "./ends.ts";
import { afterMissing, journeyOdds, toChancePct } from "./odds.ts";
import type { Planner } from "./planner.ts";

const FAIRLY_SURE_PCT = 80;

export const placeSchema = z.object({
  id: z.string(),
  name: z.string(),
  coordinates: coordinatesSchema,
});

export const legSchema = z.object({
  mode: z.enum(["ride", "walk"]),
  line: z.string().nullable(),
  headsign: z.string().nullable(),
  from: placeSchema,
  to: placeSchema,
  departure: z.string(),
  arrival: z.string(),
  minutes: z.int().describe("Rounded up"),
  stops: z.int(),
  tracked: z.boolean().describe("True for a vehicle that is under way now"),
  vehicle: vehicleSchema.nullable(),
  agency: z.string().nullable(),
  track: z.string().nullable().describe("Where it is boarded"),
  distanceMeters: z.int().nullable().describe("Of a walk along the street"),
  outside: z.boolean().describe("A walk along the street"),
  estimated: z.boolean().describe("A walk in a straight line, or a link that has no timetable"),
  streets: z.array(z.string()).describe("Those that a walk follows, in order"),
  path: z.string().nullable().describe(
    "As an encoded polyline: a walk along its streets, a ride from stop to stop",
  ),
  entrance: z.string().nullable().describe(
    "The station's way in or out that is nearest the walk's other end",
  ),
  staysAboard: z.boolean().describe("The vehicle of the leg before goes on as this one"),
  tight: z.boolean().describe("Boarded after a change with under 2 minutes to spare"),
  ifMissed: z.object({ departure: z.string(), arrival: z.string() }).nullable().describe(
    "On a tight or doubtful leg: the next way on, and the journey's end by it",
  ),
  agencyName: z.string().nullable(),
  scheduledDeparture: z.string().nullable(),
  delayMinutes: z.number().nullable(),
  trainNumber: z.string().nullable(),
  tripRef: tripRefSchema,
  chancePct: z.int().nullable().describe(
    "Of making the change onto this ride; null without history",
  ),
});

export type Place = z.infer<typeof placeSchema>;
export type Leg = z.infer<typeof legSchema>;

interface Spot extends Point {
  id: string;
  name: string;
  zone?: TimeZone;
}

export function toPlace({ id, name, lat, lon }: Spot): Place {
  return { id, name, coordinates: { lat, lon } };
}

export async function toLegs(planner: Planner, journey: Journey): Promise<Leg[]> {
  const { request } = planner;
  const { access, legs: ridden, egress, departure, arrival } = journey;
  const [{ provenance }] = request.contexts;
  const { zone } = provenance;
  const worked = (from: Point, to: Point, way: Partial<Walk> | undefined): Partial<Leg> => {
    if (way?.isEstimated === undefined) return {};
    noteWalks(provenance, [way]);
    const directions = way.isEstimated
      ? undefined
      : request.walker!.directions(from, to, way.meters!);
    return { distanceMeters: way.meters, estimated: way.isEstimated, ...directions };
  };
  const walk = (
    from: Spot,
    to: Spot,
    start: number,
    seconds: number,
    outside: boolean,
    way?: Partial<Walk>,
  ): Leg => ({
    ...BLANK_LEG,
    from: toPlace(from),
    to: toPlace(to),
    departure: (from.zone ?? zone).format(start),
    arrival: (to.zone ?? zone).format(start + seconds),
    minutes: Math.ceil(seconds / MINUTE),
    distanceMeters: outside && isPlaced(from) && isPlaced(to)
      ? Math.round(metersBetween(from, to))
      : null,
    outside,
    ...worked(from, to, way),
  });
  const entranceFor = ({ station, end }: EndWalk, point: Point): string | null =>
    end ? null : nearestEntrance(planner, station, point, { from: departure, to: arrival });
  if (ridden.length === 0) {
    const from = access?.end ?? spotOf(request.from);
    return [
      walk(
        from,
        access?.station ?? spotOf(request.to),
        departure,
        arrival - departure,
        true,
        access ? undefined : request.onFoot,
      ),
    ];
  }

  const rides = await Promise.all(
    ridden.map((leg, index) =>
      rideLeg(
        planner,
        leg,
        ridden[index - 1],
        toChancePct(journeyOdds(planner, journey)?.chances[index]),
      )
    ),
  );
  const legs = ridden.flatMap((leg, index) => {
    const before = ridden[index - 1];
    const ride = rides[index];
    const left = before?.to.station;
    const { station } = leg.from;
    if (!left || leg.staysAboard || left === station) return [ride];
    return [
      walk(
        left,
        station,
        before.arrival,
        transferOf(before, leg)?.seconds ?? 0,
        left.complex !== station.complex,
        transferOf(before, leg),
      ),
      ride,
    ];
  });
  if (isWalked(access)) {
    const leg = walk(
      access.end ?? spotOf(request.from),
      access.station,
      departure,
      access.seconds,
      true,
      access,
    );
    legs.unshift({ ...leg, entrance: entranceFor(access, request.from) });
  }
  if (isWalked(egress)) {
    const leg = walk(
      egress.station,
      egress.end ?? spotOf(request.to),
      arrival - egress.seconds,
      egress.seconds,
      true,
      egress,
    );
    legs.push({ ...leg, entrance: entranceFor(egress, request.to) });
  }
  return legs;
}

const BLANK_LEG = {
  mode: "walk",
  line: null,
  headsign: null,
  stops: 0,
  tracked: false,
  vehicle: null,
  agency: null,
  track: null,
  distanceMeters: null,
  outside: false,
  estimated: false,
  streets: [] as string[],
  path: null,

  entrance: null,
  staysAboard: false,
  tight: false,
  ifMissed: null,
  agencyName: null,
  scheduledDeparture: null,
  delayMinutes: null,
  trainNumber: null,
  tripRef: null,
  chancePct: null,
} as const;

async function rideLeg(
  planner: Planner,
  leg: TransitLeg,
  before: TransitLeg | undefined,
  chancePct: number | null,
): Promise<Leg> {
  const { trip, from, to, boarded, left, departure, arrival, staysAboard } = leg;
  const { stopPattern: { line, platforms }, live, offset, isCutShort } = trip;
  const destination = live && !isCutShort ? live.destination : platforms.at(-1)!.station;
  const context = ownerOf(planner.request.contexts, line);
  const { agency } = context;
  const { scheduled, delaySeconds, trainNumber } = timekeepingOf(trip, boarded);
  const tight = before !== undefined && isTight(before, leg);
  const fallback = tight || chancePct !== null && chancePct < FAIRLY_SURE_PCT
    ? await afterMissing(planner, leg)
    : undefined;
  // A layover that is written as two calls is one stop.
  const called = platforms.slice(boarded + 1, left + 1).filter((one, at) =>
    one !== platforms[boarded + at]
  );
  return {
    ...BLANK_LEG,
    mode: "ride",
    line: line.id,
    headsign: headsignOf(trip, boarded) ?? destination.name,
    from: toPlace(from.station),
    to: toPlace(to.station),
    departure: from.station.zone.format(departure),
    arrival: to.station.zone.format(arrival),
    minutes: Math.ceil((arrival - departure) / MINUTE),
    stops: called.length,
    path: polyline.encode(
      [from, ...called].map(({ station }) => station).filter(isPlaced).map((
        { lat, lon },
      ) => [lat, lon]),
    ),
    tracked: isPredicted(trip, boarded) && live!.tracked,
    vehicle: line.mode,
    estimated: line.network.dialect.isEstimate ?? false,

    agency: agency.code,
    track: live?.calls[offset + boarded].track ?? from.track ?? null,
    staysAboard,
    tight,
    ifMissed: fallback
      ? {
        departure: from.station.zone.format(fallback.legs[0].departure),
        arrival: fallback.legs.at(-1)!.to.station.zone.format(fallback.arrival),
      }
      : null,
    agencyName: agency.name,
    scheduledDeparture: scheduled === undefined ? null : from.station.zone.format(scheduled),
    delayMinutes: toMinutes(delaySeconds ?? null),
    trainNumber: trainNumber ?? null,
    tripRef: tripRefOf(context, trip),
    chancePct,
  };
}

function nearestEntrance(
  { conditions, routing }: Planner,
  { entrances = [] }: Station,
  point: Point,
  span: TimeSpan,
): string | null {
  const isStepFree = routing.mayUse !== undefined;
  const barred = conditions.flatMap(noticesOf).flatMap((notice) =>
    notice.barriers?.length && noticesDuring([notice], span, routing.now).length > 0
      ? notice.barriers
      : []
  ).filter(({ isShut }) => isShut || isStepFree).map(({ entrance }) => entrance);
  const usable = entrances.filter((entrance) =>
    (!isStepFree || entrance.stepFree) && !barred.includes(entrance)
  );
  return nearestFirst(point, usable).at(0)?.place.name ?? null;
}
