import { z } from "zod";

/** Leaves room for the rest of an answer within the 30,000 characters that clients handle well. */
const DEFAULT_PAGE_CHARACTERS = 22_000;

/** The same, within the 60,000 that no `limit` may take an answer past. */
export const LONGEST_PAGE_CHARACTERS = 48_000;

export interface PageRequest {
  limit?: number;
  offset?: number;
}

export interface Page<T> {
  rows: T[];
  nextOffset: number | null;
}

export const nextOffsetSchema: z.ZodNullable<z.ZodInt> = z.int().nullable().describe(
  "Pass as offset for the next page; null on the last",
);

/** A page ends at its limit, or when its JSON grows too long. `reserved` is for an answer with much else. */
export function page<T>(
  all: readonly T[],
  request: PageRequest,
  defaultLimit: number,
  reserved = 0,
): Page<T> {
  const offset = request.offset ?? 0;
  const candidates = all.slice(offset, offset + (request.limit ?? defaultLimit));
  const rows = rowsThatFit(
    candidates,
    request.limit === undefined ? DEFAULT_PAGE_CHARACTERS : LONGEST_PAGE_CHARACTERS - reserved,
  );
  const end = offset + rows.length;
  return { rows, nextOffset: end < all.length ? end : null };
}

/** The first row is kept however long it is, so that paging always moves on. */
function rowsThatFit<T>(rows: T[], most: number): T[] {
  let characters = 0;
  for (const [index, row] of rows.entries()) {
    characters += JSON.stringify(row).length;
    if (characters > most && index > 0) return rows.slice(0, index);
  }
  return rows;
}
