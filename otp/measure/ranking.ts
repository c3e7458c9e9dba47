import { percentOf, type Proportion, wilsonInterval } from "../../lib/statistics.ts";
import { some } from "../wording.ts";
import { headerOf } from "./header.ts";
import { cutShort, fitting } from "./listing.ts";
import type { Ranking } from "./schemas/answers.ts";
import { SMALL_SAMPLE } from "./schemas/parts.ts";
import { lateShare, missedTimepoints, score, scoreTimepoints } from "./score.ts";
import type { Selection } from "./selection.ts";
import { type Tally, tally as tallyOf, tallyBy } from "./tally.ts";

const DEFAULT_LIMIT = 30;
const MOST_THIN_ROUTES = 20;
const RANKED_CHARACTERS = 14_000;
/** With less of its service scored, a route's place says little about it. */
const WELL_SCORED = 0.8;

export interface RankingRequest {
  rank_by?: Ranking["rank_by"];
  min_trips?: number;
  limit?: number;
  offset?: number;
}

interface Route {
  id: string;
  tally: Tally;
  /** Late trips, or timepoints outside the window. */
  failures: Proportion;
}

/** With routes in the selection, they alone are shown, at their ranks among them all. */
export async function rankRoutes(selection: Selection, request: RankingRequest): Promise<Ranking> {
  const { dataset, scope } = selection;
  const { rank_by: rankBy = "late_trips", min_trips: minTrips = SMALL_SAMPLE } = request;
  const failuresOf = rankBy === "timepoints" ? missedTimepoints : lateShare;
  const everyRoute = selection.with({ names: { ...scope.names, route: undefined } });
  const { all, groups } = await tallyBy(everyRoute, "route");
  const network = scope.names.vehicle
    ? await tallyOf(selection.with({ names: { ...everyRoute.scope.names, vehicle: undefined } }))
    : all;
  const asked = scope.names.route ? await tallyOf(selection) : all;
  const worstFirst = dataset.names.route.flatMap(({ id }): Route[] => {
    const tally = groups.get(id);
    return tally ? [{ id, tally, failures: failuresOf(tally) }] : [];
  }).sort((a, b) => atLeast(b) - atLeast(a) || a.failures.tries - b.failures.tries);

  const isAsked = (route: Route): boolean =>
    scope.names.route?.some(({ id }) => id === route.id) ?? true;
  const hasEnough = ({ tally, failures }: Route): boolean =>
    (tally.total > 0 ? tally.valid : failures.tries) >= minTrips && failures.tries > 0;
  const ranked = worstFirst.filter(hasEnough).map((route, at) => ({ ...route, rank: at + 1 }))
    .filter(isAsked);
  const thin = worstFirst.filter((route) => !hasEnough(route) && isAsked(route));
  const { offset = 0, limit = DEFAULT_LIMIT } = request;
  const shown = ranked.slice(offset, offset + limit);
  const days = await failuresByDay(everyRoute, shown, rankBy);
  const described = shown.map((route) => ({
    rank: route.rank,
    ...describe(route),
    ...steadiness(route.failures, days.get(route.id) ?? [], failuresOf(network)),
  }));
  const routes = request.limit ? described : fitting(described, RANKED_CHARACTERS);
  const tooFew = thin.slice(0, MOST_THIN_ROUTES).map(describe);
  return {
    routes,
    nextOffset: offset + routes.length < ranked.length ? offset + routes.length : null,
    too_few_trips: tooFew,
    total_routes: ranked.length + thin.length,
    valid_trips: asked.valid,
    network_late_pct: percentOf(network.late, network.valid),
    rank_by: rankBy,
    network_timepoints: scoreTimepoints(network.timepoints),
    ...headerOf(selection, asked, [
      offset === 0 && routes.length > 1 && mayBeChance(shown[0], shown[1]),
      poorlyScored([...ranked, ...thin]),
      offset + routes.length < ranked.length &&
      cutShort("routes", routes.length, ranked.length, "Pass nextOffset for more."),
      cutShort(
        "too_few_trips",
        tooFew.length,
        thin.length,
        "Lower min_trips to rank them.",
        "routes with too few trips",
      ),
    ]),
  };
}

function atLeast({ failures }: Route): number {
  return failures.tries ? wilsonInterval(failures)[0] : -1;
}

function describe({ id, tally }: Route): Ranking["too_few_trips"][number] {
  return { route_id: id, ...score(tally), cancelled_trips: tally.cancelled };
}

function mayBeChance(first: Route, second: Route): string | false {
  return first.failures.hits > 0 && atLeast(first) <= wilsonInterval(second.failures)[1] &&
    `The intervals of ${first.id} and ${second.id} overlap, so their order may be chance.`;
}

function poorlyScored(routes: Route[]): string | false {
  const share = ({ tally }: Route): number => tally.valid / (tally.total - tally.duplicates);
  const worst = routes.filter((route) => share(route) < WELL_SCORED).sort((a, b) =>
    share(a) - share(b)
  )
    .map(({ id, tally }) => `${id} (${score(tally).scored_pct}%)`);
  return worst.length > 0 &&
    `Only part of these routes' trips could be scored, so a good place says little: ${
      some(worst, 10)
    }.`;
}

async function failuresByDay(
  selection: Selection,
  routes: Route[],
  rankBy: Ranking["rank_by"],
): Promise<Map<string, Proportion[]>> {
  const [rows, hits, tries] = rankBy === "timepoints"
    ? [selection.timepoints, "sum(early + late)", "sum(visits)"]
    : [selection.trips, "count(*) FILTER (delay > $threshold)", "count(delay)"];
  const days = await selection.rows<{ route: string; hits: number[]; tries: number[] }>(
    `SELECT route, list(hits) AS hits, list(tries) AS tries FROM (
      SELECT route, ${hits} AS hits, ${tries} AS tries
      FROM ${rows} WHERE day IS NOT NULL GROUP BY route, day
    ) WHERE tries > 0 AND list_contains($shown, route) GROUP BY route`,
    { shown: routes.map(({ id }) => id) },
  );
  return new Map(days.map(({ route, hits, tries }) => [
    route,
    hits.map((each, at) => ({ hits: each, tries: tries[at] })),
  ]));
}

type Steadiness = Pick<Ranking["routes"][number], "bad_days" | "days" | "holds_without_worst_day">;

/** Whether a route is late day after day, or was sunk by one. */
function steadiness(all: Proportion, days: Proportion[], network: Proportion): Steadiness {
  const worst = days.reduce(
    (a, b) => (excess(b, a) || b.hits - a.hits) > 0 ? b : a,
    days[0] ?? all,
  );
  const rest = { hits: all.hits - worst.hits, tries: all.tries - worst.tries };
  return {
    bad_days: days.filter((day) => excess(day, network) > 0).length,
    days: days.length,
    holds_without_worst_day: excess(rest, network) > 0,
  };
}

/** Positive when the first share is the larger; in whole numbers, so that a tie is exact. */
function excess(first: Proportion, second: Proportion): number {
  return first.hits * second.tries - second.hits * first.tries;
}
