import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { invalid } from "../../../domain/errors.ts";
import { type Err, ok, type Result } from "../../../domain/result.ts";
import { DAY, HOUR } from "../../../lib/clock.ts";
import { LIMITS, megabytes } from "../../limits.ts";
import { count } from "../../wording.ts";
import type { Profile } from "../profile.ts";
import type { ExportFile } from "../source/source.ts";
import { findHeader, HEADER_SEARCH_ROWS } from "./find-header.ts";
import type { Sheet } from "./sheet.ts";

const BATCH_ROWS = 500;
/** A time of day is stored as a moment on the first day of the workbook's date system. */
const FIRST_DAYS = [Date.UTC(1899, 11, 30) / 1000, Date.UTC(1904, 0, 1) / 1000];

/** Every sheet of an .xlsx workbook that has a known header; sheets of notes are passed over. */
export async function openWorkbookSheets(
  file: ExportFile,
  profile: Profile,
): Promise<Result<Sheet[]>> {
  const workbook = await unpack(file);
  if (!workbook.ok) return workbook;
  const sheets: Sheet[] = [];
  let refusal: Err = invalid("it has no sheet. Export the trips again.");
  for (const { sheet: name, data } of workbook.value.toSorted((a, b) => size(a) - size(b))) {
    const top = data.slice(0, HEADER_SEARCH_ROWS).map((row) => row.map(cellText));
    const header = findHeader(candidates(top), profile);
    if (!header.ok) refusal = header;
    else {
      const { layout, at } = header.value;
      const sample = data.slice(at + 1, at + 1 + BATCH_ROWS).map((row) => row.map(cellText));
      sheets.push({ name, layout, sample, batches: () => batches(data, at + 1, file.bytes) });
    }
  }
  if (sheets.length === 1) sheets[0].name = undefined;
  return sheets.length ? ok(sheets) : refusal;
}

/** Each row, joined first to the one above where that has merged cells: "Departure" may span "Scheduled" and "Actual". */
function* candidates(rows: string[][]): Generator<{ cells: string[]; at: number }> {
  for (const [at, cells] of rows.entries()) {
    const above = rows[at - 1] ?? [];
    const spans = above.filter((cell, column) => cell && cell === above[column + 1]);
    const joined = cells.map((cell, column) =>
      cell === above[column] ? cell : `${above[column] ?? ""} ${cell}`
    );
    // A title spans every column, and is no part of a header.
    if (spans.length > 0 && new Set(above).size > 2) yield { cells: joined, at };
    yield { cells, at };
  }
}

interface RawSheet {
  sheet: string;
  data: unknown[][];
}

/** Sheets are tried smallest first, so that a refusal describes the largest. */
function size({ data }: RawSheet): number {
  return data.length;
}

async function unpack(file: ExportFile): Promise<Result<RawSheet[]>> {
  const tooLarge = invalid(
    `it unpacks to more than the limit of ${megabytes(LIMITS.unpackedWorkbookBytes)} for a ` +
      "workbook. Save it as CSV, which may be far larger.",
  );
  if (file.bytes > LIMITS.unpackedWorkbookBytes) return tooLarge;
  const bytes = await Deno.readFile(file.path);
  try {
    let unpackedBytes = 0;
    const parts = unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        unpackedBytes += originalSize;
        return unpackedBytes <= LIMITS.unpackedWorkbookBytes &&
          /(worksheets\/[^/]+\.xml|workbook\.xml(\.rels)?)$/.test(name);
      },
    });
    if (unpackedBytes > LIMITS.unpackedWorkbookBytes) return tooLarge;
    if (
      Object.values(parts).reduce((sum, xml) => sum + cellsSpanned(xml), 0) > LIMITS.workbookCells
    ) {
      return invalid(
        `it spans more than the limit of ${count(LIMITS.workbookCells, "cell")} for a workbook. ` +
          "Delete any stray cells far from the table, or save it as CSV.",
      );
    }
    const sheets: RawSheet[] = await readWorkbook(new Blob([bytes]));
    fillMergedCells(sheets.map(({ data }) => data), parts);
    return ok(sheets);
  } catch {
    return invalid(
      "it is a damaged workbook or another kind of zip file. Save it again as .xlsx or CSV.",
    );
  }
}

/** The library fills the whole rectangle, so one stray cell in a far corner could exhaust memory. */
function cellsSpanned(xml: Uint8Array): number {
  let rows = 0;
  let columns = 0;
  for (const [, letters, digits] of new TextDecoder().decode(xml).matchAll(/ r="([A-Z]*)(\d+)"/g)) {
    columns = Math.max(columns, columnNumber(letters));
    rows = Math.max(rows, +digits);
  }
  return rows * Math.max(columns, 1);
}

async function* batches(
  data: unknown[][],
  firstRow: number,
  bytes: number,
): ReturnType<Sheet["batches"]> {
  for (let start = firstRow; start < data.length; start += BATCH_ROWS) {
    const rows = data.slice(start, start + BATCH_ROWS).map((row) => row.map(cellText));
    const lines = rows.map((_, at) => start + at + 1);
    const share = Math.floor(bytes * rows.length / data.length);
    yield ok({ rows, lines, brokenLines: new Set(), bytes: share });
  }
}

/** A workbook's dates have no zone; the library hands them over as if in UTC. */
function cellText(value: unknown): string {
  if (!(value instanceof Date)) return String(value ?? "");
  const seconds = Math.round(value.getTime() / 1000);
  if (Number.isNaN(seconds)) return "#VALUE!";
  const iso = new Date(seconds * 1000).toISOString().slice(0, -5);
  const firstDay = FIRST_DAYS.find((start) => seconds >= start && seconds < start + 2 * DAY);
  if (firstDay === undefined) return iso;
  return String(Math.floor((seconds - firstDay) / HOUR)).padStart(2, "0") + iso.slice(-6);
}

const MERGED_RANGE = /<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"/g;

/** 1 for A, 27 for AA. */
function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => number * 26 + parseInt(letter, 36) - 9, 0);
}

/**
 * Gives every cell of a merged range the value that a person sees across it. The workbook library
 * does not report the ranges, so they are taken from the workbook's own `parts`.
 */
function fillMergedCells(sheets: unknown[][][], parts: Record<string, Uint8Array>): void {
  const xml = (ending: string): string => {
    const name = Object.keys(parts).find((each) => each.endsWith(ending));
    return name ? new TextDecoder().decode(parts[name]) : "";
  };
  const links = xml("workbook.xml.rels").match(/<(?:\w+:)?Relationship [^>]*/g) ?? [];
  const targets = [...xml("workbook.xml").matchAll(/<(?:\w+:)?sheet [^>]*?:id="([^"]*)"/g)]
    .map(([, id]) => links.find((link) => link.includes(`Id="${id}"`)) ?? "")
    .flatMap((link) => /worksheets\/[^"]+/.exec(link)?.[0] ?? []);
  for (const [at, rows] of sheets.entries()) {
    if (!targets[at]) continue;
    for (const [, left, top, right, bottom] of xml(targets[at]).matchAll(MERGED_RANGE)) {
      const first = columnNumber(left) - 1;
      const value = rows[+top - 1]?.[first];
      for (const row of rows.slice(+top - 1, +bottom)) row.fill(value, first, columnNumber(right));
    }
  }
}
