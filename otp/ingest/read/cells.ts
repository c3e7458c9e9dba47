import { parseOffset } from "../../../domain/time-zone.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import { isMissing } from "./cell-text.ts";

/** The positions of the cells that make up one value; none when the export lacks it. */
export type Column = readonly number[];

/** A cell without its padding; empty where a short row lacks it. */
export function cellAt(cells: readonly string[], at: number): string {
  return cells[at]?.trim() ?? "";
}

/** A column's cells, trimmed and joined. */
export function textOf(cells: readonly string[], column: Column, separator = "-"): string {
  if (column.length === 1) return cellAt(cells, column[0]);
  if (column.length === 0) return "";
  const parts = column.map((at) => cellAt(cells, at));
  return parts.some((part) => part) ? parts.join(separator) : "";
}

/** A date or time kept in one cell, or in a cell for each part, where `9` may be written `9.0`. */
export function partsOf(cells: readonly string[], column: Column, separator: string): string {
  if (column.length === 1) return textOf(cells, column);
  const parts = column.map((at) => plain(cellAt(cells, at)));
  if (parts.some(isMissing)) return "";
  return parts.map((part) => {
    const value = readNumber(part);
    return Number.isInteger(value) ? String(value).padStart(2, "0") : part;
  }).join(separator);
}

export function isBlankRow(cells: readonly string[]): boolean {
  for (let at = 0; at < cells.length; at++) if (cellAt(cells, at)) return false;
  return true;
}

/** Full-width digits, no-break spaces and typographic minus signs as their ASCII forms. */
export function plain(text: string): string {
  const isAscii = !/[^ -~]/.test(text);
  return (isAscii ? text : text.normalize("NFKC").replace(/[−–‐]/g, "-")).trim();
}

/** A number that is not negative, with a decimal point or comma; otherwise NaN. */
export function readNumber(text: string): number {
  return /^\d+([.,]\d+)?(e[+-]?\d\d?)?$/i.test(text) ? Number(text.replace(",", ".")) : NaN;
}

/** Seconds, from `45`, `45,5`, `45 min` or `0:45`; otherwise NaN. */
export function readMinutes(text: string): number {
  const clock = /^(\d\d?):([0-5]\d)(?::([0-5]\d))?$/.exec(text);
  if (clock) return +clock[1] * HOUR + +clock[2] * MINUTE + +(clock[3] ?? 0);
  return Math.round(readNumber(text.replace(/ ?(m|mins?|minutes?)\.?$/i, "")) * MINUTE);
}

/** Seconds, from a signed number of `unit`s, or from `1:30` or `0:01:30`; otherwise NaN. */
export function readDelay(text: string, unit: "seconds" | "minutes"): number {
  const sign = text.startsWith("-") ? -1 : 1;
  const size = text.replace(/^[+-] ?/, "");
  const clock = /^(?:(\d+):)?(\d+):([0-5]\d)$/.exec(size);
  if (clock) {
    const [, hours, middle, last] = clock;
    if (hours) return sign * (+hours * HOUR + +middle * MINUTE + +last);
    return sign * (+middle * MINUTE + +last);
  }
  if (unit === "minutes") return sign * readMinutes(size);
  return sign * Math.round(readNumber(size.replace(/ ?(s|secs?|seconds?)$/i, "")));
}

/** Seconds east of UTC; NaN for what is no offset, or none that a zone uses. */
export function readOffset(text: string): number {
  const seconds = parseOffset(text) ?? offsetFromDayFraction(text);
  return isRealOffset(seconds) ? seconds : NaN;
}

/** A spreadsheet takes `+05:30` for a time of day, and may save it as 0.229166667. */
function offsetFromDayFraction(text: string): number {
  if (!/^-?0[.,]\d{3,}$/.test(text)) return NaN;
  return Math.round(Number(text.replace(",", ".")) * DAY / MINUTE) * MINUTE;
}

function isRealOffset(seconds: number): boolean {
  return Math.abs(seconds) <= 14 * HOUR && seconds % (15 * MINUTE) === 0;
}
