import type { CalendarDay } from "../../domain/calendar-day.ts";
import { unavailable } from "../../domain/errors.ts";
import type { Result } from "../../domain/result.ts";
import type { Timetable } from "../../domain/schedule.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { type Clock, HOUR, MINUTE } from "../../lib/clock.ts";
import { logBug, logFault } from "../../lib/fault-log.ts";
import { messageOf } from "../../lib/thrown.ts";
import { BackOff } from "../../transit/feeds/back-off.ts";
import type { HistoryStore } from "../store/history-store.ts";
import type { InferredVisits } from "./inference/feed-follower.ts";
import { Outbox } from "./outbox.ts";

const LONGEST_BACK_OFF_SECONDS = 60;
const TIDY_AGAIN_MS = 10 * MINUTE * 1000;
/** A service day's last trips run into the next morning, so it is merged only after them. */
const DAY_ENDS_AFTER_SECONDS = 6 * HOUR;

export interface VisitSource {
  zone: TimeZone;
  timetable: Timetable;
}

/** Gets one agency's inferred visits into the store, one write at a time, for as long as that takes. */
export class HistorySender {
  readonly outbox = new Outbox();
  failure?: string;
  /** When the writes that are failing began to. */
  failingSince?: number;
  lastWrite?: number;
  readonly #backOff: BackOff;
  #source?: VisitSource;
  #coveredUntil = 0;
  #mergedBefore?: number;
  #nextTidyAt = 0;
  #inFlight?: Promise<void>;

  constructor(
    readonly id: string,
    readonly openStore: () => Promise<HistoryStore>,
    readonly tidy: (openDay: CalendarDay) => Promise<Result<void>>,
    readonly clock: Clock,
  ) {
    this.#backOff = new BackOff(clock, LONGEST_BACK_OFF_SECONDS);
  }

  add(inferred: InferredVisits, source: VisitSource): void {
    this.#source = source;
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
    if (!this.#source) return;
    const began = this.clock();
    const sent = await this.#write(this.#source).catch((thrown) => {
      logBug("recorder", thrown);
      return unavailable(`History could not be written: ${messageOf(thrown)}`);
    });
    this.failure = sent.ok ? undefined : sent.error.message;
    this.failingSince = sent.ok ? undefined : this.failingSince ?? began;
    if (sent.ok) this.#backOff.succeeded();
    else this.#backOff.failed();
  }

  async #write({ zone, timetable }: VisitSource): Promise<Result<void>> {
    const store = await this.openStore();
    const sent = await this.outbox.send(async (batch) => {
      const appended = await store.append(this.id, { ...batch, timeZone: zone.name, timetable });
      if (appended.ok) this.lastWrite = this.clock();
      return appended;
    });
    const openDay = zone.dayOf(this.#coveredUntil - DAY_ENDS_AFTER_SECONDS);
    if (!sent.ok || this.#coveredUntil === 0 || openDay === this.#mergedBefore) return sent;
    if (this.clock() < this.#nextTidyAt) return sent;
    // The parts are safe whatever comes of this, so its failure is no failed write.
    const tidied = await this.tidy(openDay).catch((thrown) => unavailable(messageOf(thrown)));
    if (tidied.ok) this.#mergedBefore = openDay;
    else {
      this.#nextTidyAt = this.clock() + TIDY_AGAIN_MS;
      logFault({ fault: "merging history", message: tidied.error.message });
    }
    return sent;
  }
}
