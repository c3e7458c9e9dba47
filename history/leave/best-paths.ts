import { notFound } from "../../domain/errors.ts";
import { either, say, sentences } from "../../domain/message.ts";
import { type Err, ok, type Result } from "../../domain/result.ts";
import { MINUTE } from "../../lib/clock.ts";
import { counted } from "../../lib/wording.ts";
import { type HistoryContext, tooLittleHistory } from "../history-context.ts";
import type { Allowance } from "./allowance.ts";
import { WEEKS_BACK } from "./comparable-days.ts";
import { type Judged, PathJudge, type Trial } from "./path-judge.ts";
import type { Path, PathFinder, Unserved } from "./paths.ts";

const TIMETABLES_ANSWER = say`${
  either("plan_trip", "The trip planner")
} gives the timetable's answer.`;

const LEAST_DAYS = 10;
const LEAST_DAYS_ABOVE_95 = 20;
/** How many platforms in turn may be found to have gone unserved. */
const MOST_DETOURS = 3;

export type Promising = Judged & { allowance: Allowance };

export interface PathQuestion extends Trial {
  kind: "weekday" | "weekend";
}

/** The paths on which the confidence can be promised, best first; or why there are none. */
export async function bestPaths(
  context: HistoryContext,
  finder: PathFinder,
  usual: readonly Path[],
  question: PathQuestion,
): Promise<Result<Promising[]>> {
  const needed = question.confidence > 0.95 ? LEAST_DAYS_ABOVE_95 : LEAST_DAYS;
  const judge = new PathJudge(context, question);
  const recorded = Math.max(...usual.map((path) => daysCovered(judge, path, question)));
  if (recorded < needed) return tooFewDays(context, question, recorded, needed);
  const first = await judge.judge(usual);
  if (!first.ok) return first;

  const judged = first.value;
  const holds = (path: Path): boolean =>
    judged.some((one) => one.path === path && (one.allowance?.days ?? 0) >= needed);
  // The timetable's best way may call where nothing has stopped for months.
  let failing = holds(usual[0]) ? [] : [{ path: usual[0], avoided: [] as Unserved[] }];
  for (let round = 0; round < MOST_DETOURS && failing.length > 0; round++) {
    const detours: typeof failing = [];
    for (const { path, avoided } of failing) {
      const { from, to, trip: { stopPattern: { direction } } } = judge.weakestLeg(path).planned!;
      for (const platform of [from, to]) {
        const more = [...avoided, { platform, direction }];
        detours.push(
          ...(await finder.without(more)).map((next) => ({ path: next, avoided: more })),
        );
      }
    }
    const paths = [
      ...detours.map(({ path }) => path),
      ...failing.flatMap(({ path }) => finder.doublingBack(path, judge.weakestLeg(path))),
    ];
    const tried = await judge.judge(paths);
    if (!tried.ok) return tried;
    judged.push(...tried.value);
    failing = paths.some(holds) ? [] : detours;
  }

  const promising = judged.filter((one): one is Promising => one.allowance !== undefined);
  if (promising.length === 0) return neverSure(judged, question);
  const proven = promising.filter(({ allowance }) => allowance.days >= needed);
  if (proven.length > 0) return ok(proven.sort((a, b) => a.cost - b.cost));
  const [most] = promising.sort((a, b) => b.allowance.days - a.allowance.days);
  return tooFewDays(context, question, most.allowance.days, needed, most.closed.length);
}

function daysCovered(
  judge: PathJudge,
  { legs, plannedSeconds }: Path,
  { deadlines }: Trial,
): number {
  const lines = legs.flatMap(({ planned }) => planned?.trip.stopPattern.line ?? []);
  const covered = lines.length > 0 ? judge.covered(lines) : [];
  return deadlines.filter((deadline) =>
    covered.some(({ from, to }) => from <= deadline - plannedSeconds && deadline <= to)
  ).length;
}

function tooFewDays(
  context: HistoryContext,
  { kind, confidence }: PathQuestion,
  recorded: number,
  needed: number,
  closed = 0,
): Err {
  const weeks = WEEKS_BACK[kind];
  return tooLittleHistory(
    context,
    sentences(
      `A confidence of ${confidence} needs ${needed} comparable days, and there ${
        recorded === 1 ? "is" : "are"
      } ${recorded}: ` +
        `${
          kind === "weekday" ? "weekdays" : "weekend days"
        } in the ${weeks} weeks before, with this journey's lines recorded at that ` +
        `time of day${closed > 0 ? `, less ${closed} on which the route was closed` : ""}.`,
      TIMETABLES_ANSWER,
    ),
    7 * weeks,
  );
}

function neverSure(judged: readonly Judged[], question: PathQuestion): Result<never> {
  const { confidence, longestMinutes } = question;
  const [best] = judged.map(({ replay }) => replay.score(longestMinutes, 0))
    .filter(({ tries }) => tries > 0).sort((a, b) => b.held / b.tries - a.held / a.tries);
  if (!best) {
    return notFound(
      sentences(
        "On the recorded days nothing ran the way that the timetable says at that time, so no time " +
          "can be promised.",
        TIMETABLES_ANSWER,
      ),
    );
  }
  return notFound(
    sentences(
      `No time to leave can be promised with a confidence of ${confidence}. Even allowing ` +
        `${longestMinutes} minutes, the best route was in time on only ${best.held} of ` +
        `${counted(best.tries, "comparable day")}.`,
      say`Ask with a lower confidence, or use ${
        either("plan_trip", "the trip planner")
      }, which keeps off what is closed that day.`,
    ),
  );
}

/** The longest allowance that is tried: enough for a very bad day. */
export function longestMinutesFor({ plannedSeconds }: Path): number {
  return Math.ceil(1.5 * plannedSeconds / MINUTE) + 75;
}
