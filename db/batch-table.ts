import type { DuckDBAppender, DuckDBDataChunk } from "@duckdb/node-api";
import { type Batch, BATCH_ROWS, columnAt, release, type Shape } from "./batch.ts";
import type { Database } from "./database.ts";

/** Left to itself, the appender holds up other requests while it hands over far more at once. */
const BATCHES_BETWEEN_FLUSHES = 16;
/** A column of empty texts, each of which DuckDB lays out as 16 zero bytes. */
const EMPTY_TEXTS = new ArrayBuffer(16 * BATCH_ROWS);

/** A temporary table that takes batches. It ends with its connection. */
export class BatchTable {
  rows = 0;
  readonly #chunk: DuckDBDataChunk;
  #appender?: DuckDBAppender;
  #batches = 0;

  constructor(
    readonly database: Database,
    readonly name: string,
    readonly shape: Shape,
  ) {
    const { DuckDBDataChunk, INTEGER, VARCHAR } = database.duckdb;
    const types = [...shape.integers.map(() => INTEGER), ...shape.texts.map(() => VARCHAR)];
    this.#chunk = DuckDBDataChunk.create(types);
  }

  /** Starts the table, or starts it again. */
  async empty(): Promise<void> {
    this.close();
    const columns = [
      ...this.shape.integers.map((name) => `"${name}" INTEGER`),
      ...this.shape.texts.map((name) => `"${name}" VARCHAR`),
    ];
    // Rows appended outside a transaction are copied a second time, when each flush is committed.
    await this.database.run(`DROP TABLE IF EXISTS ${this.name}`);
    await this.database.beginAnew();
    await this.database.run(`CREATE TEMP TABLE ${this.name} (${columns.join()})`);
    this.#appender = await this.database.connection.createAppender(this.name, "main", "temp");
    this.rows = 0;
  }

  /** The batch cannot be used afterwards. */
  append(batch: Batch): void {
    const { bindings } = this.database.duckdb;
    const chunk = this.#chunk;
    const integerCount = this.shape.integers.length;
    chunk.reset();
    chunk.rowCount = batch.rows;
    for (let at = 0; at < integerCount; at++) {
      const vector = bindings.data_chunk_get_vector(chunk.chunk, at);
      const { buffer, byteOffset, byteLength } = columnAt(batch, at);
      bindings.copy_data_to_vector(vector, 0, buffer as ArrayBuffer, byteOffset, byteLength);
    }
    for (const [at, texts] of batch.texts.entries()) {
      const vector = bindings.data_chunk_get_vector(chunk.chunk, integerCount + at);
      bindings.copy_data_to_vector(vector, 0, EMPTY_TEXTS, 0, EMPTY_TEXTS.byteLength);
      for (let row = 0; row < texts.length; row++) {
        if (texts[row]) bindings.vector_assign_string_element(vector, row, texts[row]);
      }
    }
    release(batch);
    this.#appender!.appendDataChunk(chunk);
    this.rows += batch.rows;
    this.#batches++;
    if (this.#batches % BATCHES_BETWEEN_FLUSHES === 0) this.#appender!.flushSync();
  }

  /** Ends the appending, so that queries see every row. */
  close(): void {
    const appender = this.#appender;
    this.#appender = undefined;
    appender?.closeSync();
  }
}
