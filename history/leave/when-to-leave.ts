import { formatDay, parseDay } from "../../domain/calendar-day.ts";
import { invalid, notFound } from "../../domain/errors.ts";
import { argumentWords, dayWords, either, forModel, say, sentences } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { parseClock } from "../../domain/spoken-time.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { toMinutes } from "../../lib/statistics.ts";
import { counted } from "../../lib/wording.ts";
import { type End, type Ends, readEnds } from "../../transit/answers/plan/ends.ts";
import { type Place, toPlace } from "../../transit/answers/plan/legs.ts";
import { readAccess, StepFreeRules } from "../../transit/answers/plan/step-free.ts";
import { readAskedTime } from "../../transit/answers/time-arguments.ts";
import { noteWalks } from "../../transit/answers/walks.ts";
import type { EndWalk } from "../../transit/routing/journey.ts";
import type { Station } from "../../transit/timetable/network.ts";
import { type HistoryContext, inferredWarning, recordedDays } from "../history-context.ts";
import type { LeaveAdvice } from "../schemas.ts";
import { bestPaths, longestMinutesFor, type Promising } from "./best-paths.ts";
import { type Comparable, comparableDays } from "./comparable-days.ts";
import { MINUTES_AFTER } from "./path-judge.ts";
import { PathFinder } from "./paths.ts";
import { incidentsOn, openPath, readNotices } from "./planned-work.ts";

const DEFAULT_CONFIDENCE = 0.95;
const MOST_WORST_DAYS = 3;
/** History that ends longer ago than this may be of another service. */
const STALE_DAYS = 14;
/** The trains that are under way when an archive closes its day call until about then. */
const ARCHIVE_CLOSES_SECONDS = { from: 5 * HOUR, to: 6.5 * HOUR };

export interface LeaveQuery {
  from: string;
  to: string;
  arriveBy: string;
  confidence?: number;
  stepFree?: boolean;
}

export async function whenToLeave(
  context: HistoryContext,
  query: LeaveQuery,
): Promise<Result<LeaveAdvice>> {
  const { city, id, directory, now, provenance, store } = context;
  const { zone, calendar } = directory.network;
  const { confidence = DEFAULT_CONFIDENCE } = query;
  const asked = readDeadline(context, query.arriveBy);
  if (!asked.ok) return asked;
  const deadline = asked.value;
  const ends = await readEnds(context, query);
  if (!ends.ok) return ends;
  const held = await recordedDays(context);
  if (!held.ok) return held;
  const stepFree = query.stepFree
    ? await stepFreeRules(context, ends.value, deadline)
    : ok(undefined);
  if (!stepFree.ok) return stepFree;

  const date = zone.dayOf(deadline);
  const comparable = comparableDays(city.code, calendar, date, zone.dayOf(now));
  const { days, kind } = comparable;
  const [coverage, notices] = await Promise.all([
    store.coverage(id, { from: days[0] - 1, to: days.at(-1)! + 1 }),
    readNotices(context, deadline),
  ]);
  if (!coverage.ok) return coverage;
  const finder = new PathFinder(context, ends.value, deadline, stepFree.value);
  const usual = await finder.usual(notices);
  if (usual.length === 0) return noPath(context, ends.value, stepFree.value);
  const paths = await bestPaths(context, finder, usual, {
    deadlines: days.map((day) => zone.instantAt(zone.wallTime(deadline) + (day - date) * DAY)),
    coverage: coverage.value,
    confidence,
    longestMinutes: longestMinutesFor(usual[0]),
    kind,
  });
  if (!paths.ok) return paths;

  const best = await openPath(context, finder, paths.value, notices, deadline);
  const { path, lines, allowance } = best;
  const leaveBy = deadline - allowance.minutes * MINUTE;
  const evidence = evidenceOf(best, zone, kind);
  noteWalks(provenance, [path.access, path.egress]);
  provenance.warn("method", inferredWarning(context, coverage.value));
  const [closes, midnight] = [ARCHIVE_CLOSES_SECONDS, date * DAY];
  const isAtClosing = zone.wallTime(deadline) > midnight + closes.from &&
    zone.wallTime(leaveBy) < midnight + closes.to;
  if (isAtClosing && coverage.value.some(({ origin }) => origin === "archive")) {
    provenance.warn(
      "method",
      `${context.archiveName} closes each day at 05:00, so for trains under way then, their last predictions stand in.`,
    );
  }
  const hasPassed = leaveBy < now && now < deadline;
  warnOfLimits(context, ends.value, comparable, { leaveBy, deadline, hasPassed, evidence });
  stepFree.value?.warnOfAssumptions({
    ...path,
    legs: path.legs.map(({ planned }) => planned!),
    departure: leaveBy,
    arrival: deadline,
  });
  const incidents = incidentsOn(context, best, notices, { from: leaveBy, to: deadline });
  return ok({
    city: city.code,
    from: placeOf(ends.value.from, path.access),
    to: placeOf(ends.value.to, path.egress),
    leaveBy: zone.format(leaveBy),
    arriveBy: zone.format(deadline),
    confidence,
    allowMinutes: allowance.minutes,
    typicalMinutes: Math.round(allowance.typicalSeconds / MINUTE),
    walkMinutes: {
      before: Math.ceil(path.access.seconds / MINUTE),
      after: Math.ceil(path.egress.seconds / MINUTE),
    },
    route: path.legs.map(({ from, to, transferSeconds }, at) => ({
      lines: lines[at].map(({ id }) => id),
      from: toPlace(from),
      to: toPlace(to),
      changeSeconds: transferSeconds,
    })),
    evidence,
    incidents,
    hasPassed,
    isClosed: best.isClosed ?? false,
    lineLabels: directory.lines.labels([
      ...lines.flat().map(({ id }) => id),
      ...incidents.flatMap(({ linesAffected }) => linesAffected),
    ]),
    ...provenance.notes,
  });
}

/** A time of day alone means the next time that the clocks show it. */
function readDeadline(context: HistoryContext, text: string): Result<number> {
  if (!text.trim()) {
    return invalid(say`${argumentWords("arriveBy")} is empty. Give a time such as 09:00.`);
  }
  const asked = readAskedTime(context, text, "arriveBy");
  // A time of day that has only just gone is no deadline, so it is tomorrow's.
  const isJustGone = asked.ok && asked.value <= context.now && parseClock(text) !== undefined;
  return isJustGone ? readAskedTime(context, `tomorrow ${text}`, "arriveBy") : asked;
}

/** By the elevators that are expected to be out then. */
async function stepFreeRules(
  context: HistoryContext,
  ends: Ends,
  deadline: number,
): Promise<Result<StepFreeRules>> {
  const outages = await context.agency.elevators?.outages(context);
  const access = await readAccess([{ context, outages }]);
  if (!access.ok) return access;
  const rules = new StepFreeRules(access.value, { from: deadline - 2 * HOUR, to: deadline });
  const own = ({ stations }: End): Station[] =>
    stations.filter(({ network }) => network === context.directory.network);
  const unusable = [ends.from, ends.to].map((end) => rules.checkEnd(own(end))).find(({ ok }) =>
    !ok
  );
  return unusable?.ok === false ? unusable : ok(rules);
}

function noPath(
  { agency }: HistoryContext,
  { from, to, onFoot }: Ends,
  stepFree?: StepFreeRules,
): Result<never> {
  const apart = onFoot ? ` They are ${onFoot.meters} m apart on foot.` : "";
  return notFound(
    sentences(
      `${agency.name}, whose history is kept, has no ${
        stepFree ? "step-free " : ""
      }ride from ${from.name} to ${to.name} in the ` +
        `hours before that time.${apart}`,
      stepFree?.explainPartial([...from.stations, ...to.stations]) ?? "",
      say`${either("plan_trip", "The trip planner")} can say what else there is.`,
    ),
  );
}

function placeOf(end: End, walk: EndWalk): Place {
  const used = end.found.find(({ station }) => station.complex === walk.station.complex);
  return toPlace(used?.station ?? end);
}

function evidenceOf(
  { replay, closed, isClosed, allowance: { minutes } }: Promising & { isClosed?: true },
  zone: TimeZone,
  kind: Comparable["kind"],
): LeaveAdvice["evidence"] {
  const open = replay.deadlines.flatMap((deadline, day) =>
    replay.coveredFor(day, -minutes) < minutes * MINUTE ? [] : {
      date: formatDay(zone.dayOf(deadline)),
      late: replay.duration(day, -minutes) - minutes * MINUTE,
    }
  );
  // Where a notice closes the path on the date asked too, its closed days are the like ones.
  const shut = closed.map((deadline) => ({
    date: formatDay(zone.dayOf(deadline)),
    late: Infinity,
  }));
  const days = isClosed ? [...open, ...shut].sort((a, b) => a.date < b.date ? -1 : 1) : open;
  const worded = (
    { date, late }: typeof days[number],
  ): LeaveAdvice["evidence"]["results"][number] => ({
    date,
    // Later than the rides that were read, the next one found is another day's.
    minutesLate: late > 2 * MINUTES_AFTER * MINUTE
      ? null
      : toMinutes(late > 0 ? Math.max(late, 6) : late),
  });
  const missed = days.filter(({ late }) => late > 0);
  return {
    days: days.length,
    kind,
    from: days[0].date,
    to: days.at(-1)!.date,
    heldOnDays: days.length - missed.length,
    closedDays: isClosed ? 0 : closed.length,
    worstDays: missed.toSorted((a, b) => b.late - a.late || 0).slice(0, MOST_WORST_DAYS).map(
      worded,
    ),
    results: days.map(worded),
  };
}

function warnOfLimits(
  { provenance }: HistoryContext,
  { from, to, onFoot }: Ends,
  { holiday, days }: Comparable,
  advice: {
    leaveBy: number;
    deadline: number;
    hasPassed: boolean;
    evidence: LeaveAdvice["evidence"];
  },
): void {
  const { leaveBy, deadline, hasPassed, evidence } = advice;
  if (hasPassed) {
    provenance.warn(
      "question",
      forModel("That time has passed. plan_trip gives the soonest arrival from now."),
    );
  }
  if (evidence.closedDays > 0) {
    provenance.warn(
      "data",
      `Left out: ${
        counted(evidence.closedDays, "day")
      } on which nothing ran this way for hours, as in planned work.`,
    );
  }
  if (holiday) {
    provenance.warn(
      "timetable",
      `That day is ${holiday}, so weekend days stand in for it. Its service may differ.`,
    );
  }
  if (evidence.to < formatDay(days.at(-1)! - STALE_DAYS)) {
    provenance.warn(
      "data",
      say`The newest day on record is ${
        dayWords(parseDay(evidence.to)!)
      }. The service may have changed.`,
    );
  }
  for (const end of [from, to]) {
    if (end.airport) {
      provenance.warn(
        "data",
        `The link to ${end.name} has no record, so its longest wait and usual running time are allowed, as a walk.`,
      );
    }
  }
  if (onFoot && onFoot.seconds < deadline - leaveBy) {
    provenance.warn(
      "question",
      `Walking all the way is surer: about ${Math.ceil(onFoot.seconds / MINUTE)} minutes.`,
    );
  }
}
