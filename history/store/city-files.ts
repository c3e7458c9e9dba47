import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { type BlobStore, StoreFault } from "../../db/blob-store.ts";
import type { Database } from "../../db/database.ts";
import type { Scratch, WriteFile } from "../../db/scratch.ts";
import { type CalendarDay, type DayRange, formatDay, parseDay } from "../../domain/calendar-day.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { getOrInsert } from "../../lib/collections.ts";
import {
  coverageByDay,
  type CoverageFile,
  coverageFileSchema,
  joinCoverage,
  originsOverlap,
  type StoredCoverage,
  wholeCoverage,
} from "./coverage-file.ts";
import { mergeVisitFiles } from "./visit-file.ts";

/** A day with more parts is merged before it ends, since a reader has to fetch them all. */
const MOST_PARTS = 30;
const FILES_AT_ONCE = 8;

/** A key names one content for ever, on any blob store. */
const coverageRead = new LRUCache<string, CoverageFile>({ max: 400 });

type Listing = Map<CalendarDay, DayFile[]>;

/**
 * One city's files, for the length of one task. A merge adds its result before it removes its
 * sources, and merging a visit with itself changes nothing, so writers need no lock.
 */
export class CityFiles {
  readonly #listings = new Map<FileKind, Promise<Listing>>();
  readonly #limit = pLimit(FILES_AT_ONCE);

  constructor(
    readonly city: string,
    private readonly blobs: BlobStore,
    private readonly scratch: Scratch,
    private fresh: boolean,
  ) {}

  list(kind: FileKind): Promise<Listing> {
    return getOrInsert(
      this.#listings,
      kind,
      async () => filesByDay(await this.blobs.list(folderOf(this.city, kind), this.fresh), kind),
    );
  }

  /** Adds a part, which outranks the day's others even if the clock has gone back. */
  async add(kind: FileKind, day: CalendarDay, write: WriteFile): Promise<void> {
    const latest = (await this.list(kind)).get(day)?.at(-1)?.stamp ?? 0;
    await this.#put(kind, day, Math.max(Date.now(), latest + 1), write);
  }

  async addCoverage(spans: readonly StoredCoverage[], zone: TimeZone): Promise<void> {
    for (const [day, ofDay] of coverageByDay(spans, zone)) {
      await this.add("coverage", day, writeCoverage({ timeZone: zone.name, spans: ofDay }));
    }
  }

  async coverage({ from, to }: DayRange): Promise<StoredCoverage[]> {
    const files = [...(await this.list("coverage")).values()].flat()
      .filter(({ day }) => day >= from && day <= to);
    return wholeCoverage((await this.#readCoverage(files)).flatMap(({ spans }) => spans));
  }

  /** Undefined while nothing has been recorded. */
  async timeZone(): Promise<string | undefined> {
    const newest = [...(await this.list("coverage")).values()].flat().slice(-1);
    return (await this.#readCoverage(newest))[0]?.timeZone;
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
        files.length > 1 ? await this.scratch.derived(fetched[at], merge) : fetched[at][0],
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
    const coverage = await Promise.all(
      [...(await this.list("coverage")).values()].filter(isReady)
        .map(async (files) => ({ files, parts: await this.#readCoverage(files) })),
    );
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

  async #mergeVisits(database: Database, files: readonly DayFile[], path: string): Promise<void> {
    const { day } = files[0];
    const coverage = await this.coverage({ from: day - 1, to: day + 1 });
    const covered = coverage.filter(({ origin }) => origin === "feed");
    await mergeVisitFiles(database, await this.#localPaths(files), covered, path);
  }

  /** The result keeps its newest source's stamp, so that a part written meanwhile outranks it. */
  async #replace(kind: FileKind, files: readonly DayFile[], write: WriteFile): Promise<void> {
    const { day, stamp } = files.at(-1)!;
    await this.#put(kind, day, stamp, write);
    await this.#limit.map(files, ({ key }) => this.blobs.remove(key));
  }

  async #put(kind: FileKind, day: CalendarDay, stamp: number, write: WriteFile): Promise<void> {
    await this.scratch.lend(async (path) => {
      await write(path);
      await this.blobs.put(newKey(this.city, kind, day, stamp), path);
    });
    this.#listings.delete(kind);
  }

  #localPaths(files: readonly DayFile[]): Promise<string[]> {
    return this.#limit.map(files, ({ key }) => this.blobs.localPath(key));
  }

  #readCoverage(files: readonly DayFile[]): Promise<CoverageFile[]> {
    return this.#limit.map(files, async ({ key }) => {
      const file = coverageRead.get(key) ?? await readCoverage(await this.blobs.localPath(key));
      coverageRead.set(key, file);
      return file;
    });
  }
}

async function readCoverage(path: string): Promise<CoverageFile> {
  const text = await Deno.readTextFile(path);
  try {
    return coverageFileSchema.parse(JSON.parse(text));
  } catch {
    throw new StoreFault(
      `The history file ${basename(path)} is damaged. Remove it, then import that day again.`,
    );
  }
}

function writeCoverage(file: CoverageFile): WriteFile {
  return (path) => Deno.writeTextFile(path, JSON.stringify(file));
}

const FORMAT_VERSION = "v1";

type FileKind = "visits" | "coverage";

const EXTENSIONS: Readonly<Record<FileKind, string>> = { visits: "parquet", coverage: "json" };
const NAME = /\/(\d{4}-\d\d-\d\d)\.(\d{13})-[0-9a-f]{8}\.(\w+)$/;

/** `v1/CITY/KIND/DAY.STAMP-RANDOM.EXTENSION`. Of a day's files, the later stamp wins. */
interface DayFile {
  key: string;
  day: CalendarDay;
  stamp: number;
}

function folderOf(city: string, kind: FileKind): string {
  return `${FORMAT_VERSION}/${city}/${kind}`;
}

function newKey(city: string, kind: FileKind, day: CalendarDay, stamp: number): string {
  const name = `${formatDay(day)}.${stamp}-${crypto.randomUUID().slice(0, 8)}`;
  return `${folderOf(city, kind)}/${name}.${EXTENSIONS[kind]}`;
}

/** Days in order, and each day's files from the oldest. Other files are passed over. */
function filesByDay(keys: readonly string[], kind: FileKind): Map<CalendarDay, DayFile[]> {
  const files = keys.toSorted().flatMap((key) => {
    const [, date = "", stamp, extension] = NAME.exec(key) ?? [];
    const day = parseDay(date);
    return day !== undefined && extension === EXTENSIONS[kind] ? [{ key, day, stamp: +stamp }] : [];
  });
  return Map.groupBy(files, ({ day }) => day);
}
