import { getOrInsert } from "../../lib/collections.ts";
import type { TripInstance } from "../realtime/trip-instances.ts";
import { tripIdOf } from "../timetable/dated-trips.ts";
import type { Platform, Station } from "../timetable/network.ts";
import { listTransfers, type Region, type Transfers } from "./region.ts";
import { type Stop, stopOf, type StreetWalks } from "./transfers.ts";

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
  readonly #transfers = new Map<number, Int32Array>();

  constructor(region: Region) {
    this.#region = region;
    this.stops = [...region.stops];
  }

  get walks(): StreetWalks | undefined {
    return this.#region.walks;
  }

  /** Adds any that are new. */
  along(trip: TripInstance): number[] {
    return trip.stopPattern.platforms.map((platform) => this.#nodeOf(stopOfTrip(trip, platform)));
  }

  at(station: Station): number[] {
    const plain = station.platforms.map((platform) => this.#region.nodeOf(platform));
    return [...plain, ...this.#ruled.get(station)?.values() ?? []];
  }

  /** The changes that hold wherever `ruledTransfers` gives none. */
  usualTransfers(sign: 1 | -1): Transfers {
    return sign === 1 ? this.#region.transfersFrom : this.#region.transfersTo;
  }

  ruledTransfers(node: number, sign: 1 | -1): Int32Array | undefined {
    if (this.#nearRuled.size === 0) return undefined;
    const { station } = this.stops[node].platform;
    if (!this.#nearRuled.has(station)) return undefined;
    return getOrInsert(this.#transfers, sign * (node + 1), () => {
      const others = this.#region.neighbours(station).flatMap((one) => this.at(one));
      return listTransfers(this.stops, node, others, sign, this.walks);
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

export function stopOfTrip({ datedTrip, stopPattern }: TripInstance, platform: Platform): Stop {
  return stopOf(
    platform,
    datedTrip?.pattern.routeId ?? stopPattern.line.feedId,
    datedTrip && tripIdOf(datedTrip),
  );
}
