import { createHash } from "node:crypto";
import type { Storage } from "../../../db/storage.ts";
import { unavailable } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { type Progress, SharedWork, stillLoading, type Work } from "../../../domain/work.ts";
import { BoundedKv } from "../../../lib/bounded-kv.ts";
import { type Clock, DAY, HOUR } from "../../../lib/clock.ts";
import { Lease } from "../../../lib/lease.ts";
import { BackOff } from "../../feeds/back-off.ts";
import type { FeedFailure } from "../../feeds/download.ts";
import { type FeedState, feedState } from "../../feeds/feed.ts";
import type { compileInWorker } from "../compile/compile-in-worker.ts";
import { COMPILER_REVISION } from "../format.ts";
import type { Network } from "../network.ts";
import { shortfallOf } from "./completeness.ts";
import { FeedVersions } from "./feed-versions.ts";
import { fetchTimetable, type TimetableSource } from "./fetch-timetable.ts";
import { openNetwork } from "./open-network.ts";
import { NetworkStore } from "./store.ts";
import { TimetableFiles } from "./timetable-files.ts";

const BETWEEN_TRIES_MS = HOUR * 1000;
/** How soon to look again while another instance is renewing. */
const LOOK_AGAIN_MS = 3000;
const LONGEST_BACK_OFF_SECONDS = 120;
/** A smaller timetable that the agency stands by for this long is a real cut in service. */
const SHORTFALL_MS = 3 * DAY * 1000;

/** How long a question waits for a bucket, with a bundled timetable to fall back on and without. */
const BUCKET_PATIENCE_MS = { bundled: 1000, download: 5000 };
/** Measured on a city of 43,000 stops, with its names indexed and a few journeys planned. */
const BYTES_A_STATION = 5000;

export interface CacheParts {
  /** Where timetables are kept. Without it, they are in Deno KV. */
  storage?: Storage;
  clock: Clock;
  transitClock: Clock;
  openKv(): Promise<Deno.Kv>;
  /** Runs a task once the current request is out of the way, if the process lives that long. */
  inBackground(task: () => Promise<void>): void;
  compile?: typeof compileInWorker;
}

/** Keeps one agency's network: from its store, the bundle or a download, and renewed as it ages. */
export class TimetableCache {
  readonly #source: TimetableSource;
  readonly #parts: CacheParts;
  readonly #store: NetworkStore;
  readonly #files: TimetableFiles | undefined;
  readonly #lease: Lease;
  #versions: FeedVersions;
  readonly #backOff: BackOff;
  #failure?: string;
  #firstLoad?: SharedWork<Network>;
  #renewing?: Promise<void>;
  #isBusyInBackground = false;
  #nextRenewalAt = -Infinity;
  #doubtedSince?: number;

  constructor(source: TimetableSource, parts: CacheParts) {
    this.#source = source;
    this.#parts = parts;
    const origin = createHash("sha256").update(`${source.url} ${source.dialect.routeTypes ?? ""}`);
    const prefix = ["v1", "timetable", source.storeKey, origin.digest("hex").slice(0, 16)];
    const name = createHash("sha256").update(
      `${source.url} ${source.dialect.routeTypes ?? ""} ${source.dialect.keepsShapes ?? ""}`,
    );
    const patience = BUCKET_PATIENCE_MS[source.bundled ? "bundled" : "download"];
    this.#files = parts.storage &&
      new TimetableFiles(parts.storage, name.digest("hex").slice(0, 24), patience);
    const kv = new BoundedKv(parts.openKv);
    this.#store = new NetworkStore(kv, prefix);
    this.#lease = new Lease(kv, [...prefix, "lease"], parts.clock);
    this.#versions = new FeedVersions(parts.transitClock, source.dialect);
    this.#backOff = new BackOff(parts.clock, LONGEST_BACK_OFF_SECONDS);
  }

  get state(): FeedState {
    return feedState(this.#source.name, this.#versions.fetchedAt, this.#failure);
  }

  get url(): string {
    return this.#source.url;
  }

  get isLoading(): boolean {
    return this.#firstLoad !== undefined;
  }

  /** An estimate of the memory that it takes while it is open. */
  get heldBytes(): number {
    const { inForce } = this.#versions;
    return inForce ? inForce.bytes + inForce.network.stations.length * BYTES_A_STATION : 0;
  }

  /** Frees its memory. The next question opens it again from where it is stored. */
  putDown(): void {
    if (this.#firstLoad || this.#renewing) return;
    this.#versions = new FeedVersions(this.#parts.transitClock, this.#source.dialect);
  }

  /** Waits a while for the first load, and never for a renewal. */
  async network(work: Work): Promise<Result<Network>> {
    await this.#versions.startHeldBack();
    const loaded = this.#versions.inForce
      ? ok(this.#versions.inForce.network)
      : await this.#joinFirstLoad(work);
    return loaded.ok ? ok(this.networkIfReady() ?? loaded.value) : loaded;
  }

  /** Waits for a renewal that is due. If that fails, the old network stands. */
  async current(work: Work): Promise<Result<Network>> {
    const loaded = await this.network(work);
    if (!loaded.ok || !this.#needsRenewal()) return loaded;
    work.onProgress?.({ done: 0, message: `Fetching ${this.#source.name}` });
    await this.#renew();
    return ok(this.#versions.inForce?.network ?? loaded.value);
  }

  /** Never waits: any load or renewal that is due is started in the background. */
  networkIfReady(): Network | undefined {
    const network = this.#versions.inForce?.network;
    if (this.#versions.startHeldBack()) return network;
    if (this.#isBusyInBackground || this.#firstLoad) return network;
    if (!network) {
      if (!this.#backOff.isWaiting) this.#inBackground(() => this.network({}));
    } else if (this.#parts.clock() >= this.#nextRenewalAt && this.#needsRenewal()) {
      this.#inBackground(() => this.#renew());
    }
    return network;
  }

  #inBackground(task: () => Promise<unknown>): void {
    this.#isBusyInBackground = true;
    this.#parts.inBackground(async () => {
      try {
        await task();
      } finally {
        this.#isBusyInBackground = false;
      }
    });
  }

  async #joinFirstLoad(work: Work): Promise<Result<Network>> {
    if (this.#backOff.isWaiting) return this.#unavailable();
    this.#firstLoad ??= new SharedWork((report) =>
      this.#loadFirst(report, work).finally(() => {
        this.#firstLoad = undefined;
      }), this.#parts.clock);
    const load = this.#firstLoad;
    return await load.joinBriefly(work) ?? stillLoading(this.#source.name, load.progress);
  }

  async #loadFirst(report: (progress: Progress) => void, work: Work): Promise<Result<Network>> {
    const { bundled, name } = this.#source;
    await this.#versions.takeStored(await this.#files?.load(0) ?? []);
    if (!this.#versions.inForce) await this.#takeFromKv();
    if (!this.#versions.inForce) {
      if (bundled) await this.#versions.takeBundled(await Deno.readFile(bundled));
      else if (work.isOneOff && work.isOptional) {
        return unavailable(
          `Could not load ${name}: it has not been downloaded, which \`headway prepare CITY\` does.`,
        );
      } else await this.#download(report);
    }
    const { inForce } = this.#versions;
    return inForce ? ok(inForce.network) : this.#unavailable();
  }

  /** Where there are files, what is found in KV moves to them. */
  async #takeFromKv(): Promise<void> {
    const versions = await this.#store.load(0);
    await this.#versions.takeStored(versions);
    const { inForce } = this.#versions;
    for (const version of inForce ? versions.toReversed() : []) {
      await this.#files?.save(version, inForce!.fetchedAt);
    }
  }

  #needsRenewal(): boolean {
    return this.#versions.needsRenewal(this.#parts.clock(), this.#source.renewAfterSeconds);
  }

  /** One instance renews for all. While KV is down, each does so for itself. */
  #renew(): Promise<void> {
    return this.#renewing ??= this.#renewUnderLease().finally(() => {
      this.#renewing = undefined;
    });
  }

  async #renewUnderLease(): Promise<void> {
    this.#nextRenewalAt = this.#parts.clock() + LOOK_AGAIN_MS;
    if (await this.#lease.acquire() === "taken") return;
    try {
      await this.#renewUnlessDone();
    } finally {
      await this.#lease.release();
    }
  }

  async #renewUnlessDone(): Promise<void> {
    const { clock } = this.#parts;
    await this.#versions.takeStored(
      await (this.#files ?? this.#store).load(this.#versions.fetchedAt ?? 0),
    );
    if (!this.#needsRenewal()) {
      this.#failure = undefined;
      return;
    }
    const { renewAfterSeconds = Infinity } = this.#source;
    const betweenTries = Math.min(BETWEEN_TRIES_MS, renewAfterSeconds * 1000);
    const tries = await this.#store.tries();
    if (tries) {
      this.#doubtedSince = tries.doubtedSince;
      this.#nextRenewalAt = tries.endedAt + betweenTries;
      if (clock() < this.#nextRenewalAt) return;
    }
    this.#nextRenewalAt = clock() + betweenTries;
    await this.#download(() => {});
    // Only now, so that a try which was cut short holds nobody up.
    await this.#store.noteTry({ endedAt: clock(), doubtedSince: this.#doubtedSince });
  }

  async #download(report: (progress: Progress) => void): Promise<void> {
    const packed = await fetchTimetable(this.#source, report, this.#parts.compile);
    if (!packed.ok) return this.#fail(packed.error);
    const network = await openNetwork(packed.value, this.#source.dialect);
    const reason = this.#reasonToRefuse(network);
    if (reason) return this.#fail({ reason });
    const version = this.#versions.takeFresh(network, packed.value, this.#parts.clock());
    this.#failure = undefined;
    this.#doubtedSince = undefined;
    this.#backOff.succeeded();
    const { fetchedAt } = this.#versions.inForce!;
    if (!await this.#files?.save(version, fetchedAt)) await this.#store.save(version, fetchedAt);
  }

  #reasonToRefuse(fresh: Network): string | undefined {
    const old = this.#versions.inForce?.network;
    if (!old) return undefined;
    const today = this.#versions.todayIn(old);
    const shortfall = shortfallOf(fresh, old, today);
    if (!shortfall) return undefined;
    this.#doubtedSince ??= this.#parts.clock();
    const hasLasted = this.#parts.clock() - this.#doubtedSince >= SHORTFALL_MS;
    // Another compiler may have counted unusable trips differently.
    const isComparable = this.#versions.inForce?.revision === COMPILER_REVISION;
    const isOldBetter = shortfall.isDamaged && isComparable && today <= old.calendar.last;
    return hasLasted && !isOldBetter ? undefined : shortfall.reason;
  }

  #fail({ reason, retryAfterSeconds, isLasting }: FeedFailure): void {
    this.#failure = reason;
    this.#backOff.failed(isLasting ? HOUR : retryAfterSeconds);
  }

  #unavailable(): Result<never> {
    return unavailable(`Could not load ${this.#source.name}: ${this.#failure}.`);
  }
}
