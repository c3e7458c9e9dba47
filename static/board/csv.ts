// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { unique } from "../../lib/collections.ts";
import { type Cell, toCsv } from "../../lib/csv-writer.ts";

/** A result's list with every field, not only those drawn, under the result's own names. */
export function csvOf(rows: object[]): string {
  const flat = rows.map((row) => new Map(cellsOf(row, "")));
  const headers = unique(flat.flatMap((cells) => [...cells.keys()]));
  return toCsv([headers, ...flat.map((cells) => headers.map((name) => cells.get(name) ?? null))]);
}

function cellsOf(row: object, prefix: string): [string, Cell][] {
  return Object.entries(row).flatMap(([field, value]): [string, Cell][] => {
    const name = prefix + field;
    if (field.endsWith("_interval")) {
      return [[`${name}_low`, value?.[0]], [`${name}_high`, value?.[1]]];
    }
    if (Array.isArray(value)) return [[name, value.join(" ")]];
    return value && typeof value === "object" ? cellsOf(value, `${name}_`) : [[name, value]];
  });
}

/**
 * Copies it as text, and as a table that a spreadsheet pastes into columns. The Clipboard API
 * would need a permission that the Board does not ask for.
 */
export function copyCsv(csv: string): boolean {
  const table = document.createElement("table");
  for (const cells of Papa.parse<string[]>(csv, { delimiter: ",", skipEmptyLines: true }).data) {
    const row = table.insertRow();
    for (const cell of cells) row.insertCell().textContent = cell;
  }
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", csv);
    event.clipboardData?.setData("text/html", table.outerHTML);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}
