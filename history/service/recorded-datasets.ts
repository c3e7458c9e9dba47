import type { CalendarDay } from "../../domain/calendar-day.ts";
import { type Coverage, coveredSpans } from "../../domain/coverage.ts";
import { notFound } from "../../domain/errors.ts";
import { Headways } from "../../domain/headways.ts";
import { dayWords, forModel, say, sentences } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { warning } from "../../domain/warning.ts";
import type { Work } from "../../domain/work.ts";
import { DAY } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { Dataset, DatasetSource, DayTest } from "../../otp/store/dataset.ts";
import { openVisitFiles, type PromisedOnDay } from "../../otp/store/score-visits.ts";
import type { DailyArchive } from "../../transit/city/archive.ts";
import type { Directory } from "../../transit/places/directory.ts";
import { platformNamed } from "../../transit/realtime/find-trip.ts";
import type { Line } from "../../transit/timetable/network.ts";
import { routeIdsOf } from "../history-context.ts";
import { nameOfRecorded, type RecordedAgency } from "../recorded-agency.ts";
import type { AgencyFiles } from "../store/agency-files.ts";
import { STAND_IN } from "../store/day-files.ts";
import type { HistoryStore } from "../store/history-store.ts";
import { measureLine } from "./measure-line.ts";
import { atStation, ServiceReader } from "./service-reader.ts";

export async function recordedDatasets(
  store: HistoryStore,
  agencies: readonly RecordedAgency[],
  archives: ReadonlyMap<string, DailyArchive>,
): Promise<DatasetSource[]> {
  const sources = await Promise.all(agencies.map(async (recorded): Promise<DatasetSource[]> => {
    const { id, city } = recorded;
    const days = await store.days(id);
    // While the store cannot be read, each city is listed, and opening it says what is wrong.
    if (days.ok ? days.value.length === 0 : id !== city.code) return [];
    return [{
      id,
      kind: "history",
      isPublic: true,
      outline: days.ok
        ? { name: nameOf(recorded), first: days.value[0], last: days.value.at(-1)! }
        : undefined,
      open: (work, needs) => openRecorded(store, recorded, archives.get(id)?.name, work, needs),
    }];
  }));
  return sources.flat();
}

function nameOf(recorded: RecordedAgency): string {
  return `${nameOfRecorded(recorded)}, as recorded`;
}

/** The name that its id does not already give. */
function labelOf({ feedId, shortName, longName }: Line): string | undefined {
  return [shortName, longName].find((name) => name && name !== feedId);
}

async function openRecorded(
  store: HistoryStore,
  recorded: RecordedAgency,
  archiveName: string | undefined,
  work: Work,
  needs: DayTest = () => true,
): Promise<Result<Dataset>> {
  const { id, city, agency } = recorded;
  const found = await store.withEngine(id, async (files, database) => {
    const held = [...(await files.list("visits")).keys()];
    if (held.length === 0) return notFound(`${nameOfRecorded(recorded)} has no history yet.`);
    // Even an answer about no trips reads its columns from some file.
    const needed = held.filter((day) => needs(day, held.at(-1)!));
    const days = needed.length > 0 ? needed : held.slice(-1);
    const coverage = await files.coverage({ from: days[0], to: days.at(-1)! + 1 });
    return ok({
      held,
      days,
      paths: await files.visitPaths(database, days),
      coverage,
      promised: await Promise.all(days.map((day) => promisedOn(files, day, coverage))),
      timezone: await files.timeZone(),
    });
  }, work.signal);
  if (!found.ok) return found;
  const { held, days, paths, coverage, promised, timezone } = found.value;
  // Names are a nicety here, so a timetable that cannot be had does not stop the answer.
  const directory = await city.directory(agency, work);
  const network = directory.ok ? directory.value.network : undefined;
  const platforms = network?.platforms ?? [];
  const lines = network?.lines ?? [];
  const isArchived = coverage.some(({ origin }) => origin === "archive");
  return await openVisitFiles(store.engine, {
    id,
    name: nameOf(recorded),
    timezone: timezone ?? network?.zone.name ?? "UTC",
    days: days.map((day, at) => ({ day, path: paths[at], promised: promised[at] })),
    held,
    stopNames: Object.fromEntries(platforms.map(({ feedId, station }) => [feedId, station.name])),
    routeLabels: new Map(lines.map((line) => [line.feedId, labelOf(line)])),
    recordedHeadways: directory.ok
      ? headwaysOf(store, recorded, directory.value, work)
      : () => Promise.resolve(directory),
    warnings: [
      warning(
        "method",
        sentences(
          say`Times are inferred from live feeds${
            isArchived && archiveName ? `, in part as recorded by ${archiveName}` : ""
          }, on ${held.length} of the ${held.at(-1)! - held[0] + 1} days from ${
            dayWords(held[0])
          } to ${dayWords(held.at(-1)!)}.`,
          "These are not the agency's own figures.",
        ),
      ),
      warning(
        "method",
        sentences(
          "Only trips that matched the timetable of their day can be scored.",
          forModel("For waits, which need no timetable, use get_service_history."),
        ),
      ),
    ],
  }, work);
}

/** A trip that was due while nobody was recording is neither scheduled nor missing. */
async function promisedOn(
  files: AgencyFiles,
  day: CalendarDay,
  all: readonly Coverage[],
): Promise<PromisedOnDay | undefined> {
  const file = await files.scheduleFile(day);
  if (!file || file.extension === STAND_IN) return undefined;
  const coverage = all.filter(({ from, to }) => to > (day - 1) * DAY && from < (day + 2) * DAY);
  return {
    version: JSON.stringify([
      file.key,
      coverage.map((
        { from, to, routes },
      ) => [Math.max(from, (day - 1) * DAY), Math.min(to, (day + 2) * DAY), routes]),
    ]),
    async read() {
      const { patterns = [], origin = 0 } = await files.schedule(day) ?? {};
      return patterns.flatMap(({ routeId, lineId, direction, stopIds, timings, trips }) => {
        const covered = coveredSpans(coverage, [routeId, lineId]);
        return trips.id.map((id, at) => {
          const departure = origin + trips.start[at];
          const arrival = departure + timings[trips.timing[at]].at(-2)!;
          return {
            id,
            day,
            filedDay: day,
            routeId,
            direction,
            departure,
            arrival,
            timepoints: stopIds.length,
            sheet: 1,
          };
        }).filter(({ departure, arrival }) =>
          covered.some(({ from, to }) => from <= departure && arrival <= to)
        );
      });
    },
  };
}

/** The very headways of `get_service_history` at each station. */
function headwaysOf(
  store: HistoryStore,
  { id, agency }: RecordedAgency,
  directory: Directory,
  work: Work,
): Dataset["recordedHeadways"] {
  const { network, lines } = directory;
  return (routeId, stops, days, { from, before } = { from: 0, before: DAY }) =>
    store.withEngine(id, async (files, database) => {
      const own = network.lineOfRoute(routeId);
      const line = own && lines.base(own);
      const reader = new ServiceReader(
        files,
        database,
        { agency, directory },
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
