import { type CalendarDay, daysFrom, isWeekend } from "../../domain/calendar-day.ts";
import type { Calendar } from "../../transit/timetable/calendar.ts";
import { holidayOn } from "../holidays.ts";

/** Weekends have fewer days, and lose more of them to planned work. */
export const WEEKS_BACK = { weekday: 8, weekend: 16 } as const;
export interface Comparable {
  kind: "weekday" | "weekend";
  /** In order, whether or not they were recorded. */
  days: CalendarDay[];
  /** Set when the day asked about is one. */
  holiday: string | undefined;
}

/** The recent days that are like a date, before both it and tomorrow. */
export function comparableDays(
  city: string,
  calendar: Calendar,
  date: CalendarDay,
  today: CalendarDay,
): Comparable {
  const holiday = holidayOn(city, calendar, date);
  const wantsWeekend = isWeekend(date) || holiday !== undefined;
  const end = Math.min(date, today + 1);
  const kind = wantsWeekend ? "weekend" : "weekday";
  const days = daysFrom({ from: end - 7 * WEEKS_BACK[kind], to: end - 1 })
    .filter((day) => isWeekend(day) === wantsWeekend && !holidayOn(city, calendar, day));
  return { kind, days, holiday };
}
