import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { type EndWalk, type Journey, streetMeters } from "../../routing/journey.ts";
import { MOST_JOURNEYS } from "../../routing/router.ts";
import { longWaits } from "./late-night.ts";
import type { Planner } from "./planner.ts";

/** A journey is worth offering for its shorter walks when it saves this much of them. */
const WORTHWHILE_METERS = 300;
const LONGEST_COST_SECONDS = 30 * MINUTE;
/** Stations this little further off than the nearest are as good to a rider who would rather not walk. */
const ABOUT_AS_NEAR_METERS = 150;

/** Why a journey is offered. */
export const REASONS = [
  "best",
  "fewer_changes",
  "less_walking",
  "next_departure",
  "earlier_departure",
] as const;

export interface Option {
  journey: Journey;
  reason: typeof REASONS[number];
}

/** Fills the list with the other journeys that a person might choose. */
export async function withAlternatives(planner: Planner, journeys: Journey[]): Promise<Option[]> {
  const [best] = journeys;
  const options = journeys.map((journey): Option => ({
    journey,
    reason: journey === best ? "best" : "fewer_changes",
  }));
  if (best.legs.length === 0) return options;
  const gentler = await lessWalking(planner, journeys);
  if (gentler) {
    options.splice(MOST_JOURNEYS - 1, Infinity, { journey: gentler, reason: "less_walking" });
  }
  if (options.length >= MOST_JOURNEYS) return options;

  const { arriveBy } = planner.routing;
  const next = await planner.best({
    time: arriveBy ? best.arrival - 1 : best.departure + 1,
    isSoonOnly: true,
  });
  const isWorthIt = next && next.legs.length > 0 && longWaits(next).length === 0 &&
    Math.abs(next.departure - best.departure) <= 2 * HOUR &&
    options.every(({ journey }) =>
      journey.departure !== next.departure || journey.arrival !== next.arrival
    );
  if (isWorthIt) {
    options.push({ journey: next, reason: arriveBy ? "earlier_departure" : "next_departure" });
  }
  return options;
}

async function lessWalking(planner: Planner, journeys: Journey[]): Promise<Journey | undefined> {
  const { access, egress, arriveBy } = planner.routing;
  const [best] = journeys;
  const nearest = (walks: readonly EndWalk[]): number =>
    Math.min(...walks.map(({ meters = 0 }) => meters));
  const least = Math.min(...journeys.filter(({ legs }) => legs.length > 0).map(streetMeters));
  if (least - nearest(access) - nearest(egress) < WORTHWHILE_METERS) return undefined;
  const short = (walks: readonly EndWalk[]): EndWalk[] => {
    const longest = nearest(walks) + ABOUT_AS_NEAR_METERS;
    return walks.filter(({ meters = 0 }) => meters <= longest);
  };
  const found = await planner.best({
    access: short(access),
    egress: short(egress),
    longestWalkMeters: Math.min(ABOUT_AS_NEAR_METERS, planner.request.maxWalkMeters),
    isSoonOnly: true,
  });
  if (!found || found.legs.length === 0 || streetMeters(found) > least - WORTHWHILE_METERS) {
    return undefined;
  }
  const cost = arriveBy ? best.departure - found.departure : found.arrival - best.arrival;
  return cost <= LONGEST_COST_SECONDS ? found : undefined;
}
