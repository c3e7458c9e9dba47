import { getOrInsert } from "../../lib/collections.ts";
import type { Ride } from "../realtime/trip-instances.ts";
import type { Platform, Station } from "../timetable/network.ts";
import { tripIdOf } from "../timetable/dated-trips.ts";
import { type Stop, stopOf } from "./transfers.ts";
import { type ChangeList, listChanges, type Region } from "./region.ts";

/**
 * The places that a search tells apart: every platform, and a further node wherever a transfer rule
 * treats one route or trip differently. A change then depends on its two nodes alone.
 */
export class Nodes {
  readonly stops: Stop[];
  readonly #region: Region;
  readonly #ruled = new Map<Station, Map<string, number>>();
  /** The stations from which a change can reach one of the further nodes. */
  readonly #nearRuled = new Set<Station>();
  readonly #changes = new Map<number, ChangeList>();

  constructor(region: Region) {
    this.#region = region;
    this.stops = [...region.stops];
  }

  /** Adds any that are new. */
  along(ride: Ride): number[] {
    return ride.course.platforms.map((platform) => this.#nodeOf(stopOfRide(ride, platform)));
  }

  at(station: Station): number[] {
    const plain = station.platforms.map((platform) => this.#region.nodeOf(platform));
    return [...plain, ...this.#ruled.get(station)?.values() ?? []];
  }

  changes(node: number, sign: 1 | -1): ChangeList {
    const { station } = this.stops[node].platform;
    if (this.#nearRuled.size === 0 || !this.#nearRuled.has(station)) {
      return sign === 1 ? this.#region.changesFrom[node] : this.#region.changesTo[node];
    }
    return getOrInsert(this.#changes, sign * (node + 1), () => {
      const others = this.#region.neighbours(station).flatMap((one) => this.at(one));
      return listChanges(this.stops, node, others, sign);
    });
  }

  #nodeOf(stop: Stop): number {
    const { platform, routeId, tripId } = stop;
    if (routeId === undefined && tripId === undefined) return this.#region.nodeOf(platform);
    const here = getOrInsert(this.#ruled, platform.station, () => new Map());
    return getOrInsert(here, JSON.stringify([platform.index, routeId, tripId]), () => {
      for (const near of this.#region.neighbours(platform.station)) this.#nearRuled.add(near);
      return this.stops.push(stop) - 1;
    });
  }
}

export function stopOfRide({ run, course }: Ride, platform: Platform): Stop {
  return stopOf(platform, run?.pattern.routeId ?? course.line.feedId, run && tripIdOf(run));
}
