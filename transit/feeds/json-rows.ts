import { z } from "zod";

/** Agencies spell absence as null, as "" or by leaving the field out. */
export const looseText: z.ZodType<string> = z.string().trim().catch("");

export interface Rows<T> {
  rows: T[];
  /** How many rows did not have the expected shape. */
  skipped: number;
}

/** The list in a JSON body, at its root or under `key`. An odd row is counted and left out. */
export function decodeRows<T>(body: Uint8Array, key: string | null, schema: z.ZodType<T>): Rows<T> {
  const json = JSON.parse(new TextDecoder().decode(body));
  const list: unknown = key === null ? json : json[key];
  if (!Array.isArray(list)) throw new Error("not a list");
  const rows = list.flatMap((row) => {
    const parsed = schema.safeParse(row);
    return parsed.success ? [parsed.data] : [];
  });
  // A changed format must not read as "nothing to report".
  if (rows.length === 0 && list.length > 0) throw new Error("no row could be read");
  return { rows, skipped: list.length - rows.length };
}
