import { z } from "zod";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Coverage } from "../../domain/coverage.ts";
import { intersectSpans, joinSpans, type TimeSpan } from "../../domain/time-span.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import { DAY, HOUR } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { Listing } from "./day-files.ts";

/** Headway's own reading of a feed, or a public archive's. */
export type Origin = "feed" | "archive";

export interface StoredCoverage extends Coverage {
  origin: Origin;
  /** Where two days' archives share a night's trains, each claims half. Only both make it covered. */
  half?: "evening" | "morning";
  /**
   * An archive's coverage is written before its visits, and holds only once the day has visits of this
   * stamp or later. Days imported without it lack stops whose predictions were stale.
   */
  visitsStamp?: number;
}

export interface CoverageFile {
  timeZone: string;
  spans: StoredCoverage[];
}

const coverageFileSchema: z.ZodType<CoverageFile> = z.object({
  timeZone: z.string(),
  spans: z.array(z.object({
    origin: z.enum(["feed", "archive"]),
    half: z.enum(["evening", "morning"]).optional(),
    visitsStamp: z.number().optional(),
    routes: z.array(z.string()).nullable(),
    from: z.number(),
    to: z.number(),
  })),
});

/** The small hours until this are mostly run by the service day before. */
const NIGHT_ENDS_SECONDS = 4 * HOUR;
const zones = new Map<string, TimeZone>();

/** Undefined when it is damaged. */
export function parseCoverage(text: string): CoverageFile | undefined {
  try {
    return coverageFileSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A calendar day's spans, less those whose visits are not held, as when a day's files were deleted. */
export function backedByVisits(
  day: CalendarDay,
  files: readonly CoverageFile[],
  visits: Listing,
): StoredCoverage[] {
  if (files.length === 0) return [];
  const zone = getOrInsert(zones, files[0].timeZone, () => new TimeZone(files[0].timeZone));
  const spans = files.length === 1
    ? files[0].spans
    : joinCoverage(files.flatMap((file) => file.spans));
  return spans.flatMap((span) => {
    const { origin, half, from, to, visitsStamp = 0 } = span;
    const owner = half ? zone.dayOf(from + (half === "morning" ? DAY : -DAY) / 2) : day;
    if (!((visits.get(owner)?.at(-1)?.stamp ?? -1) >= visitsStamp)) return [];
    const lacksNight = origin === "feed" && !visits.has(day - 1) &&
      from === zone.instantAt(day * DAY);
    if (!lacksNight) return span;
    return from + NIGHT_ENDS_SECONDS < to ? { ...span, from: from + NIGHT_ENDS_SECONDS } : [];
  });
}

/** Joins the spans that have one origin and the same lines. */
export function joinCoverage(spans: readonly StoredCoverage[]): StoredCoverage[] {
  const alike = Map.groupBy(
    spans,
    ({ origin, half, routes, visitsStamp }) =>
      `${origin} ${half} ${visitsStamp} ${routes && routes.join("\n")}`,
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
