import pLimit from "p-limit";
import { err, type Result } from "../../../domain/result.ts";
import type { Progress } from "../../../domain/work.ts";
import type { FeedFailure } from "../../feeds/download.ts";
import { compileInWorker } from "../compile/compile-in-worker.ts";
import type { PackedNetwork } from "../format.ts";
import type { TimetableSource } from "./source.ts";

const MAX_ZIP_BYTES = 100_000_000;
const DOWNLOAD_MS = 120_000;

// Each zip takes memory, which the whole process shares.
const amongDownloads = pLimit(4);

/** Downloads and compiles a timetable, waiting its turn when many are wanted at once. */
export function fetchTimetable(
  { name, url, headers, download, dialect }: TimetableSource,
  report: (progress: Progress) => void,
): Promise<Result<PackedNetwork, FeedFailure>> {
  return amongDownloads(async () => {
    const zip = await download({
      url,
      headers,
      maxBytes: MAX_ZIP_BYTES,
      totalMs: DOWNLOAD_MS,
      onBytes: (done, total) => report({ done, total, message: `Downloading ${name}` }),
    });
    if (!zip.ok) return zip;
    const compiled = await compileInWorker({ zip: zip.value, dialect }, report);
    return compiled.ok ? compiled : err({ reason: compiled.error.message });
  });
}
