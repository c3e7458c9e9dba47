import { joined } from "../../lib/column-file.ts";
import { mapInTurns } from "../../lib/turns.ts";
import type { Network, Pattern, Platform, Station } from "../timetable/network.ts";
import { neighboursOf, type Stop, type StreetWalks, transferBetween } from "./transfers.ts";

/** For each change: the node at its other end, its seconds, and its metres along the street. */

export const TRANSFER_FIELDS = 3;

/** Every node's changes in one column, which a search reads far faster than a list for each. */
export interface Transfers {
  fields: Int32Array;
  /** By node, where its changes begin. They end where the next node's do. */
  first: Int32Array;
}

/** Several agencies' networks as one, with every platform numbered and the changes between them. */
export class Region {
  /** By node. */
  readonly stops: Stop[];
  readonly #firstNode = new Map<Network, number>();
  readonly #neighbours = new Map<Station, Station[]>();
  /** For each station, one that stands for all that it is connected with. */
  readonly #parts = new Map<Station, Station>();
  transfersFrom!: Transfers;
  transfersTo!: Transfers;

  static async join(networks: readonly Network[], walks?: StreetWalks): Promise<Region> {
    const region = new Region(networks, walks);
    await mapInTurns(
      networks.flatMap(({ stations }) => stations),
      (station) => region.#neighbours.set(station, neighboursOf(station, networks)),
    );
    region.transfersFrom = await region.#listAll(1);
    region.transfersTo = await region.#listAll(-1);
    return region;
  }

  private constructor(readonly networks: readonly Network[], readonly walks?: StreetWalks) {
    let count = 0;
    for (const network of networks) {
      this.#firstNode.set(network, count);
      count += network.platforms.length;
    }
    this.stops = networks.flatMap(({ platforms }) => platforms.map((platform) => ({ platform })));
  }

  nodeOf(platform: Platform): number {
    return this.#firstNode.get(platform.station.network)! + platform.index;
  }

  neighbours(station: Station): readonly Station[] {
    return this.#neighbours.get(station)!;
  }

  /** Whether rides and walks at any time lead from some stations to others, taking each both ways. */
  connects(from: readonly Station[], to: readonly Station[]): boolean {
    const parts = new Set(from.map((station) => this.#partOf(station)));
    return to.some((station) => parts.has(this.#partOf(station)));
  }

  #partOf(start: Station): Station {
    if (!this.#parts.has(start)) {
      const stations = new Set([start]);
      const patterns = new Set<Pattern>();
      for (const station of stations) {
        this.#parts.set(station, start);
        for (const near of this.neighbours(station)) stations.add(near);
        for (const { pattern } of station.calls) {
          if (!patterns.has(pattern)) { for (const next of pattern.stations) stations.add(next); }
          patterns.add(pattern);
        }
      }
    }
    return this.#parts.get(start)!;
  }

  async #listAll(sign: 1 | -1): Promise<Transfers> {
    const first = new Int32Array(this.stops.length + 1);
    const lists = await mapInTurns(this.stops.entries(), ([node, { platform }]) => {
      const others = this.neighbours(platform.station).flatMap(({ platforms }) =>
        platforms.map((one) => this.nodeOf(one))
      );
      const list = listTransfers(this.stops, node, others, sign, this.walks);
      first[node + 1] = first[node] + list.length;
      return list;
    });
    return { fields: joined(lists), first };
  }
}

/** The changes from a node to the others; with a `sign` of -1, from the others to it. */
export function listTransfers(
  stops: readonly Stop[],
  node: number,
  others: number[],
  sign: 1 | -1,
  walks?: StreetWalks,
): Int32Array {
  const list: number[] = [];
  for (const other of others) {
    const transfer = sign === 1
      ? transferBetween(stops[node], stops[other], walks)
      : transferBetween(stops[other], stops[node], walks);
    if (transfer) list.push(other, transfer.seconds, transfer.meters);
  }
  return Int32Array.from(list);
}
