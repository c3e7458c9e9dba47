import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { roundToTenth, sum, toMinutes } from "../../../lib/statistics.ts";
import { count } from "../../wording.ts";
import type { Briefing } from "../schemas/answers.ts";
import type { RouteDay } from "./route-days.ts";

/** Fewer days than this do not show what is usual. */
export const LEAST_USUAL_DAYS = 3;
/** A figure is news when it is this many standard deviations from the usual. Many routes are tried each day. */
const DEVIATIONS = 3.5;
/** It must also matter: so many points of a share, so many trips, so much time. */
const LEAST_SHARE = 0.1;
const LEAST_TRIPS = 2;
const LEAST_LOSS_SECONDS = 3 * MINUTE;
const LEAST_GAP_SECONDS = 20 * MINUTE;

export interface Finding {
  kind: Briefing["findings"][number]["kind"];
  route: string | null;
  day: CalendarDay;
  /** How much service it touched, in trips. */
  trips: number;
  text: string;
}

/** What was out of the ordinary on a route's day, going by its days of the same kind. */
export function findingsOn(today: RouteDay, usual: readonly RouteDay[]): Finding[] {
  if (usual.length < LEAST_USUAL_DAYS) return [];
  const { route, day, trips } = today;
  const findings: Finding[] = [];
  const add = (kind: Finding["kind"], touched: number, text: string): void => {
    if (touched >= LEAST_TRIPS) findings.push({ kind, route, day, trips: touched, text });
  };
  const percent = (share: number): number => Math.round(100 * share);

  const [late, early] = (["late", "early"] as const).map((kind) => {
    // A late trip is late at all its stops, so it is trips that vary by chance.
    const share = compared(
      today,
      usual,
      (one) => one.timepoints ? one[kind] / one.timepoints : null,
      (mean) => Math.sqrt(Math.max(mean * (1 - mean), 0.01) / Math.max(trips, 1)),
    );
    if (share && share.excess >= LEAST_SHARE) {
      add(
        kind,
        share.excess * trips,
        `${percent(share.value)}% of timepoints were ${kind}, against a usual ${
          percent(share.mean)
        }%.`,
      );
    }
    return share;
  });
  if (late && late.excess <= -LEAST_SHARE && !(early && early.excess > 0)) {
    add(
      "better",
      -late.excess * trips,
      `${percent(late.value)}% of timepoints were late, against a usual ${percent(late.mean)}%.`,
    );
  }

  const unrun = compared(today, usual, (one) => one.unrun, (mean) => Math.sqrt(mean + 0.2));
  if (unrun) {
    add(
      "missing",
      unrun.excess,
      `${today.unrun} of ${
        count(trips + today.unrun, "trip")
      } were missing or cancelled, against a usual ${roundToTenth(unrun.mean)}.`,
    );
  }
  const loss = compared(today, usual, (one) => one.loss, () => MINUTE / 2);
  if (loss && loss.excess >= LEAST_LOSS_SECONDS) {
    // At least half the trips were as slow as the median. Lateness that follows from it comes first.
    const touched = Math.min(trips / 2, late && late.excess > 0 ? late.excess * trips : trips);
    add("slow", touched, `The median trip took ${toMinutes(loss.excess)} min longer than usual.`);
  }
  const gap = compared(today, usual, (one) => one.longestGap, () => 3 * MINUTE);
  if (gap && gap.excess >= Math.max(LEAST_GAP_SECONDS, gap.mean / 2) && today.medianGap) {
    add(
      "gap",
      Math.min(gap.excess / today.medianGap, trips, unrun?.excess || Infinity),
      `No trip set out one way for ${
        Math.round(gap.value / MINUTE)
      } min; the longest wait is usually ${Math.round(gap.mean / MINUTE)}.`,
    );
  }
  return findings;
}

/** Undefined unless a figure stands out. `leastSpread` is how much it would vary by chance alone. */
function compared(
  today: RouteDay,
  usual: readonly RouteDay[],
  figureOf: (one: RouteDay) => number | null,
  leastSpread: (mean: number) => number,
): { value: number; mean: number; excess: number } | undefined {
  const value = figureOf(today);
  const values = usual.flatMap((one) => figureOf(one) ?? []).sort((a, b) => a - b);
  if (value === null || values.length < LEAST_USUAL_DAYS) return undefined;
  // One storm in the weeks before must not make every bad day ordinary.
  const ordinary = values.length >= 8 ? values.slice(0, -Math.floor(values.length / 8)) : values;
  const mean = sum(ordinary) / ordinary.length;
  const spread = Math.sqrt(sum(ordinary.map((one) => (one - mean) ** 2)) / (ordinary.length - 1));
  const excess = value - mean;
  return Math.abs(excess) > DEVIATIONS * Math.max(spread, leastSpread(mean))
    ? { value, mean, excess }
    : undefined;
}
