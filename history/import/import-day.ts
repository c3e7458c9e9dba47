import type { Database } from "../../db/database.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Timetable } from "../../domain/schedule.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { messageOf } from "../../lib/thrown.ts";
import type { HistoryStore } from "../store/history-store.ts";
import { archiveCoverage } from "./archive-coverage.ts";
import { loadArchive, loadSchedule, type MatchTrip, writeArchiveVisits } from "./archive-tables.ts";
import type { ArchiveDay } from "./unpack.ts";

export interface ArchiveSource {
  id: string;
  zone: TimeZone;
  feeds: readonly (readonly string[])[];
  lineIds: Readonly<Record<string, string>>;
  timetable: Timetable;
  /** Absent when no timetable of that day is held. */
  match?: MatchTrip;
}

export interface ImportedDay {
  trips: number;
  matched: number;
}

/** Adds one day. It counts from the moment that its visits are in place, which is the last write. */
export function importDay(
  store: HistoryStore,
  archived: ArchiveDay,
  source: ArchiveSource,
): Promise<Result<ImportedDay>> {
  const { day } = archived;
  return store.withEngine(source.id, async (files, database) => {
    const loaded = await load(store, database, archived, source);
    if (!loaded.ok) return loaded;
    await loadSchedule(database, source.match);
    const counts = await database.row<ImportedDay>(
      "SELECT count(DISTINCT train) AS trips, (SELECT count(*) FROM runs) AS matched FROM calls",
    );
    if (counts.trips === 0) return invalid("it lists no trips");
    const coverage = await archiveCoverage(database, day, source.zone, source.feeds);
    const visitsStamp = await files.nextStamp("visits", day);
    await files.keepSchedule(day, source.timetable);
    await files.addCoverage(coverage.map((span) => ({ ...span, visitsStamp })), source.zone);
    await files.add("visits", day, (path) => writeArchiveVisits(database, day, path), visitsStamp);
    return ok(counts);
  });
}

function load(
  { storage: { scratch } }: HistoryStore,
  database: Database,
  archived: ArchiveDay,
  { lineIds }: ArchiveSource,
): Promise<Result<void>> {
  return scratch.lend((trips) =>
    scratch.lend(async (stopTimes) => {
      await Deno.writeFile(trips, archived.trips);
      await Deno.writeFile(stopTimes, archived.stopTimes);
      try {
        return ok(await loadArchive(database, { trips, stopTimes }, lineIds));
      } catch (thrown) {
        const [cause] = messageOf(thrown).split("\n");
        if (!/^(Binder|Conversion|Invalid Input) Error/.test(cause)) throw thrown;
        return invalid(`its tables cannot be read (${cause.replace(/^[\w ]+ Error: /, "")})`);
      }
    })
  );
}
