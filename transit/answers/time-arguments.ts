import { invalid } from "../../domain/errors.ts";
import { argumentWords, either, say } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { parseNearDay, parseSpokenTime } from "../../domain/spoken-time.ts";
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
  const asked = readInstant(directory.network.zone, text, argument, now);
  if (!asked.ok || Math.abs(asked.value - now) <= FURTHEST_YEARS * 366 * DAY) return asked;
  return invalid(
    say`${
      argumentWords(argument)
    } '${text}' is over ${FURTHEST_YEARS} years from now. Check the year.`,
  );
}

export function readInstant(
  zone: TimeZone,
  text: string,
  argument: string,
  now: number,
): Result<number> {
  const instant = zone.parse(text) ?? parseSpokenTime(zone, text, now);
  if (instant !== undefined) return ok(instant);
  return invalid(
    say`Cannot read ${argumentWords(argument)} '${text}'. ${
      either(
        "Give a real date and time such as 2026-09-15T08:30, 8am or tomorrow 17:30; without an offset it is the city's local time.",
        "Give a time of day with its minutes, or with am or pm: 8am, tomorrow 17:30, Sep 20 6:15pm, or in 20 minutes.",
      )
    }`,
  );
}

/** A span from two optional arguments, each a time or a whole date. */
export function readSpan(
  zone: TimeZone,
  from: string | undefined,
  until: string | undefined,
  now: number,
): Result<TimeSpan> {
  const edge = (text: string | undefined, argument: string, open: number): Result<number> => {
    if (!text) return ok(open);
    const day = parseNearDay(text, zone.dayOf(now));
    if (day === undefined) return readInstant(zone, text, argument, now);
    return ok(open < 0 ? zone.instantAt(day * DAY) : zone.instantAt((day + 1) * DAY) - 1);
  };
  const start = edge(from, "from", -Infinity);
  const end = edge(until, "until", Infinity);
  if (!start.ok) return start;
  if (!end.ok) return end;
  if (end.value < start.value) {
    return invalid(
      say`${argumentWords("until")} '${until!}' is before ${argumentWords("from")} '${from!}'.`,
    );
  }
  return ok({ from: start.value, to: end.value });
}
