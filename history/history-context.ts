import { type CalendarDay, formatDay } from "../domain/calendar-day.ts";
import type { Coverage } from "../domain/coverage.ts";
import { notFound } from "../domain/errors.ts";
import type { Result } from "../domain/result.ts";
import type { QuestionContext } from "../transit/answers/question-context.ts";
import type { Directory } from "../transit/places/directory.ts";
import type { Line } from "../transit/timetable/network.ts";
import type { HistoryStore } from "./store/history-store.ts";

/** A question about what really ran. History is kept for a city's first agency. */
export interface HistoryContext extends QuestionContext {
  store: HistoryStore;
  /** Whom to credit for imported days, where the city has a public archive. */
  archiveName: string | undefined;
}

/** The days that have visits, or an error that says how to get some. */
export async function recordedDays(context: HistoryContext): Promise<Result<CalendarDay[]>> {
  const days = await context.store.days(context.city.code);
  if (!days.ok || days.value.length > 0) return days;
  return notFound(`No history of ${context.city.name} is held yet. ${howToGetHistory(context)}`);
}

export function howToGetHistory({ city, archiveName }: HistoryContext, days = 28): string {
  const recording = `set RECORD_CITIES=${city.code} to record from now on.`;
  return archiveName
    ? `Whoever runs Headway can fetch it from ${archiveName} with ` +
      `"deno task import ${city.code} --last ${days}", or ${recording}`
    : `Whoever runs Headway can ${recording}`;
}

export function heldDays(days: readonly CalendarDay[]): string {
  return `History runs from ${formatDay(days[0])} to ${formatDay(days.at(-1)!)}.`;
}

export function inferredWarning(
  { archiveName, agency }: HistoryContext,
  coverage: readonly Coverage[],
): string {
  const isArchived = archiveName && coverage.some(({ origin }) => origin === "archive");
  return `Times are inferred from live feeds${isArchived ? `, recorded by ${archiveName}` : ""}. ` +
    `These are Headway's figures, not ${agency.name}'s.`;
}

/** The route ids under which a line, with its express, may have been recorded. */
export function routeIdsOf({ directory }: { directory: Directory }, line: Line): string[] {
  return directory.lines.withVariants(line).flatMap(({ routeIds }) => routeIds);
}

/** A station that has left the timetable since is known by its id alone. */
export function stationName({ network }: Directory, feedId: string): string {
  return network.stationsById.get(feedId)?.name ?? feedId;
}
