import { setTimeout as sleep } from "node:timers/promises";
import { type CalendarDay, formatDay } from "../../domain/calendar-day.ts";
import { notFound, unavailable } from "../../domain/errors.ts";
import type { Result } from "../../domain/result.ts";
import { type Clock, MINUTE } from "../../lib/clock.ts";
import type { DailyArchive } from "../../transit/city/archive.ts";
import type { Download } from "../../transit/feeds/download.ts";
import type { ArchiveFile } from "./import-archives.ts";

const DOWNLOAD_MS = 5 * MINUTE * 1000;
/** After a failure the next download waits, twice as long each time, or as long as the archive asks. */
const FIRST_PAUSE_SECONDS = 1;
const LONGEST_PAUSE_SECONDS = 60;

/** Downloads an archive's days, slowing down when it fails. */
export class ArchiveClient {
  /** No request is made before this. */
  notBefore = 0;
  /** When the archive last gave each day, or said that it lacks it. */
  readonly answeredAt = new Map<CalendarDay, number>();
  #failures = 0;

  constructor(
    private readonly archive: DailyArchive,
    private readonly download: Download,
    private readonly clock: Clock,
  ) {}

  file(day: CalendarDay): ArchiveFile {
    return { name: formatDay(day), day, read: () => this.#read(day) };
  }

  async #read(day: CalendarDay): Promise<Result<Uint8Array<ArrayBuffer>>> {
    const { name, urlOf } = this.archive;
    const pauseMs = this.notBefore - this.clock();
    if (pauseMs > LONGEST_PAUSE_SECONDS * 1000) {
      return unavailable(`${name} has asked to be left alone for a while`);
    }
    if (pauseMs > 0) await sleep(pauseMs);
    const reply = await this.download({ url: urlOf(day), totalMs: DOWNLOAD_MS });
    if (reply.ok || reply.error.status === 404) {
      this.#failures = 0;
      this.answeredAt.set(day, this.clock());
      return reply.ok ? reply : notFound(`${name} does not have it`);
    }
    const pause = Math.min(FIRST_PAUSE_SECONDS * 2 ** this.#failures++, LONGEST_PAUSE_SECONDS);
    this.notBefore = this.clock() + 1000 * Math.max(pause, reply.error.retryAfterSeconds ?? 0);
    return unavailable(reply.error.reason.replace("the agency", name));
  }
}
