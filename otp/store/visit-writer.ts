import { join } from "node:path";
import { BatchTable } from "../../db/batch-table.ts";
import type { Batch } from "../../db/batch.ts";
import type { Database } from "../../db/database.ts";
import { type DatasetFiles, FACETS } from "./dataset.ts";
import { copy, type NameLists, stored, TRIP, tripColumns, VISIT } from "./trip-files.ts";

/** Bounds the memory that writing takes. */
const VISITS_IN_A_FILE = 110_000;

/** Writes trips and their visits as they are assembled, a pair of files at a time. */
export class VisitWriter implements Disposable {
  readonly files: Pick<DatasetFiles, "trips" | "visits"> = { trips: [], visits: [] };
  readonly #trips: BatchTable;
  readonly #visits: BatchTable;
  #isOpen = false;

  constructor(readonly database: Database, readonly names: NameLists, readonly folder: string) {
    this.#trips = new BatchTable(database, "trips", TRIP);
    this.#visits = new BatchTable(database, "visits", VISIT);
  }

  /** Whether the next `add` should hold the rest of every trip begun, and be followed by `write`. */
  get isFull(): boolean {
    return this.#isOpen && this.#visits.rows >= VISITS_IN_A_FILE;
  }

  async add(trips: Batch[], visits: Batch[]): Promise<void> {
    if (!this.#isOpen) {
      await this.#trips.empty();
      await this.#visits.empty();
      this.#isOpen = true;
    }
    for (const batch of trips) this.#trips.append(batch);
    for (const batch of visits) this.#visits.append(batch);
  }

  async write(): Promise<void> {
    this.#close();
    const number = this.files.trips.length;
    const trips = join(this.folder, `trips-${number}.parquet`);
    const visits = join(this.folder, `visits-${number}.parquet`);
    await copy(this.database, `SELECT ${tripColumns()} FROM trips`, { ...this.names, path: trips });
    const ofTrip = ["day", "start", ...FACETS];
    await copy(
      this.database,
      `SELECT ${[...ofTrip, ...VISIT.integers].map(stored).join()}
      FROM visits JOIN (SELECT trip, ${ofTrip.join()} FROM trips) USING (trip)`,
      { ...this.names, path: visits },
    );
    await this.database.run("DROP TABLE trips; DROP TABLE visits");
    this.files.trips.push(trips);
    this.files.visits.push(visits);
  }

  [Symbol.dispose](): void {
    this.#close();
  }

  #close(): void {
    this.#isOpen = false;
    this.#trips.close();
    this.#visits.close();
  }
}
