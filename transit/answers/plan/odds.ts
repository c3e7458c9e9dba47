import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { perPair } from "../../../lib/memo.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import { tripsOfLine } from "../../routing/available-trips.ts";
import {
  type Journey,
  legOf,
  secondsToSpare,
  transferOf,
  type TransitLeg,
} from "../../routing/journey.ts";
import type { Routing } from "../../routing/router.ts";
import type { JourneyOdds, PlannedRide } from "../forecast.ts";
import type { Planner } from "./planner.ts";

const LATER_VEHICLES = 5;
const LATER_WITHIN_SECONDS = 3 * HOUR;
/** A connection that is meant to wait does, within reason. */
const TIMED_WAIT_SECONDS = 5 * MINUTE;

/** A change with a worse chance than this is likely to fail, and one that loses this long is costly to miss. */
const POOR_CHANCE = 0.6;
const COSTLY_SECONDS = 10 * MINUTE;

/** Undefined without history. */
export const journeyOdds = perPair(
  ({ request: { forecast }, routing }: Planner, { legs }: Journey): JourneyOdds | undefined => {
    if (!forecast || legs.length === 0) return undefined;
    return forecast.journey(legs.map((leg, at): PlannedRide => {
      if (at === 0 || leg.staysAboard) return { leg, later: [], changeSeconds: undefined };
      const { seconds = 0, isTimed } = transferOf(legs[at - 1], leg) ?? {};
      return {
        leg,
        later: laterRides(routing, leg),
        changeSeconds: seconds - (isTimed ? TIMED_WAIT_SECONDS : 0),
      };
    }));
  },
);

/** Never 0 or 100, since nothing on a journey is certain. */
export function toChancePct(chance: number | undefined): number | null {
  return chance === undefined ? null : Math.min(Math.max(Math.round(100 * chance), 1), 99);
}

function laterRides(
  { services, now }: Routing,
  { trip, from, to, departure }: TransitLeg,
): TransitLeg[] {
  const { line } = trip.stopPattern;
  const service = services.find(({ network }) => network === line.network)!;
  const span = { from: departure, to: departure + LATER_WITHIN_SECONDS };
  const closures = closuresDuring(service.notices, span, now);
  return tripsOfLine(line, service, { span, now }).flatMap((other) => {
    const { platforms, noPickup, noDropOff } = other.stopPattern;
    const boarded = platforms.findIndex(({ station }, at) =>
      station === from.station && !noPickup.includes(at)
    );
    const left = platforms.findIndex(({ station }, at) =>
      at > boarded && station === to.station && !noDropOff.includes(at)
    );
    return boarded < 0 || left < 0 ? [] : [legOf(other, boarded, left, false)];
  }).filter((leg) => leg.departure > departure).sort((a, b) => a.departure - b.departure).slice(
    0,
    LATER_VEHICLES,
  )
    .filter((leg) => closures.blocking(leg.trip, leg.boarded, leg.left).length === 0);
}

export interface RiskyChange {
  onto: TransitLeg;
  chance: number;
  spareSeconds: number;
  /** How much later the journey ends if it is missed. Infinite when there is no way on. */
  costSeconds: number;
}

/** The first change that is both likely to fail and costly to miss. */
export const riskyChangeOf = perPair(
  async (planner: Planner, journey: Journey): Promise<RiskyChange | undefined> => {
    for (const [at, chance = 1] of journeyOdds(planner, journey)?.chances.entries() ?? []) {
      if (chance >= POOR_CHANCE) continue;
      const [before, onto] = journey.legs.slice(at - 1, at + 1);
      const costSeconds = ((await afterMissing(planner, onto))?.arrival ?? Infinity) -
        journey.arrival;
      if (costSeconds >= COSTLY_SECONDS) {
        return { onto, chance, spareSeconds: secondsToSpare(before, onto), costSeconds };
      }
    }
  },
);

/** The way on for a rider who reaches a leg's platform just after it has gone. */
export async function afterMissing(
  { router, routing }: Planner,
  { from: { station }, departure }: TransitLeg,
): Promise<Journey | undefined> {
  const inside = station.walks.filter(({ to }) => to.complex === station.complex).map((
    { to, seconds },
  ) => ({ station: to, seconds }));
  const access = [{ station, seconds: 0 }, ...inside];
  return await router.quickest({
    ...routing,
    aboard: undefined,
    access,
    arriveBy: false,
    time: departure + 1,
  });
}
