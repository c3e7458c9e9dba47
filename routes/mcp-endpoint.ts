import { createMcpHandler, isLegacyRequest, type Server } from "@modelcontextprotocol/server";
import type { Context, Handler } from "hono";
import type { User } from "../auth/users.ts";
import type { Caller } from "../mcp/answer-call.ts";
import { PROTOCOL_VERSION } from "../mcp/server.ts";
import type { Services } from "../mcp/services.ts";
import { lookUpTool } from "../mcp/tool-lookup.ts";
import type { AppEnv, RpcLogFields } from "./variables.ts";

const MAX_BATCH = 20;
/** Checking a value, and wording what is wrong with it, costs far more than sending it. */
const MAX_VALUES = 5000;
const PARSE_ERROR = -32_700;
const INVALID_REQUEST = -32_600;

const METHOD = /^[a-zA-Z/_]{1,40}$/;

/** What is looked at before the SDK has checked the message. */
interface Unchecked {
  method?: unknown;
  params?: { name?: unknown; _meta?: { progressToken?: unknown } | null } | null;
}

export interface EndpointParts {
  createServer(caller: Caller): Promise<Server>;
  servicesFor(user: User | undefined): Services;
  /** Whose allowance a request draws on, where callers are limited. */
  allowanceOf?(c: Context): string;
}

export function rpcError(
  status: number,
  code: number,
  message: string,
  headers?: HeadersInit,
): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status, headers });
}

/** Serves both protocol eras without sessions: each request gets a server of its own. */
export function mcpEndpoint(
  { createServer, servicesFor, allowanceOf }: EndpointParts,
): Handler<AppEnv> {
  // `authInfo` is the SDK's one way to hand something from a request to the factory.
  const modern = createMcpHandler(
    ({ authInfo }) => createServer(authInfo!.extra!.caller as Caller),
    { legacy: "reject" },
  );
  let legacyModule: Promise<typeof import("./legacy-mcp.ts")> | undefined;

  return async (c) => {
    const body: unknown = await c.req.json().catch(() => undefined);
    if (body === undefined) return rpcError(400, PARSE_ERROR, "The request body is not JSON.");
    // A batch would pass the rate limit as one request.
    if (Array.isArray(body) && !isBatch(body)) {
      return rpcError(400, INVALID_REQUEST, `A batch holds 1 to ${MAX_BATCH} messages.`);
    }
    if (holdsMoreThan(MAX_VALUES, body)) {
      return rpcError(413, INVALID_REQUEST, `A request holds at most ${MAX_VALUES} JSON values.`);
    }
    const { method, params } = (body ?? {}) as Unchecked;
    const onlyCallsTool = method === "tools/call";
    const name = onlyCallsTool ? params?.name : undefined;
    const record: RpcLogFields = {
      rpc: typeof method === "string" && METHOD.test(method) ? method : undefined,
      tool: typeof name === "string" ? (await lookUpTool(name))?.name : undefined,
    };
    c.set("rpcLog", record);
    const user = c.get("user");
    const caller: Caller = {
      services: servicesFor(user),
      userId: `${user?.id ?? ""}`,
      allowance: allowanceOf?.(c),
      onlyCallsTool,
      onOutcome: (outcome) => {
        record.outcome = outcome;
      },
    };

    const request = c.req.raw;
    const claimsModern = c.req.header("mcp-protocol-version") === PROTOCOL_VERSION;
    if (!claimsModern && await isLegacyRequest(request, body)) {
      // Named so that Deno does not fetch the older SDK for those who never serve HTTP.
      legacyModule ??= import(import.meta.resolve("./legacy-mcp.ts"));
      const { serveBatch, serveLegacy } = await legacyModule;
      const legacy = { ...caller, isLegacy: true, signal: request.signal };
      if (Array.isArray(body)) return await serveBatch(c, () => createServer(legacy), body);
      const streams = params?._meta?.progressToken !== undefined &&
        c.req.header("accept")?.includes("text/event-stream");
      return await serveLegacy(c, await createServer(legacy), body, streams);
    }
    const authInfo = { token: "", clientId: "", scopes: [], extra: { caller } };
    return await modern.fetch(request, { parsedBody: body, authInfo });
  };
}

function isBatch(messages: unknown[]): boolean {
  return messages.length > 0 && messages.length <= MAX_BATCH && !messages.some(Array.isArray);
}

/** Whether parsed JSON has more than this many values, at any depth. It stops counting there. */
function holdsMoreThan(limit: number, json: unknown): boolean {
  const values = [json];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    const inside = Object.values(value);
    if (values.length + inside.length > limit) return true;
    values.push(...inside);
  }
  return false;
}
