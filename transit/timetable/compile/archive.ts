import { configure, type FileEntry, Reader, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js";
import type { Progress } from "../../../domain/work.ts";
import { CsvReader } from "../../../lib/csv.ts";
import { TextDecoding } from "../../../lib/decode-text.ts";
import { readAt } from "../../../lib/folders.ts";
import { messageOf } from "../../../lib/thrown.ts";
import { GtfsFault, NOT_A_ZIP } from "./gtfs-fault.ts";

const MAX_UNPACKED_BYTES = 4_000_000_000;
const BYTES_BETWEEN_REPORTS = 1_000_000;

// The compiler already has a thread of its own. Small chunks keep its heap small.
configure({ useWebWorkers: false, chunkSize: 16_384 });

/** The tables of a GTFS zip, streamed so that no file is ever whole in memory. */
export class GtfsArchive {
  readonly #files = new Map<string, FileEntry>();
  readonly #report: (progress: Progress) => void;

  static async open(
    zip: Uint8Array | Deno.FsFile,
    report: (progress: Progress) => void,
  ): Promise<GtfsArchive> {
    const reader = new ZipReader(
      zip instanceof Uint8Array ? new Uint8ArrayReader(zip) : new DiskReader(zip),
      {
        checkCrc32: true,
        checkLocalFilename: true,
        // Some servers append a web page to the zip.
        maxAppendedDataSize: 10_000_000,
        // Nothing is written to disk, so no name is unsafe.
        filenameValidation: "tolerant",
      },
    );
    const entries = await reader.getEntries().catch(() => {
      throw new GtfsFault(NOT_A_ZIP);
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
      this.#report({ done, total, message: "Reading the timetable" });
    };
    try {
      await file.getData(new WritableStream({ write }));
      table.read(new Uint8Array(), true);
    } catch (thrown) {
      rethrowAsFault(file, thrown);
    }
  }
}

class DiskReader extends Reader<Deno.FsFile> {
  constructor(readonly file: Deno.FsFile) {
    super(file);
    this.size = file.statSync().size;
  }

  override readUint8Array(index: number, length: number): Promise<Uint8Array> {
    return Promise.resolve(readAt(this.file, index, Math.min(length, this.size - index)));
  }
}

function rethrowAsFault(file: FileEntry, thrown: unknown): never {
  if (thrown instanceof GtfsFault) throw thrown;
  throw new GtfsFault(`${file.filename} is damaged (${messageOf(thrown)})`);
}

/** Gives a row's trimmed cell under a header, or "" when there is none. */
export type Row = (header: string) => string;

/** Turns the bytes of one GTFS file, given in pieces, into rows. */
class TableReader {
  readonly #csv = new CsvReader();
  readonly #decoder = new TextDecoding();
  #columns?: Map<string, number>;

  constructor(
    readonly file: string,
    readonly requiredHeaders: string[],
    readonly visit: (row: Row) => void,
  ) {}

  read(piece: Uint8Array, isLast: boolean): void {
    for (const cells of this.#csv.read(this.#decoder.write(piece, isLast), isLast)) {
      if (cells.length === 1 && !cells[0].trim()) continue;
      if (this.#columns) this.#readRow(cells, this.#columns);
      else this.#columns = this.#readHeader(cells);
    }
  }

  #readHeader(cells: string[]): Map<string, number> {
    const columns = new Map(cells.map((header, index) => [header.trim().toLowerCase(), index]));
    const missing = this.requiredHeaders.find((header) => !columns.has(header));
    if (missing) throw new GtfsFault(`${this.file} has no ${missing} column`);
    return columns;
  }

  #readRow(cells: string[], columns: Map<string, number>): void {
    // A quote that is never closed swallows the rows after it into one cell.
    if (cells.length !== columns.size && cells.some((cell) => cell.trim().includes("\n"))) {
      throw new GtfsFault(
        `${this.file} has a stray quote in the row that starts '${cells[0].slice(0, 40)}'`,
      );
    }
    this.visit((header) => {
      const column = columns.get(header);
      return column === undefined ? "" : cells[column]?.trim() ?? "";
    });
  }
}
