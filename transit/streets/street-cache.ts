import { createHash } from "node:crypto";
import { unavailable } from "../../domain/errors.ts";
import { err, ok, type Result } from "../../domain/result.ts";
import { type Progress, SharedWork, stillLoading, type Work } from "../../domain/work.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { restingAfter } from "../../lib/turns.ts";
import { BackOff } from "../feeds/back-off.ts";
import type { Download, FeedFailure } from "../feeds/download.ts";
import { type FeedState, feedState } from "../feeds/feed.ts";
import { compileInOwnWorker } from "../timetable/compile/compile-in-worker.ts";
import { withDownloaded } from "../timetable/renewal/fetch-timetable.ts";
import type { CacheParts } from "../timetable/renewal/timetable-cache.ts";
import { TimetableFiles } from "../timetable/renewal/timetable-files.ts";
import type { PackedNetwork } from "../timetable/timetable-file.ts";
import { STREETS_REVISION } from "./format.ts";
import { StreetMap } from "./street-map.ts";

const MAX_BYTES = 400_000_000;
const RENEW_AFTER_MS = 30 * DAY * 1000;
/** Extracts come from volunteers' servers, which can be slow to start. */
const SILENCE_MS = 60_000;
const BUCKET_PATIENCE_MS = 5000;

export interface StreetSource {
  /** As it reads in a sentence. */
  name: string;
  /** An `.osm.pbf`'s URL or path. */
  location: string;
  download: Download;
  /** Where compiling would not last, only what `prepare` has stored is used. */
  isStoredOnly?: boolean;
}

/** Keeps one city's map: from its store or a download, and renewed as it ages. */
export class StreetCache {
  readonly #files: TimetableFiles | undefined;
  readonly #backOff: BackOff;
  #held?: { map: StreetMap; fetchedAt: number };
  #loading?: SharedWork<StreetMap>;
  #opening?: Promise<void>;
  #failure?: string;

  constructor(private readonly source: StreetSource, private readonly parts: CacheParts) {
    const name = createHash("sha256").update(`streets ${source.location}`).digest("hex").slice(
      0,
      24,
    );
    this.#files = parts.storage && new TimetableFiles(parts.storage, name, BUCKET_PATIENCE_MS);
    this.#backOff = new BackOff(parts.clock, 10 * MINUTE);
  }

  get state(): FeedState {
    return feedState(this.source.name, this.#held?.fetchedAt, this.#failure);
  }

  get heldBytes(): number {
    return this.#held?.map.bytes ?? 0;
  }

  putDown(): void {
    if (!this.#loading) this.#held = undefined;
  }

  /** Downloads nothing. */
  async stored(): Promise<StreetMap | undefined> {
    if (!this.#held) {
      await (this.#opening ??= this.#open().finally(() => this.#opening = undefined));
    }
    return this.#held?.map;
  }

  /** Waits a while for a first download, and never for a renewal. */
  async map(work: Work): Promise<Result<StreetMap>> {
    const { name, isStoredOnly } = this.source;
    const map = await this.stored();
    if (map) {
      if (await this.#isDue() && !this.#loading) {
        this.parts.inBackground(async () => void await this.current({ isOneOff: true }));
      }
      return ok(map);
    }
    if (isStoredOnly || work.isOneOff && work.isOptional) {
      return unavailable(
        `Could not load ${name}: it has not been downloaded, which \`headway prepare CITY\` does.`,
      );
    }
    return await this.#join(work);
  }

  /** Waits for a renewal that is due. If that fails, the old map stands. */
  async current(work: Work): Promise<Result<StreetMap>> {
    const map = await this.stored();
    if (map && !await this.#isDue()) return ok(map);
    const fresh = await this.#join(work);
    return fresh.ok || !map ? fresh : ok(map);
  }

  async #join(work: Work): Promise<Result<StreetMap>> {
    if (this.#backOff.isWaiting) return this.#unavailable();
    const loading = this.#loading ??= new SharedWork((report) =>
      this.#fetch(report).finally(() => this.#loading = undefined)
    );
    return await loading.joinBriefly(work) ?? stillLoading(this.source.name, loading.progress);
  }

  get #isOnWeb(): boolean {
    return /^https?:/i.test(this.source.location);
  }

  /** A file is due when it has changed, and a download when it is a month old. */
  async #isDue(): Promise<boolean> {
    if (this.source.isStoredOnly || this.#backOff.isWaiting) return false;
    const fetchedAt = this.#held?.fetchedAt ?? 0;
    if (this.#isOnWeb) return this.parts.clock() - fetchedAt > RENEW_AFTER_MS;
    const changedAt =
      (await Deno.stat(this.source.location).catch(() => undefined))?.mtime?.getTime() ?? 0;
    return changedAt > fetchedAt && changedAt <= this.parts.clock();
  }

  async #open(): Promise<void> {
    for (const { packed, fetchedAt } of await this.#files?.load(0) ?? []) {
      const map = await restingAfter(() => new StreetMap(packed)).catch(() => undefined);
      if (map) this.#held ??= { map, fetchedAt };
    }
  }

  async #fetch(report: (progress: Progress) => void): Promise<Result<StreetMap>> {
    const { name, location, download } = this.source;
    const compile = async (path: string): Promise<Result<PackedNetwork, FeedFailure>> => {
      const size = (await Deno.stat(path).catch(() => undefined))?.size;
      if (size === undefined) return err({ reason: "there is no such file" });
      if (size > MAX_BYTES) return err({ reason: `it is over ${MAX_BYTES / 1e6} MB, the limit` });
      const compiled = await compileInOwnWorker(
        new URL("./compile/compile-worker.ts", import.meta.url),
        path,
        report,
      );
      return compiled.ok ? compiled : err({ reason: compiled.error.message, isLasting: true });
    };
    const packed = this.#isOnWeb
      ? await withDownloaded(
        name,
        { url: location, maxBytes: MAX_BYTES, silenceMs: SILENCE_MS },
        download,
        report,
        compile,
      )
      : await compile(location);
    if (!packed.ok) {
      const { reason, isLasting, retryAfterSeconds } = packed.error;
      this.#failure = reason.replace("the agency", "its server");
      this.#backOff.failed(isLasting ? HOUR : retryAfterSeconds);
      return this.#unavailable();
    }
    const fetchedAt = this.parts.clock();
    const map = await restingAfter(() => new StreetMap(packed.value));
    await this.#files?.save(
      { packed: packed.value, fetchedAt, revision: STREETS_REVISION },
      fetchedAt,
    );
    this.#held = { map, fetchedAt };
    this.#failure = undefined;
    this.#backOff.succeeded();
    return ok(map);
  }

  #unavailable(): Result<never> {
    return unavailable(`Could not load ${this.source.name}: ${this.#failure}.`);
  }
}
