import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Result } from "../../domain/result.ts";
import { BoundedKv } from "../../lib/bounded-kv.ts";
import { type Clock, epochSeconds, MINUTE } from "../../lib/clock.ts";
import { withDeadline } from "../../lib/deadline.ts";
import { Lease, type LeaseState } from "../../lib/lease.ts";
import { yieldToRequests } from "../../lib/turns.ts";
import { timetableOf } from "../../transit/places/schedule.ts";
import type { RecordedAgency } from "../recorded-agency.ts";
import type { HistoryStore } from "../store/history-store.ts";
import { Followers } from "./followers.ts";
import { HistorySender, type VisitSource } from "./history-sender.ts";
import { LONGEST_SILENCE_SECONDS, SETTLING_SECONDS } from "./inference/limits.ts";

/** A kill loses what has not settled, and what is not written. Half a minute is kept in hand. */
const MOST_UNWRITTEN_SECONDS = 5 * MINUTE - SETTLING_SECONDS - 30;
/** Polling waits this long for a write, and then goes on beside it. */
const WRITE_WAIT_MS = 2000;
/** A recorder that cannot write for this long leaves its lease free a while, for one that can. */
const LONGEST_UNWRITTEN_MS = MINUTE * 1000;
const OFFER_MS = 5000;
const SILENT_AFTER_MS = 5 * MINUTE * 1000;

export interface RecorderParts {
  clock: Clock;
  transitClock: Clock;
  everySeconds: number;
  openKv(): Promise<Deno.Kv>;
  openStore(): Promise<HistoryStore>;
  /** Merges and summarises the days before this one. */
  tidy(recorded: RecordedAgency, openDay: CalendarDay): Promise<Result<void>>;
}

/** How one city's recorder is doing, as `/health` shows it. */
export interface RecorderState {
  city: string;
  /** `standby` while another recorder holds the city. */
  state: "starting" | "recording" | "standby" | "failing";
  failure: string | null;
  /** When a feed last told something new. */
  lastHeard: string | null;
  lastWrite: string | null;
  /** Held in memory until the store takes them. */
  visitsWaiting: number;
  /** Given up because the store failed for too long. Their span is a coverage gap. */
  visitsDropped: number;
}

/** Records one agency while it holds that agency's lease. */
export class CityRecorder {
  readonly #lease: Lease;
  readonly #followers = new Followers();
  readonly #sender: HistorySender;
  #leaseState?: LeaseState;
  #source?: VisitSource;
  #pollFailure?: string;
  #heldSince = 0;
  #lastHeard?: number;
  #lastWholePoll = 0;
  #lastTaken = 0;
  #offeredAt = -Infinity;

  constructor(readonly recorded: RecordedAgency, readonly parts: RecorderParts) {
    const { openKv, openStore, tidy, clock } = parts;
    this.#lease = new Lease(new BoundedKv(openKv), ["v1", "recorder", recorded.id, "lease"], clock);
    this.#sender = new HistorySender(
      recorded.id,
      openStore,
      (openDay) => tidy(recorded, openDay),
      clock,
    );
  }

  get state(): RecorderState {
    const failure = this.#failure();
    const whenWell = this.#leaseState === "held" ? "recording" : "standby";
    const whenStarted = failure ? "failing" : whenWell;
    return {
      city: this.recorded.id,
      state: this.#leaseState ? whenStarted : "starting",
      failure: failure ?? null,
      lastHeard: isoOrNull(this.#lastHeard),
      lastWrite: isoOrNull(this.#sender.lastWrite),
      visitsWaiting: this.#sender.outbox.size,
      visitsDropped: this.#sender.outbox.dropped,
    };
  }

  /** Polls each feed once, and writes what is due. False if the city is not this recorder's. */
  async step(): Promise<boolean> {
    const { clock, everySeconds } = this.parts;
    const isOurs = await this.#hold();
    if (isOurs) await this.#poll();
    // The clock counts too, so that a feed's last inferred visits are written when it falls silent.
    const seconds = Math.max(this.#followers.secondsUntaken, (clock() - this.#lastTaken) / 1000);
    const isDue = seconds >= MOST_UNWRITTEN_SECONDS - Math.max(everySeconds, 30);
    if (isDue && this.#source) {
      this.#lastTaken = clock();
      this.#sender.add(this.#followers.take(), this.#source);
    }
    const write = this.#sender.sendIfFree();
    if (write) await withDeadline(WRITE_WAIT_MS, () => write).catch(() => {});
    return isOurs;
  }

  /** Writes all that is known, and hands the city on. */
  async stop(): Promise<void> {
    this.#finish();
    await this.#sender.sendNow();
    await this.#lease.release();
  }

  async #hold(): Promise<boolean> {
    const now = this.parts.clock();
    const stuckSince = Math.max(
      this.#sender.failingSince ?? Infinity,
      this.#offeredAt,
      this.#heldSince,
    );
    if (this.#leaseState === "held" && now - stuckSince >= LONGEST_UNWRITTEN_MS) {
      this.#offeredAt = now;
      await this.#lease.release();
    }
    // With no standby to take the city, it is better kept in memory than not recorded.
    if (now - this.#offeredAt < OFFER_MS) return false;
    if (this.#lease.isHeld) return true;
    const before = this.#leaseState;
    this.#leaseState = await this.#lease.acquire();
    if (this.#leaseState !== "held") this.#finish();
    else if (before !== "held") this.#heldSince = this.parts.clock();
    return this.#leaseState === "held";
  }

  #finish(): void {
    if (this.#source) this.#sender.add(this.#followers.finish(), this.#source);
  }

  async #poll(): Promise<void> {
    const { recorded: { agency }, parts: { clock, transitClock, everySeconds } } = this;
    const timetable = await agency.timetable({});
    if (!timetable.ok) {
      this.#pollFailure = timetable.error.message;
      return;
    }
    const now = epochSeconds(transitClock);
    const network = agency.amendedTimetable?.(now, now) ?? timetable.value;
    this.#source = { zone: network.zone, timetable: timetableOf(network, agency.lineKnowledge) };
    // A copy that a rider's question fetched since halfway to this poll will do.
    const snapshots = await Promise.all(
      agency.tracking.readers.map((read) => read({ network, now }, everySeconds / 2)),
    );
    const failures = snapshots.flatMap((snapshot) => snapshot.ok ? [] : snapshot.error.message);
    if (failures.length === 0) this.#lastWholePoll = clock();
    // One feed of several often fails for a poll or two, which leaves no coverage gap.
    const hasLasted = clock() - this.#lastWholePoll > LONGEST_SILENCE_SECONDS * 1000;
    this.#pollFailure = hasLasted || failures.length === snapshots.length ? failures[0] : undefined;
    for (const snapshot of snapshots) {
      if (!snapshot.ok || !this.#followers.observe(snapshot.value)) continue;
      this.#lastHeard = clock();
      await yieldToRequests();
    }
  }

  #failure(): string | undefined {
    if (this.#sender.failure) return this.#sender.failure;
    if (this.#leaseState === "unknown") return "Deno KV does not answer, so the lease is not held.";
    if (this.#leaseState !== "held") return undefined;
    const quietMs = this.parts.clock() - Math.max(this.#lastHeard ?? 0, this.#heldSince);
    const silence = quietMs > SILENT_AFTER_MS ? "No feed has moved on for 5 minutes." : undefined;
    return this.#pollFailure ?? silence;
  }
}

function isoOrNull(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}
