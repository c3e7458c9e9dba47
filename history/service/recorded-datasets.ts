import { type CalendarDay, formatDay } from "../../domain/calendar-day.ts";
import { notFound } from "../../domain/errors.ts";
import { Headways } from "../../domain/headways.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { DAY } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { Dataset, DatasetSource } from "../../otp/store/dataset.ts";
import { openVisitFiles } from "../../otp/store/score-visits.ts";
import type { DailyArchive } from "../../transit/city/archive.ts";
import type { City } from "../../transit/city/city.ts";
import type { Directory } from "../../transit/places/directory.ts";
import { platformNamed } from "../../transit/realtime/find-trip.ts";
import type { Line } from "../../transit/timetable/network.ts";
import { routeIdsOf } from "../history-context.ts";
import type { HistoryStore } from "../store/history-store.ts";
import { measureLine } from "./measure-line.ts";
import { atStation, ServiceReader } from "./service-reader.ts";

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
  const directory = await city.directory(city.agencies[0], work);
  const network = directory.ok ? directory.value.network : undefined;
  const platforms = network?.platforms ?? [];
  const lines = network?.lines ?? [];
  const isArchived = coverage.some(({ origin }) => origin === "archive");
  return await openVisitFiles(store.engine, {
    id: city.code,
    name: nameOf(city),
    timezone: timezone ?? network?.zone.name ?? "UTC",
    days: days.map((day, at) => ({ day, path: paths[at] })),
    held,
    stopNames: Object.fromEntries(platforms.map(({ id, station }) => [id, station.name])),
    routeLabels: new Map(lines.map((line) => [line.id, labelOf(line)])),
    recordedHeadways: directory.ok
      ? headwaysOf(store, city.code, directory.value, work)
      : () => Promise.resolve(directory),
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

/** The very headways of `get_service_history` at each station. */
function headwaysOf(
  store: HistoryStore,
  city: string,
  directory: Directory,
  work: Work,
): Dataset["recordedHeadways"] {
  const { network, lines } = directory;
  return (routeId, stops, days, { from, before } = { from: 0, before: DAY }) =>
    store.withEngine(city, async (files, database) => {
      const own = network.lineOfRoute(routeId);
      const line = own && lines.base(own);
      const reader = new ServiceReader(
        files,
        database,
        directory,
        line ? routeIdsOf({ directory }, line) : [routeId],
      );
      const tallies = new Map<string, Headways>();
      const tallyAt = (direction: number, stationId = ""): Headways =>
        getOrInsert(tallies, `${direction} ${stationId}`, () => new Headways());
      for (const day of days) {
        const [start, end] = [from, before > from ? before : before + DAY].map((time) =>
          network.zone.instantAt(day * DAY + time)
        );
        const service = (await reader.around(day, [{ from: start, to: end }])).get(
          line?.feedId ?? routeId,
        );
        if (service) measureLine(atStation(service), tallyAt);
      }
      return ok(
        stops.map(({ stopId, directionId }) =>
          tallyAt(Number(directionId ?? -1), platformNamed(stopId, network)?.station.feedId)
        ),
      );
    }, work.signal);
}
