import { Buffer } from "node:buffer";
import { invalid } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { NumberedCsvReader, type NumberedRows } from "../../../lib/csv.ts";
import { decodeText, TextDecoding } from "../../../lib/decode-text.ts";
import { messageOf } from "../../../lib/thrown.ts";
import type { Profile } from "../profile.ts";
import type { ExportFile } from "../source/source.ts";
import { findHeader, HEADER_SEARCH_ROWS } from "./find-header.ts";
import type { Half, Sheet } from "./sheet.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** Small enough that a piece's cells die young, which keeps the heap small and collection cheap. */
const PIECE_BYTES = 8 * 1024;
/** The start of a file, which tells its encoding, header and way of writing times. */
export const HEAD_BYTES = 64 * 1024;
/** Headers wrapped in a spreadsheet's cells make the header row span lines. */
const MOST_HEADER_LINES = 30;
const LINE_FEED = 10;

interface Candidate {
  cells: string[];
  delimiter: string;
  line: number;
}

/** Opens delimited text. Its separator is whichever one makes a known header appear. */
export function openTextSheet(file: ExportFile, head: Uint8Array, profile: Profile): Result<Sheet> {
  const text = decodeText(head);
  if (/^\0?(?:[ -~]\0){8}/.test(text)) {
    return invalid("its encoding seems to be UTF-16 with no byte-order mark. Save it as UTF-8.");
  }
  const found = findHeader(candidates(text), profile);
  if (found.ok) {
    return ok({
      layout: found.value.layout,
      sample: sampleOf(text, head.length === file.bytes, found.value),
      batches: (half) => batches(file, head, found.value, half),
    });
  }
  if (!text.includes("\0")) return found;
  return invalid(
    "it is neither text nor an .xlsx workbook. Unpack it, or save it as CSV or .xlsx.",
  );
}

function* candidates(head: string): Generator<Candidate> {
  const lines = head.split(/\r\n?|\n/, HEADER_SEARCH_ROWS + MOST_HEADER_LINES);
  for (let at = 0; at < Math.min(lines.length, HEADER_SEARCH_ROWS); at++) {
    const span = lines[at].includes('"') ? MOST_HEADER_LINES : 1;
    const text = lines.slice(at, at + span).join("\n");
    for (const delimiter of DELIMITERS) {
      const [cells = []] = new NumberedCsvReader(delimiter).read(text, true).rows;
      yield { cells, delimiter, line: at + 1 };
    }
  }
}

/** Titles are cut off unparsed, since a quote in one could swallow the header. */
function readFromTop(
  reader: NumberedCsvReader,
  text: string,
  isLast: boolean,
  header: Candidate,
): NumberedRows {
  const titles = new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n|\\r(?!\\n)|\\n)){${header.line - 1}}`);
  return reader.read(text.replace(titles, ""), isLast);
}

function sampleOf(text: string, isWhole: boolean, header: Candidate): string[][] {
  const reader = new NumberedCsvReader(header.delimiter, header.line);
  try {
    return readFromTop(reader, text, isWhole, header).rows.slice(1);
  } catch {
    // The same fault is met, and reported, when the file is read.
    return [];
  }
}

async function* batches(
  { path, bytes }: ExportFile,
  head: Uint8Array,
  header: Candidate,
  half: Half | undefined,
): ReturnType<Sheet["batches"]> {
  using file = await Deno.open(path);
  // In UTF-16, which has zero bytes, a line does not end at a line feed's byte.
  const middle = half && !head.includes(0) ? lineStartAfter(file, Math.floor(bytes / 2)) : bytes;
  const end = half === "first" ? middle : bytes;
  let at = half === "second" ? middle : 0;
  if (at === end) return;
  const reader = new NumberedCsvReader(header.delimiter, at ? lineAt(file, at) : header.line);
  const buffer = new Uint8Array(HEAD_BYTES);
  const decoder = new TextDecoding();
  file.seekSync(at, Deno.SeekMode.Start);
  let isLast = false;
  while (!isLast) {
    // The first piece must hold any titles whole.
    const wanted = Math.min(at ? PIECE_BYTES : HEAD_BYTES, end - at);
    const piece = buffer.subarray(0, file.readSync(buffer.subarray(0, wanted)) ?? 0);
    isLast = piece.length === 0 || at + piece.length === end;
    const text = decoder.write(piece, isLast);
    try {
      const batch = at ? reader.read(text, isLast) : readFromTop(reader, text, isLast, header);
      if (batch.lines[0] === header.line) {
        batch.rows.shift();
        batch.lines.shift();
      }
      at += piece.length;
      yield ok({ ...batch, bytes: piece.length });
    } catch (thrown) {
      yield invalid(`${messageOf(thrown)}. Correct it, or export the trips again.`);
      return;
    }
  }
}

/** The file's end, when no line starts soon. */
function lineStartAfter(file: Deno.FsFile, position: number): number {
  const buffer = new Uint8Array(HEAD_BYTES);
  file.seekSync(position, Deno.SeekMode.Start);
  const found = buffer.subarray(0, file.readSync(buffer) ?? 0).indexOf(LINE_FEED);
  return found < 0 ? file.statSync().size : position + found + 1;
}

function lineAt(file: Deno.FsFile, position: number): number {
  const buffer = Buffer.alloc(HEAD_BYTES);
  file.seekSync(0, Deno.SeekMode.Start);
  let line = 1;
  for (let left = position; left > 0;) {
    const length = file.readSync(buffer.subarray(0, left));
    if (!length) break;
    const text = buffer.toString("latin1", 0, length);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) line++;
    left -= length;
  }
  return line;
}
