import { listed } from "../lib/wording.ts";
import { saidOf, sentences, type Words } from "./message.ts";
import { type Candidate, type DomainError, type Err, err, type Replacements } from "./result.ts";

/** The caller's input, or the operator's file, cannot be used as it is. */
export function invalid(words: Words, instead?: Replacements): Err {
  return err({ kind: "invalid", ...saidOf(words), ...instead && { instead } });
}

export function notFound(words: Words, instead?: Replacements): Err {
  return err({ kind: "not_found", ...saidOf(words), ...instead && { instead } });
}

/** The data cannot be had just now, which is never the same as "there is none". */
export function unavailable(words: Words): Err {
  return err({ kind: "unavailable", ...saidOf(words) });
}

export function forbidden(words: Words): Err {
  return err({ kind: "forbidden", ...saidOf(words) });
}

export function cancelled(): Err {
  return err({ kind: "cancelled", message: "The request was cancelled." });
}

/** Lets a client offer a choice, which then replaces `argument`. `lead` says what is in doubt. */
export function ambiguous(lead: string, argument: string, candidates: Candidate[]): Err {
  const choices = listed(candidates.map(({ id, label }) => `${id} for ${label}`), "or");
  const message = `${lead} Ask which is meant, then call again with ${argument} set to ${choices}.`;
  return err({ kind: "ambiguous", message, plain: lead, argument, candidates });
}

/** The same error, with more said after it. */
export function followedBy(error: DomainError, ...more: Words[]): Err {
  return err({ ...error, ...saidOf(sentences(error, ...more)) });
}
