import type { Context } from "hono";

export const MAX_FORM_BYTES = 16 * 1024;

/** A posted form, with its repeats; a body of any other type is an empty one. */
export async function readForm(c: Context): Promise<URLSearchParams> {
  const isForm = /^application\/x-www-form-urlencoded\b/i.test(c.req.header("content-type") ?? "");
  return new URLSearchParams(isForm ? await c.req.text().catch(() => "") : "");
}
