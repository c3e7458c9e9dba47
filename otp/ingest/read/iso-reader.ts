import { calendarDay } from "../../../domain/calendar-day.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { readOffset } from "./cells.ts";
import type { Moment } from "./moment.ts";

const ZERO = "0".charCodeAt(0);
const DASH = "-".charCodeAt(0);
const COLON = ":".charCodeAt(0);
const SPACE = " ".charCodeAt(0);
const LETTER_T = "T".charCodeAt(0);
const ISO_OFFSET = /^(Z|[+-]\d\d(:?\d\d)?)$/;
/** Too large for any field. */
const NOT_DIGITS = 10_000;
const RECENT_SLOTS = 4096;

/**
 * A short cut for the usual forms of ISO 8601, several times faster than a pattern. What it does
 * not take is not wrong: it is left to the general readers.
 */
export class IsoReader {
  readonly #recentDates = new Int32Array(RECENT_SLOTS).fill(-1);
  readonly #recentDays = new Int32Array(RECENT_SLOTS);
  #lastOffset = { text: "Z", seconds: 0 };

  /** The day of a text that starts like `2026-06-15`, or NaN. */
  readDate(text: string): number {
    if (text.charCodeAt(4) !== DASH || text.charCodeAt(7) !== DASH) return NaN;
    const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
    const month = twoDigits(text, 5);
    const day = twoDigits(text, 8);
    if (year >= NOT_DIGITS || month > 12 || day > 31) return NaN;
    const date = year << 9 | month << 5 | day;
    const slot = date % RECENT_SLOTS;
    if (this.#recentDates[slot] !== date) {
      const known = calendarDay(year, month, day);
      if (known === undefined) return NaN;
      this.#recentDates[slot] = date;
      this.#recentDays[slot] = known;
    }
    return this.#recentDays[slot];
  }

  /** `2026-06-15T08:30:00+05:30`, or that with `Z`, with no offset, or with no seconds either. */
  readTime(text: string, into: Moment): boolean {
    const { length } = text;
    if (length < 16 || length > 25 || length === 17 || length === 18) return false;
    const middle = text.charCodeAt(10);
    if ((middle !== LETTER_T && middle !== SPACE) || text.charCodeAt(13) !== COLON) return false;
    if (length > 16 && text.charCodeAt(16) !== COLON) return false;
    const hour = twoDigits(text, 11);
    const minute = twoDigits(text, 14);
    const second = length > 16 ? twoDigits(text, 17) : 0;
    const offset = length > 19 ? this.#offsetOf(text) : NaN;
    const day = this.readDate(text);
    if (hour > 23 || minute > 59 || second > 59) return false;
    if (Number.isNaN(day) || (length > 19 && Number.isNaN(offset))) return false;
    into.set(day, hour * HOUR + minute * MINUTE + second, offset);
    return true;
  }

  /** `08:30` or `08:30:00`, with hours up to 47. */
  readClock(text: string, into: Moment): boolean {
    const { length } = text;
    if ((length !== 5 && length !== 8) || text.charCodeAt(2) !== COLON) return false;
    if (length === 8 && text.charCodeAt(5) !== COLON) return false;
    const hour = twoDigits(text, 0);
    const minute = twoDigits(text, 3);
    const second = length === 8 ? twoDigits(text, 6) : 0;
    if (hour > 47 || minute > 59 || second > 59) return false;
    into.set(NaN, hour * HOUR + minute * MINUTE + second, NaN);
    return true;
  }

  /** Neighbouring times nearly always have the same offset, so the last one read is kept. */
  #offsetOf(time: string): number {
    const text = time.slice(19);
    if (text !== this.#lastOffset.text) {
      this.#lastOffset = { text, seconds: ISO_OFFSET.test(text) ? readOffset(text) : NaN };
    }
    return this.#lastOffset.seconds;
  }
}

function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - ZERO;
  const units = text.charCodeAt(at + 1) - ZERO;
  return tens >= 0 && tens <= 9 && units >= 0 && units <= 9 ? tens * 10 + units : NOT_DIGITS;
}
