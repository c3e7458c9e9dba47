import { DAY } from "../lib/clock.ts";
import { once } from "../lib/memo.ts";
import { listed } from "../lib/wording.ts";
import { dayLabelOf, labelOf } from "./argument-labels.ts";
import { type CalendarDay, formatDay } from "./calendar-day.ts";
import type { TimeZone } from "./time-zone.ts";

// Whatever Headway says is worded twice, where it is made: for the model, and for a person on the Board.

export interface Said {
  /** For the model, with ids, arguments' and tools' names, and ISO 8601. */
  message: string;
  /** For a person, where that differs. Empty when it is nothing to them. */
  plain?: string;
  /** It will change by itself once a download is done, of which `share` (0 to 1) has come. */
  isLoading?: true;
  share?: number;
}

/** A string reads the same to both. */
export type Words = string | Said;

/** Where a plain string is wanted, as in a log, it is the model's. */
class Message implements Said {
  constructor(
    readonly message: string,
    readonly plain: string,
    readonly isLoading?: true,
    readonly share?: number,
  ) {}

  toString(): string {
    return this.message;
  }
}

export function either(message: string, plain: string): Said {
  return new Message(message, plain);
}

export function forModel(message: string): Said {
  return either(message, "");
}

export function plainOf(words: Words): string {
  return typeof words === "string" ? words : words.plain ?? words.message;
}

export function messageFor(words: Words): string {
  return typeof words === "string" ? words : words.message;
}

/** As bare fields, for an error or a warning. */
export function saidOf(words: Words): Said {
  const [message, plain] = [messageFor(words).trim(), plainOf(words).trim()];
  const { isLoading, share } = typeof words === "string" ? {} as Said : words;
  return { message, ...plain !== message && { plain }, ...isLoading && { isLoading, share } };
}

function worded(parts: readonly Words[], join: (texts: string[]) => string): Said {
  const loading = parts.find((part): part is Said =>
    typeof part !== "string" && part.isLoading === true
  );
  return new Message(
    join(parts.map(messageFor)),
    join(parts.map(plainOf)),
    loading?.isLoading,
    loading?.share,
  );
}

/** A template that keeps both wordings of what is put in it, errors included. */
export function say(texts: TemplateStringsArray, ...parts: (Words | number)[]): Said {
  return worded(
    parts.map((part) => typeof part === "number" ? `${part}` : part),
    (own) => String.raw({ raw: texts }, ...own),
  );
}

/** Sentences, one after another. */
export function sentences(...parts: Words[]): Said {
  return worded(parts, (texts) => texts.filter(Boolean).join(" "));
}

export function listedWords(parts: readonly Words[], conjunction?: string): Said {
  return worded(parts, (texts) => listed(texts, conjunction));
}

export function withId(name: string, id: string): Said {
  return either(`${name} (id ${id})`, name);
}

export function argumentWords(argument: string): Said {
  return either(argument, `“${labelOf(argument)}”`);
}

export function dayArgumentWords(argument: string): Said {
  return either(argument, `“${dayLabelOf(argument)}”`);
}

const MOMENT = once(() =>
  new Intl.DateTimeFormat("en-US", {
    weekday: "short",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZone: "UTC",
  })
);
const DATE = once(() => new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" }));

export function timeWords(zone: TimeZone, instant: number): Said {
  return either(zone.format(instant), MOMENT().format(zone.wallTime(instant) * 1000));
}

export function dayWords(day: CalendarDay): Said {
  return either(formatDay(day), DATE().format(day * DAY * 1000));
}
