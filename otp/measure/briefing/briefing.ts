import {
  type CalendarDay,
  daysFrom,
  formatDay,
  isWeekend,
  parseDay,
  weekdayOf,
} from "../../../domain/calendar-day.ts";
import { invalid } from "../../../domain/errors.ts";
import { dayWords, plainOf } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { unique } from "../../../lib/collections.ts";
import { sum } from "../../../lib/statistics.ts";
import type { DayTest } from "../../store/dataset.ts";
import { count } from "../../wording.ts";
import type { Filter } from "../filter.ts";
import { daysWithoutData, headerOf } from "../header.ts";
import type { Briefing } from "../schemas/answers.ts";
import { score } from "../score.ts";
import { isDayAsked, type Scope, type Selection } from "../selection.ts";
import { tally } from "../tally.ts";
import { type Finding, findingsOn, LEAST_USUAL_DAYS } from "./findings.ts";
import { type RouteDay, routeDaysOf, stopToBlame } from "./route-days.ts";

const USUAL_DAYS = 28;
const MOST_FINDINGS = 10;

/** For each kind of finding, the tool that shows it and its further arguments. */
const EVIDENCE: Readonly<Record<Finding["kind"], [tool: string, more?: object]>> = {
  late: ["list_late_trips"],
  early: ["list_late_trips", { show: "early" }],
  missing: ["list_late_trips", { show: "missing" }],
  gap: ["otp_breakdown", { by: "hour" }],
  slow: ["otp_breakdown", { by: "hour" }],
  no_data: ["data_quality_report"],
  better: ["route_otp_summary"],
};

/** The days that a briefing reads, for a dataset that is slow to open. */
export function daysForBriefing({ from = "", to = "" }: Filter): DayTest {
  return (day, last) => {
    const end = parseDay(to) ?? last;
    return day <= end && day >= (parseDay(from) ?? end) - USUAL_DAYS;
  };
}

/** `choice` is how the question named its dataset, which each call for evidence repeats. */
export async function brief(
  asked: Selection,
  choice: Partial<Record<"dataset" | "file" | "gtfs" | "profile", unknown>>,
): Promise<Result<Briefing>> {
  const { dataset, scope } = asked;
  if (!dataset.days) {
    return invalid("The export has no dates, so no day can be set against the usual.");
  }
  const to = scope.to ?? Math.max(dataset.days.last, scope.from ?? -Infinity);
  const from = scope.from ?? to;
  const selection = asked.with({ from, to });
  const isOneKind = to - from < 7 && unique(daysFrom({ from, to }).map(isWeekend)).length === 1;
  const kindOf = (day: CalendarDay): Scope["days"] => isWeekend(day) ? "weekend" : "weekday";
  const before = { from: Math.max(from - USUAL_DAYS, dataset.days.first), to: from - 1 };
  const overall = await tally(selection);
  const usual = await tally(asked.with({ ...before, days: isOneKind ? kindOf(from) : undefined }));
  const hasUsual = usual.total + usual.timepoints.visits > 0;

  const days = await routeDaysOf(asked.with({ from: before.from, to }));
  const found = findingsIn(selection, days).sort((a, b) => b.trips - a.trips);
  const findings: Briefing["findings"] = [];
  for (const { kind, route, day, text } of found.slice(0, MOST_FINDINGS)) {
    const named = dataset.names.route.find(({ id }) => id === route);
    const like = asked.with({
      from: before.from,
      to: day,
      days: kindOf(day),
      names: { route: named && [named] },
      excludedDays: [...scope.excludedDays, ...daysFrom({ from, to: day - 1 })],
    });
    const stop = ["late", "slow", "early"].includes(kind)
      ? await stopToBlame(like, day, kind === "early")
      : null;
    const where = stop
      ? kind === "early" ? ` Most were at ${stop}.` : ` Most time was lost on the way to ${stop}.`
      : "";
    const date = formatDay(day);
    const [tool, more] = kind === "missing" && !asked.scheduled
      ? ["list_late_trips", { show: "cancelled" }]
      : EVIDENCE[kind];
    const { dataset: id, file, gtfs, profile } = choice;
    findings.push({
      kind,
      route_id: route,
      date,
      stop,
      text: `${named ? `${named.alias ?? named.label ?? `Route ${route}`}, ` : ""}${
        plainOf(dayWords(day))
      }: ${text}${where}`,
      evidence: {
        tool,
        arguments: {
          dataset: id,
          file,
          gtfs,
          profile,
          route: route ?? undefined,
          from: date,
          to: date,
          ...more,
        },
      },
    });
  }
  const canJudge = unique(
    days.filter(({ day }) => day < from && (!isOneKind || kindOf(day) === kindOf(from))).map((
      { day },
    ) => day),
  ).length >= LEAST_USUAL_DAYS;
  const missing = score(overall).missing_trips;
  const quiet = canJudge
    ? missing
      ? `No route was far from its usual, but ${count(missing, "scheduled trip")} had no record.`
      : "Nothing was out of the ordinary."
    : `Under ${LEAST_USUAL_DAYS} like days came before, so nothing can be called unusual.`;
  return ok({
    summary: found.length === 0
      ? quiet
      : `Out of the ordinary: ${count(found.length, "finding")}${
        found.length > MOST_FINDINGS ? `, of which these are the ${MOST_FINDINGS} largest` : ""
      }.`,
    usual_period: hasUsual
      ? { from: formatDay(before.from), to: formatDay(before.to) }
      : { from: null, to: null },
    overall: score(overall),
    usual: hasUsual ? score(usual) : null,
    findings,
    ...headerOf(selection, overall, []),
  });
}

function findingsIn(selection: Selection, days: RouteDay[]): Finding[] {
  const { dataset, scope } = selection;
  const earlier = days.filter(({ day }) => day < scope.from!);
  const likeDays = (some: RouteDay[], day: CalendarDay): RouteDay[] =>
    some.filter((one) => isWeekend(one.day) === isWeekend(day));
  const tripsADay = (some: RouteDay[]): number =>
    sum(some.map(({ trips }) => trips)) / unique(some.map(({ day }) => day)).length;
  const empty = daysWithoutData(selection)
    // A day of the week on which nothing ever runs is no news.
    .filter((day) =>
      earlier.length === 0 || day < dataset.days!.first + 7 ||
      earlier.some((one) => weekdayOf(one.day) === weekdayOf(day))
    )
    .map((day): Finding => ({
      kind: "no_data",
      route: null,
      day,
      trips: tripsADay(likeDays(earlier, day)) || Infinity,
      text: "there are no rows at all, so nothing is known of what ran.",
    }));
  const held = dataset.daysWithRows.filter((day) =>
    day >= scope.from! && day <= scope.to! && isDayAsked(scope, day)
  );
  const ofRoutes = [...Map.groupBy(days, ({ route }) => route)].flatMap(([route, own]) =>
    held.flatMap((day): Finding[] => {
      const usual = likeDays(own.filter((one) => one.day < scope.from!), day);
      const today = own.find((one) => one.day === day);
      if (today) return findingsOn(today, usual);
      // With a timetable, a route that has no trips was not due to run.
      const isExpected = !selection.scheduled &&
        usual.filter((one) => weekdayOf(one.day) === weekdayOf(day)).length >= LEAST_USUAL_DAYS;
      return isExpected
        ? [{
          kind: "no_data",
          route,
          day,
          trips: tripsADay(usual),
          text: "it has no rows, though it usually runs.",
        }]
        : [];
    })
  );
  return [...empty, ...ofRoutes];
}
