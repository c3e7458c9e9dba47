import { createOSMStream } from "osm-pbf-parser-node";
import { meanOf, type Point } from "../../../lib/geography.ts";
import { toPoint, UNITS_A_DEGREE } from "../format.ts";

const MAX_NODES = 40_000_000;
const BLOCK = 1 << 20;

export type Tags = Readonly<Record<string, string | undefined>>;

export type OsmObject =
  | { type: "node"; id: number; lat: number; lon: number; tags?: Tags }
  | { type: "way"; id: number; refs: number[]; tags?: Tags }
  | {
    type: "relation";
    id: number;
    members: { type: string; ref: number; role: string }[];
    tags?: Tags;
  }
  | { type?: undefined };

/** The nodes, then the ways, then the relations. Throws on a file that is not whole. */
export function readOsm(path: string): AsyncIterable<OsmObject> {
  return createOSMStream(path, { withTags: true, withInfo: false }) as AsyncIterable<OsmObject>;
}

/** Where each node or way lies, at 16 bytes each, which is what lets one pass over the file do. */
export class Positions {
  length = 0;
  readonly #ids: Float64Array[] = [];
  readonly #points: Int32Array[] = [];
  #lastId = -Infinity;
  #lastFound = 0;

  add(id: number, { lat, lon }: Point): void {
    if (id <= this.#lastId) {
      throw new Error("its objects are not in order; sort it with `osmium sort`");
    }
    if (this.length === MAX_NODES) {
      throw new Error(`it has over ${MAX_NODES / 1e6} million nodes, the limit`);
    }
    const at = this.length++ % BLOCK;
    if (at === 0) {
      this.#ids.push(new Float64Array(BLOCK));
      this.#points.push(new Int32Array(2 * BLOCK));
    }
    const block = this.#ids.length - 1;
    this.#ids[block][at] = this.#lastId = id;
    this.#points[block][2 * at] = Math.round(lat * UNITS_A_DEGREE);
    this.#points[block][2 * at + 1] = Math.round(lon * UNITS_A_DEGREE);
  }

  /** -1 for one beyond the extract's edge. */
  indexOf(id: number): number {
    // A way's nodes were mostly drawn one after another.
    if (this.#lastFound + 1 < this.length && this.#idAt(this.#lastFound + 1) === id) {
      return ++this.#lastFound;
    }
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#idAt(middle) < id) low = middle + 1;
      else high = middle;
    }
    return low < this.length && this.#idAt(low) === id ? this.#lastFound = low : -1;
  }

  at(index: number): Point {
    const [block, at] = [this.#points[Math.floor(index / BLOCK)], 2 * (index % BLOCK)];
    return toPoint(block[at], block[at + 1]);
  }

  middleOf(ids: readonly number[]): Point | undefined {
    const found = ids.map((id) => this.indexOf(id)).filter((index) => index >= 0);
    return found.length > 0 ? meanOf(found.map((index) => this.at(index))) : undefined;
  }

  #idAt(index: number): number {
    return this.#ids[index / BLOCK | 0][index % BLOCK];
  }
}
