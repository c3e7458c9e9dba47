import { configure, type FileEntry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js";
import type { Progress } from "../../../domain/work.ts";
import { messageOf } from "../../../lib/thrown.ts";
import { GtfsFault } from "./gtfs-fault.ts";
import { type Row, TableReader } from "./table-reader.ts";

const MAX_UNPACKED_BYTES = 500_000_000;
const BYTES_BETWEEN_REPORTS = 1_000_000;

// The compiler already has a thread of its own. Small chunks keep its heap small.
configure({ useWebWorkers: false, chunkSize: 4096 });

/** The tables of a GTFS zip, streamed so that no file is ever whole in memory. */
export class GtfsArchive {
  readonly #files = new Map<string, FileEntry>();
  readonly #report: (progress: Progress) => void;

  static async open(zip: Uint8Array, report: (progress: Progress) => void): Promise<GtfsArchive> {
    const reader = new ZipReader(new Uint8ArrayReader(zip), {
      checkCrc32: true,
      checkLocalFilename: true,
      // Some servers append a web page to the zip.
      maxAppendedDataSize: Infinity,
      // Nothing is written to disk, so no name is unsafe.
      filenameValidation: "tolerant",
    });
    const entries = await reader.getEntries().catch(() => {
      throw new GtfsFault("it is not a whole zip file");
    });
    const files = entries.filter((entry) => !entry.directory);
    // No CRC covers a name, and an optional file with a damaged name would pass as absent.
    for (const file of files) {
      await file.getData(new WritableStream(), { checkOverlappingEntryOnly: true })
        .catch((thrown) => rethrowAsFault(file, thrown));
    }
    return new GtfsArchive(files, report);
  }

  private constructor(files: FileEntry[], report: (progress: Progress) => void) {
    this.#report = report;
    // The tables may be inside a folder. Of two with one name, the shorter path wins.
    for (const file of files.toSorted((a, b) => a.filename.length - b.filename.length)) {
      const name = file.filename.split(/[/\\]/).at(-1)!.toLowerCase();
      if (!this.#files.has(name)) this.#files.set(name, file);
    }
  }

  has(name: string): boolean {
    return this.#files.has(name);
  }

  /** A file that is absent has no rows. One that fails its CRC is refused after its last row. */
  async eachRow(name: string, required: string[], visit: (row: Row) => void): Promise<void> {
    const file = this.#files.get(name);
    if (!file) return;
    const { filename, uncompressedSize: total } = file;
    if (total > MAX_UNPACKED_BYTES) {
      throw new GtfsFault(`${filename} unpacks to over ${MAX_UNPACKED_BYTES / 1e6} MB, the limit`);
    }
    const table = new TableReader(name, required, visit);
    let done = 0;
    let nextReport = 0;
    const write = (piece: Uint8Array): void => {
      table.read(piece, false);
      done += piece.length;
      if (done < nextReport) return;
      nextReport = done + BYTES_BETWEEN_REPORTS;
      this.#report({ done, total, message: `Reading the timetable's ${filename}` });
    };
    try {
      await file.getData(new WritableStream({ write }));
      table.read(new Uint8Array(), true);
    } catch (thrown) {
      rethrowAsFault(file, thrown);
    }
  }
}

function rethrowAsFault(file: FileEntry, thrown: unknown): never {
  if (thrown instanceof GtfsFault) throw thrown;
  throw new GtfsFault(`${file.filename} is damaged (${messageOf(thrown)})`);
}
