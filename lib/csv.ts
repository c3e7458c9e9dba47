// @ts-types="@types/papaparse"
import Papa from "papaparse";

/** Longer than any real row: past it, a quote was opened and never closed. */
const MAX_ROW_CHARACTERS = 1_000_000;
/** Each stray quote costs a second parse of what follows it. */
const MAX_BROKEN_LINES = 1000;

/** Splits text that arrives in pieces into rows of cells. Any line end will do. */
export class CsvReader {
  readonly #parser: Papa.Parser;
  readonly #lineEnds = new LineEnds();
  #rest = "";

  constructor(delimiter = ",") {
    this.#parser = parserFor(delimiter);
  }

  /** The rows that this piece completes. Throws when a row never ends. */
  read(piece: string, isLast: boolean): string[][] {
    const text = this.#rest + this.#lineEnds.unify(piece, isLast);
    const { data, meta }: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, !isLast);
    this.#rest = text.slice(meta.cursor);
    if (this.#rest.length > MAX_ROW_CHARACTERS) throw new Error("a quoted cell is never closed");
    return data;
  }
}

export interface NumberedRows {
  rows: string[][];
  /** The line on which each row starts. */
  lines: number[];
  /** Lines with a stray quote, which were split at every delimiter instead. */
  brokenLines: Set<number>;
}

/**
 * A reader for files that people edit, where every line must be accounted for: it numbers the rows,
 * allows spaces before a quoted cell, and keeps a stray quote from swallowing the lines after it.
 */
export class NumberedCsvReader {
  readonly #parser: Papa.Parser;
  readonly #lineEnds = new LineEnds();
  readonly #paddedQuote: RegExp;
  #rest = "";
  #line: number;
  #brokenLines = 0;

  constructor(readonly delimiter: string, firstLine = 1) {
    this.#parser = parserFor(delimiter);
    this.#paddedQuote = new RegExp(`(^|[${delimiter}]) +"(?!"(?! *([${delimiter}]|$)))`, "gm");
    this.#line = firstLine;
  }

  /** The rows that this piece completes. Throws on an endless line or too many stray quotes. */
  read(piece: string, isLast: boolean): NumberedRows {
    const found: NumberedRows = { rows: [], lines: [], brokenLines: new Set() };
    this.#rest += this.#lineEnds.unify(piece, isLast);
    // The parser allows spaces after a quoted cell, except at the very end.
    if (isLast) this.#rest = this.#rest.replace(/" +$/, '"');
    while (!this.#readSoundRows(found, isLast)) this.#readBrokenLine(found);
    return found;
  }

  /** False when it stopped at a row whose quotes do not pair up. */
  #readSoundRows(found: NumberedRows, isLast: boolean): boolean {
    const hasQuotes = this.#rest.includes('"');
    const text = hasQuotes ? this.#rest.replace(this.#paddedQuote, '$1"') : this.#rest;
    const { data, errors, meta }: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, !isLast);
    const soundRows = Math.min(errors[0]?.row ?? data.length, data.length);
    const firstLine = this.#line;
    for (let index = 0; index < soundRows; index++) {
      found.rows.push(data[index]);
      found.lines.push(this.#line);
      this.#line += hasQuotes ? linesSpanned(data[index]) : 1;
    }
    if (soundRows < data.length) {
      this.#rest = text.split("\n").slice(this.#line - firstLine).join("\n");
      return false;
    }
    this.#rest = isLast ? "" : text.slice(meta.cursor);
    return this.#rest.length <= MAX_ROW_CHARACTERS;
  }

  #readBrokenLine(found: NumberedRows): void {
    const [line] = this.#rest.split("\n", 1);
    if (line.length > MAX_ROW_CHARACTERS) {
      throw new Error(`line ${this.#line} is over the limit of ${MAX_ROW_CHARACTERS} characters`);
    }
    this.#brokenLines++;
    if (this.#brokenLines > MAX_BROKEN_LINES) {
      throw new Error(`over ${MAX_BROKEN_LINES} lines have a stray quote, such as ${this.#line}`);
    }
    found.rows.push(line.replaceAll('"', "").split(this.delimiter));
    found.lines.push(this.#line);
    found.brokenLines.add(this.#line);
    this.#line++;
    this.#rest = this.#rest.slice(line.length + 1);
  }
}

function parserFor(delimiter: string): Papa.Parser {
  // Its "fast mode" is the slower one for rows of many short cells.
  return new Papa.Parser({ delimiter, newline: "\n", fastMode: false });
}

class LineEnds {
  #endedInReturn = false;

  /** Turns CRLF and CR into LF. A piece's final CR is held back: it may be half of a CRLF. */
  unify(piece: string, isLast: boolean): string {
    let text = this.#endedInReturn ? `\r${piece}` : piece;
    this.#endedInReturn = !isLast && text.endsWith("\r");
    if (this.#endedInReturn) text = text.slice(0, -1);
    return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
}

function linesSpanned(cells: string[]): number {
  let lines = 1;
  for (const cell of cells) if (cell.includes("\n")) lines += cell.split("\n").length - 1;
  return lines;
}
