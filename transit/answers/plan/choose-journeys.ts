import { notFound } from "../../../domain/errors.ts";
import { sentences } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import type { TimeSpan } from "../../../domain/time-span.ts";
import { MINUTE } from "../../../lib/clock.ts";
import type { Journey } from "../../routing/journey.ts";
import { howToCover } from "../agencies/for-modes.ts";
import type { QuestionContext } from "../question-context.ts";
import { type Option, withAlternatives } from "./alternatives.ts";
import { type Conditions, isInReach, readConditions } from "./conditions.ts";
import { explainObstacles, type Obstacles, obstaclesTo } from "./detours.ts";
import { type Chosen, lastOfTheDay, withoutLongWaits } from "./late-night.ts";
import { explainNoJourney } from "./no-journey.ts";
import { Planner } from "./planner.ts";
import { type JourneyQuery, type JourneyRequest, readRequest } from "./request.ts";
import { type AccessData, readAccess, StepFreeRules } from "./step-free.ts";

/** A journey that leaves this long after the time asked for is not simply the next one. */
export const LONG_WAIT_SECONDS = 45 * MINUTE;

const WORTH_A_WALK_SECONDS = 5 * MINUTE;

export interface Choice {
  planner: Planner;
  options: Option[];
  hasMissedLast: boolean;
  obstacles: Obstacles | undefined;
  rules: StepFreeRules | undefined;
}

/** The journeys for a query. Where a closure is in the way, a walk to another station may be better. */
export async function chooseJourneys(
  context: QuestionContext,
  query: JourneyQuery,
): Promise<Result<Choice>> {
  const planner = await plannerOf(context, query);
  if (!planner.ok) return planner;
  const direct = await chooseWith(planner.value, query);
  const { from, to, arriveBy, wantsLast } = planner.value.request;
  // Other agencies' stations are walked between in any case.
  const isConfined = [from, to].some(({ found }) =>
    found[0]?.station.network.dialect.hasCompleteTransfers
  );
  if (!isConfined || !direct.ok && direct.error.kind !== "not_found") return direct;
  const obstacles = direct.ok
    ? direct.value.obstacles
    : await obstaclesTo(planner.value, undefined);
  if (!obstacles) return direct;

  const freer = await plannerOf(context, { ...query, isRoundClosure: true });
  const round = freer.ok ? await chooseWith(freer.value, query) : freer;
  if (!round.ok) return direct;
  const cost = ({ options: [{ journey }] }: Choice): number =>
    arriveBy || wantsLast ? -journey.departure : journey.arrival;
  const isWorthIt = !direct.ok || cost(direct.value) - cost(round.value) >= WORTH_A_WALK_SECONDS;
  return isWorthIt ? ok({ ...round.value, obstacles }) : direct;
}

async function plannerOf(context: QuestionContext, query: JourneyQuery): Promise<Result<Planner>> {
  const request = await readRequest(context, query);
  if (!request.ok) return request;
  const conditions = await Promise.all(
    request.value.contexts.map((own) => readConditions(own, request.value)),
  );
  return ok(await plannerFor(request.value, conditions));
}

async function chooseWith(planner: Planner, { stepFree }: JourneyQuery): Promise<Result<Choice>> {
  const { from, to, time, onFoot, contexts: [context] } = planner.request;
  const access = stepFree ? await readAccess(planner.conditions) : ok(undefined);
  if (!access.ok) return access;
  if (onFoot === undefined && !await planner.router.connects(planner.routing)) {
    return notFound(
      sentences(
        `No line or transfer in ${context.city.name}'s timetable links ${from.name} with ${to.name}: ` +
          "the way between them is not covered.",
        howToCover(context),
      ),
    );
  }
  return access.value
    ? await chooseStepFree(planner, access.value, { from: time, to: time })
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
    return notFound(sentences(none, ...explainObstacles(planner, obstacles)));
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
