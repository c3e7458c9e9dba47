import { trimmed } from "../../lib/collections.ts";
import { mapInTurns } from "../../lib/turns.ts";
import type { Network, Pattern, Platform, Station } from "../timetable/network.ts";
import { neighboursOf, type Stop, transferBetween } from "./transfers.ts";

/** For each change: the node at its other end, its seconds, and its metres along the street. */
export type TransferList = readonly number[];
export const TRANSFER_FIELDS = 3;

/** Several agencies' networks as one, with every platform numbered and the changes between them. */
export class Region {
  /** By node. */
  readonly stops: Stop[];
  readonly #firstNode = new Map<Network, number>();
  readonly #neighbours = new Map<Station, Station[]>();
  /** For each station, one that stands for all that it is connected with. */
  readonly #parts = new Map<Station, Station>();
  readonly transfersFrom: TransferList[] = [];
  readonly transfersTo: TransferList[] = [];

  static async join(networks: readonly Network[]): Promise<Region> {
    const region = new Region(networks);
    await mapInTurns(
      networks.flatMap(({ stations }) => stations),
      (station) => region.#link(station),
    );
    return region;
  }

  private constructor(readonly networks: readonly Network[]) {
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

  #link(station: Station): void {
    const neighbours = neighboursOf(station, this.networks);
    this.#neighbours.set(station, neighbours);
    const others = neighbours.flatMap(({ platforms }) => platforms.map((one) => this.nodeOf(one)));
    for (const platform of station.platforms) {
      const node = this.nodeOf(platform);
      this.transfersFrom[node] = listTransfers(this.stops, node, others, 1);
      this.transfersTo[node] = listTransfers(this.stops, node, others, -1);
    }
  }
}

/** The changes from a node to the others; with a `sign` of -1, from the others to it. */
export function listTransfers(
  stops: readonly Stop[],
  node: number,
  others: number[],
  sign: 1 | -1,
): TransferList {
  const list: number[] = [];
  for (const other of others) {
    const transfer = sign === 1
      ? transferBetween(stops[node], stops[other])
      : transferBetween(stops[other], stops[node]);
    if (transfer) list.push(other, transfer.seconds, transfer.meters);
  }
  return trimmed(list);
}
