import holidays from "../data/holidays.json" with { type: "json" };
import {
  type CalendarDay,
  calendarDay,
  formatDay,
  isWeekend,
  WEEKDAY_NAMES,
  weekdayOf,
} from "../domain/calendar-day.ts";
import type { Calendar } from "../transit/timetable/calendar.ts";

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

/** The timetable knows its own holidays, but not those from before it began. */
export function holidayOn(city: string, calendar: Calendar, day: CalendarDay): string | undefined {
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

export function isRestDay(city: string, calendar: Calendar, day: CalendarDay): boolean {
  return isWeekend(day) || holidayOn(city, calendar, day) !== undefined;
}

function datesOf({ month, day, weekday, isObserved }: HolidayRule, year: number): CalendarDay[] {
  const date = calendarDay(year, month, day)!;
  if (weekday) return [date + (WEEKDAY_NAMES.indexOf(weekday) - weekdayOf(date) + 7) % 7];
  if (!isObserved || !isWeekend(date)) return [date];
  return [date, weekdayOf(date) === 5 ? date - 1 : date + 1];
}
