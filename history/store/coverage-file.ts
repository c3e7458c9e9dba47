import { z } from "zod";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Coverage } from "../../domain/coverage.ts";
import { intersectSpans, joinSpans, type TimeSpan } from "../../domain/time-span.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY } from "../../lib/clock.ts";

/** Headway's own reading of a feed, or a public archive's. */
export type Origin = "feed" | "archive";

export interface StoredCoverage extends Coverage {
  origin: Origin;
  /** Where two days' archives share a night's trains, each claims half. Only both make it covered. */
  half?: "evening" | "morning";
}

export interface CoverageFile {
  timeZone: string;
  spans: StoredCoverage[];
}

export const coverageFileSchema: z.ZodType<CoverageFile> = z.object({
  timeZone: z.string(),
  spans: z.array(z.object({
    origin: z.enum(["feed", "archive"]),
    half: z.enum(["evening", "morning"]).optional(),
    routes: z.array(z.string()).nullable(),
    from: z.number(),
    to: z.number(),
  })),
});

/** Joins the spans that have one origin and the same lines. */
export function joinCoverage(spans: readonly StoredCoverage[]): StoredCoverage[] {
  const alike = Map.groupBy(
    spans,
    ({ origin, half, routes }) => JSON.stringify([origin, half, routes]),
  );
  return [...alike.values()].flatMap((group) => {
    return joinSpans(group).map((span) => ({ ...group[0], ...span }));
  });
}

/** Keeps of the halves only what both claim. */
export function wholeCoverage(spans: readonly StoredCoverage[]): StoredCoverage[] {
  const halves = Map.groupBy(spans.filter(({ half }) => half), ({ routes }) => `${routes}`);
  const nights = [...halves.values()].flatMap((group) => {
    const [evenings, mornings] = ["evening", "morning"]
      .map((wanted) => joinSpans(group.filter(({ half }) => half === wanted)));
    const { origin, routes } = group[0];
    return intersectSpans(evenings, mornings).map((span) => ({ origin, routes, ...span }));
  });
  return joinCoverage([...spans.filter(({ half }) => !half), ...nights]);
}

/** Whether one file's recording and another's archive speak of the same time. */
export function originsOverlap(files: readonly CoverageFile[]): boolean {
  const spansOf = (some: readonly CoverageFile[], wanted: Origin): TimeSpan[] =>
    joinSpans(some.flatMap(({ spans }) => spans).filter(({ origin }) => origin === wanted));
  return files.some((file) => {
    const others = files.filter((other) => other !== file);
    return intersectSpans(spansOf([file], "archive"), spansOf(others, "feed")).length > 0;
  });
}

/** Cuts spans at the zone's midnights. */
export function coverageByDay(
  spans: readonly StoredCoverage[],
  zone: TimeZone,
): Map<CalendarDay, StoredCoverage[]> {
  const pieces: StoredCoverage[] = [];
  for (const span of joinCoverage(spans)) {
    for (let day = zone.dayOf(span.from); zone.instantAt(day * DAY) < span.to; day++) {
      const from = Math.max(span.from, zone.instantAt(day * DAY));
      pieces.push({ ...span, from, to: Math.min(span.to, zone.instantAt((day + 1) * DAY)) });
    }
  }
  return Map.groupBy(pieces, ({ from }) => zone.dayOf(from));
}
