import { z } from "zod";
import { type Page, page, type PageRequest } from "../../domain/page.ts";

export const sourceSchema = z.object({ file: z.string(), line: z.int() })
  .describe("Where the row is in the export");

/** A page of a list too long to build whole: only the entries that could be shown are described. */
export function pageOf<Entry>(
  total: number,
  entryAt: (position: number) => Entry,
  request: PageRequest,
  defaultLimit: number,
): Page<Entry> {
  const offset = request.offset ?? 0;
  const length = Math.max(0, Math.min(request.limit ?? defaultLimit, total - offset));
  const entries = Array.from({ length }, (_, at) => entryAt(offset + at));
  const { rows } = page(entries, { limit: request.limit }, defaultLimit);
  return { rows, nextOffset: offset + rows.length < total ? offset + rows.length : null };
}

/** The first entries whose JSON fits in so many characters. */
export function fitting<Entry>(entries: Entry[], characters: number): Entry[] {
  const end = entries.findIndex((entry) => (characters -= JSON.stringify(entry).length + 1) < 0);
  return end < 0 ? entries : entries.slice(0, Math.max(end, 1));
}

/** A warning for a list that was cut short. */
export function cutShort(list: string, shown: number, total: number, next: string): string | false {
  return shown < total && `${list} holds ${shown} of ${total}. ${next}`;
}
