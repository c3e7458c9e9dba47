import { parseDay } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY } from "../../lib/clock.ts";
import type { QuestionContext } from "./question-context.ts";

const FURTHEST_YEARS = 10;

/** The time that a question is about, which is now unless it says otherwise. */
export function readAskedTime(
  { directory, now }: QuestionContext,
  text: string | undefined,
  argument: string,
): Result<number> {
  if (!text?.trim() || text.trim().toLowerCase() === "now") return ok(now);
  const asked = readInstant(directory.network.zone, text, argument);
  if (!asked.ok || Math.abs(asked.value - now) <= FURTHEST_YEARS * 366 * DAY) return asked;
  return invalid(`${argument} '${text}' is over ${FURTHEST_YEARS} years from now. Check the year.`);
}

export function readInstant(zone: TimeZone, text: string, argument: string): Result<number> {
  const instant = zone.parse(text);
  if (instant !== undefined) return ok(instant);
  return invalid(
    `Cannot read ${argument} '${text}'. Give a real date and time such as 2026-09-15T08:30; ` +
      "without an offset it is the city's local time.",
  );
}

/** A span from two optional arguments, each a time or a whole date. */
export function readSpan(
  zone: TimeZone,
  from: string | undefined,
  until: string | undefined,
): Result<TimeSpan> {
  const edge = (text: string | undefined, argument: string, open: number): Result<number> => {
    if (!text) return ok(open);
    const day = parseDay(text.trim());
    if (day === undefined) return readInstant(zone, text, argument);
    return ok(open < 0 ? zone.instantAt(day * DAY) : zone.instantAt((day + 1) * DAY) - 1);
  };
  const start = edge(from, "from", -Infinity);
  const end = edge(until, "until", Infinity);
  if (!start.ok) return start;
  if (!end.ok) return end;
  if (end.value < start.value) return invalid(`until '${until}' is before from '${from}'.`);
  return ok({ from: start.value, to: end.value });
}
