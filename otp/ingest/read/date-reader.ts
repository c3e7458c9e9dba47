import { calendarDay, monthNamed } from "../../../domain/calendar-day.ts";
import type { Profile } from "../profile.ts";
import { detached } from "./cell-text.ts";
import { type Column, partsOf, plain } from "./cells.ts";
import { IsoReader } from "./iso-reader.ts";

export type DateOrder = NonNullable<Profile["date_order"]>;

const ORDERS: readonly DateOrder[] = ["dmy", "mdy"];
const FILLER = /^((mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|at|[年月日])$/;
const TIME_PART = /(?:[\s,]+|(?<=\d)T)(?:\d\d?[:h]\d\d|\d\d?\.\d\d(?:\.\d\d)?$|\d{6}).*$/i;
/** SAS puts a colon between `15JUN2026` and its time. */
export const SAS_DATE = /^(\d\d?[a-z]{3}\d{2,4}):/i;
const CACHED_DATES = 20_000;

/** Spreadsheets count days from 1899-12-30. */
export const SERIAL_OF_1970 = 25_569;

/** Whether a number could be a spreadsheet's date between 1982 and 2064. */
export function isDateSerial(value: number): boolean {
  return value >= 30_000 && value < 60_000;
}

/** What a file's dates have shown of how they are written. */
export type DateEvidence = Pick<DateReader, "proof" | "undecided" | "withShortYear">;

/**
 * Reads one file's dates, in any usual spelling, as calendar days; NaN for what is no date. Until
 * the order of day and month is known it takes the day first, and keeps the evidence for and against.
 */
export class DateReader {
  /** A date that only this order can read. */
  readonly proof: Partial<Record<DateOrder, string>> = {};
  /** A date that the two orders read differently. */
  undecided?: string;
  withShortYear?: string;
  readonly #iso = new IsoReader();
  readonly #days = new Map<string, number>();
  #inEachOrder?: DateReader[];

  constructor(readonly order?: DateOrder) {}

  readCells(cells: readonly string[], column: Column): number {
    return this.read(partsOf(cells, column, "-"));
  }

  get isInDoubt(): boolean {
    return this.undecided !== undefined && !this.proof.dmy && !this.proof.mdy;
  }

  /** A spreadsheet respells a date but not the ISO timestamp beside it, which settles the order. */
  corroborate(text: string, day: number): void {
    if (Number.isNaN(day)) return;
    this.#inEachOrder ??= ORDERS.map((order) => new DateReader(order));
    const fitting = this.#inEachOrder.filter((reader) => reader.read(text) === day);
    if (fitting.length === 1) this.proof[fitting[0].order!] = text;
  }

  /** Any time after the date is ignored. */
  read(text: string): number {
    const isoDay = text.length === 10 ? this.#iso.readDate(text) : NaN;
    if (!Number.isNaN(isoDay)) return isoDay;
    let day = this.#days.get(text);
    if (day === undefined) {
      const key = detached(text);
      day = this.#parse(plain(key).replace(SAS_DATE, "$1 ").replace(TIME_PART, "")) ?? NaN;
      if (this.#days.size >= CACHED_DATES) this.#days.clear();
      this.#days.set(key, day);
    }
    return day;
  }

  #parse(text: string): number | undefined {
    const compact = /^(\d{4})(\d\d)(\d\d)(?:[.,]0+)?$/.exec(text);
    if (compact) return calendarDay(+compact[1], +compact[2], +compact[3]);
    if (/^\d{5}([.,]\d+)?$/.test(text)) {
      return isDateSerial(parseInt(text)) ? parseInt(text) - SERIAL_OF_1970 : undefined;
    }
    const tokens = (text.toLowerCase().match(/\d+|\p{L}+|[^\s,./-]/gu) ?? [])
      .filter((token) => !FILLER.test(token));
    const numbers = tokens.filter((token) => /^\d+$/.test(token));
    if (tokens.length !== 3 || numbers.length < 2) return undefined;
    const [first, second, third] = numbers;
    if (numbers.length === 3) {
      if (first.length === 4) return calendarDay(+first, +second, +third);
      return this.#inFileOrder(this.#year(third, text), +first, +second, text);
    }
    const word = tokens.find((token) => !numbers.includes(token))!;
    const month = monthNamed(word);
    return first.length === 4
      ? calendarDay(+first, month, +second)
      : calendarDay(this.#year(second, text), month, +first);
  }

  #year(digits: string, date: string): number {
    if (digits.length !== 2) return +digits;
    this.withShortYear ??= date;
    return +digits + (+digits < 70 ? 2000 : 1900);
  }

  #inFileOrder(year: number, first: number, second: number, text: string): number | undefined {
    const days = { dmy: calendarDay(year, second, first), mdy: calendarDay(year, first, second) };
    if (days.dmy !== days.mdy) {
      if (days.mdy === undefined) this.proof.dmy ??= text;
      else if (days.dmy === undefined) this.proof.mdy ??= text;
      else this.undecided ??= text;
    }
    return days[this.order ?? "dmy"];
  }
}
