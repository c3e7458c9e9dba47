import { unavailable } from "../../domain/errors.ts";
import type { Result } from "../../domain/result.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { type Clock, HOUR } from "../../lib/clock.ts";
import { logBug } from "../../lib/fault-log.ts";
import { messageOf } from "../../lib/thrown.ts";
import { BackOff } from "../../transit/feeds/back-off.ts";
import type { HistoryStore } from "../store/history-store.ts";
import type { InferredVisits } from "./inference/feed-follower.ts";
import { Outbox } from "./outbox.ts";

const LONGEST_BACK_OFF_SECONDS = 60;
/** A service day's last trips run into the next morning, so it is merged only after them. */
const DAY_ENDS_AFTER_SECONDS = 6 * HOUR;

/** Gets one city's inferred visits into the store, one write at a time, for as long as that takes. */
export class HistorySender {
  readonly outbox = new Outbox();
  failure?: string;
  lastWrite?: number;
  readonly #backOff: BackOff;
  #zone?: TimeZone;
  #coveredUntil = 0;
  #mergedBefore?: number;
  #inFlight?: Promise<void>;

  constructor(
    readonly city: string,
    readonly openStore: () => Promise<HistoryStore>,
    readonly clock: Clock,
  ) {
    this.#backOff = new BackOff(clock, LONGEST_BACK_OFF_SECONDS);
  }

  add(inferred: InferredVisits, zone: TimeZone): void {
    this.#zone = zone;
    const ends = inferred.coverage.map(({ to }) => to);
    if (ends.length > 0) this.#coveredUntil = Math.max(...ends);
    this.outbox.add(inferred);
  }

  /** Undefined while a write is under way, or it is too soon after one that failed. */
  sendIfFree(): Promise<void> | undefined {
    return this.#inFlight || this.#backOff.isWaiting ? undefined : this.#start();
  }

  async sendNow(): Promise<void> {
    await this.#inFlight;
    await this.#start();
  }

  #start(): Promise<void> {
    this.#inFlight ??= this.#send().finally(() => {
      this.#inFlight = undefined;
    });
    return this.#inFlight;
  }

  async #send(): Promise<void> {
    if (!this.#zone) return;
    const sent = await this.#write(this.#zone).catch((thrown) => {
      logBug("recorder", thrown);
      return unavailable(`History could not be written: ${messageOf(thrown)}`);
    });
    this.failure = sent.ok ? undefined : sent.error.message;
    if (sent.ok) this.#backOff.succeeded();
    else this.#backOff.failed();
  }

  async #write(zone: TimeZone): Promise<Result<void>> {
    const store = await this.openStore();
    const sent = await this.outbox.send(async (batch) => {
      const appended = await store.append(this.city, { ...batch, timeZone: zone.name });
      if (appended.ok) this.lastWrite = this.clock();
      return appended;
    });
    const openDay = zone.dayOf(this.#coveredUntil - DAY_ENDS_AFTER_SECONDS);
    if (!sent.ok || this.#coveredUntil === 0 || openDay === this.#mergedBefore) return sent;
    const merged = await store.merge(this.city, openDay);
    if (merged.ok) this.#mergedBefore = openDay;
    return merged;
  }
}
