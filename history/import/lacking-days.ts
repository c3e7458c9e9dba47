import { type CalendarDay, type DayRange, formatDay } from "../../domain/calendar-day.ts";
import { coveredSpans } from "../../domain/coverage.ts";
import { notFound, unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { intersectSpans, secondsIn } from "../../domain/time-span.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import type { Download } from "../../transit/feeds/download.ts";
import type { ArchiveFile, ArchiveTarget } from "./import-archives.ts";

const DOWNLOAD_MS = 5 * MINUTE * 1000;

/** The files of the days that are neither imported nor recorded without a coverage gap, newest first. */
export async function lackingDays(
  { city, network: { zone }, archive, store }: ArchiveTarget,
  days: DayRange,
  download: Download,
): Promise<Result<ArchiveFile[]>> {
  const coverage = await store.coverage(city, days);
  if (!coverage.ok) return coverage;
  const archived = coveredSpans(
    coverage.value.filter(({ origin }) => origin === "archive"),
    archive.feeds.flat(),
  );
  const covered = archive.feeds.map((lines) => coveredSpans(coverage.value, lines));
  const isLacking = (day: CalendarDay): boolean => {
    const whole = [{ from: zone.instantAt(day * DAY), to: zone.instantAt((day + 1) * DAY) }];
    return intersectSpans(archived, whole).length === 0 &&
      covered.some((spans) => secondsIn(intersectSpans(spans, whole)) < secondsIn(whole));
  };
  const all = Array.from({ length: days.to - days.from + 1 }, (_, back) => days.to - back);
  return ok(
    all.filter(isLacking).map((day) => ({
      name: formatDay(day),
      day,
      async read() {
        const reply = await download({ url: archive.urlOf(day), totalMs: DOWNLOAD_MS });
        if (reply.ok) return reply;
        const reason = reply.error.reason.replace("the agency", archive.name);
        return reply.error.status === 404 ? notFound(reason) : unavailable(reason);
      },
    })),
  );
}
