import { type Clock, DAY, HOUR, MINUTE } from "../../domain/clock.ts";
import { unavailable } from "../../domain/errors.ts";
import { err, ok, type Result } from "../../domain/result.ts";
import { unlessCancelled, type Work } from "../../domain/work.ts";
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
const LONGEST_BACK_OFF_SECONDS = 30;

export interface FeedOptions<T> {
  /** As it reads in a sentence: "the MTA's alerts feed". */
  name: string;
  policy: CachePolicy;
  fetch(): Promise<Result<Uint8Array, FeedFailure>>;
  /** Throws when the body is not this feed. A `timestamp` in the value is the feed's own time. */
  decode(body: Uint8Array): T;
}

export interface Reading<T> {
  value: T;
  feedName: string;
  timestamp: number | undefined;
  secondsSinceFetch: number;
  /** Why there is no newer copy. */
  failure: string | undefined;
}

export interface FeedState {
  name: string;
  state: "unused" | "ok" | "failing";
  lastSuccess: string | null;
  failure: string | null;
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
    return {
      name: this.#options.name,
      state: this.#failure ? "failing" : this.#copy ? "ok" : "unused",
      lastSuccess: this.#copy ? new Date(this.#copy.fetchedAt).toISOString() : null,
      failure: this.#failure?.reason ?? null,
    };
  }

  read(work: Work): Promise<Result<Reading<T>>> {
    const { refreshesInBackground, usableSeconds } = this.#options.policy;
    const refresh = this.#refreshIfDue();
    const mustWait = refresh && !(refreshesInBackground && this.#age() <= usableSeconds);
    return mustWait ? unlessCancelled(refresh, work.signal) : Promise.resolve(this.#reading());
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

  #refreshIfDue(): Promise<Result<Reading<T>>> | undefined {
    if (this.#age() < this.#options.policy.freshSeconds || this.#backOff.isWaiting) return;
    return this.#inFlight ??= this.#refresh().finally(() => this.#inFlight = undefined);
  }

  async #refresh(): Promise<Result<Reading<T>>> {
    const body = await this.#options.fetch();
    const decoded = body.ok ? this.#decode(body.value) : body;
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
  #decode(body: Uint8Array): Result<T, FeedFailure> {
    try {
      return ok(this.#options.decode(body));
    } catch {
      return err({ reason: "the reply was damaged, or was not the feed" });
    }
  }

  #reading(): Result<Reading<T>> {
    const { name, policy } = this.#options;
    const [secondsSinceFetch, failure] = [this.#age(), this.#failure?.reason];
    if (!this.#copy || secondsSinceFetch > policy.usableSeconds) {
      return unavailable(`No data from ${name}: ${failure}.`);
    }
    const { value } = this.#copy;
    const { timestamp } = value as { timestamp?: number };
    return ok({ value, feedName: name, timestamp, secondsSinceFetch, failure });
  }
}

/** Makes feeds, and remembers them for `/health`. */
export class FeedCache {
  readonly #feeds: { state: FeedState }[] = [];

  /** Caches keep real time, even when the transit clock is frozen. */
  constructor(readonly clock: Clock) {}

  add<T>(options: FeedOptions<T>): Feed<T> {
    return this.watch(new Feed(options, this.clock));
  }

  watch<F extends { state: FeedState }>(feed: F): F {
    this.#feeds.push(feed);
    return feed;
  }

  states(): FeedState[] {
    return this.#feeds.map((feed) => feed.state);
  }
}

/** The same reading, of something worked out from its value. */
export function derived<T, U>(
  reading: Result<Reading<T>>,
  derive: (value: T) => U,
): Result<Reading<U>> {
  return reading.ok ? ok({ ...reading.value, value: derive(reading.value.value) }) : reading;
}

/** From the feed's own timestamp where it has one. */
export function ageOf(reading: Reading<unknown>, now: number): number {
  const age = reading.timestamp === undefined ? reading.secondsSinceFetch : now - reading.timestamp;
  return Math.max(0, Math.floor(age));
}
