import { joinSpans, type TimeSpan } from "./time-span.ts";

/** A span in which a feed was really covered, so that no visit means no vehicle. */
export interface Coverage extends TimeSpan {
  /** The ids of the lines that the feed speaks for; null for all of the agency's. */
  routes: readonly string[] | null;
  /** Whether Headway covered it, or a public archive did. Given when read, and not when written. */
  origin?: "feed" | "archive";
}

/** When a line's feed was covered, under any of its ids. */
export function coveredSpans(
  coverage: readonly Coverage[],
  routeIds: readonly string[],
): TimeSpan[] {
  return joinSpans(
    coverage.filter(({ routes }) => !routes || routeIds.some((id) => routes.includes(id))),
  );
}
