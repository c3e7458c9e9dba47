import holidays from "../../data/holidays.json" with { type: "json" };
import {
  type CalendarDay,
  calendarDay,
  formatDay,
  isWeekend,
  WEEKDAY_NAMES,
  weekdayOf,
} from "../../domain/calendar-day.ts";
import type { Calendar } from "../../transit/timetable/calendar.ts";

const DAYS_BACK = 56;
/** A date with less than this share of its weekday's trips has a holiday's timetable. */
const HOLIDAY_SHARE = 0.9;

/** On `day` of `month`, or the first `weekday` from then. An observed one moves off a weekend. */
interface HolidayRule {
  name: string;
  month: number;
  day: number;
  weekday?: string;
  isObserved?: boolean;
}

const CALENDARS: Readonly<Record<string, readonly HolidayRule[]>> = holidays.calendars;
const CITIES = new Map(Object.entries(holidays.cities));

export interface Comparable {
  kind: "weekday" | "weekend";
  /** In order, whether or not they were recorded. */
  days: CalendarDay[];
  /** Set when the day asked about is one. */
  holiday: string | undefined;
}

/** The eight weeks' days that are like a date, before both it and tomorrow. */
export function comparableDays(
  city: string,
  calendar: Calendar,
  date: CalendarDay,
  today: CalendarDay,
): Comparable {
  const holiday = holidayOn(city, calendar, date);
  const wantsWeekend = isWeekend(date) || holiday !== undefined;
  const end = Math.min(date, today + 1);
  const days = Array.from({ length: DAYS_BACK }, (_, at) => end - DAYS_BACK + at)
    .filter((day) => isWeekend(day) === wantsWeekend && !holidayOn(city, calendar, day));
  return { kind: wantsWeekend ? "weekend" : "weekday", days, holiday };
}

/** The timetable knows its own holidays, but not those from before it began. */
function holidayOn(city: string, calendar: Calendar, day: CalendarDay): string | undefined {
  const year = Number(formatDay(day).slice(0, 4));
  const rule = CALENDARS[CITIES.get(city) ?? ""]?.find((one) =>
    [year, year + 1].some((each) => datesOf(one, each).includes(day))
  );
  if (rule || !calendar.covers(day) || isWeekend(day)) return rule?.name;
  const trips = (date: CalendarDay): number =>
    calendar.servicesOn(date).reduce(
      (sum, runs, at) => sum + (runs ? calendar.tripCounts[at] : 0),
      0,
    );
  return trips(day) < HOLIDAY_SHARE * trips(calendar.ordinaryDayLike(day))
    ? "a holiday in the timetable"
    : undefined;
}

function datesOf({ month, day, weekday, isObserved }: HolidayRule, year: number): CalendarDay[] {
  const date = calendarDay(year, month, day)!;
  if (weekday) return [date + (WEEKDAY_NAMES.indexOf(weekday) - weekdayOf(date) + 7) % 7];
  if (!isObserved || !isWeekend(date)) return [date];
  return [date, weekdayOf(date) === 5 ? date - 1 : date + 1];
}
