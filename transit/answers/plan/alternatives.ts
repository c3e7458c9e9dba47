import { HOUR, MINUTE } from "../../../lib/clock.ts";
import {
  type EndWalk,
  hasTightChange,
  isSameTrip,
  type Journey,
  MARGIN_SECONDS,
  streetMeters,
} from "../../routing/journey.ts";
import { MOST_JOURNEYS } from "../../routing/router.ts";
import { longWaits } from "./late-night.ts";
import { riskyChangeOf } from "./odds.ts";
import type { Planner } from "./planner.ts";

/** A journey is worth offering for its shorter walks when it saves this much of them. */
const WORTHWHILE_METERS = 300;
const LONGEST_COST_SECONDS = 30 * MINUTE;
/** Stations this little further off than the nearest are as good to a rider who would rather not walk. */
const ABOUT_AS_NEAR_METERS = 150;

const MOST_TRIES = 4;

/** Why a journey is offered. */
export const REASONS = [
  "best",
  "fewer_changes",
  "less_walking",
  "safer",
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
  const risky = await riskyChangeOf(planner, best);
  const spareSeconds = MARGIN_SECONDS + (risky?.spareSeconds ?? 0);
  const safer = risky || hasTightChange(best)
    ? await planner.best({ spareSeconds, isSoonOnly: true })
    : undefined;
  if (safer && !hasTightChange(safer)) {
    const same = options.slice(1).find(({ journey }) =>
      isAtSameTimes(journey, safer) && !hasTightChange(journey)
    );
    if (same) same.reason = "safer";
    else options.splice(MOST_JOURNEYS - 1, Infinity, { journey: safer, reason: "safer" });
  }
  const next = options.length < MOST_JOURNEYS && !planner.routing.aboard
    ? await nextAfter(planner, best)
    : undefined;
  if (next && !options.some(({ journey }) => isAtSameTimes(journey, next))) {
    options.push({
      journey: next,
      reason: planner.routing.arriveBy ? "earlier_departure" : "next_departure",
    });
  }
  return options;
}

function isAtSameTimes(a: Journey, b: Journey): boolean {
  return a.departure === b.departure && a.arrival === b.arrival;
}

/** A later way to catch up with the same train is not the one after it. */
async function nextAfter(planner: Planner, best: Journey): Promise<Journey | undefined> {
  const { arriveBy } = planner.routing;
  const end = arriveBy ? 0 : -1;
  let next: Journey | undefined = best;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    next = await planner.best({
      time: arriveBy ? next.arrival - 1 : next.departure + 1,
      isSoonOnly: true,
    });
    if (!next || next.legs.length === 0 || Math.abs(next.departure - best.departure) > 2 * HOUR) {
      return undefined;
    }
    if (!isSameTrip(next.legs.at(end)!.trip, best.legs.at(end)!.trip)) {
      return longWaits(next).length === 0 ? next : undefined;
    }
  }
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
    longestWalkMeters: Math.min(ABOUT_AS_NEAR_METERS, planner.request.reach.street),
    isSoonOnly: true,
  });
  if (!found || found.legs.length === 0 || streetMeters(found) > least - WORTHWHILE_METERS) {
    return undefined;
  }
  const cost = arriveBy ? best.departure - found.departure : found.arrival - best.arrival;
  return cost <= LONGEST_COST_SECONDS ? found : undefined;
}
