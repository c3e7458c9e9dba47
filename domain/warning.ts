import { z } from "zod";
import { type Said, saidOf, type Words } from "./message.ts";

/** A `footnote` says how every such answer is made, and is kept apart so that a warning means something. */
export type Weight = "high" | "normal" | "footnote";

/** What each kind is about, and its usual weight. */
const WEIGHTS = {
  /** A source failed, is old, or is still loading. */
  source: "high",
  /** Something on the way: a closure, a delay, a risk. */
  service: "high",
  /** The timetable stands in, or is itself in doubt. */
  timetable: "normal",
  /** How the question was read, or what else it could have asked. */
  question: "normal",
  /** What the figures leave out, or rest on. */
  data: "normal",
  /** A list is only part of the whole. */
  cut: "normal",
  method: "footnote",
} as const satisfies Record<string, Weight>;

export type WarningKind = keyof typeof WEIGHTS;

export interface Warning extends Said {
  kind: WarningKind;
  weight: Weight;
  /** The notice that it only quotes. */
  noticeId?: string;
  /** The field that is cut, and how long it would be. */
  cut?: { list: string; total: number };
}

export function warning(kind: WarningKind, words: Words, more: Partial<Warning> = {}): Warning {
  return { kind, weight: WEIGHTS[kind], ...saidOf(words), ...more };
}

/** In a result that is sent, a warning is its message. */
export const warningsSchema = z.array(z.codec(z.string(), z.custom<Warning>(), {
  decode: (message) => warning("data", message),
  encode: ({ message }) => message,
})).describe("Pass these on to the user");

export const footnotesSchema = z.array(z.string()).optional().describe(
  "Credits, and how every such answer is made",
);
