import { LRUCache } from "lru-cache";
import { type Clock, MINUTE } from "./clock.ts";

const MAX_CALLERS = 10_000;

/** Counts a request, and gives the seconds its caller must wait: 0 while within the limit. */
export type Limiter = (key: string) => number;

/** A caller's period starts with their first request. A `limit` of 0 is none. */
export function createLimiter(limit: number, clock: Clock, periodSeconds = MINUTE): Limiter {
  if (limit === 0) return () => 0;
  let periods: LRUCache<string, { endsAt: number; requests: number }> | undefined;
  return (key) => {
    periods ??= new LRUCache({ max: MAX_CALLERS });
    const now = clock();
    let period = periods.get(key);
    if (!period || period.endsAt <= now) {
      period = { endsAt: now + periodSeconds * 1000, requests: 0 };
      periods.set(key, period);
    }
    period.requests++;
    return period.requests > limit ? Math.ceil((period.endsAt - now) / 1000) : 0;
  };
}
