import type { Context, MiddlewareHandler } from "hono";
import type { Clock } from "../lib/clock.ts";
import { createLimiter } from "../lib/limiter.ts";

export function tooManyRequests(c: Context, waitSeconds: number): Response {
  const error_description = `Too many requests. Try again in ${waitSeconds} s.`;
  c.header("Retry-After", String(waitSeconds));
  return c.json({ error: "too_many_requests", error_description }, 429);
}

export function rateLimit(
  options: { perMinute: number; clock: Clock; keyOf: (c: Context) => string },
): MiddlewareHandler {
  const limiter = createLimiter(options.perMinute, options.clock);
  return async (c, next) => {
    const waitSeconds = limiter(options.keyOf(c));
    if (waitSeconds > 0) return tooManyRequests(c, waitSeconds);
    await next();
  };
}
