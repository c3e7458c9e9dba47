import { either } from "../../domain/message.ts";
import { type Warning, warning } from "../../domain/warning.ts";
import { type Page, page, type PageRequest } from "../../lib/page.ts";
import { FIRST_EDITION } from "../store/codes.ts";
import type { Dataset } from "../store/dataset.ts";

/** The columns that say which trip a row is. */
export interface TripPlace {
  trip_id: string | null;
  sheet: number;
  line: number;
}

export function sourceOf(
  { sheets }: Dataset,
  { sheet, line }: TripPlace,
): { file: string; line: number } {
  return { file: sheets[sheet], line };
}

/** A trip with no id is named by its line. */
export function idOf({ sheets }: Dataset, { trip_id, sheet, line }: TripPlace): string {
  if (trip_id !== null) return trip_id;
  return Object.keys(sheets).filter((number) => +number < FIRST_EDITION).length > 1
    ? `${sheets[sheet]} line ${line}`
    : `line ${line}`;
}

/** The page that `entries` begin, of a list too long to fetch whole. */
export function pageOf<Entry>(entries: Entry[], total: number, request: PageRequest): Page<Entry> {
  const { rows } = page(entries, { limit: request.limit }, entries.length);
  const end = (request.offset ?? 0) + rows.length;
  return { rows, nextOffset: end < total ? end : null };
}

/** The first entries whose JSON fits in so many characters. */
export function fitting<Entry>(entries: Entry[], characters: number): Entry[] {
  let used = 0;
  for (const [at, entry] of entries.entries()) {
    used += JSON.stringify(entry).length + 1;
    if (used > characters) return entries.slice(0, Math.max(at, 1));
  }
  return entries;
}

/** A warning for a list that was cut short. `rows` are what a person calls them; the Board pages the others itself. */
export function cutShort(
  list: string,
  shown: number,
  total: number,
  next: string,
  rows?: string,
): Warning | false {
  const plain = rows ? `Only ${shown} of the ${total} ${rows} are listed.` : "";
  return shown < total &&
    warning("cut", either(`${list} holds ${shown} of ${total}. ${next}`, plain), {
      cut: { list, total },
    });
}
