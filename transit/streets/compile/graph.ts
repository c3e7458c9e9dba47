import Flatbush from "flatbush";
import type { Column } from "../../../lib/column-file.ts";
import { metersBetween, type Point } from "../../../lib/geography.ts";
import { once } from "../../../lib/memo.ts";
import {
  OFF_GROUND,
  SIDEWALK,
  STEPS,
  type StreetColumn,
  toPoint,
  UNITS_A_DEGREE,
} from "../format.ts";
import type { Positions, Tags } from "./osm.ts";

const WALKED =
  /^(footway|path|pedestrian|steps|corridor|living_street|residential|service|track|unclassified|road|(tertiary|secondary|primary)(_link)?)$/;
const WALKED_IF_TAGGED = /^(trunk(_link)?|cycleway|bridleway)$/;
const OPEN = /^(yes|designated|permissive|destination)$/;
const SHUT = /^(no|private)$/;
/** A piece with fewer nodes that joins nothing else is a mapping slip or a private yard, and would strand a rider. */
const SMALLEST_PIECE = 500;

/** `foot` overrules `access`. */
export function isShut({ foot = "", access = "" }: Tags): boolean {
  return SHUT.test(foot) || !OPEN.test(foot) && SHUT.test(access);
}

export function isWalkable(tags: Tags): boolean {
  const { highway = "", foot = "", sidewalk = "" } = tags;
  const isForWalkers = WALKED.test(highway) ||
    WALKED_IF_TAGGED.test(highway) && (OPEN.test(foot) || /^(both|left|right|yes)$/.test(sidewalk));
  return isForWalkers && !isShut(tags);
}

/** Gathers the ways that may be walked. */
export class GraphBuilder {
  /** The ids of gates that may not be passed. */
  readonly gates = new Set<number>();
  /** By position, one more than its node's number; 0 for none. The first way comes after the last node. */
  readonly #nodes = once(() => new Int32Array(this.osmNodes.length));
  readonly #positions: number[] = [];
  readonly #from: number[] = [];
  readonly #to: number[] = [];
  readonly #flags: number[] = [];
  readonly #streets: number[] = [];

  constructor(private readonly osmNodes: Positions) {}

  addWay(refs: readonly number[], tags: Tags, street: number): void {
    const isSet = (key: string): boolean => (tags[key] ?? "no") !== "no";
    const isOffGround = ["bridge", "tunnel", "indoor"].some(isSet) || tags.highway === "corridor" ||
      tags.level?.startsWith("-");
    const flags = (tags.highway === "steps" ? STEPS : 0) |
      (tags.footway === "sidewalk" ? SIDEWALK : 0) | (isOffGround ? OFF_GROUND : 0);
    let before = -1;
    for (const ref of refs) {
      const position = this.osmNodes.indexOf(ref);
      // Each side of a gate gets a node of its own.
      const nodeHere = (): number =>
        this.gates.has(ref)
          ? this.#positions.push(position) - 1
          : (this.#nodes()[position] ||= this.#positions.push(position)) - 1;
      if (position >= 0 && before >= 0) {
        this.#from.push(before);
        this.#to.push(nodeHere());
        this.#flags.push(flags);
        this.#streets.push(street);
      }
      before = position < 0 ? -1 : nodeHere();
    }
  }

  finish(): Partial<Record<StreetColumn, Column>> {
    const kept = this.#segmentsOfLargePieces();
    if (kept.length === 0) throw new Error("it has no streets");
    const [from, to, flags, street] = [this.#from, this.#to, this.#flags, this.#streets].map((
      all,
    ) => kept.map((segment) => all[segment]));
    const [lat, lon] = (["lat", "lon"] as const).map((axis) =>
      Int32Array.from(
        this.#positions,
        (position) => Math.round(this.osmNodes.at(position)[axis] * UNITS_A_DEGREE),
      )
    );
    const pointOf = (node: number): Point => toPoint(lat[node], lon[node]);
    const index = new Flatbush(kept.length, 16, Int32Array);
    const firstAdjacent = new Int32Array(lat.length + 1);
    from.forEach((a, segment) => {
      const b = to[segment];
      index.add(
        Math.min(lon[a], lon[b]),
        Math.min(lat[a], lat[b]),
        Math.max(lon[a], lon[b]),
        Math.max(lat[a], lat[b]),
      );
      firstAdjacent[a + 1]++;
      firstAdjacent[b + 1]++;
    });
    index.finish();
    for (let node = 1; node < firstAdjacent.length; node++) {
      firstAdjacent[node] += firstAdjacent[node - 1];
    }
    const [adjacent, next] = [new Int32Array(2 * kept.length), firstAdjacent.slice()];
    from.forEach((a, segment) => {
      adjacent[next[a]++] = segment;
      adjacent[next[to[segment]]++] = segment;
    });
    const decimeters = from.map((a, segment) =>
      Math.round(10 * metersBetween(pointOf(a), pointOf(to[segment])))
    );
    return {
      lat,
      lon,
      firstAdjacent,
      adjacent,
      from,
      to,
      decimeters,
      flags,
      street,
      index: new Uint8Array(index.data),
    };
  }

  #segmentsOfLargePieces(): Int32Array {
    const parents = Int32Array.from(this.#positions.keys());
    const pieceOf = (start: number): number => {
      let node = start;
      while (parents[node] !== node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
      }
      return node;
    };
    this.#from.forEach((from, segment) => parents[pieceOf(from)] = pieceOf(this.#to[segment]));
    const sizes = new Int32Array(parents.length);
    for (let node = 0; node < parents.length; node++) sizes[pieceOf(node)]++;
    const least = Math.min(SMALLEST_PIECE, sizes.reduce((most, size) => Math.max(most, size), 0));
    return Int32Array.from(this.#from.keys()).filter((segment) =>
      sizes[pieceOf(this.#from[segment])] >= least
    );
  }
}
