import { join } from "node:path";
import { BatchTable } from "../../db/batch-table.ts";
import type { Batch } from "../../db/batch.ts";
import type { Database } from "../../db/database.ts";
import { parquet } from "../../db/sql.ts";
import { DUPLICATE } from "./codes.ts";
import { copy, type NameLists, TRIP, tripColumns } from "./trip-files.ts";

/** Bounds the memory of the rows that are not on disk yet. */
const TRIPS_IN_A_PART = 60_000;
const QUICK_PARQUET =
  "(FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, PRESERVE_ORDER false)";

/** Rows that have the route, id and date of an earlier row, but other content. */
export interface ReusedIds {
  rows: number;
  first: { sheet: number; line: number } | null;
}

/** Gathers trips that came as one row each, and writes them once all can be compared. */
export class WholeTripWriter implements Disposable {
  rows = 0;
  readonly #table: BatchTable;
  #parts: string[] = [];

  constructor(readonly database: Database, readonly scratch: string) {
    this.#table = new BatchTable(database, "trip_rows", TRIP);
  }

  async empty(): Promise<void> {
    this.rows = 0;
    this.#parts = [];
    await this.#table.empty();
  }

  /** Must end before it is called again. */
  async append(batch: Batch): Promise<void> {
    this.rows += batch.rows;
    this.#table.append(batch);
    if (this.#table.rows < TRIPS_IN_A_PART) return;
    this.#table.close();
    const path = join(this.scratch, `trips-${this.#parts.length}.parquet`);
    await this.database.run(`COPY trip_rows TO $path ${QUICK_PARQUET}`, { path });
    this.#parts.push(path);
    await this.#table.empty();
  }

  /** Marks the rows that repeat an earlier one, and writes them all. */
  async write(names: NameLists, path: string): Promise<ReusedIds> {
    const { database } = this;
    const parts = this.#parts;
    this.#table.close();
    const all = parts.length ? `(FROM ${parquet("parts")} UNION ALL FROM trip_rows)` : "trip_rows";
    const key = "if(trip_id = '', hash(digest_low, digest_high), hash(trip_id, day))";
    // With no id, two like rows of one file may be two trips; in two files they are an overlap.
    await database.run(
      `CREATE OR REPLACE TEMP TABLE repeats AS
      SELECT sheet, line,
        if(trip_id = '', sheet <> first(sheet) OVER alike, row_number() OVER alike > 1) AS is_copy,
        trip_id <> '' AND row_number() OVER namesakes > 1 AS is_namesake
      FROM ${all} WHERE ${key} IN (SELECT ${key} FROM ${all} GROUP BY 1 HAVING count(*) > 1)
      WINDOW alike AS (PARTITION BY trip_id, day, digest_low, digest_high ORDER BY sheet, line),
        namesakes AS (PARTITION BY trip_id, day, route ORDER BY sheet, line)`,
      { parts },
    );
    const marked = `SELECT t.* REPLACE (if(is_copy, ${DUPLICATE}, status) AS status)
      FROM ${all} t LEFT JOIN (FROM repeats WHERE is_copy) USING (sheet, line)`;
    await copy(database, `SELECT ${tripColumns()} FROM (${marked})`, { ...names, parts, path });
    return await database.row(`SELECT count(*) AS "rows", min({sheet: sheet, line: line}) AS first
      FROM repeats WHERE is_namesake AND NOT is_copy`);
  }

  [Symbol.dispose](): void {
    this.#table.close();
  }
}
