import { join } from "node:path";
import { type Batch, BATCH_ROWS, release } from "../../db/batch.ts";
import { UNKNOWN } from "./codes.ts";

/** Of the export's text, for each bucket. A bucket is later held in memory whole. */
const BYTES_IN_A_BUCKET = 8 * 1024 * 1024;
/** A day goes to only a few buckets, so that the stored files can be passed over by date. */
const BUCKETS_IN_A_DAY = 8;
const BUFFERED_ROWS = 128;

/** Some rows, each `width` integers long, and the texts of those that have any. */
export interface Bucket {
  rows: Int32Array;
  texts: Map<number, string[]>;
}

interface Buffered {
  rows: Int32Array;
  count: number;
  texts: string;
}

/**
 * Parts rows on disk so that those with one day and key come back together. A row's first two
 * integers are those. Sorting in DuckDB would take all the memory that storing the trips needs.
 */
export class VisitSpool {
  rows = 0;
  readonly #buckets: Buffered[];

  constructor(readonly folder: string, readonly width: number, exportBytes: number) {
    this.#buckets = Array.from(
      { length: Math.ceil((exportBytes + 1) / BYTES_IN_A_BUCKET) },
      () => ({ rows: new Int32Array(BUFFERED_ROWS * width), count: 0, texts: "" }),
    );
  }

  /** The batch cannot be used afterwards. */
  append(batch: Batch): void {
    const { width } = this;
    const { integers, texts } = batch;
    for (let row = 0; row < batch.rows; row++) {
      const day = integers[row];
      const key = integers[BATCH_ROWS + row] >>> 1;
      const place = day === UNKNOWN
        ? key
        : Math.abs(day) * BUCKETS_IN_A_DAY + key % BUCKETS_IN_A_DAY;
      const number = place % this.#buckets.length;
      const bucket = this.#buckets[number];
      const start = bucket.count % BUFFERED_ROWS * width;
      for (let at = 0; at < width; at++) bucket.rows[start + at] = integers[at * BATCH_ROWS + row];
      if (texts.some((column) => column[row])) {
        bucket.texts += `${JSON.stringify([bucket.count, texts.map((column) => column[row])])},`;
      }
      bucket.count++;
      if (bucket.count % BUFFERED_ROWS === 0) this.#write(number, BUFFERED_ROWS);
    }
    this.rows += batch.rows;
    release(batch);
  }

  /** Each bucket once, valid until the next is asked for. */
  async *buckets(): AsyncGenerator<Bucket> {
    const most = Math.max(...this.#buckets.map(({ count }) => count));
    const space = new Int32Array(most * this.width);
    for (const [number, { count }] of this.#buckets.entries()) {
      if (count === 0) continue;
      this.#write(number, count % BUFFERED_ROWS);
      const path = join(this.folder, String(number));
      const rows = space.subarray(0, count * this.width);
      await readInto(`${path}.rows`, new Uint8Array(rows.buffer, 0, rows.byteLength));
      const texts = JSON.parse(`[${(await Deno.readTextFile(`${path}.texts`)).slice(0, -1)}]`);
      await Deno.remove(`${path}.rows`);
      yield { rows, texts: new Map(texts) };
    }
  }

  #write(number: number, rows: number): void {
    const bucket = this.#buckets[number];
    const path = join(this.folder, String(number));
    const options = { append: bucket.count > rows };
    const bytes = new Uint8Array(
      bucket.rows.buffer,
      0,
      rows * this.width * Int32Array.BYTES_PER_ELEMENT,
    );
    Deno.writeFileSync(`${path}.rows`, bytes, options);
    Deno.writeTextFileSync(`${path}.texts`, bucket.texts, options);
    bucket.texts = "";
  }
}

async function readInto(path: string, bytes: Uint8Array): Promise<void> {
  using file = await Deno.open(path);
  for (let at = 0; at < bytes.length;) {
    const length = await file.read(bytes.subarray(at));
    if (length === null) throw new Error("A spooled file is shorter than what was written to it");
    at += length;
  }
}
