import type { MiddlewareHandler } from "hono";
import { Hono } from "hono";
import { createAuthorizationServer } from "../../auth/authorization-server.ts";
import { SCOPE } from "../../auth/parameters.ts";
import type { User } from "../../auth/users.ts";
import type { Settings } from "../../config.ts";
import type { Clock } from "../../lib/clock.ts";
import { type FetchFrom, fetchThroughTunnel } from "../../lib/fetch-from.ts";
import { type ResolveHost, resolveWithSystem } from "../../lib/public-host.ts";
import { clientAddress } from "../client-address.ts";
import { tooManyRequests } from "../rate-limit.ts";
import { browserRoutes } from "./browser-routes.ts";
import { clientRoutes } from "./client-routes.ts";
import type { SignInContext } from "./context.ts";
import { discoveryRoutes, RESOURCE_METADATA_PATH } from "./discovery.ts";
import { errorAsJson } from "./replies.ts";
import { sharedAddressLimit } from "./shared-address-limit.ts";

export interface SignInParts {
  settings: Settings;
  kv: Deno.Kv;
  /** Real time, even when the transit clock is frozen. */
  clock: Clock;
  fetch: typeof fetch;
  resolveHost?: ResolveHost;
  fetchFrom?: FetchFrom;
}

/** The OAuth server's routes, to mount at "/", and the guard for the MCP endpoint. */
export function createSignIn(
  { settings, kv, clock, fetch, resolveHost = resolveWithSystem, fetchFrom = fetchThroughTunnel }:
    SignInParts,
): { routes: Hono; requireUser: RequireUser } {
  const { GITHUB_CLIENT_ID: clientId, GITHUB_CLIENT_SECRET: clientSecret } = settings;
  if (!clientId || !clientSecret) throw new Error("Sign-in needs a GitHub client id and secret.");
  const issuer = settings.MCP_PUBLIC_ORIGIN;
  const resource = `${issuer}/mcp`;
  const server = createAuthorizationServer({
    kv,
    clock,
    fetch,
    resolveHost,
    fetchFrom,
    resource,
    allowedUsers: settings.ALLOWED_USERS,
    graceSeconds: settings.REFRESH_GRACE_SECONDS,
    registrationSunset: settings.DCR_SUNSET,
    githubApp: {
      clientId,
      clientSecret,
      redirectUri: settings.OAUTH_REDIRECT_URI,
      url: settings.GITHUB_URL,
      apiUrl: settings.GITHUB_API_URL,
    },
  });
  const context: SignInContext = {
    server,
    issuer,
    resource,
    clock,
    perMinute: settings.RATE_LIMIT_PER_MINUTE,
    addressOf: (c) => clientAddress(c, settings.TRUSTED_PROXIES),
  };
  const routes = new Hono()
    .route("/", discoveryRoutes(context))
    .route("/", browserRoutes(context, new URL(settings.OAUTH_REDIRECT_URI).pathname))
    .route("/", clientRoutes(context));
  return { routes, requireUser: requireUser(context) };
}

type RequireUser = MiddlewareHandler<{ Variables: { user?: User } }>;

/** Sets `user` from the bearer token. Only the requests that fail count against their address. */
export function requireUser(context: SignInContext): RequireUser {
  const { server, issuer } = context;
  const limit = sharedAddressLimit(context);
  const challenge =
    `Bearer resource_metadata="${issuer}${RESOURCE_METADATA_PATH}", scope="${SCOPE}"`;

  return async (c, next) => {
    const token = c.req.header("authorization")?.match(/^Bearer +(.+)$/i)?.[1] ?? "";
    const user = await server.verify(token);
    if (user.ok) {
      c.set("user", user.value);
      return await next();
    }
    const { code } = user.error;
    if (code === "temporarily_unavailable") return errorAsJson(c, user.error);
    const waitSeconds = await limit(c, token);
    if (waitSeconds > 0) return tooManyRequests(c, waitSeconds);
    if (code !== "invalid_token") return errorAsJson(c, user.error);

    c.header("WWW-Authenticate", token ? `${challenge}, error="${code}"` : challenge);
    const description = "Sign in, then send the access token in the Authorization header.";
    return errorAsJson(c, token ? user.error : { code, description });
  };
}
