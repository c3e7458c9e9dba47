import { calendarDay } from "../../../domain/calendar-day.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import type { Profile } from "../profile.ts";
import { partsOf, plain, readNumber, readOffset } from "./cells.ts";
import { type DateReader, isDateSerial, SAS_DATE, SERIAL_OF_1970 } from "./date-reader.ts";
import { IsoReader } from "./iso-reader.ts";
import type { TimeColumn } from "./layout.ts";
import type { Moment } from "./moment.ts";

const CLOCK = new RegExp(
  String.raw`(?:^|[\s,]|(?<=\d)T)(?<hour>\d\d?)` +
    String.raw`(?:(?<mark>[:h.])(?<minute>\d\d)(?:[:.](?<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]))` +
    String
      .raw` ?(?:(?<half>[ap])\.? ?(?:m\.?)?|hrs?|h|uhr)? ?(?<zone>Z|(?:UTC|GMT)?(?:[+-][\d:]+)?)$`,
  "i",
);
const COMPACT_ISO = /^(\d{8})[T ]?(\d\d)(\d\d)(\d\d)?(Z|[+-]\d+)?$/;
/** A zone's name after its offset, as JavaScript and Java print it. */
const ZONE_NAME = /(?<=[+-]\d\d:?\d\d|Z) ?(\([^()]+\)|\[[^[\]]+\])$/;
const ZONE_ABBREVIATION = / (?!GMT)([A-Z]{2,4}T)$/;
/** A time of day that a spreadsheet or database saved on the first day of its calendar. */
const DAY_ZERO = /^(1899-12-3[01]|30[./]12[./]1899|12\/30\/1899|1900-01-0[01])[T ]/;
const NEXT_DAY = / ?\(\+1\)$| \+1 ?d(ay)?$/i;
const SHORT_STAMP = /^(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?$/;
/** As Unix time, larger numbers are after 2033. */
const LATEST_LIKELY_UNIX_TIME = 2e9;
const LONGEST_TIME = 80;

/** The parts of a `Moment` that a cell gave. */
type WrittenTime = Pick<Moment, "seconds"> & Partial<Pick<Moment, "day" | "offset" | "label">>;

/** Reads one file's times. Every field is checked, so that 08:60 is never taken for 09:00. */
export class TimeReader {
  readonly #dates: DateReader;
  readonly #clock: Profile["clock"];
  readonly #iso = new IsoReader();

  constructor(dates: DateReader, clock: Profile["clock"]) {
    this.#dates = dates;
    this.#clock = clock;
  }

  /** False when the time is missing or impossible. `serviceDay` is NaN where it is not known. */
  read(cells: readonly string[], column: TimeColumn, serviceDay: number, into: Moment): boolean {
    const text = partsOf(cells, column.clock, ":");
    if (!this.#iso.readTime(text, into) && !this.#iso.readClock(text, into)) {
      const time = this.#readOther(plain(text), serviceDay);
      if (!time || Number.isNaN(time.seconds)) return false;
      into.set(time.day ?? NaN, time.seconds, time.offset ?? NaN, time.label);
    }
    if (column.date.length === 0) return true;
    into.day = this.#dates.readCells(cells, column.date);
    return !Number.isNaN(into.day);
  }

  #readOther(text: string, serviceDay: number): WrittenTime | undefined {
    if (text.length > LONGEST_TIME) return undefined;
    const label = text.endsWith("T") ? ZONE_ABBREVIATION.exec(text) : null;
    if (label) {
      const time = this.#readOther(text.slice(0, label.index), serviceDay);
      if (!time || time.offset !== undefined) return time;
      return { ...time, label: label[1] };
    }
    if (NEXT_DAY.test(text)) {
      const time = this.#readOther(text.replace(NEXT_DAY, ""), serviceDay);
      return time && time.day === undefined ? { ...time, seconds: time.seconds + DAY } : undefined;
    }
    text = text.replace(DAY_ZERO, "").replace(SAS_DATE, "$1 ");
    if (text.endsWith(")") || text.endsWith("]")) text = text.replace(ZONE_NAME, "");
    const stamp = readShortStamp(text, serviceDay);
    if (stamp) return stamp;
    const compact = COMPACT_ISO.exec(text);
    if (compact) {
      const [, date, hour, minute, second = "00", zone = ""] = compact;
      text = `${date}T${hour}:${minute}:${second}${zone}`;
    }
    const number = readNumber(text);
    return Number.isNaN(number)
      ? this.#readClock(text)
      : this.#readNumeric(number, text, serviceDay);
  }

  #readClock(text: string): WrittenTime | undefined {
    const match = CLOCK.exec(text);
    if (!match) return undefined;
    const { hour, mark, minute = "0", second = "0", half, zone } = match.groups!;
    const dateText = text.slice(0, match.index);
    const day = dateText ? this.#dates.read(dateText) : undefined;
    const offset = zone ? readOffset(zone) : undefined;
    if (Number.isNaN(day) || Number.isNaN(offset)) return undefined;
    // Alone, 15.06.26 is likelier a date than a time.
    if (mark === "." && !dateText && !half) return undefined;
    if (half && +hour > 12) return undefined;
    const seconds = secondsAfterMidnight(hourOfDay(+hour, half), +minute, +second);
    return dateText && seconds > DAY ? undefined : { day, seconds, offset };
  }

  #readNumeric(value: number, text: string, serviceDay: number): WrittenTime | undefined {
    // Unix time, in seconds or milliseconds.
    if (value >= 1e9 && value < 4e12 && !/e/i.test(text)) {
      const instant = Math.floor(value >= 1e12 ? value / 1000 : value);
      if (instant >= 4e9) return undefined;
      return { day: Math.floor(instant / DAY), seconds: instant % DAY, offset: 0 };
    }
    if (this.#clock === "seconds") {
      return value < 2 * DAY ? { seconds: Math.floor(value) } : undefined;
    }
    if (this.#clock === "hhmm") {
      if (!Number.isInteger(value)) return undefined;
      return { seconds: secondsAfterMidnight(Math.floor(value / 100), value % 100, 0) };
    }
    if (this.#clock === "hhmmss") {
      const [hour, minute] = [Math.floor(value / 10_000), Math.floor(value / 100) % 100];
      return { seconds: secondsAfterMidnight(hour, minute, Math.floor(value % 100)) };
    }
    if (this.#clock === "h.mm") {
      return { seconds: secondsAfterMidnight(Math.floor(value), Math.round(value % 1 * 100), 0) };
    }
    if (this.#clock === "day_fraction" && value < 2) {
      return { seconds: Math.floor(value) * DAY + serialSeconds(value, text) };
    }
    const day = Math.floor(value) - SERIAL_OF_1970;
    // A whole number could as well be seconds after midnight, unless the service date backs it.
    const isSerial = Number.isInteger(value)
      ? Math.abs(day - serviceDay) <= 1
      : isDateSerial(value);
    return isSerial ? { day, seconds: serialSeconds(value, text) } : undefined;
  }
}

/** `2603170600` is a date and time, unless it is likelier to be the Unix time that it also is. */
function readShortStamp(text: string, serviceDay: number): WrittenTime | undefined {
  const parts = SHORT_STAMP.exec(text);
  if (!parts) return undefined;
  const [year, month, date, hour, minute, second] = parts.slice(1).map((part) => +(part ?? 0));
  const day = calendarDay(2000 + year, month, date) ?? NaN;
  const hasSeconds = text.length === 12;
  const isLikelier = hasSeconds ? year > 20 : +text > LATEST_LIKELY_UNIX_TIME;
  if (!isLikelier && !(Math.abs(day - serviceDay) <= 1)) return undefined;
  const isReal = !Number.isNaN(day) && hour < 24;
  return { day, seconds: isReal ? secondsAfterMidnight(hour, minute, second) : NaN };
}

/** `half` is the first letter of "am" or "pm". */
function hourOfDay(hour: number, half: string | undefined): number {
  if (!half) return hour;
  return hour % 12 + (half.toLowerCase() === "p" ? 12 : 0);
}

/** Hours run to 47, for the small hours that belong to the day before. */
function secondsAfterMidnight(hour: number, minute: number, second: number): number {
  return hour < 48 && minute < 60 && second < 60 ? hour * HOUR + minute * MINUTE + second : NaN;
}

/** A serial cut to five decimals is up to a second off, which could make a trip late. */
function serialSeconds(value: number, text: string): number {
  const seconds = value % 1 * DAY;
  const decimals = /[.,](\d+)$/.exec(text)?.[1].length ?? 0;
  const onTheMinute = Math.round(seconds / MINUTE) * MINUTE;
  const isOnTheMinute = Math.abs(seconds - onTheMinute) <= DAY / 10 ** decimals / 2;
  return isOnTheMinute ? onTheMinute : Math.round(seconds);
}
