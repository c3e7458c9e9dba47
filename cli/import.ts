import { join } from "node:path";
import { basename } from "node:path";
import { daysFrom } from "../domain/calendar-day.ts";
import { invalid, unavailable } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import type { Work } from "../domain/work.ts";
import type { History } from "../history/history.ts";
import { ArchiveClient } from "../history/import/archive-client.ts";
import {
  type ArchiveFile,
  describeImported,
  importArchives,
} from "../history/import/import-archives.ts";
import { lackingDays } from "../history/import/lacking-days.ts";
import { replayFiles } from "../history/record/replay.ts";
import { findRecordedAgency, type RecordedAgency } from "../history/recorded-agency.ts";
import type { HistoryStore } from "../history/store/history-store.ts";
import { causeOf, messageOf } from "../lib/thrown.ts";
import { counted } from "../lib/wording.ts";

interface ImportRequest {
  city: string;
  paths: string[];
  last?: number;
}

/** Adds history to a city. Gives the lines of a report. */
export async function importHistory(
  history: History,
  request: ImportRequest,
  work: Work,
): Promise<Result<string[]>> {
  const recorded = await findRecordedAgency(history.parts.transit, request.city);
  if (!recorded.ok) return recorded;
  const found = await findImportPaths(request.paths);
  if (!found.ok) return found;
  const { archives, snapshots } = found.value;
  const reports = [
    await importSnapshots(recorded.value, snapshots, history.store, work),
    await importDays(history, recorded.value, archives, request.last, work),
  ];
  const tidied = await history.tidy(recorded.value, work);
  const lines = reports.flatMap((report) => report.ok ? report.value : [report.error.message]);
  if (!reports.every((report) => report.ok)) return invalid(lines.join("\n"));
  const { keepDays } = history.parts;
  if (keepDays) lines.push(`HISTORY_KEEP_DAYS keeps only the last ${counted(keepDays, "day")}.`);
  return tidied.ok ? ok(lines) : tidied;
}

async function importSnapshots(
  { id, agency }: RecordedAgency,
  paths: readonly string[],
  store: HistoryStore,
  work: Work,
): Promise<Result<string[]>> {
  if (paths.length === 0) return ok([]);
  const network = await agency.currentTimetable(work);
  if (!network.ok) return network;
  const tally = await replayFiles(
    { id, network: network.value, agency, store },
    paths,
    (done, total) => work.onProgress?.({ done, total, message: "Importing snapshots" }),
  );
  if (!tally.ok) return tally;
  const lines = tally.value.describe();
  return tally.value.foundNothing ? invalid(lines.join("\n")) : ok(lines);
}

async function importDays(
  history: History,
  recorded: RecordedAgency,
  paths: readonly string[],
  last: number | undefined,
  work: Work,
): Promise<Result<string[]>> {
  if (paths.length === 0 && last === undefined) return ok([]);
  const target = await history.archiveTarget(recorded, work);
  if (!target.ok) return target;
  const { archive, networks: [{ zone }] } = target.value;
  let [files, held] = [paths.map(fileOnDisk), 0];
  if (last !== undefined) {
    const days = history.lastDays(last, zone);
    const lacking = await lackingDays(target.value, days);
    if (!lacking.ok) return lacking;
    const client = new ArchiveClient(archive, history.parts.download, history.parts.clock);
    files = lacking.value.map((day) => client.file(day));
    held = daysFrom(days).length - files.length;
  }
  const outcome = await importArchives(target.value, files, work);
  if (!outcome.ok) return outcome;
  const { imported, missing, failed } = outcome.value;
  const lines = [...describeImported(target.value, imported), ...failed];
  if (held > 0) lines.unshift(`Already held: ${counted(held, "day")}.`);
  if (missing.length > 0) {
    lines.push(
      `Missing from ${archive.name}: ${missing.toSorted().join(", ")}. ` +
        "A day is published at about 7 the next morning.",
    );
  }
  const hasFailed = failed.length > 0 || held + imported.size === 0;
  return hasFailed ? unavailable(lines.join("\n")) : ok(lines);
}

function fileOnDisk(path: string): ArchiveFile {
  return {
    name: basename(path),
    read: () => Deno.readFile(path).then(ok, (thrown) => invalid(messageOf(thrown))),
  };
}

const ARCHIVE = /\.tar\.xz$/i;
const SNAPSHOT = /\.pb$/i;

/** Paths of files, each list in order of name. */
interface ImportPaths {
  archives: string[];
  snapshots: string[];
}

/** Sorts files, and those in folders at any depth, by what they hold. */
async function findImportPaths(paths: readonly string[]): Promise<Result<ImportPaths>> {
  const found = new Set<string>();
  for (const path of paths) {
    try {
      const files = (await filesAt(path)).filter((file) =>
        ARCHIVE.test(file) || SNAPSHOT.test(file)
      );
      if (files.length === 0) {
        return invalid(
          `${path} is no daily archive (*.tar.xz) or snapshot (*.pb), and holds none.`,
        );
      }
      for (const file of files) found.add(file);
    } catch (thrown) {
      return invalid(`Cannot read ${path}: ${causeOf(thrown)}.`);
    }
  }
  const files = [...found].sort();
  return ok({
    archives: files.filter((file) => ARCHIVE.test(file)),
    snapshots: files.filter((file) => SNAPSHOT.test(file)),
  });
}

async function filesAt(path: string): Promise<string[]> {
  if (!(await Deno.stat(path)).isDirectory) return [path];
  const files: string[][] = [];
  for await (const { name, isDirectory } of Deno.readDir(path)) {
    // Hidden files include the `._` copies that macOS leaves beside real ones.
    if (name.startsWith(".")) continue;
    files.push(isDirectory ? await filesAt(join(path, name)) : [join(path, name)]);
  }
  return files.flat();
}
