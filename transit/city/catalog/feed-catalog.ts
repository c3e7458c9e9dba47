import { createHash } from "node:crypto";
import { unavailable } from "../../../domain/errors.ts";
import { err, ok, type Result } from "../../../domain/result.ts";
import { type Progress, SharedWork, stillLoading, type Work } from "../../../domain/work.ts";
import { DAY, MINUTE } from "../../../lib/clock.ts";
import { clip } from "../../../lib/wording.ts";
import { BackOff } from "../../feeds/back-off.ts";
import type { Download, DownloadRequest } from "../../feeds/download.ts";
import type { CacheParts } from "../../timetable/renewal/timetable-cache.ts";
import type { Listing } from "../agency.ts";
import { type CatalogFeed, FeedList, isTimetable } from "./feed-list.ts";

const NAME = "the catalogue of feeds";
const RENEW_AFTER_MS = 7 * DAY * 1000;
const MAX_BYTES = 50_000_000;
const DOWNLOAD_MS = 120_000;
const BUCKET_PATIENCE_MS = 5000;
const LIVE_KINDS = { tripUpdates: "tu", vehiclePositions: "vp", alerts: "sa" } as const;

type LiveIds = Partial<Record<keyof typeof LIVE_KINDS, string>>;

export interface CatalogParts extends Pick<CacheParts, "clock" | "storage" | "inBackground"> {
  /** For the catalogue itself, and for the addresses in it. */
  download: Download;
  downloadUntrusted: Download;
  /** By the names of their settings. */
  keys: Readonly<Record<string, string>>;
}

/** The Mobility Database's list of feeds, fetched when first needed, and the way to each feed in it. */
export class FeedCatalog {
  readonly #folder: string;
  readonly #backOff: BackOff;
  #held?: { list: FeedList; fetchedAt: number };
  #loading?: SharedWork<FeedList>;
  #failure = "";

  constructor(private readonly url: string, private readonly parts: CatalogParts) {
    this.#folder = `catalog/${createHash("sha256").update(url).digest("hex").slice(0, 24)}`;
    this.#backOff = new BackOff(parts.clock, 10 * MINUTE);
  }

  /** An old copy is used while a new one is fetched, and for as long as that fails. */
  async list(work: Work): Promise<Result<FeedList>> {
    if (!this.#held) {
      const loading = this.#load();
      return await loading.joinBriefly(work) ?? stillLoading(NAME, loading.progress);
    }
    if (this.parts.clock() - this.#held.fetchedAt > RENEW_AFTER_MS && !this.#backOff.isWaiting) {
      this.parts.inBackground(async () => void await this.#load().result);
    }
    return ok(this.#held.list);
  }

  /** Stands for a feed's address, which may change. */
  urlOf(id: string): string {
    return `${this.url}#${id}`;
  }

  /** One feed of each kind, of those that can be read. */
  liveIdsOf(timetable: CatalogFeed, list: FeedList): LiveIds {
    const rank = ({ status, key, isOfficial }: CatalogFeed): number =>
      4 * +(status === "active") + 2 * +!key + +isOfficial;
    const usable = list.liveFeedsOf(timetable).filter((feed) =>
      !feed.key || this.#keyFor(feed, timetable, list)
    )
      .sort((a, b) => rank(b) - rank(a));
    return Object.fromEntries(
      Object.entries(LIVE_KINDS).map((
        [field, kind],
      ) => [field, usable.find(({ kinds }) => kinds.includes(kind))?.id]),
    );
  }

  listingOf(timetable: CatalogFeed, list: FeedList): Listing {
    const live = this.liveIdsOf(timetable, list);
    const lacksLive = Object.entries(LIVE_KINDS).some(([field, kind]) =>
      !live[field as keyof LiveIds] &&
      list.liveFeedsOf(timetable).some(({ kinds }) => kinds.includes(kind))
    );
    const isLocked = lacksLive || timetable.key && !timetable.mirrorUrl;
    const setting = keySettingOf(timetable.id);
    return {
      catalogId: timetable.id,
      isLive: live.tripUpdates !== undefined,
      needsKey: isLocked && !this.parts.keys[setting] ? setting : undefined,
      licenseUrl: timetable.licenseUrl,
    };
  }

  /** For the addresses from `urlOf` of one timetable and its live feeds. */
  downloadFor(timetableId: string): Download {
    return async (request) => {
      const list = await this.list({ isOneOff: true });
      if (!list.ok) return err({ reason: `${NAME} cannot be had` });
      const id = request.url.slice(this.url.length + 1);
      const [[feed], [timetable]] = [list.value.current(id), list.value.current(timetableId)];
      if (!feed || !timetable) {
        return err({ reason: `the catalogue no longer lists ${id}. ${OWN_ADDRESS}` });
      }
      const direct = await this.#fromAgency(feed, timetable, list.value, request);
      if (!isTimetable(feed)) return direct;
      const own = asZip(direct);
      if (own.ok || own.error.isLasting) return own;
      const mirrored = feed.mirrorUrl
        ? asZip(await this.parts.downloadUntrusted({ ...request, url: feed.mirrorUrl }))
        : undefined;
      if (mirrored?.ok) return mirrored;
      const mirror = mirrored ? ", and the catalogue's copy cannot be had either" : "";
      return err({
        ...own.error,
        reason: `${own.error.reason}${mirror}${feed.key ? "" : `. ${OWN_ADDRESS}`}`,
      });
    };
  }

  async #fromAgency(
    feed: CatalogFeed,
    timetable: CatalogFeed,
    list: FeedList,
    request: DownloadRequest,
  ): ReturnType<Download> {
    if (!feed.url) return err({ reason: "the catalogue has no address for it" });
    if (!feed.key) return await this.parts.downloadUntrusted({ ...request, url: feed.url });
    const { place, name, infoUrl } = feed.key;
    const key = this.#keyFor(feed, timetable, list);
    const setting = keySettingOf(timetable.id);
    if (!key) {
      return err({
        reason: `it needs a key. Get one${
          infoUrl ? ` at ${clip(infoUrl, 200)}` : ""
        }, and set ${setting}`,
      });
    }
    const url = new URL(feed.url);
    if (place === "query") url.searchParams.set(name, key);
    const reply = await this.parts.downloadUntrusted({
      ...request,
      url: url.href,
      headers: place === "header" ? { [name]: key } : undefined,
    });
    const isRefused = !reply.ok && [401, 403].includes(reply.error.status ?? 0);
    return isRefused
      ? err({ ...reply.error, reason: `the agency refused the key in ${setting}` })
      : reply;
  }

  /** A key goes to one host only, so that a row which is added later cannot collect it. */
  #keyFor({ url }: CatalogFeed, timetable: CatalogFeed, list: FeedList): string | undefined {
    const first = [timetable, ...list.liveFeedsOf(timetable)].find(({ key, url }) => key && url);
    const isItsHost = url && first && new URL(url).hostname === new URL(first.url!).hostname;
    return isItsHost ? this.parts.keys[keySettingOf(timetable.id)] : undefined;
  }

  #load(): SharedWork<FeedList> {
    return this.#loading ??= new SharedWork(async (report) => {
      try {
        await this.#takeStored();
        const isDue = !this.#held || this.parts.clock() - this.#held.fetchedAt > RENEW_AFTER_MS;
        if (isDue && !this.#backOff.isWaiting) await this.#fetch(report);
        return this.#held ? ok(this.#held.list) : unavailable(
          `Could not load ${NAME}: ${this.#failure}. Ask again shortly, or check CATALOG_URL.`,
        );
      } finally {
        this.#loading = undefined;
      }
    });
  }

  async #takeStored(): Promise<void> {
    const store = this.parts.storage?.derived;
    const key = (await store?.listWithin(this.#folder, BUCKET_PATIENCE_MS))?.sort().at(-1);
    const fetchedAt = parseInt(key?.split("/").at(-1) ?? "");
    const bytes = fetchedAt > (this.#held?.fetchedAt ?? 0) && await store!.read(key!);
    if (bytes) await this.#take(bytes, fetchedAt);
  }

  async #fetch(report: (progress: Progress) => void): Promise<void> {
    const { download, clock, storage } = this.parts;
    const onBytes = (done: number, total?: number): void =>
      report({ done, total, message: `Downloading ${NAME}` });
    const reply = await download({
      url: this.url,
      maxBytes: MAX_BYTES,
      totalMs: DOWNLOAD_MS,
      onBytes,
    });
    if (!reply.ok || !await this.#take(reply.value, clock())) {
      this.#failure = reply.ok
        ? "the reply is not a list of feeds"
        : reply.error.reason.replace("the agency", "its server");
      return this.#backOff.failed();
    }
    this.#backOff.succeeded();
    const key = `${this.#folder}/${this.#held!.fetchedAt}.csv`;
    if (!await storage?.derived.put(key, reply.value)) return;
    for (const other of await storage!.derived.list(this.#folder)) {
      if (other !== key) await storage!.derived.remove(other);
    }
  }

  async #take(bytes: Uint8Array, fetchedAt: number): Promise<boolean> {
    const list = await FeedList.parse(new TextDecoder().decode(bytes)).catch(() => undefined);
    if (list) this.#held = { list, fetchedAt };
    return list !== undefined;
  }
}

const OWN_ADDRESS = "If it has moved, this server's operator can give its address in CITIES_FILE";

function keySettingOf(timetableId: string): string {
  return `FEED_KEY_${timetableId.toUpperCase().replace(/\W/g, "_")}`;
}

/** An address that has died often answers with a web page. */
function asZip(reply: Awaited<ReturnType<Download>>): Awaited<ReturnType<Download>> {
  return !reply.ok || reply.value[0] === "P".charCodeAt(0)
    ? reply
    : err({ reason: "the agency's address gives no zip" });
}
