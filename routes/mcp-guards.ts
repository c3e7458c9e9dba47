import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import type { Settings } from "../config.ts";
import { boundedBody } from "./bounded-body.ts";
import { rpcError } from "./mcp-endpoint.ts";

const MAX_BODY_BYTES = 1024 * 1024;
const SERVER_ERROR = -32_000;

/** Turns away a Host or Origin off the allow-lists, and gives an allowed browser its CORS headers. */
export function allowedCallers(settings: Settings): MiddlewareHandler {
  const forBrowsers = cors({
    origin: (origin) => origin,
    allowMethods: ["POST", "OPTIONS"],
    exposeHeaders: ["WWW-Authenticate", "Retry-After", "MCP-Protocol-Version"],
    maxAge: 86_400,
  });
  return async (c, next) => {
    const request = c.req.raw;
    // HTTP/2 sends the host as `:authority`, which shows only in the URL.
    const host = request.headers.get("host") ?? new URL(request.url).host;
    if (!settings.MCP_ALLOWED_HOSTNAMES.includes(host.toLowerCase().replace(/:\d+$/, ""))) {
      return rpcError(403, SERVER_ERROR, "This Host is not in MCP_ALLOWED_HOSTNAMES.");
    }
    if (!request.headers.has("origin") && request.method !== "OPTIONS") return await next();
    const origin = request.headers.get("origin");
    const { protocol, hostname } = URL.parse(origin ?? "") ?? {};
    if (origin && !settings.MCP_ALLOWED_ORIGIN_HOSTNAMES.includes(`${protocol}//${hostname}`)) {
      return rpcError(403, SERVER_ERROR, "This Origin is not in MCP_ALLOWED_ORIGIN_HOSTNAMES.");
    }
    return await forBrowsers(c, next);
  };
}

export function boundedMessage(): MiddlewareHandler {
  return boundedBody(
    MAX_BODY_BYTES,
    (_c, problem, status) => rpcError(status, SERVER_ERROR, problem),
  );
}

export function methodNotAllowed(): Response {
  const message = "Headway speaks stateless Streamable HTTP: POST each message to /mcp.";
  return rpcError(405, SERVER_ERROR, message, { allow: "POST, OPTIONS" });
}
