import type { MiddlewareHandler } from "hono";
import { SCOPE } from "../../auth/parameters.ts";
import type { User } from "../../auth/users.ts";
import { tooManyRequests } from "../rate-limit.ts";
import type { SignInContext } from "./context.ts";
import { RESOURCE_METADATA_PATH } from "./discovery.ts";
import { errorAsJson } from "./replies.ts";
import { sharedAddressLimit } from "./shared-address-limit.ts";

export type RequireUser = MiddlewareHandler<{ Variables: { user?: User } }>;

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
