import { invalid, messageOf } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import type { Database } from "../../db/database.ts";
import type { HistoryStore } from "../store/history-store.ts";
import { journalCoverage } from "./archive-coverage.ts";
import { loadJournal, loadSchedule, type MatchTrip, writeJournal } from "./archive-tables.ts";
import type { Journal } from "./unpack.ts";

export interface JournalSource {
  city: string;
  zone: TimeZone;
  feeds: readonly (readonly string[])[];
  lineIds: Readonly<Record<string, string>>;
  /** Absent when no timetable of that day is held. */
  match?: MatchTrip;
}

export interface ImportedDay {
  trips: number;
  matched: number;
}

/** Adds one day. Its coverage is written last, so a day that was cut off is still lacking. */
export function importJournal(
  store: HistoryStore,
  journal: Journal,
  source: JournalSource,
): Promise<Result<ImportedDay>> {
  const { day } = journal;
  return store.withEngine(source.city, async (files, database) => {
    const loaded = await load(store, database, journal, source);
    if (!loaded.ok) return loaded;
    await loadSchedule(database, source.match);
    const counts = await database.row<ImportedDay>(
      "SELECT count(DISTINCT train) AS trips, (SELECT count(*) FROM runs) AS matched FROM calls",
    );
    if (counts.trips === 0) return invalid("it lists no trips");
    const coverage = await journalCoverage(database, day, source.zone, source.feeds);
    await files.add("visits", day, (path) => writeJournal(database, day, path));
    await files.addCoverage(coverage, source.zone);
    return ok(counts);
  });
}

function load(
  { scratch }: HistoryStore,
  database: Database,
  journal: Journal,
  { lineIds }: JournalSource,
): Promise<Result<void>> {
  return scratch.lend((trips) =>
    scratch.lend(async (stopTimes) => {
      await Deno.writeFile(trips, journal.trips);
      await Deno.writeFile(stopTimes, journal.stopTimes);
      try {
        return ok(await loadJournal(database, { trips, stopTimes }, lineIds));
      } catch (thrown) {
        const [cause] = messageOf(thrown).split("\n");
        if (!/^(Binder|Conversion|Invalid Input) Error/.test(cause)) throw thrown;
        return invalid(`its tables cannot be read (${cause.replace(/^[\w ]+ Error: /, "")})`);
      }
    })
  );
}
