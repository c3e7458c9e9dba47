import { DAY, HOUR, MINUTE } from "../lib/clock.ts";
import {
  type CalendarDay,
  calendarDay,
  formatDay,
  monthNamed,
  parseDay,
  weekdayNamed,
  weekdayOf,
} from "./calendar-day.ts";
import type { TimeZone } from "./time-zone.ts";

// Times as people type them: "8am", "tomorrow 8:30", "Friday at noon".

const CLOCK = /^(\d\d?)(?:[:.h]?([0-5]\d)(?::00)?)? ?(?:([ap])\.?m?\.?)?$/i;
const FROM_NOW = /^in (\d{1,3}|an?) ?(m|mins?|minutes?|h|hrs?|hours?)$/;
const NAMED_CLOCKS = new Map([["noon", 12 * HOUR], ["midnight", DAY]]);
const DAYS_AWAY = new Map([["yesterday", -1], ["today", 0], ["tonight", 0], ["tomorrow", 1]]);
/** A time this little in the past is not tomorrow's. */
const JUST_NOW_SECONDS = 5 * MINUTE;
/** "Tonight at 1" is after midnight. */
const SMALL_HOURS_END = 4 * HOUR;

/** Seconds after midnight. Hours past 24 are a service day's. */
export function parseClock(text: string): number | undefined {
  const parts = CLOCK.exec(text.trim());
  if (!parts || +parts[1] > (parts[3] ? 12 : 47)) {
    return NAMED_CLOCKS.get(text.trim().toLowerCase());
  }
  const [, hour, minute = "0", half] = parts;
  const afternoon = half?.toLowerCase() === "p" ? 12 : 0;
  return (half ? +hour % 12 + afternoon : +hour) * HOUR + +minute * MINUTE;
}

/** A date, or a word for a day near today. */
export function parseNearDay(text: string, today: CalendarDay): CalendarDay | undefined {
  const away = DAYS_AWAY.get(text.trim().toLowerCase());
  return away === undefined ? parseDay(text.trim()) : today + away;
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().split(/[\s,]+/).filter((word) =>
    !["", "at", "on", "by", "this"].includes(word)
  );
}

/** "Sep 20" and "20th September" become the date when that next comes. */
function withDate(words: string[], today: CalendarDay): string[] {
  for (const [at, word] of words.entries()) {
    const month = monthNamed(word);
    const beside = [at - 1, at + 1].find((other) =>
      /^\d\d?(st|nd|rd|th)?$/.test(words[other] ?? "")
    );
    if (!month || beside === undefined) continue;
    const year = +formatDay(today).slice(0, 4);
    const day = [year, year + 1].map((one) => calendarDay(one, month, parseInt(words[beside])))
      .find((one) => one !== undefined && one >= today);
    if (day !== undefined) return words.toSpliced(Math.min(at, beside), 2, formatDay(day));
  }
  return words;
}

/** A clock time, with a day before or after it. With no day, or a day of the week, it is the next to come. */
export function parseSpokenTime(zone: TimeZone, text: string, now: number): number | undefined {
  const today = zone.dayOf(now);
  const words = withDate(wordsIn(text), today);
  const [, count, unit] = FROM_NOW.exec(words.join(" ")) ?? [];
  if (unit) return now + (/^a/.test(count) ? 1 : +count) * (unit.startsWith("h") ? HOUR : MINUTE);
  const dayWord = [words[0], words.at(-1)].find((word = "") =>
    weekdayNamed(word) >= 0 || parseNearDay(word, today) !== undefined
  );
  const clockText = words.filter((word) => word !== dayWord).join(" ");
  let clock = parseClock(clockText);
  // A bare number might be a year, or either half of the day.
  if (
    clock === undefined || clock > DAY ||
    /^\d+$/.test(clockText) && (dayWord !== "tonight" || clockText.length > 2)
  ) return undefined;
  if (dayWord === "tonight" && clock <= 12 * HOUR + 59 * MINUTE) {
    clock = clock % (12 * HOUR);
    clock += clock < SMALL_HOURS_END || /a\.?m?\.?$/.test(clockText) ? DAY : 12 * HOUR;
  }
  const on = (day: CalendarDay): number => zone.instantAt(day * DAY + clock);
  // In the small hours, tonight began yesterday.
  if (dayWord === "tonight" && on(today - 1) >= now - JUST_NOW_SECONDS) return on(today - 1);
  const dated = dayWord === undefined ? undefined : parseNearDay(dayWord, today);
  if (dated !== undefined) return on(dated);
  const first = dayWord ? today + (weekdayNamed(dayWord) - weekdayOf(today) + 7) % 7 : today;
  return on(first) >= now - JUST_NOW_SECONDS ? on(first) : on(first + (dayWord ? 7 : 1));
}
