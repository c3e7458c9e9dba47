// @ts-types="@types/papaparse"
import Papa from "papaparse";

export type Cell = string | number | boolean | null;

/** A spreadsheet would run such text as a formula, so an apostrophe is put before it. */
const LIKE_A_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** Each row ends in CRLF. Null is an empty cell. */
export function toCsv(rows: Cell[][]): string {
  return rows.length ? `${Papa.unparse(rows, { escapeFormulae: LIKE_A_FORMULA })}\r\n` : "";
}
