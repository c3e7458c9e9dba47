import { type Context, Hono, type MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { isListed, type User } from "../auth/users.ts";
import type { Settings } from "../config.ts";
import type { Clock } from "../lib/clock.ts";
import { logBug } from "../lib/fault-log.ts";
import { serverFactory } from "../mcp/server.ts";
import type { Services } from "../mcp/services.ts";
import { clientAddress } from "./client-address.ts";
import { mcpEndpoint } from "./mcp-endpoint.ts";
import { allowedCallers, boundedMessage, methodNotAllowed } from "./mcp-guards.ts";
import type { createSignIn } from "./oauth/sign-in.ts";
import { rateLimit } from "./rate-limit.ts";
import { requestLog } from "./request-log.ts";
import { siteRoutes } from "./site.ts";
import { type OpenCity, type StatusParts, statusRoutes } from "./status.ts";
import type { AppEnv } from "./variables.ts";

const MCP_PATHS = ["/mcp", "/sse"];

export interface AppParts extends Pick<StatusParts, "feedStates" | "recorderStates"> {
  settings: Settings;
  services: Services;
  clock: Clock;
  signIn: ReturnType<typeof createSignIn> | undefined;
  log(line: string): void;
}

export function createApp(
  { settings, services, clock, signIn, feedStates, recorderStates, log }: AppParts,
): Hono<AppEnv> {
  const app = new Hono<AppEnv>();
  const site = {
    origin: settings.MCP_PUBLIC_ORIGIN,
    signIn: signIn !== undefined,
    cities: services.transit.cities.own.map(({ code, name }) => ({ code, name })),
  };
  const openCities = (): OpenCity[] =>
    services.transit.cities.all.filter(({ heldBytes }) => heldBytes > 0)
      .map(({ code, name, heldBytes }) => ({ code, name, megabytes: Math.ceil(heldBytes / 1e6) }));
  const servicesWith = (operatorsExports: boolean): Services => ({
    ...services,
    datasets: services.datasets.limitedTo({ operatorsExports, anyFile: false }),
  });
  const [forOperator, forOthers] = [servicesWith(true), servicesWith(false)];
  const servicesFor = (user: User | undefined): Services =>
    !signIn || user && isListed(user, settings.OTP_ALLOWED_USERS) ? forOperator : forOthers;
  const perMinute = settings.RATE_LIMIT_PER_MINUTE;
  const keyOf = (c: Context): string =>
    signIn ? `${c.get("user").id}` : clientAddress(c, settings.TRUSTED_PROXIES);
  const guards: MiddlewareHandler[] = [
    ...signIn ? [signIn.requireUser] : [],
    ...perMinute > 0 ? [rateLimit({ perMinute, clock, keyOf })] : [],
    boundedMessage(),
  ];

  app.use(requestLog(log));
  app.on("ALL", MCP_PATHS, allowedCallers(settings));
  for (const guard of guards) app.on("POST", MCP_PATHS, guard);
  app.on(
    "POST",
    MCP_PATHS,
    mcpEndpoint({
      createServer: serverFactory(settings.MCP_REQUEST_STATE_KEY, settings.MCP_PUBLIC_ORIGIN),
      servicesFor,
      allowanceOf: perMinute > 0 ? keyOf : undefined,
    }),
  );
  app.on("ALL", [...MCP_PATHS, "/sse/*"], methodNotAllowed);
  if (signIn) app.route("/", signIn.routes);
  app.route("/", statusRoutes({ ...site, feedStates, recorderStates, openCities }));
  app.route("/", siteRoutes(site));
  app.onError((thrown, c) => {
    if (thrown instanceof HTTPException) return thrown.getResponse();
    logBug("request", thrown);
    return c.text("Headway failed; the server's log has the details.", 500);
  });
  return app;
}
