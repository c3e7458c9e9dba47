import { join } from "node:path";
import { basename } from "node:path";
import { invalid, unavailable } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import type { Work } from "../domain/work.ts";
import type { History } from "../history/history.ts";
import {
  type ArchiveFile,
  type ArchiveTarget,
  describeImported,
  importArchives,
} from "../history/import/import-archives.ts";
import { lackingDays } from "../history/import/lacking-days.ts";
import { replayFiles } from "../history/record/replay.ts";
import type { HistoryStore } from "../history/store/history-store.ts";
import { epochSeconds } from "../lib/clock.ts";
import { causeOf, messageOf } from "../lib/thrown.ts";
import { counted } from "../lib/wording.ts";
import type { City } from "../transit/city/city.ts";
import type { Download } from "../transit/feeds/download.ts";

interface ImportRequest {
  city: string;
  paths: string[];
  last?: number;
}

/** Adds history to a city. Gives the lines of a report. */
export async function importHistory(
  history: History,
  download: Download,
  request: ImportRequest,
  work: Work,
): Promise<Result<string[]>> {
  const city = history.transit.city(request.city);
  if (!city.ok) return city;
  const found = await findImportPaths(request.paths);
  if (!found.ok) return found;
  const { archives, snapshots } = found.value;
  const { store } = history;
  const reports = [
    await importSnapshots(city.value, snapshots, store, work),
    await importDays(history, city.value, archives, request.last, download, work),
  ];
  const merged = await store.merge(city.value.code);
  const lines = reports.flatMap((report) => report.ok ? report.value : [report.error.message]);
  if (!reports.every((report) => report.ok)) return invalid(lines.join("\n"));
  return merged.ok ? ok(lines) : merged;
}

async function importSnapshots(
  { code, agencies: [agency] }: City,
  paths: readonly string[],
  store: HistoryStore,
  work: Work,
): Promise<Result<string[]>> {
  if (paths.length === 0) return ok([]);
  const network = await agency.timetable(work);
  if (!network.ok) return network;

  const tally = await replayFiles(
    { city: code, network: network.value, tracking: agency.tracking, store },
    paths,
    (done, total) => work.onProgress?.({ done, total, message: "Importing snapshots" }),
  );
  if (!tally.ok) return tally;
  const lines = tally.value.describe();
  return tally.value.foundNothing ? invalid(lines.join("\n")) : ok(lines);
}

async function importDays(
  { archives, store, transit }: History,
  city: City,
  paths: readonly string[],
  last: number | undefined,
  download: Download,
  work: Work,
): Promise<Result<string[]>> {
  if (paths.length === 0 && last === undefined) return ok([]);
  const archive = archives.get(city.code);
  if (!archive) {
    return invalid(
      `Headway knows no public archive of ${city.name}. Record it with RECORD_CITIES=${city.code}, ` +
        "or import a folder of GTFS-Realtime snapshots (*.pb).",
    );
  }
  const network = await city.agencies[0].timetable(work);
  if (!network.ok) return network;

  const target: ArchiveTarget = { city: city.code, network: network.value, archive, store };
  const today = network.value.zone.dayOf(epochSeconds(transit.clock));
  const files = last === undefined
    ? ok(paths.map(fileOnDisk))
    : await lackingDays(target, { from: today - last, to: today - 1 }, download);
  if (!files.ok) return files;
  const outcome = await importArchives(target, files.value, work);
  if (!outcome.ok) return outcome;

  const { imported, missing, failed } = outcome.value;
  const held = last === undefined ? 0 : last - files.value.length;
  const lines = [...describeImported(target, imported), ...failed];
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
