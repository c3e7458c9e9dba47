import { Help } from "commander";
import type { Services } from "../mcp/services.ts";
import type { Schema } from "../mcp/text-argument.ts";
import { allTools } from "../mcp/tool-lookup.ts";
import type { Tool } from "../mcp/tool.ts";
import { fieldsOf } from "./tool-arguments.ts";

type Row = [term: string, meaning: string];

const WIDTH = 100;

/** A tool's help, from the same declaration that a model reads. */
export function toolHelp({ name, description, input }: Tool<Services>): string {
  const fields = [...fieldsOf(input)].map(([field, schema]) => ({
    term: `${field}=${placeholder(schema)}`,
    meaning: [hintFor(schema), schema.enum && `One of: ${schema.enum.join(", ")}`].filter(Boolean)
      .join(". "),
    isRequired: !input.shape[field].safeParse(undefined).success,
  }));
  const required = fields.filter(({ isRequired }) => isRequired);
  const optional = fields.filter(({ isRequired }) => !isRequired);
  const usage = [name, ...required.map(({ term }) => term)];
  if (optional.length > 0) usage.push("[name=value...]");
  return [
    `Usage: headway call ${usage.join(" ")}`,
    new Help().boxWrap(description, WIDTH),
    table("Required:", required.map(({ term, meaning }) => [term, meaning])),
    table("Optional:", optional.map(({ term, meaning }) => [term, meaning])),
  ].filter(Boolean).join("\n\n");
}

export async function toolList(): Promise<string> {
  const rows = (await allTools()).map(({ name, title }): Row => [name, title]);
  return `\n${table("Tools (for the arguments of one: headway help TOOL):", rows)}\n`;
}

function placeholder({ type }: Schema): string {
  switch (type) {
    case "number":
    case "integer":
      return "NUMBER";
    case "boolean":
      return "true|false";
    case "array":
      return "A,B";
    case "object":
      return "JSON";
    default:
      return "TEXT";
  }
}

function table(heading: string, rows: Row[]): string {
  if (rows.length === 0) return "";
  const help = new Help();
  help.prepareContext({ helpWidth: WIDTH });
  const termWidth = Math.max(...rows.map(([term]) => term.length));
  const lines = rows.map(([term, meaning]) => help.formatItem(term, termWidth, meaning, help));
  return [heading, ...lines].join("\n");
}

/** A field's description, with the values that a list of it may hold. */
function hintFor({ description, items }: Schema): string {
  const choices = (items as Schema | undefined)?.enum;
  return [description, choices && `Any of: ${choices.join(", ")}`].filter(Boolean).join(". ");
}
