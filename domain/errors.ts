import { listed } from "../lib/wording.ts";
import { type Candidate, type Err, err, type Replacements } from "./result.ts";

/** The caller's input, or the operator's file, cannot be used as it is. */
export function invalid(message: string, instead?: Replacements): Err {
  return err({ kind: "invalid", message, ...instead && { instead } });
}

export function notFound(message: string, instead?: Replacements): Err {
  return err({ kind: "not_found", message, ...instead && { instead } });
}

/** The data cannot be had just now, which is never the same as "there is none". */
export function unavailable(message: string): Err {
  return err({ kind: "unavailable", message });
}

export function forbidden(message: string): Err {
  return err({ kind: "forbidden", message });
}

export function cancelled(): Err {
  return err({ kind: "cancelled", message: "The request was cancelled." });
}

/** Lets a client offer a choice, which then replaces `argument`. `lead` says what is in doubt. */
export function ambiguous(lead: string, argument: string, candidates: Candidate[]): Err {
  const choices = listed(candidates.map(({ id, label }) => `${id} for ${label}`), "or");
  const message = `${lead} Ask which is meant, then call again with ${argument} set to ${choices}.`;
  return err({ kind: "ambiguous", message, argument, candidates });
}
