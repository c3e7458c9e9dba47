import { clip } from "../lib/wording.ts";

/** `1 trip`, `1,200 trips`. */
export function count(amount: number, noun: string): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function quote(text: string): string {
  return `"${clip(text, 50)}"`;
}

/** The first few, and how many were left out. */
export function some(items: readonly string[], most: number): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Only the letters and digits, in lower case: `Trip ID` and `trip_id` have one key. */
export function looseKey(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");
}

/** An order that puts `R-9` before `R-12` and is the same on every host. */
export function naturalOrder(): (a: string, b: string) => number {
  return new Intl.Collator("en", { numeric: true }).compare;
}
