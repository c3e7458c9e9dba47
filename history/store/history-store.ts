import { join } from "node:path";
import { FileGone, StoreFault } from "../../db/blob-store.ts";
import type { BucketSettings } from "../../db/bucket.ts";
import type { Database } from "../../db/database.ts";
import type { Engine } from "../../db/engine.ts";
import { openStorage, type Storage } from "../../db/storage.ts";
import type { CalendarDay, DayRange } from "../../domain/calendar-day.ts";
import { unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { logFault } from "../../lib/fault-log.ts";
import { causeOf, isFileFault, messageOf } from "../../lib/thrown.ts";
import { AgencyFiles } from "./agency-files.ts";
import { coverageByDay, type StoredCoverage } from "./coverage-file.ts";
import type { HistoryBatch, RecordedVisit } from "./recorded-visit.ts";
import { readVisits, writeVisits } from "./visit-file.ts";

/** A merge elsewhere can remove a file between its listing and its reading. */
const TRIES = 3;

/** Every agency's visits, coverage and schedules. Any number of processes may read and write at once. */
export class HistoryStore {
  readonly storage: Storage;

  constructor(readonly engine: Engine, bucket?: BucketSettings) {
    this.storage = openStorage(join(engine.dataDir, "history"), bucket);
  }

  /**
   * Adds a small part to each service day in the batch, the visits before the coverage. A batch
   * may be written again after a failure. A visit replaces an earlier batch's of the same service
   * date, trip and stop, if they have one scheduled time or came within ten minutes of each other;
   * but a known time is never replaced by an unknown one. A trip's visits are numbered afresh in
   * order of time, so `trip_stop_sequence` need only rise within a batch.
   */
  async append(
    id: string,
    { timeZone, visits, coverage, timetable }: HistoryBatch,
  ): Promise<Result<void>> {
    const appended = await this.withEngine(id, async (files, database) => {
      const zone = new TimeZone(timeZone);
      const spans = coverage.map((span): StoredCoverage => ({ ...span, origin: "feed" }));
      const days = Map.groupBy(visits, (visit) => visit.service_date);
      // A day on which nothing ran gets an empty file, which tells it from one whose file was lost.
      const held = await files.list("visits");
      for (const day of coverageByDay(spans, zone).keys()) {
        if (!held.has(day)) getOrInsert(days, day, () => []);
      }
      for (const [day, ofDay] of days) {
        if (timetable) await files.keepSchedule(day, timetable);
        await files.add("visits", day, (path) => writeVisits(database, ofDay, path));
      }
      return ok(await files.addCoverage(spans, zone));
    });
    if (!appended.ok) return appended;
    // The part is safe whatever comes of this, and the next write tries it again.
    const merged = await this.withEngine(
      id,
      async (files, database) => ok(await files.mergeCrowded(database)),
    )
      .catch((thrown) => unavailable(messageOf(thrown)));
    if (!merged.ok) logFault({ fault: "merging history", message: merged.error.message });
    return appended;
  }

  /** Makes one file of each day's parts, for days before `before`, or for all. Safe at any time. */
  merge(id: string, before: CalendarDay = Infinity): Promise<Result<void>> {
    return this.withEngine(
      id,
      async (files, database) => ok(await files.merge(database, (day) => day < before)),
    );
  }

  /** The service days that have visits, in order. */
  days(id: string): Promise<Result<CalendarDay[]>> {
    return this.withFiles(id, async (files) => ok([...(await files.list("visits")).keys()]));
  }

  /** When the feeds were covered, on these calendar days. */
  coverage(id: string, days: DayRange): Promise<Result<StoredCoverage[]>> {
    return this.withFiles(id, async (files) => ok(await files.coverage(days)));
  }

  /** One service day's visits, each once, by trip and then along it. */
  visits(id: string, day: CalendarDay): Promise<Result<RecordedVisit[]>> {
    return this.withEngine(id, async (files, database) => {
      const [path] = await files.visitPaths(database, [day]);
      return ok(path ? await readVisits(database, path) : []);
    });
  }

  /** Runs a query over one file for each of these days that has visits. */
  query<T>(
    id: string,
    days: readonly CalendarDay[],
    read: (database: Database, paths: string[]) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<Result<T>> {
    return this.withEngine(
      id,
      async (files, database) => ok(await read(database, await files.visitPaths(database, days))),
      signal,
    );
  }

  /** `work` is run again, on a new listing, if a file goes from under it. */
  async withFiles<T>(
    id: string,
    work: (files: AgencyFiles) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    for (let tried = 1;; tried++) {
      try {
        return await work(new AgencyFiles(id, this.storage, tried > 1));
      } catch (thrown) {
        const isGone = thrown instanceof FileGone || thrown instanceof Deno.errors.NotFound;
        if (!isGone || tried === TRIES) return failure(thrown);
      }
    }
  }

  withEngine<T>(
    id: string,
    work: (files: AgencyFiles, database: Database) => Promise<Result<T>>,
    signal?: AbortSignal,
  ): Promise<Result<T>> {
    return this.withFiles(
      id,
      (files) => this.engine.use((database) => work(files, database).catch(asStoreFault), signal),
    );
  }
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
  if (!isFileFault(thrown)) throw thrown;

  return unavailable(`History in DATA_DIR could not be read or written: ${causeOf(thrown)}.`);
}
