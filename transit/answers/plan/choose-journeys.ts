import { notFound } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import type { TimeSpan } from "../../../domain/time-span.ts";
import { MINUTE } from "../../../lib/clock.ts";
import type { Journey } from "../../routing/journey.ts";
import { howToCover } from "../agencies/for-modes.ts";
import { type Option, withAlternatives } from "./alternatives.ts";
import { type Conditions, isInReach } from "./conditions.ts";
import { explainObstacles, type Obstacles, obstaclesTo } from "./detours.ts";
import { type Chosen, lastOfTheDay, withoutLongWaits } from "./late-night.ts";
import { explainNoJourney } from "./no-journey.ts";
import { Planner } from "./planner.ts";
import type { JourneyRequest } from "./request.ts";
import { type AccessData, StepFreeRules } from "./step-free.ts";

/** A journey that leaves this long after the time asked for is not simply the next one. */
export const LONG_WAIT_SECONDS = 45 * MINUTE;

export interface Choice {
  planner: Planner;
  options: Option[];
  hasMissedLast: boolean;
  obstacles: Obstacles | undefined;
  rules: StepFreeRules | undefined;
}

export async function chooseJourneys(
  request: JourneyRequest,
  conditions: readonly Conditions[],
  access: AccessData | undefined,
): Promise<Result<Choice>> {
  const { from, to, time, contexts: [context] } = request;
  const planner = await plannerFor(request, conditions);
  if (request.metersOnFoot === undefined && !await planner.router.connects(planner.routing)) {
    return notFound(
      `No line or transfer in ${context.city.name}'s timetable links ${from.name} with ${to.name}: ` +
        `the way between them is not covered. ${howToCover(context)}`,
    );
  }
  return access
    ? await chooseStepFree(planner, access, { from: time, to: time })
    : await choose(planner, undefined);
}

/** When a journey that is planned from its end leaves is known only once the timetable has been asked. */
async function plannerFor(
  request: JourneyRequest,
  conditions: readonly Conditions[],
): Promise<Planner> {
  const isLimited = ({ context, feeds }: Conditions): boolean =>
    feeds.length > 0 && context.agency.liveReachSeconds !== undefined;
  const live = new Planner(request, conditions);
  if (!(request.arriveBy || request.wantsLast) || !conditions.some(isLimited)) return live;
  const timetabled = new Planner(
    request,
    conditions.map((one) => isLimited(one) ? { ...one, feeds: [] } : one),
  );
  const journey = request.wantsLast ? await lastOfTheDay(timetabled) : await timetabled.best();
  const leavesLater = journey &&
    conditions.some((one) => !isInReach(one.context, journey.departure));
  return leavesLater ? timetabled : live;
}

async function choose(planner: Planner, rules: StepFreeRules | undefined): Promise<Result<Choice>> {
  const last = planner.request.wantsLast ? await lastOfTheDay(planner) : undefined;
  if (last) {
    const options: Option[] = [{ journey: last, reason: "best" }];
    const obstacles = await obstaclesTo(planner.with({ time: last.departure }), last);
    return ok({ planner, options, hasMissedLast: false, obstacles, rules });
  }
  const chosen: Chosen = await withoutLongWaits(planner);
  const best = chosen.journeys.at(0);
  if (!best) return await explainNoJourney(planner, rules);
  const obstacles = await obstaclesTo(planner, best);
  if (obstacles && waitsOutATrouble(planner, best, obstacles)) {
    const { from, to } = planner.request;
    const none = `No trip from ${from.name} to ${to.name} can be made now.`;
    return notFound([none, ...explainObstacles(planner, obstacles)].join(" "));
  }
  const hasMissedLast = chosen.hasMissedLast || planner.request.wantsLast && best.legs.length > 0;
  return ok({
    planner,
    options: await withAlternatives(planner, chosen.journeys),
    hasMissedLast,
    obstacles,
    rules,
  });
}

/** Nobody knows when unplanned trouble with no end will be over, so no journey counts on that. */
function waitsOutATrouble(
  { routing }: Planner,
  best: Journey,
  { usual, notices }: Obstacles,
): boolean {
  return !routing.arriveBy && best.arrival - usual.arrival > 2 * LONG_WAIT_SECONDS &&
    notices.some(({ isShortLived, periods }) =>
      isShortLived && periods.some(({ end }) => end === null)
    );
}

/** Which outages matter depends on when the journey is made, so it is planned again until that is settled. */
async function chooseStepFree(
  planner: Planner,
  access: AccessData,
  span: TimeSpan,
): Promise<Result<Choice>> {
  const { from, to, isWithinOneSystem } = planner.request;
  const rules = new StepFreeRules(access, span);
  const unusable = [from, to].map(({ stations }) => rules.checkEnd(stations)).find((usable) =>
    !usable.ok
  );
  if (unusable && isWithinOneSystem) return unusable;
  const ends = [from, to].flatMap(({ stations }) => stations);
  const certain = planner.with(rules.preferences(ends, false));
  const found = await choose(
    await certain.best() ? certain : planner.with(rules.preferences(ends, true)),
    rules,
  );
  if (!found.ok) return unusable ?? found;
  const journeys = found.value.options.map(({ journey }) => journey);
  const ridden = {
    from: Math.min(span.from, ...journeys.map(({ departure }) => departure)),
    to: Math.max(span.to, ...journeys.map(({ arrival }) => arrival)),
  };
  return rules.holdsDuring(ridden) ? found : await chooseStepFree(planner, access, ridden);
}
