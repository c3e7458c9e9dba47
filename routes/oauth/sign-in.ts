import { Hono } from "hono";
import { createAuthorizationServer } from "../../auth/authorization-server.ts";
import { type FetchFrom, fetchThroughTunnel } from "../../auth/fetch-from.ts";
import { type ResolveHost, resolveWithSystem } from "../../auth/public-host.ts";
import type { Settings } from "../../config.ts";
import type { Clock } from "../../lib/clock.ts";
import { clientAddress } from "../client-address.ts";
import { browserRoutes } from "./browser-routes.ts";
import { clientRoutes } from "./client-routes.ts";
import type { SignInContext } from "./context.ts";
import { discoveryRoutes } from "./discovery.ts";
import { type RequireUser, requireUser } from "./require-user.ts";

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
