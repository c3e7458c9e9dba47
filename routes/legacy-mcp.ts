import { StreamableHTTPTransport } from "@hono/mcp";
import type { Server } from "@modelcontextprotocol/server";
import type { Context } from "hono";
import { yieldToRequests } from "../lib/turns.ts";

const ACCEPTED = 202;

/** Unlike the SDK's own 2025 path, this answers in plain JSON and takes any Accept header. */
export async function serveLegacy(
  c: Context,
  server: Server,
  message: unknown,
  streams = false,
): Promise<Response> {
  const transport = new StreamableHTTPTransport({ enableJsonResponse: !streams });
  await server.connect(transport);
  const response = await transport.handleRequest(c, message);
  // It would send the JSON `null` where the protocol wants no body.
  return response && response.status !== ACCEPTED ? response : c.body(null, ACCEPTED);
}

/**
 * Each message is served in turn as if it had come alone, so other callers get their turn between
 * two of them, and none can cancel another and leave the batch without its answer.
 */
export async function serveBatch(
  c: Context,
  createServer: () => Promise<Server>,
  messages: unknown[],
): Promise<Response> {
  const replies: string[] = [];
  for (const message of messages) {
    await yieldToRequests();
    if (c.req.raw.signal.aborted) break;
    const response = await serveLegacy(c, await createServer(), message);
    if (response.status !== ACCEPTED) replies.push(await response.text());
  }
  if (replies.length === 0) return c.body(null, ACCEPTED);
  return c.body(`[${replies.join(",")}]`, 200, { "content-type": "application/json" });
}
