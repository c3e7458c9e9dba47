import { type CalendarDay, type DayRange, daysFrom } from "../../domain/calendar-day.ts";
import { coveredSpans } from "../../domain/coverage.ts";
import { ok, type Result } from "../../domain/result.ts";
import { subtractSpans } from "../../domain/time-span.ts";
import { DAY } from "../../lib/clock.ts";
import { STAND_IN } from "../store/day-files.ts";
import type { ArchiveTarget } from "./import-archives.ts";

/**
 * The days that are neither imported nor recorded in full, newest first. So is one that an earlier
 * release imported, or that was imported without a timetable which is now at hand.
 */
export function lackingDays(
  { id, networks, archive, store }: ArchiveTarget,
  days: DayRange,
): Promise<Result<CalendarDay[]>> {
  const [{ zone }] = networks;
  return store.withFiles(id, async (files) => {
    const coverage = await files.coverage(days);
    const imported = new Set(
      coverage.filter(({ visitsStamp }) => visitsStamp).map(({ from }) => zone.dayOf(from)),
    );
    const withCoverage = await files.list("coverage");
    // A day's file also speaks for the hours on either side of it, which are kept with those days.
    const lostANight = (day: CalendarDay): boolean =>
      [day - 1, day + 1].some((next) =>
        next >= days.from && next <= days.to && !withCoverage.has(next)
      );
    const recorded = archive.feeds.map((lines) =>
      coveredSpans(coverage.filter(({ origin }) => origin === "feed"), lines)
    );
    const lacking: CalendarDay[] = [];
    for (const day of daysFrom(days).reverse()) {
      const whole = [{ from: zone.instantAt(day * DAY), to: zone.instantAt((day + 1) * DAY) }];
      if (recorded.every((spans) => subtractSpans(whole, spans).length === 0)) continue;
      const isUnmatched = (await files.scheduleFile(day))?.extension === STAND_IN &&
        networks.some(({ calendar }) => calendar.covers(day));
      if (!imported.has(day) || isUnmatched || lostANight(day)) lacking.push(day);
    }
    return ok(lacking);
  });
}
