import { type CalendarDay, parseDay } from "../../domain/calendar-day.ts";

/** A question's dates, as they were typed. */
export interface AskedDates {
  from?: string;
  to?: string;
  compare_from?: string;
  compare_to?: string;
}

/** A date that cannot be read here leaves its end open; the question itself judges it. */
export function daysNeeded(asked: AskedDates): (day: CalendarDay) => boolean {
  const isCompared = Boolean(asked.compare_from || asked.compare_to);
  return (day) =>
    isWithin(day, asked.from, asked.to) ||
    isCompared && isWithin(day, asked.compare_from, asked.compare_to);
}

function isWithin(day: CalendarDay, from = "", to = ""): boolean {
  return day >= (parseDay(from) ?? day) && day <= (parseDay(to) ?? day);
}
