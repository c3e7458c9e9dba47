import { join } from "node:path";
import type { Engine } from "../../db/engine.ts";
import { type CalendarDay, parseDay } from "../../domain/calendar-day.ts";
import { forbidden, invalid, notFound, unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Editions } from "../../domain/schedule.ts";
import type { Work } from "../../domain/work.ts";
import type { Clock } from "../../lib/clock.ts";
import type { Dataset, DatasetSource, DayTest } from "../store/dataset.ts";
import { quote, some } from "../wording.ts";
import type { ExportOptions } from "./export-reader.ts";
import { checkProfile } from "./profile.ts";
import { EXPORT_NAME, NOT_DATA } from "./source/source.ts";
import { TripStore } from "./trip-store.ts";

const DEFAULT_ID = "trips";
/** Exports that are kept open for a caller's `file` or `profile`. */
const MOST_TRIALS = 8;
const MOST_PROFILE_CHARACTERS = 20_000;

export interface CatalogParts {
  /** `OTP_TRIPS_CSV`, `OTP_PROFILE` and `OTP_DATASETS`. */
  source?: string;
  profilePath?: string;
  folder?: string;
  /** Datasets that are not exports, such as recorded cities. */
  others?(): Promise<DatasetSource[]>;
  editions: Editions;
  engine: Engine;
  fetch: typeof fetch;
  clock: Clock;
}

/** What one caller may read, besides the public datasets. */
export interface Access {
  operatorsExports: boolean;
  anyFile: boolean;
}

/** How a question names its dataset. */
export interface DatasetChoice extends AskedDates {
  dataset?: string;
  file?: string;
  profile?: object;
  gtfs?: string | string[];
}

type ExportPlace = Pick<
  ExportOptions,
  "source" | "sample" | "namedBy" | "profilePath" | "gtfsPath"
>;

interface Entry extends DatasetSource {
  place?: ExportPlace;
}

interface OpenStores {
  configured: Map<string, TripStore>;
  trials: Map<string, TripStore>;
}

/** The datasets as one caller sees them. Every way to a dataset goes through here. */
export class Catalog {
  readonly engine: Engine;
  readonly #parts: CatalogParts;
  readonly #access: Access;
  #stores: OpenStores = { configured: new Map(), trials: new Map() };

  constructor(parts: CatalogParts, access: Access = { operatorsExports: true, anyFile: true }) {
    this.engine = parts.engine;
    this.#parts = parts;
    this.#access = access;
  }

  /** The same datasets, for a caller who may read less. */
  limitedTo(access: Access): Catalog {
    const limited = new Catalog(this.#parts, access);
    limited.#stores = this.#stores;
    return limited;
  }

  /** Those that this caller may read, and anything that kept one off the list. */
  async list(): Promise<{ sources: Entry[]; warnings: string[] }> {
    return await this.#listWith(await this.#parts.others?.() ?? []);
  }

  async #listWith(others: Entry[]): Promise<{ sources: Entry[]; warnings: string[] }> {
    const sources = [this.#default(), ...this.#stopSample(), ...others]
      .filter(({ isPublic }) => isPublic || this.#access.operatorsExports);
    const inFolder = this.#access.operatorsExports ? await this.#inFolder() : ok([]);
    if (!inFolder.ok) return { sources, warnings: [inFolder.error.message] };
    const warnings: string[] = [];
    for (const { fileName, ...entry } of inFolder.value) {
      if (!sources.some(({ id }) => isSameId(id, entry.id))) sources.push(entry);
      else warnings.push(`${quote(fileName)} is not read, since its name is taken. Rename it.`);
    }
    return { sources, warnings };
  }

  async open(
    choice: DatasetChoice,
    work: Work,
    needs: DayTest = daysNeeded(choice),
  ): Promise<Result<Dataset & { id: string }>> {
    const entry = await this.#find(choice);
    if (!entry.ok) return entry;
    const { id, place } = entry.value;
    const { gtfs } = choice;
    const profile = gtfs?.length ? { ...choice.profile, gtfs } : choice.profile;
    if (profile && !place) {
      return invalid(`${quote(id)} is not an export, so leave out profile and gtfs.`);
    }
    const checked = checkProfile(profile ?? {}, "profile");
    if (!checked.ok) return checked;
    if (
      !this.#access.anyFile && ![checked.value.gtfs ?? []].flat().every(this.#parts.editions.isCity)
    ) {
      return forbidden(
        "A server reads no timetable at a path or URL that a caller names. Give a city's code, or save gtfs in the export's profile.",
      );
    }
    if (JSON.stringify(profile ?? {}).length > MOST_PROFILE_CHARACTERS) {
      return invalid(`profile is over ${MOST_PROFILE_CHARACTERS} characters long. Shorten it.`);
    }
    const opened = place
      ? await this.#openExport(place, profile, work)
      : await entry.value.open(work, needs);
    return opened.ok ? ok({ ...opened.value, id }) : opened;
  }

  async #find({ dataset, file }: DatasetChoice): Promise<Result<Entry>> {
    const wanted = dataset?.trim() || DEFAULT_ID;
    if (file) {
      if (!this.#access.anyFile) {
        return forbidden(
          "A server reads no file that a caller names. Use dataset, or run Headway over stdio.",
        );
      }
      if (dataset) return invalid("Give dataset or file, not both.");
      return ok(this.#export("file", { source: file, namedBy: "file", ...beside(file) }));
    }
    const usual = this.#default();
    if (wanted === DEFAULT_ID && (usual.isPublic || this.#access.operatorsExports)) {
      return ok(usual);
    }
    // Recorded cities may be in a bucket, which an export need not wait for.
    const exports = this.#parts.editions.isCity(wanted.split(":")[0])
      ? []
      : (await this.#listWith([])).sources;
    const own = exports.find(({ id }) => isSameId(id, wanted));
    if (own) return ok(own);
    const { sources, warnings } = await this.list();
    const found = sources.find(({ id }) => isSameId(id, wanted));
    if (found) return ok(found);
    const known = some(sources.map(({ id }) => id), 30);
    if (this.#access.operatorsExports) {
      return notFound(
        [`No dataset is named ${quote(wanted)}. There are: ${known}.`, ...warnings].join(" "),
      );
    }
    // The same answer whether or not it exists, since even its name is the operator's own.
    return forbidden(
      "Your GitHub account may not read this operator's trips. Ask the operator to add it to " +
        `OTP_ALLOWED_USERS.${known && ` Open to you as dataset: ${known}.`}`,
    );
  }

  #default(): Entry {
    const { source } = this.#parts;
    // The sample is open to all, and the operator's profile is not.
    const profilePath = source !== undefined || this.#access.operatorsExports
      ? this.#parts.profilePath
      : undefined;
    const gtfsPath = source && !source.includes("://") ? beside(source).gtfsPath : undefined;
    return this.#export(DEFAULT_ID, { source, namedBy: "OTP_TRIPS_CSV", profilePath, gtfsPath });
  }

  /** Offered until the operator has exports of their own. */
  #stopSample(): Entry[] {
    const { source, folder } = this.#parts;
    if ((source ?? folder) !== undefined) return [];
    return [this.#export("sample-stops", { sample: "stops", namedBy: "OTP_TRIPS_CSV" })];
  }

  async #inFolder(): Promise<Result<(Entry & { fileName: string })[]>> {
    const { folder } = this.#parts;
    if (folder === undefined) return ok([]);
    const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => undefined);
    if (!entries) return unavailable("OTP_DATASETS is not a folder that can be read.");
    const names = entries
      .filter(({ name, isFile }) =>
        !NOT_DATA.test(name) && (!isFile || /\.xls$/i.test(name) || EXPORT_NAME.test(name))
      )
      .map(({ name }) => name).sort();
    return ok(names.map((fileName) => {
      const source = join(folder, fileName);
      const place: ExportPlace = { source, namedBy: "OTP_DATASETS", ...beside(source) };
      return { ...this.#export(withoutExtension(fileName), place), fileName };
    }));
  }

  #export(id: string, place: ExportPlace): Entry {
    const open = (work: Work): Promise<Result<Dataset>> => this.#openExport(place, undefined, work);
    return { id, kind: "export", isPublic: place.source === undefined, place, open };
  }

  async #openExport(
    place: ExportPlace,
    overrides: object | undefined,
    work: Work,
  ): Promise<Result<Dataset>> {
    const { editions, engine, fetch, clock } = this.#parts;
    const { configured, trials } = this.#stores;
    const stores = overrides || place.namedBy === "file" ? trials : configured;
    const key = JSON.stringify([place, overrides]);
    const store = stores.get(key) ??
      new TripStore({ ...place, overrides, editions, engine, fetch, clock });
    stores.set(key, store);
    if (trials.size > MOST_TRIALS) trials.delete(trials.keys().next().value!);
    return await store.dataset(work);
  }
}

function isSameId(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

function withoutExtension(path: string): string {
  return path.replace(/[\\/]+$/, "").replace(EXPORT_NAME, "").replace(/\.xls$/i, "");
}

/** Where the profile and the timetable of a file or folder are looked for. */
function beside(path: string): { profilePath: string; gtfsPath: string } {
  const stem = withoutExtension(path);
  return { profilePath: `${stem}.profile.json`, gtfsPath: `${stem}.gtfs.zip` };
}

/** A question's dates, as they were typed. */
interface AskedDates {
  from?: string;
  to?: string;
  compare_from?: string;
  compare_to?: string;
}

/** A date that cannot be read here leaves its end open; the question itself judges it. */
function daysNeeded(asked: AskedDates): DayTest {
  const isCompared = Boolean(asked.compare_from || asked.compare_to);
  return (day) =>
    isWithin(day, asked.from, asked.to) ||
    isCompared && isWithin(day, asked.compare_from, asked.compare_to);
}

function isWithin(day: CalendarDay, from = "", to = ""): boolean {
  return day >= (parseDay(from) ?? day) && day <= (parseDay(to) ?? day);
}
