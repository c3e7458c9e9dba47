/** DuckDB takes and gives rows in chunks of this many. */
export const BATCH_ROWS = 2048;

/** The columns of rows on their way into the store: 32-bit integers, then text. */
export interface Shape<Integer extends string = string, Text extends string = string> {
  integers: readonly Integer[];
  texts: readonly Text[];
}

/** Rows by column, a form that is cheap to pass between threads. */
export interface Batch {
  rows: number;
  /** Each integer column in turn, `BATCH_ROWS` apart. */
  integers: Int32Array<ArrayBuffer>;
  /** Empty is unknown. */
  texts: string[][];
}

export function columnAt({ integers, rows }: Batch, position: number): Int32Array {
  return integers.subarray(position * BATCH_ROWS, position * BATCH_ROWS + rows);
}

/** Frees its memory now. The collector would let scores of megabytes gather first. */
export function release({ integers }: Batch): void {
  integers.buffer.transfer(0);
}

/** Gathers rows into batches. Its columns are reused, so every cell of a new row must be set. */
export class BatchBuilder<Integer extends string, Text extends string> {
  readonly integers: Record<Integer, Int32Array>;
  readonly texts: Record<Text, string[]>;
  readonly #allIntegers: Int32Array<ArrayBuffer>;
  readonly #full: Batch[] = [];
  #rows = 0;

  constructor(shape: Shape<Integer, Text>) {
    this.#allIntegers = new Int32Array(shape.integers.length * BATCH_ROWS);
    const whole = { rows: BATCH_ROWS, integers: this.#allIntegers, texts: [] };
    this.integers = Object.fromEntries(
      shape.integers.map((name, at) => [name, columnAt(whole, at)]),
    ) as Record<Integer, Int32Array>;
    this.texts = Object.fromEntries(
      shape.texts.map((name) => [name, new Array<string>(BATCH_ROWS).fill("")]),
    ) as Record<Text, string[]>;
  }

  /** The new row's place in each column. */
  addRow(): number {
    if (this.#rows === BATCH_ROWS) this.#close();
    return this.#rows++;
  }

  /** The batches filled since the last time and, when `isLast`, the unfilled one. */
  take(isLast: boolean): Batch[] {
    if (isLast && this.#rows > 0) this.#close();
    return this.#full.splice(0);
  }

  #close(): void {
    const rows = this.#rows;
    const texts = Object.values<string[]>(this.texts).map((column) => column.slice(0, rows));
    this.#full.push({ rows, integers: this.#allIntegers.slice(), texts });
    this.#rows = 0;
  }
}
