import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as LegacyHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { baseSettings, ROOT } from "./headway.ts";

export const ERAS = ["2026", "2025"];

/**
 * An SDK client of one era, connected to `url`, or over stdio to a server with `settings`.
 * With `onQuestion`, it declares elicitation. Use with `await using`.
 */
export async function connect(era, { url, settings, onQuestion }) {
  const isModern = era === "2026";
  const options = { capabilities: onQuestion ? { elicitation: { form: {} } } : {} };
  const about = { name: "tests", version: "1" };
  const client = isModern
    ? new Client(about, { ...options, versionNegotiation: { mode: { pin: "2026-07-28" } } })
    : new LegacyClient(about, options);
  if (onQuestion) {
    client.setRequestHandler(
      isModern ? "elicitation/create" : ElicitRequestSchema,
      ({ params }) => onQuestion(params),
    );
  }
  const env = {
    ...Deno.env.toObject(),
    ...baseSettings(1),
    ENVIRONMENT: "",
    KV_PATH: ":memory:",
    ...settings,
  };
  const transport = url
    ? new (isModern ? StreamableHTTPClientTransport : LegacyHttp)(new URL(`${url}/mcp`))
    : new (isModern ? StdioClientTransport : LegacyStdio)({
      command: Deno.execPath(),
      args: ["task", "--quiet", "stdio"],
      cwd: ROOT,
      env,
    });
  await client.connect(transport);
  // With the list in hand, the client checks every result against its output schema.
  await client.listTools();
  return Object.assign(client, {
    call: (name, args, request) =>
      isModern
        ? client.callTool({ name, arguments: args }, request)
        : client.callTool({ name, arguments: args }, undefined, request),
    [Symbol.asyncDispose]: () => client.close(),
  });
}
