import type { CalendarDay } from "../../domain/calendar-day.ts";
import { sum } from "../../lib/statistics.ts";
import type { ServiceHistory } from "../schemas.ts";
import { ASKED, type Slot, USUAL } from "./period.ts";
import type { ServiceTotals } from "./totals.ts";

const LEAST_USUAL_DAYS = 5;
/** A day with less of its hours recorded says too little. */
const LEAST_RECORDED_PCT = 50;
/** A smaller change in the wait is not worth calling one, however sure it is. */
const LEAST_CHANGE = 0.03;
/** Closures are outside the waits, so this many points more of them are worse in themselves. */
const MORE_CLOSED_POINTS = 5;

const UNKNOWN = { verdict: "unknown", verdictReason: null } as const;

interface DayIndex {
  day: CalendarDay;
  value: number;
}

/**
 * A t-test on days, since one day's trains share their luck. Each day is its wait over the
 * timetable's, so that part of a day can be compared, and is set against days of its own kind.
 */
export function verdictOf(
  totals: ServiceTotals,
  { slots }: { slots: readonly Pick<Slot, "day" | "kind" | "period">[] },
): Pick<ServiceHistory, "verdict" | "verdictReason"> {
  const about = new Map(slots.map((slot) => [slot.day, slot]));
  const recorded = [...totals.days].filter(([, day]) => day.recordedPct >= LEAST_RECORDED_PCT);
  const hasTimetable = recorded.every(([, { headways: { actual, scheduled } }]) =>
    !actual.mean || scheduled.mean
  );
  const days = recorded.flatMap(([day, { headways: { actual, scheduled } }]): DayIndex[] =>
    actual.mean
      ? [{ day, value: Math.log(actual.mean / (hasTimetable ? scheduled.mean! : 1)) }]
      : []
  );
  const usual = days.filter(({ day }) => about.get(day)!.period === USUAL);
  if (usual.length < LEAST_USUAL_DAYS) return UNKNOWN;
  const [closed, usuallyClosed] = [ASKED, USUAL].map((at) => totals.periods[at].headways.closedPct);
  if (totals.hasUsual && (closed ?? 0) - (usuallyClosed ?? 0) > MORE_CLOSED_POINTS) {
    return { verdict: "worse", verdictReason: "closures" };
  }

  const kinds = [false, true].map((weekend) => {
    const values = (some: DayIndex[]): number[] =>
      some.filter(({ day }) => (about.get(day)!.kind !== "weekday") === weekend).map(({ value }) =>
        value
      );
    return {
      before: values(usual),
      now: values(days.filter(({ day }) => about.get(day)!.period === ASKED)),
    };
  }).filter(({ before, now }) => before.length > 1 && now.length > 0);
  const count = sum(kinds.map(({ now }) => now.length));
  const freedom = sum(kinds.map(({ before }) => before.length - 1));
  if (freedom < LEAST_USUAL_DAYS - 2) return UNKNOWN;
  const change = sum(kinds.map(({ before, now }) => now.length * (mean(now) - mean(before)))) /
    count;
  const variance = sum(
    kinds.map(({ before, now }) =>
      (now.length / count) ** 2 * varianceOf(before) * (1 / now.length + 1 / before.length)
    ),
  );
  // Close to Student's t at 95%, from three degrees of freedom up.
  const critical = 1.96 + 2.4 / freedom + 3.8 / freedom ** 2;
  if (Math.abs(change) <= Math.max(critical * Math.sqrt(variance), LEAST_CHANGE)) {
    return { verdict: "usual", verdictReason: null };
  }
  return { verdict: change > 0 ? "worse" : "better", verdictReason: "waits" };
}

function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

function varianceOf(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}
