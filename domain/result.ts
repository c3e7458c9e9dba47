import type { Said } from "./message.ts";

/** An expected failure is a value; throwing is for bugs. */
export type Result<T, E = DomainError> = Ok<T> | Err<E>;
export type Ok<T> = { readonly ok: true; readonly value: T };
export type Err<E = DomainError> = { readonly ok: false; readonly error: E };

export function ok<T>(value: T): Ok<T> {
  return { ok: true, value };
}

export function err<E>(error: E): Err<E> {
  return { ok: false, error };
}

/** One of several things that a name could mean. */
export interface Candidate {
  id: string;
  label: string;
}

/** What may have been meant by some text that could not be used. */
export interface Replacements {
  /** The text; or the argument, where that was left out. */
  text?: string;
  argument?: string;
  candidates: Candidate[];
}

/** A `message` gives the cause and the next step, and is safe to show to any caller. */
export type DomainError =
  & Said
  & (
    | { kind: "unavailable" | "forbidden" | "cancelled" }
    | { kind: "invalid" | "not_found"; instead?: Replacements }
    | { kind: "ambiguous"; argument: string; candidates: Candidate[] }
  );
