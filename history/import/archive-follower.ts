import { setTimeout as sleep } from "node:timers/promises";
import type { DayRange } from "../../domain/calendar-day.ts";
import { unavailable } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { type Progress, SharedWork, type Work } from "../../domain/work.ts";
import { type Clock, DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { logBug } from "../../lib/fault-log.ts";
import type { Lease } from "../../lib/lease.ts";
import type { ArchiveClient } from "./archive-client.ts";
import { type ArchiveTarget, importArchives } from "./import-archives.ts";
import { lackingDays } from "./lacking-days.ts";

const BETWEEN_ROUNDS_MS = HOUR * 1000;
const AFTER_A_FAILURE_MS = 5 * MINUTE * 1000;
/** While another process on the same data is fetching. */
const LOOK_AGAIN_MS = 1000;

export interface FollowerParts {
  /** Fetches the current timetable, and says which days are wanted. */
  prepare(): Promise<Result<{ target: ArchiveTarget; days: DayRange }>>;
  /** Merges, prunes and summarises. */
  tidy(): Promise<Result<void>>;
  client: ArchiveClient;
  lease: Lease;
  clock: Clock;
}

/** Keeps an agency's history up with its public archive, from the first question on. */
export class ArchiveFollower {
  /** Why the last round did not get all that it wanted. */
  failure: string | undefined;
  #round?: SharedWork<void>;
  #isFetching = false;
  #nextRoundAt = -Infinity;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly parts: FollowerParts) {}

  /** Starts a round if one is due, and waits a little. Says how far it has come, if it is still fetching. */
  async catchUp(work: Work): Promise<Progress | undefined> {
    if (this.parts.clock() >= this.#nextRoundAt) this.#start();
    const round = this.#round;
    await round?.joinBriefly(work);
    return this.#isFetching ? round?.progress ?? { done: 0, message: "" } : undefined;
  }

  #start(): void {
    const { clock, client } = this.parts;
    this.#round ??= new SharedWork(async (report) => {
      const done = await this.#underLease(report).catch((thrown) => {
        logBug("archive", thrown);
        return unavailable("A fault in Headway stopped it.");
      });
      this.failure = done.ok ? undefined : done.error.message;
      const pauseMs = Math.max(
        done.ok ? BETWEEN_ROUNDS_MS : AFTER_A_FAILURE_MS,
        client.notBefore - clock(),
      );
      this.#nextRoundAt = clock() + pauseMs;
      this.#round = undefined;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#start(), pauseMs);
      Deno.unrefTimer(+this.#timer);
      return done;
    }, clock);
  }

  async #underLease(report: (progress: Progress) => void): Promise<Result<void>> {
    const { lease, tidy } = this.parts;
    this.#isFetching = true;
    try {
      while (await lease.acquire() === "taken") await sleep(LOOK_AGAIN_MS);
      const fetched = await this.#fetch(report);
      this.#isFetching = false;
      const tidied = await tidy();
      return fetched.ok ? tidied : fetched;
    } finally {
      this.#isFetching = false;
      await lease.release();
    }
  }

  async #fetch(onProgress: (progress: Progress) => void): Promise<Result<void>> {
    const { prepare, client, clock } = this.parts;
    const prepared = await prepare();
    if (!prepared.ok) return prepared;
    const { target, days } = prepared.value;
    const lacking = await lackingDays(target, days);
    if (!lacking.ok) return lacking;
    // Yesterday is published in the course of the morning. An older day is asked for once a day.
    const wanted = lacking.value.filter((day) =>
      clock() - (client.answeredAt.get(day) ?? -Infinity) >=
        (day === days.to ? BETWEEN_ROUNDS_MS : DAY * 1000)
    );
    const outcome = await importArchives(target, wanted.map((day) => client.file(day)), {
      onProgress,
    });
    if (!outcome.ok) return outcome;
    const { failed } = outcome.value;
    return failed.length > 0 ? unavailable(failed.at(-1)!) : ok(undefined);
  }
}
