import type { Said } from "../domain/message.ts";
import type { Candidate, DomainError } from "../domain/result.ts";
import type { Warning, Weight } from "../domain/warning.ts";

// Warnings and errors as data, which travel to the Board in `_meta`, outside the model's text.

/** Where a result's `_meta` holds its `BoardWarning`s. */
export const WARNINGS_KEY = "headway/warnings";
/** Where a tool error's `_meta` holds its `Refusal`. */
export const REFUSAL_KEY = "headway/refusal";

export type BoardWarning = Omit<Warning, "message" | "plain"> & { plain: string };

export function forBoard({ message, plain = message, ...rest }: Warning): BoardWarning {
  return { ...rest, plain };
}

export interface Refusal extends Pick<Said, "isLoading" | "share"> {
  kind: DomainError["kind"];
  /** `high` is for a failure. A question that needs mending is not one. */
  weight: Weight;
  plain: string;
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
  const { kind, message, plain = message, isLoading, share } = error;
  const weight = ["unavailable", "forbidden"].includes(kind) && !isLoading ? "high" : "normal";
  const choice = choiceIn(error, tool, args);
  return { kind, weight, plain, ...isLoading && { isLoading, share }, ...choice && { choice } };
}

function choiceIn(error: DomainError, tool: string, args: Choice["args"]): Choice | undefined {
  if (error.kind === "ambiguous") {
    return { tool, args, argument: error.argument, candidates: error.candidates };
  }
  if (!("instead" in error) || !error.instead?.candidates.length) return undefined;
  const {
    text,
    candidates,
    argument = Object.keys(args).find((name) => name !== "city" && args[name] === text),
  } = error.instead;
  return argument ? { tool, args, argument, candidates } : undefined;
}
