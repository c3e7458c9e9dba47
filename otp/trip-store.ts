import { fileURLToPath } from "node:url";
import type { Clock } from "../domain/clock.ts";
import { invalid, unavailable } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import { type Progress, SharedWork, type Work } from "../domain/work.ts";
import type { Dataset } from "./dataset.ts";
import { loadDataset } from "./load-dataset.ts";
import { parseProfile, type Profile } from "./profile.ts";
import { decodeWhole } from "./read/decode-text.ts";
import { fileProblem, LocalSource } from "./source/local-source.ts";
import { RemoteSource } from "./source/remote-source.ts";
import type { Source } from "./source/source.ts";
import { clip } from "./wording.ts";

const SAMPLE_TRIPS = new URL("../data/trips.csv", import.meta.url);
const SAMPLE_PROFILE = new URL("../data/trips.profile.json", import.meta.url);
/** How long a question waits for newer trips when older ones could answer it. */
const PATIENCE_MS = 15_000;

export interface TripStoreOptions {
  /** A file, a folder or a URL; the bundled sample when absent. */
  source?: string;
  profilePath?: string;
  fetch: typeof fetch;
  clock: Clock;
}

/** The operator's trips: read on first use, and again whenever they or their profile change. */
export class TripStore {
  readonly isSample: boolean;
  readonly #source: Result<Source>;
  readonly #profilePath?: string;
  readonly #clock: Clock;
  #refresh?: SharedWork<Dataset>;
  /** The last reading, good or bad, so that a broken file is not parsed for every question. */
  #latest?: { version: string; profile: string; result: Result<Dataset> };
  #lastGood?: { dataset: Dataset; readAt: number };

  constructor(options: TripStoreOptions) {
    this.isSample = options.source === undefined;
    this.#source = sourceAt(options);
    this.#profilePath = options.profilePath;
    this.#clock = options.clock;
  }

  /** The current trips or, with a warning, the last good ones. */
  async dataset(work: Work): Promise<Result<Dataset>> {
    this.#refresh ??= new SharedWork((report) =>
      this.#readIfChanged(report).finally(() => this.#refresh = undefined)
    );
    const patience = this.#lastGood && AbortSignal.timeout(PATIENCE_MS);
    const signal = AbortSignal.any([work.signal, patience].filter((each) => each !== undefined));
    const result = await this.#refresh.join({ ...work, signal });
    if (result.ok || !this.#lastGood || work.signal?.aborted) return result;

    const { dataset, readAt } = this.#lastGood;
    const cause = result.error.kind === "cancelled"
      ? "The export is still being fetched; ask again shortly."
      : clip(result.error.message, 600);
    const warning = `These figures are from the last good copy, read at ` +
      `${new Date(readAt).toISOString()}, and may be out of date. ${cause}`;
    return ok({ ...dataset, warnings: [warning, ...dataset.warnings] });
  }

  async routeIds(work: Work): Promise<Result<string[]>> {
    const dataset = await this.dataset(work);
    return dataset.ok ? ok(dataset.value.routes.map((route) => route.id)) : dataset;
  }

  async #readIfChanged(report: (progress: Progress) => void): Promise<Result<Dataset>> {
    if (!this.#source.ok) return this.#source;
    const profile = await this.#profile();
    if (!profile.ok) return profile;
    const profileText = JSON.stringify(profile.value);
    const known = this.#latest?.profile === profileText ? this.#latest : undefined;
    const fetched = await this.#source.value.fetchIfChanged(known?.version);
    if (!fetched.ok) return fetched;
    const snapshot = fetched.value;
    if (!snapshot) return known!.result;

    const loaded = await loadDataset(snapshot, profile.value, this.isSample, report)
      .finally(() => snapshot.release?.());
    const result = this.#unlessRuined(loaded);
    if (result.ok) this.#lastGood = { dataset: result.value, readAt: this.#clock() };
    const mayPass = !result.ok && result.error.kind === "unavailable";
    this.#latest = mayPass
      ? undefined
      : { version: snapshot.version, profile: profileText, result };
    return result;
  }

  /** A replacement in which every trip is quarantined is as broken as one that cannot be read. */
  #unlessRuined(loaded: Result<Dataset>): Result<Dataset> {
    if (!loaded.ok || !loaded.value.whyNoneValid || !this.#lastGood?.dataset.validTrips) {
      return loaded;
    }
    return invalid(loaded.value.whyNoneValid);
  }

  async #profile(): Promise<Result<Profile>> {
    const profile = await readProfile(this.#profilePath ?? SAMPLE_PROFILE);
    if (!profile.ok || this.#profilePath !== undefined || this.isSample) return profile;
    // Of the sample's profile, only the watch list holds for an operator's own file.
    return ok({ watch: profile.value.watch });
  }
}

function sourceAt({ source, fetch, clock }: TripStoreOptions): Result<Source> {
  if (source === undefined) return ok(new LocalSource(fileURLToPath(SAMPLE_TRIPS)));
  if (!source.includes("://")) return ok(new LocalSource(source));
  const url = URL.parse(source);
  if (url?.protocol === "file:" && !url.host) return ok(new LocalSource(fileURLToPath(url)));
  if (url && /^https?:$/.test(url.protocol)) return ok(new RemoteSource(url, fetch, clock));
  return invalid("OTP_TRIPS_CSV is not a valid http or https URL. Correct it, or give a path.");
}

async function readProfile(path: string | URL): Promise<Result<Profile>> {
  let bytes: Uint8Array;
  try {
    bytes = await Deno.readFile(path);
  } catch (thrown) {
    return unavailable(
      `OTP_PROFILE cannot be read: ${fileProblem(thrown)}. Set it to the path of a JSON file.`,
    );
  }
  return parseProfile(decodeWhole(bytes));
}
