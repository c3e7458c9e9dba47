import { basename } from "node:path";
import { formatDay } from "../../domain/calendar-day.ts";
import { joinSpans, secondsIn, type TimeSpan } from "../../domain/time-span.ts";
import { getOrInsert, unique } from "../../lib/collections.ts";
import { counted, duration, listed } from "../../lib/wording.ts";
import type { InferredVisits } from "./inference/feed-follower.ts";
import { LONGEST_SILENCE_SECONDS } from "./inference/limits.ts";

const FILES_NAMED = 3;

interface TripTally {
  day: number;
  isMatched: boolean;
  /** A bit for each stop with a time, so that a revised visit counts once. */
  timed: bigint;
  stopped: bigint;
}

/** What an import of snapshots found, and what it could not use. */
export class ReplayTally {
  #used = 0;
  #unused = 0;
  readonly #trips = new Map<string, TripTally>();
  readonly #covered = new Map<string, TimeSpan[]>();
  readonly #passedOver = new Map<string, string[]>();

  get foundNothing(): boolean {
    return this.#trips.size === 0;
  }

  countSnapshot(wasOfUse: boolean): void {
    if (wasOfUse) this.#used++;
    else this.#unused++;
  }

  passOver(path: string, reason: string): void {
    getOrInsert(this.#passedOver, reason, () => []).push(basename(path));
  }

  count({ visits, coverage }: InferredVisits): void {
    for (const visit of visits.filter(({ time_source }) => time_source)) {
      const { service_date: day, trip_id_performed, trip_id_scheduled } = visit;
      const trip = getOrInsert(
        this.#trips,
        `${day} ${trip_id_performed}`,
        () => ({ day, isMatched: trip_id_scheduled !== null, timed: 0n, stopped: 0n }),
      );
      const bit = 1n << BigInt(visit.trip_stop_sequence);
      trip.timed |= bit;
      if (visit.time_source === "stopped") trip.stopped |= bit;
    }
    for (const span of coverage) {
      for (const route of span.routes ?? [""]) {
        getOrInsert(this.#covered, route, () => []).push(span);
      }
    }
  }

  /** The lines of a report. */
  describe(): string[] {
    const unused = this.#unused > 0 ? `, and ${this.#unused} repeated, stuck or empty` : "";
    return [
      `Read ${counted(this.#used, "snapshot")} of trips${unused}.`,
      ...this.foundNothing
        ? [
          "No stop visit was found. That takes snapshots of trip updates in which vehicles move, " +
          `at most ${LONGEST_SILENCE_SECONDS} seconds apart.`,
        ]
        : [...this.#describeTrips(), this.#describeCoverage()],
      ...[...this.#passedOver].map(([reason, names]) => {
        const more = names.length > FILES_NAMED ? [`${names.length - FILES_NAMED} more`] : [];
        return `Passed over ${listed([...names.slice(0, FILES_NAMED), ...more])}. ${reason}`;
      }),
    ];
  }

  #describeTrips(): string[] {
    const trips = [...this.#trips.values()];
    const days = trips.map(({ day }) => day).sort((a, b) => a - b);
    const dates = unique([days[0], days.at(-1)!]).map(formatDay);
    const [visits, stopped] = (["timed", "stopped"] as const)
      .map((kind) => trips.reduce((sum, trip) => sum + bitsIn(trip[kind]), 0));
    const matched = trips.filter(({ isMatched }) => isMatched).length;
    return [
      `Imported ${counted(visits, "stop visit")} of ${counted(trips.length, "trip")}, ` +
      `${dates.join(" to ")}. The vehicle was seen standing at ` +
      `${percent(stopped, visits)} of them; the rest are last predictions.`,
      `${percent(matched, trips.length)} of the trips matched a timetable in force on their day.` +
      (matched === 0 ? " They give waits and journey times, but not punctuality." : ""),
    ];
  }

  #describeCoverage(): string {
    const lines = [...this.#covered.values()].map(joinSpans);
    if (lines.length === 0) {
      return `No span counts as covered: the snapshots are over ${LONGEST_SILENCE_SECONDS} seconds apart.`;
    }
    const gaps = joinSpans(
      lines.flatMap((spans) =>
        spans.slice(1).map(({ from }, index) => ({ from: spans[index].to, to: from }))
      ),
    );
    const inAll = gaps.length > 0 ? ` (${duration(secondsIn(gaps))} in all)` : "";
    return `Covered for ${duration(secondsIn(joinSpans(lines.flat())))}, with ` +
      `${counted(gaps.length, "coverage gap")}${inAll}.`;
  }
}

function bitsIn(bits: bigint): number {
  return bits.toString(2).replaceAll("0", "").length;
}

function percent(part: number, whole: number): string {
  return `${Math.round(100 * part / whole)}%`;
}
