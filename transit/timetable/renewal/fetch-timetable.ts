import pLimit from "p-limit";
import { err, type Result } from "../../../domain/result.ts";
import type { Progress } from "../../../domain/work.ts";
import { discard } from "../../../lib/folders.ts";
import type { Download, DownloadRequest, FeedFailure } from "../../feeds/download.ts";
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
  const request = { url, headers, maxBytes: MAX_ZIP_BYTES };
  return withDownloaded(name, request, download, report, async (zip) => {
    const compiled = await compile({ zip, dialect }, report);
    if (compiled.ok) return compiled;
    const { kind, message } = compiled.error;
    return err({ reason: message, isLasting: kind === "invalid" && message !== NOT_A_ZIP });
  });
}

/** Lends `use` a large download as a temporary file. */
export function withDownloaded<T>(
  name: string,
  request: DownloadRequest,
  download: Download,
  report: (progress: Progress) => void,
  use: (path: string) => Promise<Result<T, FeedFailure>>,
): Promise<Result<T, FeedFailure>> {
  return amongDownloads(async () => {
    const toFile = await Deno.makeTempFile({ prefix: "headway-" }).catch(() => undefined);
    if (!toFile) return err({ reason: "this server's temporary folder cannot be written" });
    const remove = (): void => Deno.removeSync(toFile);
    addEventListener("unload", remove);
    try {
      const onBytes = (done: number, total?: number): void =>
        report({ done, total, message: `Downloading ${name}` });
      // A server may be slow to send its first byte.
      onBytes(0);
      const fetched = await download({ ...request, toFile, totalMs: DOWNLOAD_MS, onBytes });
      return fetched.ok ? await use(toFile) : fetched;
    } finally {
      removeEventListener("unload", remove);
      await discard(toFile);
    }
  });
}
