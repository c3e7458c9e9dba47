import { basename } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Database } from "../../db/database.ts";
import type { WriteFile } from "../../db/scratch.ts";
import type { Storage } from "../../db/storage.ts";
import { type CalendarDay, type DayRange, formatDay } from "../../domain/calendar-day.ts";
import type { Schedule, Timetable } from "../../domain/schedule.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { getOrInsert } from "../../lib/collections.ts";
import {
  backedByVisits,
  coverageByDay,
  type CoverageFile,
  joinCoverage,
  originsOverlap,
  parseCoverage,
  type StoredCoverage,
  wholeCoverage,
} from "./coverage-file.ts";
import {
  type DayFile,
  EXTENSIONS,
  filesByDay,
  folderOf,
  type Listing,
  newKey,
  STAND_IN,
} from "./day-files.ts";
import { mergeVisitFiles } from "./visit-file.ts";

/** A day with more parts is merged before it ends, since a reader has to fetch them all. */
const MOST_PARTS = 30;
const FILES_AT_ONCE = 8;

// A key names one content for ever, in any blob store.
const coverageRead = new LRUCache<string, CoverageFile>({ max: 1500 });
const schedulesRead = new LRUCache<string, Schedule>({ maxSize: 25_000_000 });

type Kind = keyof typeof EXTENSIONS;

/**
 * One agency's files, for the length of one task. A merge adds its result before it removes its
 * sources, and merging a visit with itself changes nothing, so writers need no lock.
 */
export class AgencyFiles {
  /** The coverage and schedules that could not be read, and were passed over. */
  readonly damaged = new Map<string, CalendarDay>();
  readonly #listings = new Map<Kind, Promise<Listing>>();
  readonly #limit = pLimit(FILES_AT_ONCE);

  constructor(readonly id: string, private readonly storage: Storage, private fresh: boolean) {}

  list(kind: Kind): Promise<Listing> {
    return getOrInsert(
      this.#listings,
      kind,
      async () =>
        filesByDay(await this.storage.blobs.list(folderOf(this.id, kind), this.fresh), kind),
    );
  }

  /** A stamp that outranks the day's other parts, even if the clock has gone back. */
  async nextStamp(kind: Kind, day: CalendarDay): Promise<number> {
    return Math.max(Date.now(), ((await this.list(kind)).get(day)?.at(-1)?.stamp ?? 0) + 1);
  }

  async add(
    kind: Kind,
    day: CalendarDay,
    write: WriteFile,
    stamp?: number,
    extension: string = EXTENSIONS[kind],
  ): Promise<void> {
    const key = newKey(
      folderOf(this.id, kind),
      day,
      stamp ?? await this.nextStamp(kind, day),
      extension,
    );
    await this.storage.scratch.lend(async (path) => {
      await write(path);
      await this.storage.blobs.put(key, path);
    });
    this.#listings.delete(kind);
  }

  async addCoverage(spans: readonly StoredCoverage[], zone: TimeZone): Promise<void> {
    for (const [day, ofDay] of coverageByDay(spans, zone)) {
      await this.add("coverage", day, writeCoverage({ timeZone: zone.name, spans: ofDay }));
    }
  }

  /** Only what the visits that are held bear out. */
  async coverage({ from, to }: DayRange): Promise<StoredCoverage[]> {
    const [listing, visits] = await Promise.all([this.list("coverage"), this.list("visits")]);
    const days = await Promise.all(
      [...listing].filter(([day]) => day >= from && day <= to).map(async ([day, files]) =>
        backedByVisits(day, [...(await this.#readCoverage(files)).values()], visits)
      ),
    );
    return wholeCoverage(days.flat());
  }

  /** Undefined while nothing has been recorded. */
  async timeZone(): Promise<string | undefined> {
    const newest = [...(await this.list("coverage")).values()].flat().slice(-3);
    return [...(await this.#readCoverage(newest)).values()].at(-1)?.timeZone;
  }

  /** The first that was kept from a timetable in force, or else the first stand-in. */
  async scheduleFile(day: CalendarDay): Promise<DayFile | undefined> {
    const files = (await this.list("schedule")).get(day) ?? [];
    return files.find(({ extension }) => extension !== STAND_IN) ?? files[0];
  }

  async schedule(day: CalendarDay): Promise<Schedule | undefined> {
    const file = await this.scheduleFile(day);
    if (!file || schedulesRead.has(file.key)) return file && schedulesRead.get(file.key);
    const packed = await Deno.readFile(await this.storage.blobs.localPath(file.key));
    try {
      const text = new TextDecoder().decode(gunzipSync(packed));
      schedulesRead.set(file.key, JSON.parse(text), { size: text.length });
      return schedulesRead.get(file.key) ?? JSON.parse(text);
    } catch {
      this.damaged.set(basename(file.key), day);
    }
  }

  /** Keeps a day's schedule for good. Only a stand-in is ever replaced, by the timetable in force. */
  async keepSchedule(day: CalendarDay, timetable: Timetable): Promise<void> {
    const kept = await this.scheduleFile(day);
    const isInForce = timetable.covers(day);
    if (kept && !(kept.extension === STAND_IN && isInForce)) return;
    const write: WriteFile = (path) =>
      Deno.writeFile(path, gzipSync(JSON.stringify(timetable.scheduleOn(day))));
    await this.add("schedule", day, write, undefined, isInForce ? undefined : STAND_IN);
    if (kept) await this.#remove([kept]);
  }

  /** One file on this machine for each of the days that has visits, with no visit twice. */
  async visitPaths(database: Database, days: readonly CalendarDay[]): Promise<string[]> {
    const listing = await this.list("visits");
    const wanted = days.map((day) => listing.get(day)).filter((files) => files !== undefined);
    const fetched = await Promise.all(wanted.map((files) => this.#localPaths(files)));
    const paths: string[] = [];
    for (const [at, files] of wanted.entries()) {
      const merge: WriteFile = (path) => this.#mergeVisits(database, files, path);
      paths.push(
        files.length > 1 ? await this.storage.scratch.derived(fetched[at], merge) : fetched[at][0],
      );
    }
    return paths;
  }

  mergeCrowded(database: Database): Promise<void> {
    return this.merge(database, (_day, parts) => parts > MOST_PARTS);
  }

  async merge(
    database: Database,
    isDue: (day: CalendarDay, parts: number) => boolean,
  ): Promise<void> {
    this.fresh = true;
    this.#listings.clear();
    const isReady = (files: DayFile[]): boolean =>
      files.length > 1 && isDue(files[0].day, files.length);
    const read = await Promise.all(
      [...(await this.list("coverage")).values()].filter(isReady).map((files) =>
        this.#readCoverage(files)
      ),
    );
    const coverage = read.map((sound) => ({ files: [...sound.keys()], parts: [...sound.values()] }))
      .filter(({ files }) => files.length > 1);
    // An archive may file a night's trains under another day than the recorder did.
    const contested = coverage.filter(({ parts }) => originsOverlap(parts))
      .flatMap(({ files: [{ day }] }) => [day - 1, day, day + 1]);
    for (const [day, files] of await this.list("visits")) {
      if (!isReady(files) && !contested.includes(day)) continue;
      await this.#replace("visits", files, (path) => this.#mergeVisits(database, files, path));
    }
    for (const { files, parts } of coverage) {
      const spans = joinCoverage(parts.flatMap((part) => part.spans));
      await this.#replace("coverage", files, writeCoverage({ ...parts.at(-1)!, spans }));
    }
  }

  /** Visits go first, so that no day is ever left looking like one without service. */
  async removeBefore(first: CalendarDay): Promise<void> {
    for (const kind of ["visits", "coverage", "schedule"] as const) {
      await this.#remove(
        [...(await this.list(kind)).values()].flat().filter(({ day }) => day < first),
      );
    }
    this.#listings.clear();
    const { derived } = this.storage;
    for (const key of await derived.list(folderOf(this.id, "summary"))) {
      if (basename(key) < formatDay(first)) await derived.remove(key);
    }
  }

  async #mergeVisits(database: Database, files: readonly DayFile[], path: string): Promise<void> {
    const { day } = files[0];
    const coverage = await this.coverage({ from: day - 1, to: day + 1 });
    const covered = coverage.filter(({ origin }) => origin === "feed");
    await mergeVisitFiles(database, await this.#localPaths(files), covered, path);
  }

  /** The result keeps its newest source's stamp, so that a part written meanwhile outranks it. */
  async #replace(kind: Kind, files: readonly DayFile[], write: WriteFile): Promise<void> {
    const { day, stamp } = files.at(-1)!;
    await this.add(kind, day, write, stamp);
    await this.#remove(files);
    this.#listings.delete(kind);
  }

  async #remove(files: readonly DayFile[]): Promise<void> {
    await this.#limit.map(files, ({ key }) => this.storage.blobs.remove(key));
  }

  #localPaths(files: readonly DayFile[]): Promise<string[]> {
    return this.#limit.map(files, ({ key }) => this.storage.blobs.localPath(key));
  }

  /** A damaged file covers nothing, so its day is a coverage gap and is fetched again. */
  async #readCoverage(files: readonly DayFile[]): Promise<Map<DayFile, CoverageFile>> {
    const sound = new Map<DayFile, CoverageFile>();
    for (const file of files) {
      const content = coverageRead.get(file.key) ??
        parseCoverage(
          await this.#limit(async () =>
            Deno.readTextFile(await this.storage.blobs.localPath(file.key))
          ),
        );
      if (!content) {
        this.damaged.set(basename(file.key), file.day);
        continue;
      }
      coverageRead.set(file.key, content);
      sound.set(file, content);
    }
    return sound;
  }
}

function writeCoverage(file: CoverageFile): WriteFile {
  return (path) => Deno.writeTextFile(path, JSON.stringify(file));
}
