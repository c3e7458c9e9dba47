import type { Candidate, DomainError } from "../domain/result.ts";

/** Where a tool error's `_meta` holds its `Refusal`. */
export const REFUSAL_KEY = "headway/refusal";

/** A tool error as data, for the Board. The error's text is worded for the model. */
export interface Refusal {
  kind: DomainError["kind"];
  choice?: Choice;
}

/** The call to make again, with `argument` set to a candidate's id. */
export interface Choice {
  tool: string;
  args: Record<string, unknown>;
  argument: string;
  candidates: Candidate[];
}

export function refusalOf(error: DomainError, tool: string, args: Choice["args"]): Refusal {
  const { kind } = error;
  if (kind === "ambiguous") {
    return { kind, choice: { tool, args, argument: error.argument, candidates: error.candidates } };
  }
  if (!("instead" in error) || !error.instead?.candidates.length) return { kind };
  const { text, candidates } = error.instead;
  const argument = Object.keys(args).find((name) => name !== "city" && args[name] === text);
  return argument ? { kind, choice: { tool, args, argument, candidates } } : { kind };
}
