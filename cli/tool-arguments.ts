import { z } from "zod";
import { invalid } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import { listed } from "../lib/wording.ts";
import type { Arguments } from "../mcp/run-tool.ts";
import { readJson, readTextArgument, type Schema } from "../mcp/text-argument.ts";

const PAIR = /^(\w+)=(.*)$/s;

export function fieldsOf(input: z.ZodObject): Map<string, Schema> {
  const { properties = {} } = z.toJSONSchema(input, { io: "input" });
  return new Map(Object.entries(properties as Record<string, Schema>));
}

/** A JSON object, `name=value` words, or the one and then the others. */
export function readToolArguments(input: z.ZodObject, words: string[]): Result<Arguments> {
  if (!words[0]?.trimStart().startsWith("{")) return readPairs(input, words);
  const json = readJson("The argument", words[0]);
  if (!json.ok) return invalid(`${json.error.message} Quote it whole: '{"city":"nyc"}'.`);
  const pairs = readPairs(input, words.slice(1));
  return pairs.ok ? ok({ ...json.value as Arguments, ...pairs.value }) : pairs;
}

function readPairs(input: z.ZodObject, words: string[]): Result<Arguments> {
  if (words.length === 0) return ok({});
  const fields = fieldsOf(input);
  const args = new Map<string, unknown>();
  for (const word of words) {
    const [, name, text] = PAIR.exec(word) ?? [];
    if (name === undefined) {
      return invalid(`'${word}' is not name=value. Quote a value with spaces: to="Coney Island".`);
    }
    const value = readTextArgument(name, text, fields.get(name));
    if (!value.ok) return value;
    const earlier = args.get(name);
    if (earlier === undefined) args.set(name, value.value);
    else if (Array.isArray(earlier)) args.set(name, earlier.concat(value.value));
    else return invalid(`${name} is given twice.`);
  }
  // Beside one that fits, an unknown name gets the tool's own warning.
  const names = [...args.keys()];
  if (!names.some((name) => fields.has(name))) {
    return invalid(`The tool has no such argument: ${listed(names)}.`);
  }
  return ok(Object.fromEntries(args));
}
