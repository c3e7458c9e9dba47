import { basename } from "node:path";
import { epochSeconds } from "../lib/clock.ts";
import { invalid, messageOf, unavailable } from "../domain/errors.ts";
import type { HistoryWriter } from "../history/store/recorded-visit.ts";
import { ok, type Result } from "../domain/result.ts";
import { counted } from "../lib/wording.ts";
import type { Work } from "../domain/work.ts";
import type { City } from "../transit/city/city.ts";
import type { Download } from "../transit/feeds/download.ts";
import type { Services } from "../mcp/services.ts";
import {
  type ArchiveFile,
  type ArchiveTarget,
  describeImported,
  importArchives,
} from "../history/import/import-archives.ts";
import { findImportPaths } from "./import-paths.ts";
import { lackingDays } from "../history/import/lacking-days.ts";

interface ImportRequest {
  city: string;
  paths: string[];
  last?: number;
}

/** Adds history to a city. Gives the lines of a report. */
export async function importHistory(
  services: Services,
  download: Download,
  request: ImportRequest,
  work: Work,
): Promise<Result<string[]>> {
  const city = services.transit.city(request.city);
  if (!city.ok) return city;
  const found = await findImportPaths(request.paths);
  if (!found.ok) return found;
  const { archives, snapshots } = found.value;
  const store = await services.history();
  const reports = [
    await importSnapshots(city.value, snapshots, store, work),
    await importDays(services, city.value, archives, request.last, download, work),
  ];
  const merged = await store.merge(city.value.code);
  const lines = reports.flatMap((report) => report.ok ? report.value : [report.error.message]);
  if (!reports.every((report) => report.ok)) return invalid(lines.join("\n"));
  return merged.ok ? ok(lines) : merged;
}

async function importSnapshots(
  { code, agencies: [agency] }: City,
  paths: readonly string[],
  writer: HistoryWriter,
  work: Work,
): Promise<Result<string[]>> {
  if (paths.length === 0) return ok([]);
  const network = await agency.timetable(work);
  if (!network.ok) return network;
  const { replayFiles } = await import("../history/record/replay.ts");
  const tally = await replayFiles(
    { city: code, network: network.value, tracking: agency.tracking, writer },
    paths,
    (done, total) => work.onProgress?.({ done, total, message: "Importing snapshots" }),
  );
  if (!tally.ok) return tally;
  const lines = tally.value.describe();
  return tally.value.foundNothing ? invalid(lines.join("\n")) : ok(lines);
}

async function importDays(
  services: Services,
  city: City,
  paths: readonly string[],
  last: number | undefined,
  download: Download,
  work: Work,
): Promise<Result<string[]>> {
  if (paths.length === 0 && last === undefined) return ok([]);
  const archive = services.archives.get(city.code);
  if (!archive) {
    return invalid(
      `Headway knows no public archive of ${city.name}. Record it with RECORD_CITIES=${city.code}, ` +
        "or import a folder of GTFS-Realtime snapshots (*.pb).",
    );
  }
  const network = await city.agencies[0].timetable(work);
  if (!network.ok) return network;
  const store = await services.history();
  const target: ArchiveTarget = { city: city.code, network: network.value, archive, store };
  const today = network.value.zone.dayOf(epochSeconds(services.transit.clock));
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
