import type { JourneyOdds } from "../../transit/answers/forecast.ts";
import { deviationAt, type Estimate, timeAt } from "./estimate.ts";

// The odds of a journey's changes, and when it ends once a missed change is allowed for.

/** Evenly spaced quantiles stand for random draws, so the same question gets the same answer. */
const DRAWS = 307;
/** Each source of delay walks the draws by another power of this, which keeps them independent. */
const STRIDE = 85;
const SHARES = Array.from({ length: DRAWS }, (_, at) => (at + 0.5) / DRAWS);
const DEVIATIONS = SHARES.map(deviationAt);
const LOG_ODDS = SHARES.map((share) => Math.log(share / (1 - share)));

/** A journey with a change meets more of the day's mishaps. It is fitted to the subway's daily files. */
const WIDER_WITH_A_CHANGE = 1.1;

/** One vehicle between the two stops of a ride. */
export interface Passage {
  departure: Estimate;
  arrival: Estimate;
}

export interface RideForecast {
  /** Undefined where there is no forecast for it. */
  planned: Passage | undefined;
  /** What a rider who misses it can take, in order. */
  later: Passage[];
  /** Needed since the ride before. Undefined where there is no change to make. */
  changeSeconds: number | undefined;
}

export function oddsOf(rides: readonly RideForecast[]): JourneyOdds {
  const chances = rides.map(({ planned, changeSeconds }, at) => {
    const before = rides[at - 1]?.planned;
    if (!planned || !before || changeSeconds === undefined) return undefined;
    const made = DEVIATIONS.filter((_, draw) =>
      timeAt(planned.departure, DEVIATIONS[drawOf(1, draw)]) >=
        timeAt(before.arrival, DEVIATIONS[draw]) + changeSeconds
    );
    return made.length / DRAWS;
  });
  if (rides.some(({ planned }) => !planned)) return { chances, arrival: undefined };
  const ridden = chances.every((chance) => chance === undefined) ? rides : rides.map((ride) => ({
    ...ride,
    planned: widened(ride.planned!),
    later: ride.later.map(widened),
  }));
  const ends = Float64Array.from(DEVIATIONS, (_, draw) => rideThrough(ridden, draw)).sort();
  const [from, expected, to] = [0.1, 0.5, 0.9].map((share) => ends[Math.floor(share * DRAWS)]);
  return { chances, arrival: to < Infinity ? { from, expected, to } : undefined };
}

function widened({ departure, arrival }: Passage): Passage {
  const wider = ({ time, early, late }: Estimate): Estimate => ({
    time,
    early: early * WIDER_WITH_A_CHANGE,
    late: late * WIDER_WITH_A_CHANGE,
  });
  return { departure: wider(departure), arrival: wider(arrival) };
}

function drawOf(source: number, draw: number): number {
  let at = draw;
  for (let turn = 0; turn < source; turn++) at = (at * STRIDE + turn + 1) % DRAWS;
  return at;
}

/** Infinite for a rider who misses the last vehicle. */
function rideThrough(rides: readonly RideForecast[], draw: number): number {
  let time = -Infinity;
  for (const [at, { planned, later, changeSeconds = -Infinity }] of rides.entries()) {
    const ready = time + changeSeconds;
    const choices = [planned!, ...later];
    const taken = choices.findIndex(({ departure }, choice) =>
      timeAt(departure, DEVIATIONS[drawOf(2 * at + choice, draw)]) >= ready
    );
    if (taken < 0) return Infinity;
    // A vehicle that leaves late tends to arrive late, the more so the shorter the ride.
    const { departure, arrival } = choices[taken];
    const kept = Math.min(departure.late / arrival.late, 1);
    const logOdds = kept * LOG_ODDS[drawOf(2 * at + taken, draw)] +
      Math.sqrt(1 - kept ** 2) * LOG_ODDS[drawOf(2 * at + taken + 1, draw)];
    time = Math.max(timeAt(arrival, deviationAt(1 / (1 + Math.exp(-logOdds)))), ready);
  }
  return time;
}
