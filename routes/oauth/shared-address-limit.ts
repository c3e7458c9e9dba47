import type { Context } from "hono";
import { createLimiter } from "../../lib/limiter.ts";
import type { SignInContext } from "./context.ts";

/**
 * A per-address limit for requests that may carry a token; gives the seconds to wait. Hosted
 * clients put many users behind one address, so once that is over its limit, a token that names a
 * live grant draws on its user's own allowance.
 */
export function sharedAddressLimit(
  { server, perMinute, clock, addressOf }: SignInContext,
): (c: Context, token: string) => Promise<number> {
  const limiter = createLimiter(perMinute, clock);
  return async (c, token) => {
    const waitSeconds = limiter(addressOf(c));
    if (waitSeconds === 0) return 0;
    const user = await server.userNamedBy(token);
    return user.ok && user.value ? limiter(`user ${user.value.id}`) : waitSeconds;
  };
}
