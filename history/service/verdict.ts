import { type CalendarDay, isWeekend } from "../../domain/calendar-day.ts";
import { sum } from "../../lib/statistics.ts";
import type { ServiceHistory } from "../schemas.ts";
import { ASKED, USUAL } from "./period.ts";
import type { ServiceTotals } from "./totals.ts";

const LEAST_USUAL_DAYS = 5;
/** A day with less of its hours recorded says too little. */
const LEAST_RECORDED_PCT = 50;
/** A smaller change in the wait is not worth calling one, however sure it is. */
const LEAST_CHANGE = 0.03;
/** Closures are outside the waits, so this many points more of them are worse in themselves. */
const MORE_CLOSED_POINTS = 5;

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
  firstAskedDay: CalendarDay,
): ServiceHistory["verdict"] {
  const recorded = [...totals.days].filter(([, day]) => day.recordedPct >= LEAST_RECORDED_PCT);
  const hasTimetable = recorded.every(([, { headways: { actual, scheduled } }]) =>
    !actual.mean || scheduled.mean
  );
  const days = recorded.flatMap(([day, { headways: { actual, scheduled } }]): DayIndex[] =>
    actual.mean
      ? [{ day, value: Math.log(actual.mean / (hasTimetable ? scheduled.mean! : 1)) }]
      : []
  );
  const usual = days.filter(({ day }) => day < firstAskedDay);
  if (usual.length < LEAST_USUAL_DAYS) return "unknown";
  const [closed, usuallyClosed] = [ASKED, USUAL].map((at) => totals.periods[at].headways.closedPct);
  if ((closed ?? 0) - (usuallyClosed ?? 0) > MORE_CLOSED_POINTS) return "worse";

  const kinds = [false, true].map((weekend) => {
    const values = (some: DayIndex[]): number[] =>
      some.filter(({ day }) => isWeekend(day) === weekend).map(({ value }) => value);
    return { before: values(usual), now: values(days.filter(({ day }) => day >= firstAskedDay)) };
  }).filter(({ before, now }) => before.length > 1 && now.length > 0);
  const count = sum(kinds.map(({ now }) => now.length));
  const freedom = sum(kinds.map(({ before }) => before.length - 1));
  if (freedom < LEAST_USUAL_DAYS - 2) return "unknown";
  const change = sum(kinds.map(({ before, now }) => now.length * (mean(now) - mean(before)))) /
    count;
  const variance = sum(
    kinds.map(({ before, now }) =>
      (now.length / count) ** 2 * varianceOf(before) * (1 / now.length + 1 / before.length)
    ),
  );
  // Close to Student's t at 95%, from three degrees of freedom up.
  const critical = 1.96 + 2.4 / freedom + 3.8 / freedom ** 2;
  if (Math.abs(change) <= Math.max(critical * Math.sqrt(variance), LEAST_CHANGE)) return "usual";
  return change > 0 ? "worse" : "better";
}

function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

function varianceOf(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}
