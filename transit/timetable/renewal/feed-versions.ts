import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { type Clock, DAY, epochSeconds, HOUR } from "../../../lib/clock.ts";
import type { Dialect } from "../dialect.ts";
import { COMPILER_REVISION } from "../format.ts";
import type { Network } from "../network.ts";
import type { PackedNetwork } from "../timetable-file.ts";
import { openNetwork } from "./open-network.ts";
import type { FeedVersion } from "./store.ts";

/** With this few days of its calendar left, a timetable's successor is looked for. */
const LAST_DAYS = 3;
const RENEW_IN_LAST_DAYS_SECONDS = 6 * HOUR;
const RENEW_WHEN_ENDED_SECONDS = HOUR;

interface InForce extends Pick<FeedVersion, "fetchedAt" | "revision"> {
  network: Network;
  /** Of its file, which it keeps in memory. */
  bytes: number;
}

/** The timetable in force, and a newer one that is held back until it starts. */
export class FeedVersions {
  readonly #transitClock: Clock;
  readonly #dialect: Dialect;
  #inForce?: InForce;
  #heldBack?: FeedVersion;
  #starting?: Promise<void>;

  constructor(transitClock: Clock, dialect: Dialect) {
    this.#dialect = dialect;
    this.#transitClock = transitClock;
  }

  get inForce(): InForce | undefined {
    return this.#inForce;
  }

  /** Puts the one that was held back in force, once it has started. Undefined while there is none. */
  startHeldBack(): Promise<void> | undefined {
    if (!this.#heldBack || this.#isEarly(this.#heldBack)) return undefined;
    this.#starting ??= this.#open(this.#heldBack).then(() => {
      this.#heldBack = undefined;
      this.#starting = undefined;
    });
    return this.#starting;
  }

  /** Of the newest, in force or not. */
  get fetchedAt(): number | undefined {
    return (this.#heldBack ?? this.#inForce)?.fetchedAt;
  }

  todayIn({ zone }: Network): CalendarDay {
    return zone.dayOf(epochSeconds(this.#transitClock));
  }

  /** Takes stored feed versions, newest first. One that does not open is passed over. */
  async takeStored(versions: FeedVersion[]): Promise<void> {
    if (versions.length === 0) return;
    this.#heldBack = this.#isEarly(versions[0]) ? versions[0] : undefined;
    for (const version of versions) {
      if (version !== this.#heldBack && await this.#open(version)) return;
    }
  }

  async takeBundled(packed: PackedNetwork): Promise<void> {
    await this.#open({ packed, fetchedAt: 0, revision: COMPILER_REVISION });
  }

  /** Takes a new download, and gives it as it should be stored. */
  takeFresh(network: Network, packed: PackedNetwork, fetchedAt: number): FeedVersion {
    const version = { packed, fetchedAt, revision: COMPILER_REVISION };
    const old = this.inForce?.network.calendar;
    const today = this.todayIn(network);
    if (old?.covers(today) && today < network.calendar.first) {
      const firstDay = Math.min(network.calendar.first, old.last + 1);
      this.#heldBack = { ...version, startsAt: network.zone.instantAt(firstDay * DAY) * 1000 };
      return this.#heldBack;
    }
    this.#inForce = { network, bytes: packed.length, fetchedAt, revision: COMPILER_REVISION };
    this.#heldBack = undefined;
    return version;
  }

  needsRenewal(now: number, renewAfterSeconds = 7 * DAY): boolean {
    const inForce = this.inForce;
    if (!inForce) return true;
    const { fetchedAt, revision } = this.#heldBack ?? inForce;
    const age = (now - fetchedAt) / 1000;
    if (revision < COMPILER_REVISION || age > renewAfterSeconds) return true;
    if (this.#heldBack || age <= RENEW_WHEN_ENDED_SECONDS) return false;
    const daysLeft = inForce.network.calendar.last - this.todayIn(inForce.network);
    return daysLeft < 0 || daysLeft <= LAST_DAYS && age > RENEW_IN_LAST_DAYS_SECONDS;
  }

  #isEarly({ startsAt = -Infinity }: FeedVersion): boolean {
    return this.#transitClock() < startsAt;
  }

  async #open({ packed, fetchedAt, revision }: FeedVersion): Promise<boolean> {
    try {
      const network = await openNetwork(packed, this.#dialect);
      this.#inForce = { network, bytes: packed.length, fetchedAt, revision };
      return true;
    } catch {
      return false;
    }
  }
}
