// @ts-types="@types/papaparse"
import Papa from "papaparse";

/** Longer than any real row: past it, a quote was opened and never closed. */
const MAX_ROW_CHARACTERS = 1_000_000;

/** Splits text that arrives in pieces into rows of cells. Any line end will do. */
export class CsvReader {
  readonly #parser: Papa.Parser;
  #rest = "";

  constructor(delimiter = ",") {
    this.#parser = new Papa.Parser({ delimiter, newline: "\n" });
  }

  /** The rows that this piece completes. Throws when a row never ends. */
  read(piece: string, isLast: boolean): string[][] {
    let text = this.#rest + piece;
    // A final CR may be the first half of a CRLF.
    const held = !isLast && text.endsWith("\r") ? "\r" : "";
    if (held) text = text.slice(0, -1);
    if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
    const { data, meta }: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, !isLast);
    this.#rest = text.slice(meta.cursor) + held;
    if (this.#rest.length > MAX_ROW_CHARACTERS) throw new Error("a quoted cell is never closed");
    return data;
  }
}
