import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { DayRange } from "./recorded-visit.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import type { Database } from "../../db/database.ts";
import {
  coverageByDay,
  type CoverageFile,
  coverageFileSchema,
  joinCoverage,
  originsOverlap,
  type StoredCoverage,
  wholeCoverage,
} from "./coverage-file.ts";
import { type DayFile, type FileKind, filesByDay, folderOf, newKey } from "./keys.ts";
import type { Scratch, WriteFile } from "../../db/scratch.ts";
import { type Shelf, ShelfFault } from "../../db/blob-store.ts";
import { mergeVisitFiles } from "./visit-file.ts";

/** A day with more parts is merged before it ends, since a reader has to fetch them all. */
const MOST_PARTS = 30;
const FILES_AT_ONCE = 8;

/** A key names one content for ever, on any shelf. */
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
    private readonly shelf: Shelf,
    private readonly scratch: Scratch,
    private fresh: boolean,
  ) {}

  list(kind: FileKind): Promise<Listing> {
    return getOrInsert(
      this.#listings,
      kind,
      async () => filesByDay(await this.shelf.list(folderOf(this.city, kind), this.fresh), kind),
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
    const heard = coverage.filter(({ origin }) => origin === "feed");
    await mergeVisitFiles(database, await this.#localPaths(files), heard, path);
  }

  /** The result keeps its newest source's stamp, so that a part written meanwhile outranks it. */
  async #replace(kind: FileKind, files: readonly DayFile[], write: WriteFile): Promise<void> {
    const { day, stamp } = files.at(-1)!;
    await this.#put(kind, day, stamp, write);
    await this.#limit.map(files, ({ key }) => this.shelf.remove(key));
  }

  async #put(kind: FileKind, day: CalendarDay, stamp: number, write: WriteFile): Promise<void> {
    await this.scratch.lend(async (path) => {
      await write(path);
      await this.shelf.put(newKey(this.city, kind, day, stamp), path);
    });
    this.#listings.delete(kind);
  }

  #localPaths(files: readonly DayFile[]): Promise<string[]> {
    return this.#limit.map(files, ({ key }) => this.shelf.localPath(key));
  }

  #readCoverage(files: readonly DayFile[]): Promise<CoverageFile[]> {
    return this.#limit.map(files, async ({ key }) => {
      const file = coverageRead.get(key) ?? await readCoverage(await this.shelf.localPath(key));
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
    throw new ShelfFault(
      `The history file ${basename(path)} is damaged. Remove it, then import that day again.`,
    );
  }
}

function writeCoverage(file: CoverageFile): WriteFile {
  return (path) => Deno.writeTextFile(path, JSON.stringify(file));
}
