import { DAY, HOUR, MINUTE } from "../lib/clock.ts";
import { type CalendarDay, calendarDay, formatDay } from "./calendar-day.ts";

const CACHED_DAYS = 20_000;
const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|[+-]\d\d(?::?\d\d)?)?$/i;

/** A UTC day's offsets, and the instant at which one gives way to the other. */
interface DayOffsets {
  before: number;
  after: number;
  changeAt: number;
}

/**
 * An IANA zone, on `Intl` because Deno 2.5 has no `Temporal`. Instants are epoch seconds. A wall
 * time is what the clocks show, counted like an instant: `day * DAY + seconds after midnight`.
 */
export class TimeZone {
  #format?: Intl.DateTimeFormat;
  readonly #offsets = new Map<number, DayOffsets>();
  readonly #dates = new Map<CalendarDay, string>();

  constructor(readonly name: string) {}

  static exists(name: string): boolean {
    try {
      new Intl.DateTimeFormat("en-US", { timeZone: name });
      return true;
    } catch {
      return false;
    }
  }

  /** Seconds east of UTC. */
  offsetAt(instant: number): number {
    const day = Math.floor(instant / DAY);
    const offsets = cached(this.#offsets, day, () => this.#offsetsOn(day));
    return instant < offsets.changeAt ? offsets.before : offsets.after;
  }

  wallTime(instant: number): number {
    return instant + this.offsetAt(instant);
  }

  dayOf(instant: number): CalendarDay {
    return Math.floor(this.wallTime(instant) / DAY);
  }

  /** None in the hour that spring skips, two in the hour that autumn repeats. */
  instantsAt(wallTime: number): number[] {
    const earlier = wallTime - this.offsetAt(wallTime - DAY);
    const later = wallTime - this.offsetAt(wallTime + DAY);
    return (earlier === later ? [earlier] : [earlier, later])
      .filter((instant) => this.wallTime(instant) === wallTime);
  }

  /** The first of a repeated hour; a skipped time moves forward with the clocks. */
  instantAt(wallTime: number): number {
    return this.instantsAt(wallTime)[0] ?? wallTime - this.offsetAt(wallTime - DAY);
  }

  /** GTFS counts a day's times from noon minus 12 hours, which is not midnight when clocks change. */
  serviceDayStart(day: CalendarDay): number {
    return this.instantAt(day * DAY + 12 * HOUR) - 12 * HOUR;
  }

  /** ISO 8601 with this zone's offset. */
  format(instant: number): string {
    const offset = this.offsetAt(instant);
    const wallTime = Math.floor(instant) + offset;
    const day = Math.floor(wallTime / DAY);
    const date = cached(this.#dates, day, formatDay);
    const seconds = wallTime - day * DAY;
    return `${date}T${hoursAndMinutes(seconds)}:${pad(seconds % MINUTE)}${formatOffset(offset)}`;
  }

  /** Reads an ISO 8601 date and time; one without an offset is in this zone. */
  parse(text: string): number | undefined {
    const parts = ISO_TIME.exec(text.trim());
    if (!parts) return undefined;
    const [year, month, date, hour, minute, second] = parts.slice(1, 7).map((part) => +(part ?? 0));
    const day = calendarDay(year, month, date);
    if (day === undefined || hour > 23 || minute > 59 || second > 59) return undefined;
    const wallTime = day * DAY + hour * HOUR + minute * MINUTE + second;
    if (!parts[7]) return this.instantAt(wallTime);
    const offset = parseOffset(parts[7]);
    if (offset === undefined || Math.abs(offset) > 18 * HOUR) return undefined;
    return wallTime - offset;
  }

  /** `Intl` does not say when clocks change, so the instant is found by bisection. */
  #offsetsOn(day: number): DayOffsets {
    let low = day * DAY;
    let high = (day + 1) * DAY;
    const before = this.#offsetFromIntl(low);
    const after = this.#offsetFromIntl(high);
    while (before !== after && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.#offsetFromIntl(middle) === before) low = middle;
      else high = middle;
    }
    return { before, after, changeAt: high };
  }

  #offsetFromIntl(instant: number): number {
    this.#format ??= new Intl.DateTimeFormat("en-US", {
      timeZone: this.name,
      timeZoneName: "longOffset",
    });
    const text = this.#format.format(instant * 1000);
    const offset = parseOffset(text.slice(text.indexOf("GMT"))) ?? 0;
    // Some old offsets have seconds, which ISO 8601 cannot write.
    return Math.trunc(offset / MINUTE) * MINUTE;
  }
}

/** `+05:30` for 19,800 seconds. */
export function formatOffset(offset: number): string {
  return (offset < 0 ? "-" : "+") + hoursAndMinutes(Math.abs(offset));
}

function hoursAndMinutes(seconds: number): string {
  return `${pad(Math.floor(seconds / HOUR))}:${pad(Math.floor(seconds % HOUR / MINUTE))}`;
}

function pad(value: number): string {
  return value < 10 ? `0${value}` : `${value}`;
}

/** Fills a cache that is emptied when full, since callers may ask about any number of days. */
function cached<T>(cache: Map<number, T>, day: number, compute: (day: number) => T): T {
  const known = cache.get(day);
  if (known !== undefined) return known;
  if (cache.size >= CACHED_DAYS) cache.clear();
  const value = compute(day);
  cache.set(day, value);
  return value;
}

const UTC = /^(Z|UTC|GMT)$/i;
const OFFSET = /^(?:UTC|GMT)? ?([+-]?)(\d\d?)(?::?([0-5]\d)(?::([0-5]\d))?|[.,](\d\d?))?$/i;

/** Seconds east of UTC, from `Z`, `+05:30`, `+0530`, `UTC+5:30` or `5.5`. */
export function parseOffset(text: string): number | undefined {
  if (UTC.test(text)) return 0;
  const parts = OFFSET.exec(text);
  if (!parts) return undefined;
  const [, sign, hours, minutes = "0", seconds = "0", fraction = "0"] = parts;
  const size = Math.round(Number(`${hours}.${fraction}`) * HOUR) + +minutes * MINUTE + +seconds;
  // Subtracted from zero, so that `-00:00` is not negative zero.
  return sign === "-" ? 0 - size : size;
}
