import type { CallToolRequest, Tool } from "@modelcontextprotocol/client";
import { ok, type Result } from "../../domain/result.ts";
import { readTextArgument, type Schema } from "../../mcp/text-argument.ts";

/** A tool call as it stands in the form and in the page's address. */
export interface Question {
  tool: string;
  values: Record<string, string>;
}

export function addressOf({ tool, values }: Question): string {
  return `/try?${new URLSearchParams({ tool, ...values })}`;
}

export function questionInAddress(): Question | undefined {
  const { tool, ...values } = Object.fromEntries(new URLSearchParams(location.search));
  return tool ? { tool, values } : undefined;
}

const CITY_KEY = "headway.city";

/** A browser may refuse storage, and the city is then kept only by the address. */
export function lastCity(): string | null {
  try {
    return localStorage.getItem(CITY_KEY);
  } catch {
    return null;
  }
}

export function keepCity(city: unknown): void {
  try {
    if (typeof city === "string") localStorage.setItem(CITY_KEY, city);
  } catch { /* As above. */ }
}

export function fieldsOf(tool: Tool): Map<string, Schema> {
  return new Map(Object.entries((tool.inputSchema.properties ?? {}) as Record<string, Schema>));
}

export function argumentsOf(tool: Tool, { values }: Question): Result<Record<string, unknown>> {
  const fields = fieldsOf(tool);
  const args = new Map<string, unknown>();
  for (const [name, text] of Object.entries(values)) {
    const value = readTextArgument(name, text, fields.get(name));
    if (!value.ok) return value;
    args.set(name, value.value);
  }
  return ok(Object.fromEntries(args));
}

export function commandFor(
  { name: tool, arguments: args = {} }: CallToolRequest["params"],
): string {
  const pairs = Object.entries(args).map(([name, value]) =>
    `${quoted(name)}=${quoted(`${value}`)}`
  );
  return ["deno task call", quoted(tool), ...pairs].join(" ");
}

function quoted(word: string): string {
  return /^[\w.,:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
