import { createHash } from "node:crypto";
import { join } from "node:path";
import { type BlobStore, FileGone, StoreFault } from "../../db/blob-store.ts";
import { BucketStore } from "../../db/bucket-store.ts";
import { Bucket, type BucketSettings } from "../../db/bucket.ts";
import type { Database } from "../../db/database.ts";
import type { Engine } from "../../db/engine.ts";
import { FolderStore } from "../../db/folder-store.ts";
import { Scratch } from "../../db/scratch.ts";
import type { CalendarDay, DayRange } from "../../domain/calendar-day.ts";
import { unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import { causeOf, messageOf } from "../../lib/thrown.ts";
import { CityFiles } from "./city-files.ts";
import type { StoredCoverage } from "./coverage-file.ts";
import type { HistoryBatch, RecordedVisit } from "./recorded-visit.ts";
import { readVisits, writeVisits } from "./visit-file.ts";

/** A merge elsewhere can remove a file between its listing and its reading. */
const TRIES = 3;

/** Every city's visits and coverage. Any number of processes may read and write at once. */
export class HistoryStore {
  constructor(
    readonly engine: Engine,
    private readonly blobs: BlobStore,
    readonly scratch: Scratch,
  ) {}

  /**
   * Adds a small part to each service day in the batch, the visits before the coverage. A batch
   * may be written again after a failure. A visit replaces an earlier batch's of the same service
   * date, trip and stop, if they have one scheduled time or came within ten minutes of each other;
   * but a known time is never replaced by an unknown one. A trip's visits are numbered afresh in
   * order of time, so `trip_stop_sequence` need only rise within a batch.
   */
  append(city: string, { timeZone, visits, coverage }: HistoryBatch): Promise<Result<void>> {
    return this.withEngine(city, async (files, database) => {
      const days = Map.groupBy(visits, (visit) => visit.service_date);
      for (const [day, ofDay] of days) {
        await files.add("visits", day, (path) => writeVisits(database, ofDay, path));
      }
      const spans = coverage.map((span): StoredCoverage => ({ ...span, origin: "feed" }));
      await files.addCoverage(spans, new TimeZone(timeZone));
      await files.mergeCrowded(database);
      return ok(undefined);
    });
  }

  /** Makes one file of each day's parts, for days before `before`, or for all. Safe at any time. */
  merge(city: string, before: CalendarDay = Infinity): Promise<Result<void>> {
    return this.withEngine(
      city,
      async (files, database) => ok(await files.merge(database, (day) => day < before)),
    );
  }

  /** The service days that have visits, in order. */
  days(city: string): Promise<Result<CalendarDay[]>> {
    return this.withFiles(city, async (files) => ok([...(await files.list("visits")).keys()]));
  }

  /** When the feeds were covered, on these calendar days. */
  coverage(city: string, days: DayRange): Promise<Result<StoredCoverage[]>> {
    return this.withFiles(city, async (files) => ok(await files.coverage(days)));
  }

  /** One service day's visits, each once, by trip and then along it. */
  visits(city: string, day: CalendarDay): Promise<Result<RecordedVisit[]>> {
    return this.withEngine(city, async (files, database) => {
      const [path] = await files.visitPaths(database, [day]);
      return ok(path ? await readVisits(database, path) : []);
    });
  }

  /** Runs a query over one file for each of these days that has visits. */
  query<T>(
    city: string,
    days: readonly CalendarDay[],
    read: (database: Database, paths: string[]) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<Result<T>> {
    return this.withEngine(
      city,
      async (files, database) => ok(await read(database, await files.visitPaths(database, days))),
      signal,
    );
  }

  /** `work` is run again, on a new listing, if a file goes from under it. */
  async withFiles<T>(
    city: string,
    work: (files: CityFiles) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    for (let tried = 1;; tried++) {
      try {
        return await work(new CityFiles(city, this.blobs, this.scratch, tried > 1));
      } catch (thrown) {
        const isGone = thrown instanceof FileGone || thrown instanceof Deno.errors.NotFound;
        if (!isGone || tried === TRIES) return failure(thrown);
      }
    }
  }

  withEngine<T>(
    city: string,
    work: (files: CityFiles, database: Database) => Promise<Result<T>>,
    signal?: AbortSignal,
  ): Promise<Result<T>> {
    return this.withFiles(
      city,
      (files) => this.engine.use((database) => work(files, database).catch(asStoreFault), signal),
    );
  }
}

/** History is in the bucket where there is one, and else in the engine's data folder. */
export function openHistory(engine: Engine, bucket?: BucketSettings): HistoryStore {
  const root = join(engine.dataDir, "history");
  const scratch = new Scratch(join(root, "scratch"));
  if (!bucket) return new HistoryStore(engine, new FolderStore(root), scratch);
  const name = createHash("sha256").update(bucket.url).digest("hex").slice(0, 16);
  const copies = new FolderStore(join(root, "copies", name));
  return new HistoryStore(engine, new BucketStore(new Bucket(bucket), copies, scratch), scratch);
}

function asStoreFault(thrown: unknown): never {
  const message = messageOf(thrown);
  if (/No files found|Cannot open file .*No such file/.test(message)) {
    throw new FileGone();
  }
  const damaged = /(\d{4}-\d\d-\d\d\.\d{13}-\w{8}\.parquet)/.exec(message);
  if (damaged && /^Invalid Input Error/.test(message)) {
    throw new StoreFault(
      `The history file ${damaged[1]} is damaged. Remove it, then import that day again.`,
    );
  }
  throw thrown;
}

function failure(thrown: unknown): Result<never> {
  if (thrown instanceof StoreFault) return unavailable(thrown.message);
  if (!/\(os error \d+\)/.test(messageOf(thrown))) throw thrown;

  return unavailable(`History in DATA_DIR could not be read or written: ${causeOf(thrown)}.`);
}
