import type { z } from "zod";
import { type Clock, HOUR } from "../../../lib/clock.ts";
import { err } from "../../../domain/result.ts";
import type { Download, FeedFailure } from "../../feeds/download.ts";
import type { CachePolicy, Decode, FeedOptions } from "../../feeds/feed.ts";
import { decodeRows, type Rows } from "../../feeds/json-rows.ts";
import { CallPace, type Priority } from "./call-pace.ts";

const CALLS_A_DAY = 50_000;
/** Calls for single bus stops end here, so that the feeds which everyone shares keep going. */
const SPARE_CALLS_A_DAY = 30_000;
/** Past this, a poller gets new copies no more often than riders do. */
const FAST_POLL_CALLS_A_DAY = 10_000;
/** Two feeds at this pace leave riders half of each second's calls. */
const SHORTEST_POLL_SECONDS = 0.5;
const DEFAULT_RETRY_SECONDS = 2;
/** After WMATA refuses one stop, the others wait for the next second. */
const OPTIONAL_PAUSE_MS = 1000;
const OVER_LIMIT_STATUSES = [403, 429];

export const MISSING_KEY = "this server has no WMATA API key. Get one free at " +
  "https://developer.wmata.com, set WMATA_API_KEY, and start Headway again";

/** Every call to WMATA goes through here, to carry the key and keep within its limits. */
export class WmataApi {
  readonly #key: string | undefined;
  readonly #download: Download;
  readonly #clock: Clock;
  readonly #pace = new CallPace();
  readonly #callsByHour = new Map<number, number>();
  #pausedUntil = 0;
  #optionalPausedUntil = 0;

  constructor(readonly baseUrl: string, key: string | undefined, download: Download, clock: Clock) {
    this.#key = key;
    this.#download = download;
    this.#clock = clock;
  }

  /** How often a poller may ask, so that it never uses up what riders need. */
  get shortestPollSeconds(): number {
    return this.#callsInADay() < FAST_POLL_CALLS_A_DAY ? SHORTEST_POLL_SECONDS : Infinity;
  }

  /** `optional` calls give way first, within a second and as the day's quota runs down. */
  downloader(priority: Priority = "shared"): Download {
    return async (request) => {
      if (!this.#key) return err({ reason: MISSING_KEY });
      const refusal = await this.#takeTurn(priority);
      if (refusal) return err({ reason: refusal });
      const reply = await this.#download({ ...request, headers: { api_key: this.#key } });
      if (reply.ok) return reply;
      this.#pauseIfAsked(priority, reply.error);
      return err({ ...reply.error, reason: explain(reply.error.status) ?? reply.error.reason });
    };
  }

  feed<T>(
    name: string,
    path: string,
    policy: CachePolicy,
    decode: Decode<T>,
  ): FeedOptions<T> {
    const download = this.downloader();
    return {
      name: `WMATA's ${name}`,
      policy,
      decode,
      fetch: () => download({ url: this.baseUrl + path }),
    };
  }

  /** A feed whose body is `{ [key]: row[] }`. */
  rows<T>(
    name: string,
    path: string,
    policy: CachePolicy,
    key: string,
    row: z.ZodType<T>,
  ): FeedOptions<Rows<T>> {
    return this.feed(name, path, policy, (body) => decodeRows(body, key, row));
  }

  /** Each feed obeys its own `Retry-After`. Only a shared feed over the key's limit stops the rest. */
  #pauseIfAsked(priority: Priority, { status = 0, retryAfterSeconds }: FeedFailure): void {
    if (!OVER_LIMIT_STATUSES.includes(status)) return;
    const now = this.#clock();
    if (priority === "optional") {
      this.#optionalPausedUntil = now + OPTIONAL_PAUSE_MS;
      return;
    }
    const seconds = retryAfterSeconds ?? (status === 429 ? DEFAULT_RETRY_SECONDS : 0);
    this.#pausedUntil = Math.max(this.#pausedUntil, now + seconds * 1000);
  }

  /** WMATA does not say when its day starts, so the count is over any 24 hours. */
  #callsInADay(): number {
    const hour = Math.floor(this.#clock() / 1000 / HOUR);
    for (const old of this.#callsByHour.keys()) if (old < hour - 24) this.#callsByHour.delete(old);
    return [...this.#callsByHour.values()].reduce((sum, calls) => sum + calls, 0);
  }

  /** Waits for a free slot, or says why the call must not be made. */
  async #takeTurn(priority: Priority): Promise<string | undefined> {
    const now = this.#clock();
    if (now < this.#pausedUntil) {
      return `WMATA asked for a pause, which ends in ${
        Math.ceil((this.#pausedUntil - now) / 1000)
      } s`;
    }
    const dailyLimit = priority === "shared" ? CALLS_A_DAY : SPARE_CALLS_A_DAY;
    if (this.#callsInADay() >= dailyLimit) {
      return "this server has used its share of WMATA's daily quota";
    }
    const notBefore = priority === "optional" ? this.#optionalPausedUntil : now;
    const turn = this.#pace.book(priority, now, notBefore);
    if (turn === undefined) return "this server is at WMATA's limit of calls a second";
    const hour = Math.floor(now / 1000 / HOUR);
    this.#callsByHour.set(hour, (this.#callsByHour.get(hour) ?? 0) + 1);
    if (turn > now) await new Promise((resolve) => setTimeout(resolve, turn - now));
    return this.#clock() < this.#pausedUntil ? "WMATA asked for a pause" : undefined;
  }
}

function explain(status: number | undefined): string | undefined {
  if (status === 401) {
    return "WMATA refused the key; check WMATA_API_KEY at https://developer.wmata.com";
  }
  if (status === 403) {
    return "WMATA refused the call; WMATA_API_KEY may be inactive or over its daily quota";
  }
  if (status === 429) return "WMATA says that its rate limit was passed";
}
