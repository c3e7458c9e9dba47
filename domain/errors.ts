import { type Err, err, type Replacements } from "./result.ts";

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
