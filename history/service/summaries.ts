// Each calendar day is summarised once, and kept beside its visits.
import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { StoreFault } from "../../db/blob-store.ts";
import { type CalendarDay, formatDay } from "../../domain/calendar-day.ts";
import { cancelled } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Timetable } from "../../domain/schedule.ts";
import { unlessCancelled } from "../../domain/work.ts";
import { unique } from "../../lib/collections.ts";
import { packColumns, readColumns } from "../../lib/column-file.ts";
import { isFileFault } from "../../lib/thrown.ts";
import { mapInTurns } from "../../lib/turns.ts";
import { timetableOf } from "../../transit/places/schedule.ts";
import type { HistoryContext } from "../history-context.ts";
import type { AgencyFiles } from "../store/agency-files.ts";
import { folderOf } from "../store/day-files.ts";
import { type DayRuns, packDayRuns, unpackDayRuns } from "./day-runs.ts";
import { hoursOf } from "./period.ts";
import { ServiceReader } from "./service-reader.ts";
import {
  type LineSummary,
  packSummary,
  summarise,
  SUMMARY_VERSION,
  unpackSummary,
} from "./summarise.ts";

export type Source = Pick<HistoryContext, "store" | "id" | "agency" | "directory" | "work">;
type Lines = ReadonlyMap<string, LineSummary>;

export interface SummaryFile {
  day: CalendarDay;
  /** Named for the files and the version that make it. */
  key: string;
  /** None of those files is about to be merged, so it is worth keeping. */
  isSettled: boolean;
}

/** The column of running times, beside each line's own. No line has this id. */
const RUNS = "\n";

/** What a summary's views and names cost beyond its bytes. */
const OVERHEAD_BYTES = 12_000;
const opened = new LRUCache<string, { summary: LineSummary; size: number }>({
  maxSize: 64_000_000,
  sizeCalculation: ({ size }) => size,
});
const linesIn = new LRUCache<string, string[]>({ max: 2000 });
/** Summarising holds three days of a whole network in memory. */
const inTurn = pLimit(1);

/** Hands over each day's summary of these lines, or of all. It makes those that are not kept yet. */
export async function eachSummary(
  source: Source,
  days: readonly CalendarDay[],
  lineIds: readonly string[] | undefined,
  take: (lines: Lines) => void,
): Promise<Result<void>> {
  const files = await summaryFiles(source, days);
  if (!files.ok) return files;
  const lacking: SummaryFile[] = [];
  for (const file of files.value) {
    if (source.work.signal?.aborted) return cancelled();
    const lines = fromMemory(file, lineIds) ?? await fromStore(source, file, lineIds);
    if (lines) await mapInTurns([lines], take);
    else lacking.push(file);
  }
  return await summariseDays(source, lacking, lineIds, take);
}

/** A settled day's running times. A process that is about to end does not stop to summarise it. */
export async function dayRuns(source: Source, file: SummaryFile): Promise<DayRuns | undefined> {
  async function kept(): Promise<DayRuns | undefined> {
    const path = await source.store.storage.derived.localPath(file.key);
    try {
      return unpackDayRuns(readColumns(path!, (id) => id === RUNS).columns[RUNS] as Uint8Array);
    } catch {
      return undefined;
    }
  }
  const runs = await kept();
  if (runs || source.work.isOneOff) return runs;
  await summariseDays(source, [file], [], () => {});
  return await kept();
}

/** So that no question has to wait for it. */
export async function summariseSettledDays(source: Source): Promise<Result<void>> {
  const days = await source.store.days(source.id);
  const files = days.ok ? await summaryFiles(source, days.value) : days;
  if (!files.ok) return files;
  const kept = new Set(await source.store.storage.derived.list(folderOf(source.id, "summary")));
  return await summariseDays(
    source,
    files.value.filter(({ key, isSettled }) => isSettled && !kept.has(key)),
    [],
    () => {},
  );
}

export function summaryFiles(
  { store, id, agency, directory: { network } }: Source,
  days: readonly CalendarDay[],
): Promise<Result<SummaryFile[]>> {
  const timetable = timetableOf(network, agency.lineKnowledge);
  return store.withFiles(id, async (files) => {
    const [visits, coverage] = await Promise.all([files.list("visits"), files.list("coverage")]);
    const around = unique(days.flatMap((day) => [day - 1, day, day + 1])).filter((day) =>
      visits.has(day)
    );
    // An earlier release kept no schedules. A server that may only read goes by today's timetable.
    await keepSchedules(files, around, timetable);
    const schedules = await files.list("schedule");
    return ok(days.map((day) => {
      const parts = [day - 1, day, day + 1].flatMap((each) =>
        [visits, coverage, schedules].map((kind) => kind.get(each) ?? [])
      );
      const today = schedules.has(day)
        ? ""
        : `${network.calendar.first} ${network.calendar.last} ${network.patterns.length}`;
      const name = createHash("sha256").update(`${today} ${parts.flat().map(({ key }) => key)}`)
        .digest("hex").slice(0, 16);
      return {
        day,
        key: `${folderOf(id, "summary")}/${formatDay(day)}.v${SUMMARY_VERSION}-${name}.bin`,
        // Schedules are never merged.
        isSettled: parts.every((own, at) => own.length <= 1 || at % 3 === 2),
      };
    }));
  });
}

async function keepSchedules(
  files: AgencyFiles,
  days: readonly CalendarDay[],
  timetable: Timetable,
): Promise<void> {
  try {
    for (const day of days) await files.keepSchedule(day, timetable);
  } catch (thrown) {
    if (!(thrown instanceof StoreFault) && !isFileFault(thrown)) throw thrown;
  }
}

function fromMemory(
  { key }: SummaryFile,
  lineIds: readonly string[] | undefined,
): Lines | undefined {
  const wanted = linesIn.get(key)?.filter((id) => lineIds?.includes(id) ?? true);
  const found = wanted?.map((id) => [id, opened.get(`${key} ${id}`)?.summary!] as const);
  return found?.every(([, summary]) => summary) ? new Map(found) : undefined;
}

/** Undefined when it is absent or damaged. */
async function fromStore(
  { store }: Source,
  file: SummaryFile,
  lineIds: readonly string[] | undefined,
): Promise<Lines | undefined> {
  const path = file.isSettled ? await store.storage.derived.localPath(file.key) : undefined;
  if (!path) return undefined;
  try {
    const { about, columns } = readColumns<string[]>(
      path,
      (id) => id !== RUNS && (lineIds?.includes(id) ?? true),
    );
    return remember(file, about, Object.entries(columns as Record<string, Uint8Array>));
  } catch {
    return undefined;
  }
}

function remember(
  { key }: SummaryFile,
  all: string[],
  packed: readonly (readonly [string, Uint8Array])[],
): Lines {
  linesIn.set(key, all);
  return new Map(packed.map(([id, bytes]) => {
    const summary = unpackSummary(bytes);
    opened.set(`${key} ${id}`, { summary, size: bytes.length + OVERHEAD_BYTES });
    return [id, summary];
  }));
}

/** Another question may have made some of them while this one waited its turn. */
function summariseDays(
  source: Source,
  lacking: SummaryFile[],
  lineIds: readonly string[] | undefined,
  take: (lines: Lines) => void,
): Promise<Result<void>> {
  if (lacking.length === 0) return Promise.resolve(ok(undefined));
  const { store, id, directory, work } = source;
  const total = lacking.length;
  const summarising = inTurn(() =>
    store.withEngine(id, async (files, database) => {
      const reader = new ServiceReader(files, database, source);
      // A day leaves the list once it is done, since all this runs again if a file goes from under it.
      for (; lacking.length > 0; lacking.shift()) {
        const [file] = lacking;
        work.onProgress?.({ done: total - lacking.length, total, message: "Summarising days" });
        const made = lineIds?.length === 0
          ? undefined
          : fromMemory(file, lineIds) ?? await fromStore(source, file, lineIds);
        if (made) {
          take(made);
          continue;
        }
        const services = await reader.around(file.day, hoursOf(file.day, directory.network.zone));
        const packed = await mapInTurns(services, ([line, service]) =>
          [line, packSummary(summarise(service))] as const);
        if (file.isSettled) {
          const columns = Object.fromEntries([...packed, [RUNS, await packDayRuns(services)]]);
          await keep(source, file, packColumns([...services.keys()], columns));
        }
        take(remember(
          file,
          [...services.keys()],
          packed.filter(([line]) =>
            !file.isSettled || (lineIds?.includes(line) ?? true)
          ),
        ));
      }
      return ok(undefined);
    }, work.signal)
  );
  return unlessCancelled(summarising, work.signal);
}

async function keep(
  { store, id }: Source,
  { day, key }: SummaryFile,
  bytes: Uint8Array,
): Promise<void> {
  const { derived } = store.storage;
  const folder = folderOf(id, "summary");
  await derived.put(key, bytes);
  for (const other of await derived.list(folder)) {
    if (other !== key && other.startsWith(`${folder}/${formatDay(day)}.`)) {
      await derived.remove(other);
    }
  }
}
