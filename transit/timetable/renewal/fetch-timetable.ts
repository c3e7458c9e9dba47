import pLimit from "p-limit";
import { err, type Result } from "../../../domain/result.ts";
import type { Progress } from "../../../domain/work.ts";
import { discard } from "../../../lib/folders.ts";
import type { Download, FeedFailure } from "../../feeds/download.ts";
import { compileInWorker } from "../compile/compile-in-worker.ts";
import { NOT_A_ZIP } from "../compile/gtfs-fault.ts";
import type { Dialect } from "../dialect.ts";
import type { PackedNetwork } from "../timetable-file.ts";

const MAX_ZIP_BYTES = 1_000_000_000;
const DOWNLOAD_MS = 30 * 60_000;
const amongDownloads = pLimit(4);

export interface TimetableSource {
  /** Names the stored copy, so it never changes for an agency. */
  storeKey: string;
  /** As it reads in a sentence: "the timetable for Riverton". */
  name: string;
  url: string;
  headers?: Record<string, string>;
  download: Download;
  dialect: Dialect;
  /** A packed network to use until the first download succeeds. */
  bundled?: URL;
  /** The age at which it is fetched again, where that is not a week. */
  renewAfterSeconds?: number;
}

/** Downloads and compiles a timetable, waiting its turn when many are wanted at once. */
export function fetchTimetable(
  { name, url, headers, download, dialect }: TimetableSource,
  report: (progress: Progress) => void,
  compile: typeof compileInWorker = compileInWorker,
): Promise<Result<PackedNetwork, FeedFailure>> {
  return amongDownloads(async () => {
    const zip = await Deno.makeTempFile({ prefix: "headway-" }).catch(() => undefined);
    if (!zip) return err({ reason: "this server's temporary folder cannot be written" });
    const remove = (): void => Deno.removeSync(zip);
    addEventListener("unload", remove);
    try {
      const fetched = await download({
        url,
        headers,
        toFile: zip,
        maxBytes: MAX_ZIP_BYTES,
        totalMs: DOWNLOAD_MS,
        onBytes: (done, total) => report({ done, total, message: `Downloading ${name}` }),
      });
      if (!fetched.ok) return fetched;
      const compiled = await compile({ zip, dialect }, report);
      if (compiled.ok) return compiled;
      const { kind, message } = compiled.error;
      return err({ reason: message, isLasting: kind === "invalid" && message !== NOT_A_ZIP });
    } finally {
      removeEventListener("unload", remove);
      await discard(zip);
    }
  });
}
