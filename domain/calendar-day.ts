import { DAY } from "../lib/clock.ts";

/** A date without a zone, as days since 1970-01-01. */
export type CalendarDay = number;

/** Undefined for an impossible date: `Date` would roll 30 February over into March. */
export function calendarDay(year: number, month: number, day: number): CalendarDay | undefined {
  if (!(year >= 1900 && year <= 2999 && month >= 1 && month <= 12 && day >= 1)) return undefined;
  const milliseconds = Date.UTC(year, month - 1, day);
  return milliseconds < Date.UTC(year, month, 1) ? milliseconds / (DAY * 1000) : undefined;
}

/** Reads `2026-06-15` or `20260615`. */
export function parseDay(text: string): CalendarDay | undefined {
  const parts = /^(\d{4})-?(\d\d)-?(\d\d)$/.exec(text);
  return parts ? calendarDay(+parts[1], +parts[2], +parts[3]) : undefined;
}

export function formatDay(day: CalendarDay): string {
  return new Date(day * DAY * 1000).toISOString().slice(0, 10);
}

/** Monday is 0, as in ISO 8601 and GTFS. */
export function weekdayOf(day: CalendarDay): number {
  return (((day + 3) % 7) + 7) % 7;
}

const MONTH_NAMES: readonly string[] =
  "january february march april may june july august september october november december".split(
    " ",
  );

export const WEEKDAY_NAMES: readonly string[] = [
  "Monday",
  "Tuesday",
  "Wednesday",
  "Thursday",
  "Friday",
  "Saturday",
  "Sunday",
];

/** From 1, for a name or three letters or more of it, in lower case. Any other word gives 0. */
export function monthNamed(word: string): number {
  return indexIn(MONTH_NAMES, word) + 1;
}

/** The same, from Monday's 0. Any other word gives -1. */
export function weekdayNamed(word: string): number {
  return indexIn(WEEKDAY_NAMES, word);
}

function indexIn(names: readonly string[], word: string): number {
  return names.findIndex((name) => word.length >= 3 && name.toLowerCase().startsWith(word));
}

/** Both ends are included. */
export interface DayRange {
  from: CalendarDay;
  to: CalendarDay;
}

export function isWeekend(day: CalendarDay): boolean {
  return weekdayOf(day) >= 5;
}

export function daysFrom({ from, to }: DayRange): CalendarDay[] {
  return Array.from({ length: to - from + 1 }, (_, at) => from + at);
}
