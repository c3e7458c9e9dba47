import type { CalendarDay } from "../domain/calendar-day.ts";
import type { Coverage } from "../domain/coverage.ts";
import { notFound, unavailable } from "../domain/errors.ts";
import {
  dayWords,
  either,
  forModel,
  type Said,
  say,
  sentences,
  type Words,
} from "../domain/message.ts";
import type { Err, Result } from "../domain/result.ts";
import type { Progress } from "../domain/work.ts";
import type { QuestionContext } from "../transit/answers/question-context.ts";
import type { Directory } from "../transit/places/directory.ts";
import type { Line } from "../transit/timetable/network.ts";
import { nameOfRecorded, type RecordedAgency } from "./recorded-agency.ts";
import type { HistoryStore } from "./store/history-store.ts";

/** A question about what one agency really ran. */
export interface HistoryContext extends QuestionContext, RecordedAgency {
  store: HistoryStore;
  /** Whom to credit for imported days, where the agency has a public archive. */
  archiveName: string | undefined;
  /** While days are being fetched from that. */
  loading: Progress | undefined;
  fetchFailure: string | undefined;
}

/** The days that have visits, or an error that says how to get some. */
export async function recordedDays(context: HistoryContext): Promise<Result<CalendarDay[]>> {
  const days = await context.store.days(context.id);
  if (!days.ok || days.value.length > 0) return days;
  return tooLittleHistory(context, `No history of ${nameOfRecorded(context)} is held yet.`);
}

export function tooLittleHistory(context: HistoryContext, problem: Words, days?: number): Err {
  const message = sentences(problem, howToGetHistory(context, days));
  return context.loading || context.fetchFailure ? unavailable(message) : notFound(message);
}

export function stillLoading(archiveName: string, { done, total }: Progress): Said {
  const message = `History is loading from ${archiveName}, newest day first${
    total ? `: ${done} of ${total} days` : ""
  }.`;
  return { message, isLoading: true, share: total ? done / total : undefined };
}

export function howToGetHistory(
  { id, archiveName, loading, fetchFailure }: HistoryContext,
  days = 28,
): Words {
  if (loading) {
    return sentences(stillLoading(archiveName!, loading), forModel("Ask again in half a minute."));
  }
  if (fetchFailure) {
    return `Loading it failed, and is tried again in a few minutes. ${fetchFailure}`;
  }
  const recording = `set RECORD_CITIES=${id} to record from now on.`;
  return either(
    archiveName
      ? `Whoever runs Headway can fetch it from ${archiveName} with "deno task import ${id} --last ${days}", or ${recording}`
      : `Whoever runs Headway can ${recording}`,
    `Whoever runs Headway can have it ${archiveName ? "fetched" : "recorded from now on"}.`,
  );
}

export function heldDays(days: readonly CalendarDay[]): Words {
  return say`History runs from ${dayWords(days[0])} to ${dayWords(days.at(-1)!)}.`;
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

export function lineName({ network, lines }: Directory, feedId: string): string {
  const line = network.linesById.get(feedId);
  return line ? lines.nameOf(line) : feedId;
}
