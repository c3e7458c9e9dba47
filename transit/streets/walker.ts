// @ts-types="@types/mapbox__polyline"
import polyline from "@mapbox/polyline";
import { isWithin, meanOf, metersBetween, type Point } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import type { Station } from "../timetable/network.ts";
import { SIDEWALK } from "./format.ts";
import type { Join, StreetMap } from "./street-map.ts";
import type { Water } from "./water.ts";

const METERS_A_SECOND = 1.3;
/** A way by the streets is about this much longer than the straight line. */
const DETOUR = 1.4;
const SIDEWALK_METERS = 35;
/** A street that is followed for less than this is only crossed. */
const SHORTEST_NAMED_METERS = 25;

export interface Walk {
  meters: number;
  seconds: number;
  /** In a straight line, at a second a metre, which allows for corners. */
  isEstimated: boolean;
}

export interface Directions {
  streets: string[];
  /** An encoded polyline. */
  path: string;
}

/** How far a rider will walk, by the streets and in a straight line. */
export interface Reach {
  street: number;
  straight: number;
}

export function usualReach(straight: number): Reach {
  return { street: Math.round(straight * DETOUR), straight };
}

/** A point, or a station, which is entered by its entrances. */
type Spot = Point | Station;

/** Walks by the map where there is one, and else in straight lines that keep off the water. */
export class Walker {
  readonly #joinsOf = perValue((spot: Spot): Join[] => {
    const map = this.map!;
    const doors = "calls" in spot ? this.#entrancesOf(spot) : [];
    const joins = doors.flatMap((door) => {
      const join = map.join(door);
      return join
        ? [{ ...join, spur: [...join.spur, spot], meters: join.meters + metersBetween(door, spot) }]
        : [];
    });
    return joins.length > 0 ? joins : [map.join(spot) ?? []].flat();
  });

  constructor(
    readonly map?: StreetMap,
    private readonly water?: Water,
    private readonly isStepFree = false,
  ) {}

  /** One search, to each of the goals. Undefined for those that are out of reach. */
  walksTo(from: Spot, goals: readonly Spot[], reach: Reach): (Walk | undefined)[] {
    const starts = this.map && goals.length > 0 ? this.#joinsOf(from) : [];
    const joins = goals.map((goal) =>
      starts.length > 0 && isWithin(from, goal, reach.street) ? this.#joinsOf(goal) : undefined
    );
    const byStreets = joins.some((own) => own?.length)
      ? this.map!.metersTo(starts, joins.map((own) => own ?? []), reach.street, this.isStepFree)
      : [];
    return goals.map((goal, at) => {
      if (!joins[at]?.length) return this.#straight(from, goal, reach.straight);
      const meters = Math.round(byStreets[at]);
      return meters === Infinity
        ? undefined
        : { meters, seconds: Math.round(meters / METERS_A_SECOND), isEstimated: false };
    });
  }

  /** For a walk that `walksTo` found on the map. */
  directions(from: Spot, to: Spot, meters: number): Directions {
    const map = this.map!;
    const { points, segments } = map.pathTo(
      this.#joinsOf(from),
      this.#joinsOf(to),
      meters + 2,
      this.isStepFree,
    );
    const stretches: { street: number; meters: number }[] = [];
    const first = this.#joinsOf(from)[0].spur.length - 1;
    segments.forEach((segment, at) => {
      const street = this.#streetOf(segment);
      if (street < 0) return;
      if (stretches.at(-1)?.street !== street) stretches.push({ street, meters: 0 });
      stretches.at(-1)!.meters += metersBetween(points[first + at], points[first + at + 1]);
    });
    const named = stretches.filter((one) =>
      one.meters >= Math.min(SHORTEST_NAMED_METERS, meters / 3)
    );
    return {
      streets: named.filter(({ street }, at) => street !== named[at - 1]?.street).map((
        { street },
      ) => map.texts("streetName").at(street)!),
      path: polyline.encode(points.map(({ lat, lon }) => [lat, lon])),
    };
  }

  #straight(from: Point, to: Point, limit: number): Walk | undefined {
    if (!isWithin(from, to, limit) || this.water?.isBetween(from, to)) return undefined;
    const meters = Math.round(metersBetween(from, to));
    return { meters, seconds: meters, isEstimated: true };
  }

  /** The feed's, or else the map's, which does not say which have steps. */
  #entrancesOf(station: Station): Point[] {
    const listed = station.entrances?.filter(({ stepFree }) => !this.isStepFree || stepFree) ?? [];
    const isUnderground = station.calls.some(({ pattern }) => pattern.line.mode === "subway");
    return listed.length > 0 || this.isStepFree || !isUnderground
      ? listed
      : this.map!.entrancesNear(station);
  }

  /** A sidewalk with no name takes that of the street that runs beside it. */
  #streetOf(segment: number): number {
    const map = this.map!;
    const { street, flags, from, to } = map.columns;
    if (street[segment] >= 0 || !(flags[segment] & SIDEWALK)) return street[segment];
    const endsOf = (one: number): Point[] => [map.pointOf(from[one]), map.pointOf(to[one])];
    const bearingOf = ([a, b]: Point[]): number =>
      Math.atan2(b.lat - a.lat, (b.lon - a.lon) * Math.cos(a.lat * Math.PI / 180));
    const ends = endsOf(segment);
    const beside = map.nearest(
      meanOf(ends),
      SIDEWALK_METERS,
      (other) =>
        street[other] >= 0 && Math.abs(Math.cos(bearingOf(endsOf(other)) - bearingOf(ends))) > 0.9,
    );
    return beside ? street[beside.segment] : -1;
  }
}
