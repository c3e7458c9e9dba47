import { z } from "zod";

const MAX_TEXT_LENGTH = 200;

export function text(description: string): z.ZodString {
  return z.string().max(MAX_TEXT_LENGTH).describe(description);
}

export function limit(description: string, max = 1000): z.ZodOptional<z.ZodInt> {
  return z.int().min(1).max(max).describe(description).optional();
}

export const paging = {
  limit: limit("Rows to return; by default as many as fit a short answer"),
  offset: z.int().min(0).max(100_000_000).describe("Rows to skip: the last answer's nextOffset")
    .optional(),
};
