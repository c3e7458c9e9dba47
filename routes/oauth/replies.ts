import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { ClientRedirect } from "../../auth/browser-flow.ts";
import type { OAuthError, OAuthErrorCode } from "../../auth/errors.ts";
import { logFault } from "../../lib/fault-log.ts";
import { errorPage } from "./pages.ts";

const STATUSES: Partial<Record<OAuthErrorCode, ContentfulStatusCode>> = {
  invalid_client: 401,
  invalid_token: 401,
  access_denied: 403,
  temporarily_unavailable: 503,
};

/** A refusal, for a program. */
export function errorAsJson(
  c: Context,
  error: OAuthError,
  status = STATUSES[error.code] ?? 400,
): Response {
  logCause(error);
  if (status === 503) c.header("Retry-After", "5");
  if (error.code === "invalid_client" && c.req.header("authorization")) {
    c.header("WWW-Authenticate", 'Basic realm="Headway"');
  }
  return c.json({ error: error.code, error_description: error.description }, status);
}

/** A refusal, for a person whom it is not safe or possible to send back to the client. */
export function errorAsPage(
  c: Context,
  error: OAuthError,
  status: ContentfulStatusCode = error.code === "temporarily_unavailable" ? 503 : 400,
): Response | Promise<Response> {
  logCause(error);
  return c.html(errorPage(error.description), status);
}

/** Sends the browser back to the client. 303, so that a form's POST is not repeated there. */
export function redirectToClient(
  c: Context,
  { to, code }: ClientRedirect,
  issuer: string,
): Response {
  if (!code.ok) logCause(code.error);
  const query = Object.entries({
    ...code.ok
      ? { code: code.value }
      : { error: code.error.code, error_description: code.error.description },
    ...to.state && { state: to.state },
    iss: issuer,
  }).map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
  // Appended as text, which leaves the client's own query exactly as it registered it.
  return c.redirect(to.redirectUri + (to.redirectUri.includes("?") ? "&" : "?") + query, 303);
}

function logCause({ code, cause }: OAuthError): void {
  if (cause) logFault({ event: "sign_in_fault", error: code, cause });
}
