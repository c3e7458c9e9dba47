import { CsvReader } from "../../../lib/csv.ts";
import { decoderFor, type TextDecoding } from "../../../lib/decode-text.ts";
import { GtfsFault } from "./gtfs-fault.ts";

/** Gives a row's trimmed cell under a header, or "" when there is none. */
export type Row = (header: string) => string;

/** Turns the bytes of one GTFS file, given in pieces, into rows. */
export class TableReader {
  readonly #csv = new CsvReader();
  #decoder?: TextDecoding;
  #columns?: Map<string, number>;

  constructor(
    readonly file: string,
    readonly requiredHeaders: string[],
    readonly visit: (row: Row) => void,
  ) {}

  read(piece: Uint8Array, isLast: boolean): void {
    this.#decoder ??= decoderFor(piece);
    for (const cells of this.#csv.read(this.#decoder.write(piece), isLast)) {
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
