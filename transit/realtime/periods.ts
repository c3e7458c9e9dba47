import type { TimeSpan } from "../../domain/time-span.ts";

/** When a notice or an outage holds. An end that is not known is null. */
export interface Period {
  start: number | null;
  end: number | null;
}

export type When = "current" | "upcoming" | "all";

export function overlaps({ start, end }: Period, span: TimeSpan): boolean {
  return (start ?? -Infinity) <= span.to && span.from < (end ?? Infinity);
}

export function hasBegun({ start }: Period, now: number): boolean {
  return (start ?? -Infinity) <= now;
}

/** Whether a period that is not yet over is among those asked for. */
export function isWanted(period: Period, when: When, now: number): boolean {
  if ((period.end ?? Infinity) <= now) return false;
  return when === "all" || hasBegun(period, now) === (when === "current");
}
