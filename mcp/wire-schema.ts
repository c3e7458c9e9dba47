import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Arguments } from "./run-tool.ts";

/** Objects stay open, because later releases add fields and clients cache schemas. */
export function jsonSchemaOf(schema: z.ZodObject): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema }): void {
      // zod bounds every integer by the safe range, which tells a model nothing.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
}

type WireSchema = StandardSchemaWithJSON<Arguments, Arguments>;

export function inputSchemaFor(schema: z.ZodObject): WireSchema {
  const keepingUnknown = schema.loose()["~standard"];
  return wireSchema(schema, (value) => keepingUnknown.validate(value));
}

/** Answers are typed from their schemas and checked against them in tests, not on every call. */
export function outputSchemaFor(schema: z.ZodObject): WireSchema {
  return wireSchema(schema, (value) => ({ value: value as Arguments }));
}

/** The SDK would convert a plain zod schema to JSON Schema again on every request. */
function wireSchema(
  schema: z.ZodObject,
  validate: WireSchema["~standard"]["validate"],
): WireSchema {
  let converted: Record<string, unknown> | undefined;
  const json = (): Record<string, unknown> => converted ??= jsonSchemaOf(schema);
  return {
    "~standard": {
      version: 1,
      vendor: "headway",
      validate,
      jsonSchema: { input: json, output: json },
    },
  };
}
