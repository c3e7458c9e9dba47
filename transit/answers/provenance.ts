import { z } from "zod";
import { dayWords, plainOf, say, sentences, type Words } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { STALE_AFTER_SECONDS } from "../../domain/staleness.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import {
  footnotesSchema,
  type Warning,
  warning,
  type WarningKind,
  warningsSchema,
} from "../../domain/warning.ts";
import { counted, duration } from "../../lib/wording.ts";
import { ageOf, type Reading } from "../feeds/feed.ts";
import { isNearClockChange } from "../timetable/clock-change.ts";
import type { Network } from "../timetable/network.ts";

const freshnessSchema = z.object({
  source: z.enum(["live", "stale", "timetable"]),
  asOf: z.string(),
  ageSeconds: z.int(),
}).describe("For the worst source used; stale is over 60 s old");

const missingSchema = z.enum([
  "predictions",
  "notices",
  "elevators",
  "access",
  "positions",
  "fare",
  "addresses",
  "agency",
  "history",
  "streets",
]);

/** The fields that end an answer which can go on without one of its sources. */
export const notesShape = {
  missing: z.array(missingSchema).optional().describe("What could not be had, wholly or in part"),
  warnings: warningsSchema,
  footnotes: footnotesSchema,
};

/** The fields that end every live answer. */
export const provenanceShape = { freshness: freshnessSchema, ...notesShape };

export type Missing = z.infer<typeof missingSchema>;

export interface Notes {
  missing?: Missing[];
  warnings: Warning[];
}

export type Freshness = z.infer<typeof freshnessSchema>;

/** Gathers what an answer rests on, so that old data and stand-ins always say what they are. */
export class Provenance {
  readonly #warnings = new Map<string, Warning>();
  readonly #missing = new Set<Missing>();
  /** Those whose timetable has been said to stand in. */
  readonly #standIns = new Set<Network>();
  #oldest = 0;
  #usesTimetable = false;

  constructor(readonly zone: TimeZone, readonly now: number) {}

  warn(kind: WarningKind, words: Words, more?: Partial<Warning>): void {
    this.add(warning(kind, words, more));
  }

  add(...warnings: Warning[]): void {
    for (const one of warnings) {
      if (!this.#warnings.has(one.message)) this.#warnings.set(one.message, one);
    }
  }

  /** A source failed or gave too little, so what the answer leaves out may still be there. */
  lacks(what: Missing, words?: Words): void {
    this.#missing.add(what);
    if (words) this.warn("source", words);
  }

  use<T>(reading: Reading<T>): T {
    const age = ageOf(reading, this.now);
    this.#oldest = Math.max(this.#oldest, age);
    if (age > STALE_AFTER_SECONDS) {
      const cause = reading.failure ? `, because ${reading.failure}` : "";
      this.warn("source", `The data from ${reading.feedName} is ${duration(age)} old${cause}.`);
    }
    this.add(...skippedRowWarnings(reading));
    return reading.value;
  }

  /** As `use`, for a reading that may have failed. */
  take<T>(reading: Result<Reading<T>>): Result<T> {
    return reading.ok ? ok(this.use(reading.value)) : reading;
  }

  /** The answer's times come from the timetable, at least in part. */
  useTimetable(network: Network, instant: number, owner?: string): void {
    this.#usesTimetable = true;
    if (isNearClockChange(network.zone, instant)) {
      this.warn(
        "timetable",
        "The clocks change this night, so the timetable's times may be an hour out.",
      );
    }
    this.consultTimetable(network, instant, owner);
  }

  consultTimetable(network: Network, instant: number, owner?: string): void {
    if (this.#standIns.has(network)) return;
    for (const standIn of calendarWarnings(network, instant, owner)) {
      this.#standIns.add(network);
      this.add(standIn);
    }
  }

  get notes(): Notes {
    const warnings = withoutRepeatedSentences([...this.#warnings.values()]);
    return this.#missing.size > 0 ? { missing: [...this.#missing], warnings } : { warnings };
  }

  get fields(): Notes & { freshness: Freshness } {
    const feedSource = this.#oldest > STALE_AFTER_SECONDS ? "stale" : "live";
    return {
      freshness: {
        source: this.#usesTimetable ? "timetable" : feedSource,
        asOf: this.zone.format(this.now - this.#oldest),
        ageSeconds: this.#oldest,
      },
      ...this.notes,
    };
  }
}

/** One cause may have several effects, and is told with the first. An agency's own words stay whole. */
function withoutRepeatedSentences(warnings: Warning[]): Warning[] {
  if (warnings.length < 2) return warnings;
  const [toModel, toReader] = [new Set<string>(), new Set<string>()];
  const unsaid = (text: string, said: Set<string>): string =>
    (text.match(/(?:"[^"]*"|.)+?(?:\.(?<!\b\w\w\.)(?= [A-Z])|$)/gs) ?? []).map((sentence) =>
      sentence.trim()
    )
      .filter((sentence) => !said.has(sentence) && said.add(sentence)).join(" ");
  return warnings.map((one) => ({
    ...one,
    message: unsaid(one.message, toModel),
    plain: unsaid(plainOf(one), toReader),
  }))
    .filter(({ message }) => message);
}

export function skippedRowWarnings({ skippedRows, feedName }: Reading<unknown>): Warning[] {
  if (skippedRows === 0) return [];
  return [
    warning("data", `Left out as unreadable: ${counted(skippedRows, "row")} from ${feedName}.`),
  ];
}

/** `owner` is the agency's name, which is said for any but a city's first. */
export function calendarWarnings(
  { calendar, zone, dialect }: Network,
  instant: number,
  owner?: string,
): Warning[] {
  const day = zone.dayOf(instant);
  if (calendar.covers(day)) return [];
  const whose = dialect.idPrefix && owner ? ` for ${owner}` : "";
  const [first, last, standIn] = [calendar.first, calendar.last, calendar.ordinaryDayLike(day)].map(
    dayWords,
  );
  return [warning(
    "timetable",
    sentences(
      say`The timetable${whose} covers ${first} to ${last}, so ${standIn}, an ordinary day of the same weekday, stands in for ${
        dayWords(day)
      }.`,
      "Holidays and timetable changes are not reflected.",
    ),
  )];
}
