import type { CalendarDay } from "../../domain/calendar-day.ts";
import { messageOf, unavailable } from "../../domain/errors.ts";
import type {
  DayRange,
  HistoryBatch,
  HistoryReader,
  HistoryWriter,
  RecordedVisit,
} from "./recorded-visit.ts";
import { ok, type Result } from "../../domain/result.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import type { Database } from "../../db/database.ts";
import type { Engine } from "../../db/engine.ts";
import { CityFiles } from "./city-files.ts";
import type { StoredCoverage } from "./coverage-file.ts";
import type { Scratch } from "../../db/scratch.ts";
import { FileGone, type Shelf, ShelfFault } from "../../db/blob-store.ts";
import { readVisits, writeVisits } from "./visit-file.ts";

/** A merge elsewhere can remove a file between its listing and its reading. */
const TRIES = 3;

/** Every city's visits and coverage. Any number of processes may read and write at once. */
export class HistoryStore implements HistoryReader, HistoryWriter {
  constructor(readonly engine: Engine, private readonly shelf: Shelf, readonly scratch: Scratch) {}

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

  merge(city: string, before: CalendarDay = Infinity): Promise<Result<void>> {
    return this.withEngine(
      city,
      async (files, database) => ok(await files.merge(database, (day) => day < before)),
    );
  }

  days(city: string): Promise<Result<CalendarDay[]>> {
    return this.withFiles(city, async (files) => ok([...(await files.list("visits")).keys()]));
  }

  coverage(city: string, days: DayRange): Promise<Result<StoredCoverage[]>> {
    return this.withFiles(city, async (files) => ok(await files.coverage(days)));
  }

  visits(city: string, day: CalendarDay): Promise<Result<RecordedVisit[]>> {
    return this.withEngine(city, async (files, database) => {
      const [path] = await files.visitPaths(database, [day]);
      return ok(path ? await readVisits(database, path) : []);
    });
  }

  /** `work` is run again, on a new listing, if a file goes from under it. */
  async withFiles<T>(
    city: string,
    work: (files: CityFiles) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    for (let tried = 1;; tried++) {
      try {
        return await work(new CityFiles(city, this.shelf, this.scratch, tried > 1));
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
      (files) => this.engine.use((database) => work(files, database).catch(asShelfFault), signal),
    );
  }
}

function asShelfFault(thrown: unknown): never {
  const message = messageOf(thrown);
  if (/No files found|Cannot open file .*No such file/.test(message)) {
    throw new FileGone();
  }
  const damaged = /(\d{4}-\d\d-\d\d\.\d{13}-\w{8}\.parquet)/.exec(message);
  if (damaged && /^Invalid Input Error/.test(message)) {
    throw new ShelfFault(
      `The history file ${damaged[1]} is damaged. Remove it, then import that day again.`,
    );
  }
  throw thrown;
}

function failure(thrown: unknown): Result<never> {
  if (thrown instanceof ShelfFault) return unavailable(thrown.message);
  if (!/\(os error \d+\)/.test(messageOf(thrown))) throw thrown;
  // What follows the cause is a path, which is not for callers.
  const [cause] = messageOf(thrown).split(" (os error");
  return unavailable(`History in DATA_DIR could not be read or written: ${cause}.`);
}
