import { z } from "zod";

/** Leaves room for the rest of an answer within the 30,000 characters that clients handle well. */
const DEFAULT_PAGE_CHARACTERS = 22_000;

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

/** Without a `limit`, a page ends at `defaultLimit` rows or when its JSON grows too long. */
export function page<T>(all: readonly T[], request: PageRequest, defaultLimit: number): Page<T> {
  const offset = request.offset ?? 0;
  const candidates = all.slice(offset, offset + (request.limit ?? defaultLimit));
  const rows = request.limit === undefined ? rowsThatFit(candidates) : candidates;
  const end = offset + rows.length;
  return { rows, nextOffset: end < all.length ? end : null };
}

/** The first row is kept however long it is, so that paging always moves on. */
function rowsThatFit<T>(rows: T[]): T[] {
  let characters = 0;
  for (const [index, row] of rows.entries()) {
    characters += JSON.stringify(row).length;
    if (characters > DEFAULT_PAGE_CHARACTERS && index > 0) return rows.slice(0, index);
  }
  return rows;
}
