import { z } from "zod";
import { MODES } from "../transit/timetable/modes.ts";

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

export const city = text(
  "A city's name, such as Boston or Portland, Maine; or a code: dc (Washington), nyc (New York)",
);

export function station(purpose: string): z.ZodString {
  return text(`${purpose}: a name as the user said it, or an id`);
}

export const line = text("A line as people say it, such as Red, A, 6 or A/C");
export const modes = z.array(z.enum(MODES)).min(1).max(MODES.length)
  .describe("Only these vehicles, from any of the city's agencies").optional();
export const latitude = z.number().min(-90).max(90);
export const longitude = z.number().min(-180).max(180);

export function radius(description: string): z.ZodOptional<z.ZodNumber> {
  return z.number().min(1).max(50_000).describe(description).optional();
}

export const when = z.enum(["current", "upcoming", "all"]).describe(
  "By default, what is in effect now",
).optional();
