import {
  type CalendarDay,
  type DayRange,
  daysFrom,
  formatDay,
  isWeekend,
  weekdayOf,
} from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { argumentWords, dayArgumentWords, dayWords, either, say } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { parseClock, parseNearDay } from "../../domain/spoken-time.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY, HOUR } from "../../lib/clock.ts";
import type { QuestionContext } from "../../transit/answers/question-context.ts";
import { holidayOn } from "../holidays.ts";

const DEFAULT_DAYS = 7;
const MOST_DAYS = 366;
const USUAL_DAYS = 28;

/** The period that is asked about, and the one that shows what is usual. */
export const ASKED = 0;
export const USUAL = 1;

export interface PeriodQuery {
  from?: string;
  to?: string;
  compareFrom?: string;
  compareTo?: string;
  days?: "weekday" | "weekend";
  fromTime?: string;
  toTime?: string;
}

/** Days of one kind are compared with each other, and with no others. */
export type DayKind = "weekday" | "saturday" | "sunday" | "holiday";

/** An hour of one day that is asked about, or part of one. */
export interface Slot extends TimeSpan {
  day: CalendarDay;
  kind: DayKind;
  period: number;
  /** On the clock, at its start. */
  hour: number;
}

export interface Period extends DayRange {
  usual: DayRange;
  isUsualChosen: boolean;
  /** Of both periods, in order, up to the present. */
  slots: Slot[];
  /** Whether the slots are whole hours, and whether they fill each day. */
  isHourly: boolean;
  isAllDay: boolean;
}

/** A day's hours on the clock between two times, the second of which may be past midnight. */
export function hoursOf(
  day: CalendarDay,
  zone: TimeZone,
  start = 0,
  end = DAY,
): (TimeSpan & { hour: number })[] {
  const hours = [];
  for (let edge = start, from = zone.instantAt(day * DAY + edge); edge < end;) {
    const hour = Math.floor(edge / HOUR);
    edge = Math.min((hour + 1) * HOUR, end);
    const to = zone.instantAt(day * DAY + edge);
    if (from < to) hours.push({ from, to, hour: hour % 24 });
    from = Math.max(from, to);
  }
  return hours;
}

/** Hours that pass midnight count with the day on which they begin. */
export function readPeriod(
  { city, directory: { network }, now }: QuestionContext,
  query: PeriodQuery,
): Result<Period> {
  const { zone, calendar } = network;
  const range = readRange({ from: query.from, to: query.to }, zone.dayOf(now));
  if (!range.ok) return range;
  const usual = readUsual(query, range.value, zone.dayOf(now));
  if (!usual.ok) return usual;
  const start = readClock(query.fromTime, "fromTime", 0);
  if (!start.ok) return start;
  const end = readClock(query.toTime, "toTime", DAY);
  if (!end.ok) return end;
  if (start.value === end.value) {
    return invalid(
      say`${argumentWords("fromTime")} and ${argumentWords("toTime")} are the same time.`,
    );
  }
  const until = end.value > start.value ? end.value : end.value + DAY;

  const kindOf = (day: CalendarDay): DayKind => {
    if (holidayOn(city.code, calendar, day)) return "holiday";
    return isWeekend(day) ? (weekdayOf(day) === 5 ? "saturday" : "sunday") : "weekday";
  };
  const slotsOf = (days: DayRange, period: number): Slot[] =>
    daysFrom(days).filter((day) => !query.days || isWeekend(day) === (query.days === "weekend"))
      .flatMap((day) => {
        const kind = kindOf(day);
        return hoursOf(day, zone, start.value, until).filter(({ from }) => from < now)
          .map(({ from, to, hour }) => ({ from, to: Math.min(to, now), hour, day, kind, period }));
      });
  const asked = slotsOf(range.value, ASKED);
  if (asked.length === 0) {
    return invalid("No time that has passed fits those dates, days and hours. Widen them.");
  }
  const kinds = new Set(asked.map(({ kind }) => kind));
  const hasRestDays = [...kinds].some((kind) => kind !== "weekday");
  // A holiday is usual for nothing, but may be compared with another.
  const isChosen = Boolean(query.compareFrom?.trim() || query.compareTo?.trim());
  const like = slotsOf(usual.value, USUAL).filter(({ kind }) =>
    kind === "saturday" || kind === "sunday"
      ? hasRestDays
      : kinds.has(kind) && (kind === "weekday" || isChosen)
  );
  return ok({
    ...range.value,
    usual: usual.value,
    isUsualChosen: isChosen,
    slots: usual.value.from < range.value.from ? [...like, ...asked] : [...asked, ...like],
    isHourly: start.value % HOUR === 0 && until % HOUR === 0,
    isAllDay: start.value === 0 && until === DAY,
  });
}

/** With one end of a comparison given, it is as long as the period. */
function readUsual(
  { compareFrom, compareTo }: PeriodQuery,
  asked: DayRange,
  today: CalendarDay,
): Result<DayRange> {
  if (!compareFrom?.trim() && !compareTo?.trim()) {
    return ok({ from: asked.from - USUAL_DAYS, to: asked.from - 1 });
  }
  const first = parseNearDay(compareFrom ?? "", today);
  const length = asked.to - asked.from + 1;
  const last = first !== undefined && !compareTo?.trim()
    ? formatDay(Math.min(first + length - 1, first < asked.from ? asked.from - 1 : Infinity))
    : compareTo;
  const range = readRange({ compareFrom, compareTo: last }, today, length);
  if (!range.ok || range.value.to < asked.from || range.value.from > asked.to) return range;
  return invalid(
    say`The days to compare with overlap ${dayWords(asked.from)} to ${dayWords(asked.to)}. Give ${
      either("compareFrom and compareTo", "days")
    } outside those.`,
  );
}

/** `ends` are the two arguments, by name. */
function readRange(
  ends: Record<string, string | undefined>,
  today: CalendarDay,
  defaultDays = DEFAULT_DAYS,
): Result<DayRange> {
  const given = Object.entries(ends).map(([argument, text]) => [argument, text?.trim() ?? ""]);
  for (const [argument, text] of given) {
    if (text && parseNearDay(text, today) === undefined) {
      return invalid(
        say`Cannot read ${
          dayArgumentWords(argument)
        } '${text}'. Give a real date such as 2026-09-15.`,
      );
    }
  }
  const [[fromName, first], [toName, last]] = given;
  const to = Math.min(parseNearDay(last, today) ?? today, today);
  const from = parseNearDay(first, today) ?? to - defaultDays + 1;
  if (from > today) {
    return invalid(
      say`${dayArgumentWords(fromName)} '${first}' is in the future. History holds what has run.`,
    );
  }
  if (to < from) {
    return invalid(
      say`${dayArgumentWords(toName)} '${last}' is before ${
        dayArgumentWords(fromName)
      } '${first}'.`,
    );
  }
  if (to - from >= MOST_DAYS) return invalid(`Ask about ${MOST_DAYS} days at most.`);
  return ok({ from, to });
}

function readClock(text: string | undefined, argument: string, absent: number): Result<number> {
  if (!text?.trim()) return ok(absent);
  const seconds = parseClock(text);
  if (seconds !== undefined && seconds <= DAY) return ok(seconds);
  return invalid(
    say`Cannot read ${argumentWords(argument)} '${text}'. Give a time such as 07:30 or 7pm.`,
  );
}
