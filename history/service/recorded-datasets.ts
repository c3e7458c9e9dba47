import { type CalendarDay, formatDay } from "../../domain/calendar-day.ts";
import { coveredSpans } from "../../domain/coverage.ts";
import { notFound } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { joinSpans, subtractSpans, type TimeSpan } from "../../domain/time-span.ts";
import type { Work } from "../../domain/work.ts";
import type { Dataset, DatasetSource } from "../../otp/store/dataset.ts";
import { openVisitFiles } from "../../otp/store/score-visits.ts";
import type { DailyArchive } from "../../transit/city/archive.ts";
import type { City } from "../../transit/city/city.ts";
import type { Line } from "../../transit/timetable/network.ts";
import type { StoredCoverage } from "../store/coverage-file.ts";
import type { HistoryStore } from "../store/history-store.ts";

export async function recordedDatasets(
  store: HistoryStore,
  cities: readonly City[],
  archives: ReadonlyMap<string, DailyArchive>,
): Promise<DatasetSource[]> {
  const sources = await Promise.all(cities.map(async (city) => {
    const days = await store.days(city.code);
    if (days.ok && days.value.length === 0) return [];
    // While the store cannot be read, the city is listed, and opening it says what is wrong.
    const source: DatasetSource = {
      id: city.code,
      kind: "history",
      isPublic: true,
      outline: days.ok
        ? { name: nameOf(city), first: days.value[0], last: days.value.at(-1)! }
        : undefined,
      open: (work, needs) => openCity(store, city, archives.get(city.code)?.name, work, needs),
    };
    return [source];
  }));
  return sources.flat();
}

function nameOf(city: City): string {
  return `${city.name}, as recorded`;
}

/** The name that its id does not already give. */
function labelOf({ id, shortName, longName }: Line): string | undefined {
  return [shortName, longName].find((name) => name && name !== id);
}

async function openCity(
  store: HistoryStore,
  city: City,
  archiveName: string | undefined,
  work: Work,
  needs: (day: CalendarDay) => boolean = () => true,
): Promise<Result<Dataset>> {
  const found = await store.withEngine(city.code, async (files, database) => {
    const held = [...(await files.list("visits")).keys()];
    if (held.length === 0) return notFound(`${city.name} has no history yet.`);
    // Even an answer about no trips reads its columns from some file.
    const days = held.some(needs) ? held.filter(needs) : held.slice(-1);
    return ok({
      held,
      days,
      paths: await files.visitPaths(database, days),
      coverage: await files.coverage({ from: -Infinity, to: Infinity }),
      timezone: await files.timeZone(),
    });
  }, work.signal);
  if (!found.ok) return found;
  const { held, days, paths, coverage, timezone } = found.value;
  // Names are a nicety here, so a timetable that cannot be had does not stop the answer.
  const network = await city.agencies[0].timetable(work);
  const platforms = network.ok ? [...network.value.platformsById.values()] : [];
  const lines = network.ok ? network.value.lines : [];
  const isArchived = coverage.some(({ origin }) => origin === "archive");
  return await openVisitFiles(store.engine, {
    id: city.code,
    name: nameOf(city),
    timezone: timezone ?? (network.ok ? network.value.zone.name : "UTC"),
    days: days.map((day, at) => ({ day, path: paths[at] })),
    held,
    stopNames: Object.fromEntries(platforms.map(({ id, station }) => [id, station.name])),
    routeLabels: new Map(lines.map((line) => [line.id, labelOf(line)])),
    coverageGaps: coverageGapsIn(coverage),
    warnings: [
      `Times are inferred from live feeds${
        isArchived && archiveName ? `, in part as recorded by ${archiveName}` : ""
      }, on ${held.length} of the ${held.at(-1)! - held[0] + 1} days from ${formatDay(held[0])} ` +
      `to ${formatDay(held.at(-1)!)}. These are not the agency's own figures.`,
      "Only trips that matched the timetable of their day can be scored, and trips that never " +
      "ran are not seen. For waits, which need no timetable, use get_service_history.",
    ],
  }, work);
}

/** Whenever any feed that was ever covered was not. */
function coverageGapsIn(coverage: readonly StoredCoverage[]): TimeSpan[] {
  const all = joinSpans(coverage);
  if (all.length === 0) return [];
  const whole = [{ from: all[0].from, to: all.at(-1)!.to }];
  const feeds = new Map(coverage.map(({ routes }) => [`${routes}`, routes ?? []]));
  return joinSpans(
    [...feeds.values()].flatMap((routes) => subtractSpans(whole, coveredSpans(coverage, routes))),
  );
}
