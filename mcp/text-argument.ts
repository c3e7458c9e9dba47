import type { z } from "zod";
import { invalid } from "../domain/errors.ts";
import { argumentWords, say } from "../domain/message.ts";
import { ok, type Result } from "../domain/result.ts";
import { messageOf } from "../lib/thrown.ts";

export type Schema = z.core.JSONSchema.BaseSchema;

const TRUTHS = new Map([["true", true], ["yes", true], ["false", false], ["no", false]]);

/**
 * An argument as typed on the command line or in a form. The field's type decides, so `route=12` is
 * text. What does not fit is left for the tool to refuse.
 */
export function readTextArgument(name: string, text: string, field?: Schema): Result<unknown> {
  switch (field?.type) {
    case "number":
    case "integer":
      return ok(readNumber(text, field));
    case "boolean":
      return ok(TRUTHS.get(text.toLowerCase()) ?? text);
    case "array":
      if (text.startsWith("[")) return readJson(name, text);
      return ok(text.split(",").map((item) => item.trim()).filter(Boolean));
    case "object":
      return readJson(name, text);
    default:
      return ok(text);
  }
}

/** A share may be typed as a percentage. */
function readNumber(text: string, { maximum = Infinity }: Schema): number | string {
  const isShare = maximum <= 1;
  const digits = isShare ? text.replace(/%\s*$/, "") : text;
  if (digits.trim() === "" || Number.isNaN(Number(digits))) return text;
  return Number(isShare && Number(digits) >= 2 ? `${digits.trim()}e-2` : digits);
}

export function readJson(name: string, text: string): Result<unknown> {
  try {
    return ok(JSON.parse(text));
  } catch (thrown) {
    return invalid(say`${argumentWords(name)} is not JSON (${messageOf(thrown)}).`);
  }
}
