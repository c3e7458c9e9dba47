import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import pLimit from "p-limit";
import sampleProfile from "../../data/trips.profile.json" with { type: "json" };
import type { Engine } from "../../db/engine.ts";
import { invalid, unavailable } from "../../domain/errors.ts";
import { type Err, ok, type Result } from "../../domain/result.ts";
import type { Edition, Editions, FoundEdition } from "../../domain/schedule.ts";
import type { Progress } from "../../domain/work.ts";
import type { Clock } from "../../lib/clock.ts";
import { LIMITS, megabytes } from "../limits.ts";
import type { Dataset } from "../store/dataset.ts";
import { digestOf, ImportCache, isIntact } from "../store/import-cache.ts";
import { checkProfile, parseProfile, type Profile } from "./profile.ts";
import { fileProblem, LocalSource } from "./source/local-source.ts";
import { RemoteSource } from "./source/remote-source.ts";
import type { Snapshot, Source } from "./source/source.ts";
import { Timetables } from "./timetables.ts";

const SAMPLES = {
  trips: { file: "trips.csv", profile: sampleProfile },
  stops: {
    file: "trips-by-stop.csv",
    profile: {
      name: "Synthetic sample: two invented routes, stop by stop",
      timezone: "Asia/Kolkata",
    },
  },
};

export interface ExportOptions {
  /** A file, a folder or a URL; a bundled sample when absent. */
  source?: string;
  sample?: keyof typeof SAMPLES;
  /** The setting or argument that named it. */
  namedBy: "OTP_TRIPS_CSV" | "OTP_DATASETS" | "file";
  /** Only `OTP_PROFILE` has to exist. */
  profilePath?: string;
  /** A caller's settings, which replace those of the profile's file. */
  overrides?: object;
  /** A timetable that is used if it is there, and the profile names none. */
  gtfsPath?: string;
  editions: Editions;
  engine: Engine;
  fetch: typeof fetch;
  clock: Clock;
}

/** Imports run one at a time, so that together they take no more memory than one. */
const inTurn = pLimit(1);

/** Imports an export under its profile, or reopens that import, and remembers the last good one. */
export class ExportReader {
  readonly #source: Result<Source>;
  readonly #cache: ImportCache;
  /** The last result, good or bad, so that a broken file is not parsed for every question. */
  #latest?: { version: string; profile: string; result: Result<Dataset> };
  lastGood?: { dataset: Dataset; readAt: number };

  constructor(readonly options: ExportOptions) {
    const { source, sample, overrides, engine } = options;
    this.#source = sourceAt(options);
    const place = source?.includes("://") ? source : source && resolve(source);
    // Trials of a caller's profiles are kept apart, so that they never push out the export's own.
    this.#cache = new ImportCache(
      engine.dataDir,
      JSON.stringify([place ?? sample, Boolean(overrides)]),
    );
  }

  /** The same result as last time, unless the export or its profile has changed. */
  async read(report: (progress: Progress) => void): Promise<Result<Dataset>> {
    await this.#forgetDeleted();
    if (!this.#source.ok) return this.#source;
    const given = await this.#profile();
    if (!given.ok) return given;
    const editions = await this.#editions(given.value);
    if (!editions.ok) return editions;
    // From here on, gtfs stands for the timetables' content.
    const profile = { ...given.value, gtfs: editions.value.map(({ version }) => version) };
    const profileText = JSON.stringify(profile);
    const known = this.#latest?.profile === profileText ? this.#latest : undefined;
    const fetched = await this.#source.value.fetchIfChanged(known?.version);
    if (!fetched.ok) return fetched;
    const snapshot = fetched.value;
    if (!snapshot) return known!.result;

    const loaded = await this.#open(snapshot, profile, editions.value, report)
      .finally(() => snapshot.release?.());
    const result = this.#rejectAllQuarantined(loaded);
    if (result.ok) this.lastGood = { dataset: result.value, readAt: this.options.clock() };
    const isTemporary = !result.ok && result.error.kind === "unavailable";
    this.#latest = isTemporary
      ? undefined
      : { version: snapshot.version, profile: profileText, result };
    return result;
  }

  async #forgetDeleted(): Promise<void> {
    if (!this.lastGood || await isIntact(this.lastGood.dataset)) return;
    this.lastGood = undefined;
    this.#latest = undefined;
  }

  async #open(
    snapshot: Snapshot,
    profile: Profile,
    editions: FoundEdition[],
    report: (progress: Progress) => void,
  ): Promise<Result<Dataset>> {
    const { name, files, warnings } = snapshot;
    const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
    if (bytes > LIMITS.bytes) {
      return invalid(
        `"${name}" is ${megabytes(bytes)}, over the limit of ${megabytes(LIMITS.bytes)}. ` +
          "Export a shorter period.",
      );
    }
    const stamp = JSON.stringify([snapshot.version, profile]);
    const stamped = await this.#cache.keyAt(stamp);
    const reopened = stamped && await this.#cache.open(stamped);
    if (reopened) return ok(reopened);

    const content = await snapshot.contentDigest().then(
      ok,
      (thrown) =>
        unavailable(`"${name}" cannot be read: ${fileProblem(thrown)}. Check it, then ask again.`),
    );
    if (!content.ok) return content;
    const listing = files.map((file) => [file.name, file.bytes]);
    const key = digestOf(JSON.stringify([content.value, name, listing, warnings, profile]));
    const stored = await this.#cache.open(key);
    const result = stored
      ? ok(stored)
      : await this.#import(key, snapshot, profile, editions, report);
    if (result.ok) await this.#cache.noteStamp(stamp, key);
    return result;
  }

  async #import(
    key: string,
    snapshot: Snapshot,
    given: Profile,
    found: FoundEdition[],
    report: (progress: Progress) => void,
  ): Promise<Result<Dataset>> {
    const { engine, source } = this.options;
    const isSample = source === undefined;
    const editions: Edition[] = [];
    for (const { read } of found) {
      const edition = await read();
      if (!edition.ok) return edition;
      editions.push(edition.value);
    }
    const timetables = editions.length > 0 ? new Timetables(editions) : undefined;
    const profile = { ...given, timezone: given.timezone ?? timetables?.zone.name };
    return await inTurn(() =>
      this.#cache.add(key, async (folder) => {
        const job = { snapshot, profile, timetables, isSample, folder, report };
        // Named so that Deno fetches the readers' packages only once there is a file to read.
        const { loadDataset }: typeof import("./load-dataset.ts") = await import(
          import.meta.resolve("./load-dataset.ts")
        );
        const loaded = await engine.use((database) => loadDataset(database, job))
          .catch(async (thrown) => {
            if (!await snapshot.hasChanged()) throw thrown;
            return changedWhileRead(snapshot);
          });
        return await snapshot.hasChanged() ? changedWhileRead(snapshot) : loaded;
      })
    );
  }

  /** A replacement in which every trip is quarantined is as broken as one that cannot be read. */
  #rejectAllQuarantined(loaded: Result<Dataset>): Result<Dataset> {
    if (!loaded.ok || !loaded.value.whyNoneValid || !this.lastGood?.dataset.validTrips) {
      return loaded;
    }
    return invalid(loaded.value.whyNoneValid);
  }

  async #editions({ gtfs }: Profile): Promise<Result<FoundEdition[]>> {
    const { editions, source, sample = "trips" } = this.options;
    const beside = source === undefined
      ? samplePath(SAMPLES[sample].file.replace(/csv$/, "gtfs.zip"))
      : this.options.gtfsPath;
    const isBeside = gtfs === undefined && beside !== undefined &&
      await Deno.stat(beside).then(() => true, () => false);
    const found: FoundEdition[] = [];
    for (const reference of isBeside ? [beside] : [gtfs ?? []].flat()) {
      const edition = await editions.find(reference);
      if (!edition.ok) return edition;
      found.push(edition.value);
    }
    return ok(found);
  }

  async #profile(): Promise<Result<Profile>> {
    const own = await readProfile(this.options);
    if (!own.ok || !this.options.overrides) return own;
    const overrides = checkProfile(this.options.overrides, "profile");
    return overrides.ok ? ok({ ...own.value, ...overrides.value }) : overrides;
  }
}

function changedWhileRead({ name }: Snapshot): Err {
  return unavailable(
    `"${name}" changed while it was being read, so what was read may be incomplete. Ask again ` +
      "once it has been written.",
  );
}

function samplePath(file: string): string {
  return fileURLToPath(new URL(`../../data/${file}`, import.meta.url));
}

function sourceAt(
  { source, sample = "trips", namedBy, fetch, clock }: ExportOptions,
): Result<Source> {
  const takesUrls = namedBy === "OTP_TRIPS_CSV";
  const local = (path: string): Result<Source> => {
    const kinds = takesUrls ? "a file, a folder of files or a URL" : "a path on this machine";
    return ok(new LocalSource(path, `Set ${namedBy} to ${kinds}.`));
  };
  if (source === undefined) {
    return local(samplePath(SAMPLES[sample].file));
  }
  if (!source.includes("://") || !takesUrls) return local(source);
  const url = URL.parse(source);
  if (url?.protocol === "file:" && !url.host) return local(fileURLToPath(url));
  if (url && /^https?:$/.test(url.protocol)) return ok(new RemoteSource(url, fetch, clock));
  return invalid("OTP_TRIPS_CSV is not a valid http or https URL. Correct it, or give a path.");
}

async function readProfile(
  { source, sample = "trips", namedBy, profilePath, editions }: ExportOptions,
): Promise<Result<Profile>> {
  // Of the sample's profile, only the watch list holds for an operator's own file.
  const fallback = source === undefined ? SAMPLES[sample].profile : { watch: sampleProfile.watch };
  if (profilePath === undefined) return ok(fallback);
  const isRequired = namedBy === "OTP_TRIPS_CSV";
  const origin = isRequired ? "OTP_PROFILE" : basename(profilePath);
  let bytes: Uint8Array;
  try {
    bytes = await Deno.readFile(profilePath);
  } catch (thrown) {
    if (!isRequired && thrown instanceof Deno.errors.NotFound) return ok(fallback);
    return unavailable(`${origin} cannot be read: ${fileProblem(thrown)}. It must be a JSON file.`);
  }
  const { decodeText }: typeof import("../../lib/decode-text.ts") = await import(
    import.meta.resolve("../../lib/decode-text.ts")
  );
  const profile = parseProfile(decodeText(bytes), origin);
  if (!profile.ok || !profile.value.gtfs) return profile;
  // A path in a profile's file is relative to that file.
  const gtfs = [profile.value.gtfs].flat().map((reference) =>
    editions.isCity(reference) || reference.includes("://")
      ? reference
      : resolve(dirname(profilePath), reference)
  );
  return ok({ ...profile.value, gtfs });
}
