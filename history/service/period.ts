import { type CalendarDay, type DayRange, isWeekend, parseDay } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";

const DEFAULT_DAYS = 7;
const MOST_DAYS = 366;
export const USUAL_DAYS = 28;

/** The period that is asked about, and the one before it that shows what is usual. */
export const ASKED = 0;
export const USUAL = 1;

export interface PeriodQuery {
  from?: string;
  to?: string;
  days?: "weekday" | "weekend";
  fromTime?: string;
  toTime?: string;
}

/** An hour of one day that is asked about, or part of one. */
export interface Slot extends TimeSpan {
  day: CalendarDay;
  period: number;
  /** On the clock, at its start. */
  hour: number;
}

export interface Period extends DayRange {
  /** Of both periods, in order, up to the present. */
  slots: Slot[];
}

/** Hours that pass midnight count with the day on which they begin. */
export function readPeriod(
  query: PeriodQuery,
  zone: TimeZone,
  now: number,
): Result<Period> {
  const range = readRange(query, zone.dayOf(now));
  if (!range.ok) return range;
  const start = readClock(query.fromTime, "fromTime", 0);
  if (!start.ok) return start;
  const end = readClock(query.toTime, "toTime", DAY);
  if (!end.ok) return end;
  if (start.value === end.value) return invalid("fromTime and toTime are the same time.");
  const until = end.value > start.value ? end.value : end.value + DAY;
  const edges = [start.value];
  for (let hour = Math.floor(start.value / HOUR) + 1; hour * HOUR < until; hour++) {
    edges.push(hour * HOUR);
  }
  const slots: Slot[] = [];
  for (let day = range.value.from - USUAL_DAYS; day <= range.value.to; day++) {
    if (query.days && isWeekend(day) !== (query.days === "weekend")) continue;
    const period = day < range.value.from ? USUAL : ASKED;
    for (const [at, edge] of edges.entries()) {
      const from = zone.instantAt(day * DAY + edge);
      const to = Math.min(zone.instantAt(day * DAY + (edges[at + 1] ?? until)), now);
      if (from < to) slots.push({ from, to, day, period, hour: Math.floor(edge / HOUR) % 24 });
    }
  }
  if (slots.some(({ period }) => period === ASKED)) return ok({ ...range.value, slots });
  return invalid("No time that has passed fits those dates, days and hours. Widen them.");
}

function readRange(query: PeriodQuery, today: CalendarDay): Result<DayRange> {
  const first = query.from?.trim();
  const last = query.to?.trim();
  for (const [argument, text] of Object.entries({ from: first, to: last })) {
    if (text && parseDay(text) === undefined) {
      return invalid(`Cannot read ${argument} '${text}'. Give a real date such as 2026-09-15.`);
    }
  }
  const to = Math.min(last ? parseDay(last)! : today, today);
  const from = first ? parseDay(first)! : to - DEFAULT_DAYS + 1;
  if (from > today) return invalid(`from '${first}' is in the future. History holds what has run.`);
  if (to < from) return invalid(`to '${last}' is before from '${first}'.`);
  if (to - from >= MOST_DAYS) return invalid(`Ask about ${MOST_DAYS} days at most.`);
  return ok({ from, to });
}

function readClock(text: string | undefined, argument: string, absent: number): Result<number> {
  if (!text?.trim()) return ok(absent);
  const [, hours, minutes = "0"] = /^(\d\d?)(?::([0-5]\d)(?::00)?)?$/.exec(text.trim()) ?? [];
  const seconds = Number(hours) * HOUR + Number(minutes) * MINUTE;
  if (seconds <= DAY) return ok(seconds);
  return invalid(`Cannot read ${argument} '${text}'. Give a 24-hour time such as 07:30.`);
}
