import { unavailable } from "../../domain/errors.ts";
import { err, ok, type Result } from "../../domain/result.ts";
import { unlessCancelled, type Work } from "../../domain/work.ts";
import { type Clock, DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { yieldToRequests } from "../../lib/turns.ts";
import { BackOff } from "./back-off.ts";
import type { FeedFailure } from "./download.ts";

export interface CachePolicy {
  freshSeconds: number;
  /** How long the last good copy may stand in while the agency fails. */
  usableSeconds: number;
  /** Whether a copy past its freshness is served while the next one is fetched. */
  refreshesInBackground: boolean;
}

export const LIVE: CachePolicy = {
  freshSeconds: 20,
  usableSeconds: 5 * MINUTE,
  refreshesInBackground: false,
};
export const REFERENCE: CachePolicy = {
  freshSeconds: 6 * HOUR,
  usableSeconds: 7 * DAY,
  refreshesInBackground: true,
};
/** Feeds of this size that arrive together are decoded with other requests in between. */
const LARGE_BYTES = 500_000;
const LONGEST_BACK_OFF_SECONDS = 30;

export type Decode<T> = (body: Uint8Array) => T | Promise<T>;

export interface FeedOptions<T> {
  /** As it reads in a sentence: "the alerts feed for Riverton". */
  name: string;
  policy: CachePolicy;
  fetch(): Promise<Result<Uint8Array, FeedFailure>>;
  /**
   * Throws when the body is not this feed. In the value, `timestamp` is the feed's own time, and
   * `skipped` the number of rows that could not be read.
   */
  decode: Decode<T>;
}

/** A copy of a feed, or something worked out from one, with how far it can be trusted. */
export interface Reading<T> {
  value: T;
  feedName: string;
  timestamp: number | undefined;
  secondsSinceFetch: number;
  skippedRows: number;
  /** Why there is no newer copy. */
  failure: string | undefined;
}

/** One agency resource, fetched on demand, decoded once and shared by every caller. */
export class Feed<T> {
  readonly #options: FeedOptions<T>;
  readonly #clock: Clock;
  readonly #backOff: BackOff;
  #copy?: { value: T; fetchedAt: number };
  #failure?: FeedFailure;
  #inFlight?: Promise<Result<Reading<T>>>;

  constructor(options: FeedOptions<T>, clock: Clock) {
    this.#options = options;
    this.#clock = clock;
    this.#backOff = new BackOff(clock, LONGEST_BACK_OFF_SECONDS);
  }

  get lastFailure(): FeedFailure | undefined {
    return this.#failure;
  }

  get state(): FeedState {
    return feedState(this.#options.name, this.#copy?.fetchedAt, this.#failure?.reason);
  }

  /** Whether reading it now would cost a call to the agency. */
  get wouldFetch(): boolean {
    return !this.#inFlight && this.#isDue();
  }

  read(work: Work): Promise<Result<Reading<T>>> {
    const { refreshesInBackground, usableSeconds } = this.#options.policy;
    const refresh = this.#refreshIfDue();
    const mustWait = refresh && !(refreshesInBackground && this.#age() <= usableSeconds);
    return mustWait ? unlessCancelled(refresh, work.signal) : Promise.resolve(this.#reading());
  }

  /** For a poller, which may need a newer copy than answers do, and has no use for a stand-in. */
  async readRecent(maxAgeSeconds: number): Promise<Result<Reading<T>>> {
    const reading = await this.#refreshIfDue(maxAgeSeconds) ?? this.#reading();
    return this.#failure ? this.#noData() : reading;
  }

  /** For data that an answer can do without: once it has failed, nobody waits for the retries. */
  async readIfHealthy(work: Work): Promise<T | undefined> {
    if (this.#failure) this.#refreshIfDue();
    const reading = this.#failure ? this.#reading() : await this.read(work);
    return reading.ok ? reading.value.value : undefined;
  }

  #age(): number {
    return this.#copy ? (this.#clock() - this.#copy.fetchedAt) / 1000 : Infinity;
  }

  #isDue(maxAgeSeconds = Infinity): boolean {
    const freshSeconds = Math.min(this.#options.policy.freshSeconds, maxAgeSeconds);
    return this.#age() >= freshSeconds && !this.#backOff.isWaiting;
  }

  #refreshIfDue(maxAgeSeconds?: number): Promise<Result<Reading<T>>> | undefined {
    if (!this.#isDue(maxAgeSeconds)) return;
    this.#inFlight ??= this.#refresh().finally(() => {
      this.#inFlight = undefined;
    });
    return this.#inFlight;
  }

  async #refresh(): Promise<Result<Reading<T>>> {
    const body = await this.#options.fetch();
    if (body.ok && body.value.length > LARGE_BYTES) await yieldToRequests();
    const decoded = body.ok ? await this.#decode(body.value) : body;
    if (decoded.ok) {
      this.#copy = { value: decoded.value, fetchedAt: this.#clock() };
      this.#failure = undefined;
      this.#backOff.succeeded();
    } else {
      this.#failure = decoded.error;
      this.#backOff.failed(decoded.error.retryAfterSeconds);
    }
    return this.#reading();
  }

  /** Agencies send errors with status 200 and any content type, so only the body can be judged. */
  async #decode(body: Uint8Array): Promise<Result<T, FeedFailure>> {
    try {
      return ok(await this.#options.decode(body));
    } catch {
      return err({ reason: "the reply was damaged, or was not the feed" });
    }
  }

  #noData(): Result<never> {
    return unavailable(`No data from ${this.#options.name}: ${this.#failure?.reason}.`);
  }

  #reading(): Result<Reading<T>> {
    const { name, policy } = this.#options;
    const secondsSinceFetch = this.#age();
    const failure = this.#failure?.reason;
    if (!this.#copy || secondsSinceFetch > policy.usableSeconds) return this.#noData();
    const { value } = this.#copy;
    const { timestamp, skipped = 0 } = value as { timestamp?: number; skipped?: number };
    return ok({
      value,
      feedName: name,
      timestamp,
      secondsSinceFetch,
      skippedRows: skipped,
      failure,
    });
  }
}

/** The same reading, of something worked out from its value. */
export function derived<T, U>(
  reading: Result<Reading<T>>,
  derive: (value: T) => U,
): Result<Reading<U>> {
  return reading.ok ? ok({ ...reading.value, value: derive(reading.value.value) }) : reading;
}

export async function derivedInTurns<T, U>(
  reading: Result<Reading<T>>,
  derive: (value: T) => Promise<U>,
): Promise<Result<Reading<U>>> {
  return reading.ok ? ok({ ...reading.value, value: await derive(reading.value.value) }) : reading;
}

/** From the feed's own timestamp where it has one. */
export function ageOf(reading: Reading<unknown>, now: number): number {
  const age = reading.timestamp === undefined ? reading.secondsSinceFetch : now - reading.timestamp;
  return Math.max(0, Math.floor(age));
}

/** How one source is doing, as `/health` shows it. */
export interface FeedState {
  name: string;
  state: "unused" | "ok" | "failing";
  lastSuccess: string | null;
  failure: string | null;
}

/** `fetchedAt` is undefined until there is a copy, and 0 for one that was bundled. */
export function feedState(
  name: string,
  fetchedAt: number | undefined,
  failure: string | undefined,
): FeedState {
  const lastSuccess = fetchedAt ? new Date(fetchedAt).toISOString() : null;
  if (failure) return { name, state: "failing", lastSuccess, failure };
  return { name, state: fetchedAt === undefined ? "unused" : "ok", lastSuccess, failure: null };
}
