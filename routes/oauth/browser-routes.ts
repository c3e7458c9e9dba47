import { type Context, Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import {
  type Attempt,
  type NextStep,
  REPEAT_SECONDS,
  STEP_SECONDS,
} from "../../auth/browser-flow.ts";
import type { Outcome } from "../../auth/errors.ts";
import { hashOf } from "../../auth/secrets.ts";
import { createLimiter } from "../../lib/limiter.ts";
import { boundedBody } from "../bounded-body.ts";
import { pageHeaders } from "../page.ts";
import type { SignInContext } from "./context.ts";
import { MAX_FORM_BYTES, readForm } from "./form.ts";
import { connectedPage, consentPage } from "./pages.ts";
import { errorAsPage, redirectToClient } from "./replies.ts";

/** The pages that the user's browser passes through: consent, and the return from GitHub. */
export function browserRoutes(context: SignInContext, callbackPath: string): Hono {
  const { server, issuer, perMinute, clock, addressOf } = context;
  const routes = new Hono();
  const limiter = createLimiter(perMinute, clock);
  const callbackPaths = [...new Set(["/callback", callbackPath])];
  // Lax, so that it comes back with GitHub's redirect. Only development lacks https.
  const prefix = issuer.startsWith("https:") ? "host" : undefined;
  const cookie = { prefix, path: "/", httpOnly: true, sameSite: "Lax" } as const;

  function attemptOf(c: Context, id: string | null): Attempt {
    return { id: id ?? "", browserSecret: getCookie(c, cookieName(id ?? ""), prefix) ?? "" };
  }

  async function proceed(c: Context, attempt: Attempt, step: Outcome<NextStep>): Promise<Response> {
    if (!step.ok) return await errorAsPage(c, step.error);
    if (step.value.next === "github") return c.redirect(step.value.url, 303);
    if (step.value.next === "nothing") return await c.html(connectedPage());
    // Not deleted, since a second click's request may still be to come.
    setCookie(c, cookieName(attempt.id), attempt.browserSecret, {
      ...cookie,
      maxAge: REPEAT_SECONDS,
    });
    return redirectToClient(c, step.value, issuer);
  }

  for (const path of ["/authorize", ...callbackPaths]) {
    routes.use(path, pageHeaders(), async (c, next) => {
      c.header("Cache-Control", "no-store");
      const waitSeconds = limiter(addressOf(c));
      if (waitSeconds === 0) return await next();
      c.header("Retry-After", String(waitSeconds));
      return refusal(c, `Too many sign-ins came from your network. Wait ${waitSeconds} s.`, 429);
    });
  }

  routes.get("/authorize", async (c) => {
    const step = await server.begin(new URL(c.req.url).searchParams);
    if (!step.ok) return errorAsPage(c, step.error);
    if (step.value.next === "client") return redirectToClient(c, step.value, issuer);
    const { id, browserSecret } = step.value.attempt;
    setCookie(c, cookieName(id), browserSecret, { ...cookie, maxAge: 2 * STEP_SECONDS });
    return c.html(consentPage(step.value));
  });

  routes.post(
    "/authorize",
    boundedBody(MAX_FORM_BYTES, refusal),
    async (c) => {
      // The form's id and its cookie are the defence. Some browsers send no Origin, or "null".
      if (![issuer, "null", undefined].includes(c.req.header("origin"))) {
        return refusal(c, "The form was sent from another site.", 403);
      }
      const form = await readForm(c);
      const attempt = attemptOf(c, form.get("attempt"));
      const decide = form.get("decision") === "allow" ? server.allow : server.deny;
      return proceed(c, attempt, await decide(attempt));
    },
  );

  routes.on("GET", callbackPaths, async (c) => {
    const query = new URL(c.req.url).searchParams;
    const attempt = attemptOf(c, query.get("state"));
    return proceed(c, attempt, await server.finish(attempt, query));
  });
  return routes;
}

/** One cookie for each attempt, so that sign-ins in several tabs do not disturb each other. */
function cookieName(attemptId: string): string {
  return `headway-${hashOf(attemptId).slice(0, 12)}`;
}

async function refusal(
  c: Context,
  description: string,
  status: ContentfulStatusCode,
): Promise<Response> {
  return await errorAsPage(c, { code: "invalid_request", description }, status);
}
