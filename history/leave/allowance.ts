import { MINUTE } from "../../lib/clock.ts";
import { percentile } from "../../lib/statistics.ts";
import type { Replay } from "./replay.ts";

/** Deadlines within `spread` minutes are pooled. A day of them is worth `trials` independent tries. */
interface Pooling {
  spread: number;
  trials: number;
}

export const WIDEST_SPREAD = 30;
/** Narrower ones serve where the wider fail, as just after the first train of the day. */
const POOLINGS: readonly Pooling[] = [
  { spread: WIDEST_SPREAD, trials: 2 },
  { spread: 10, trials: 1.5 },
  { spread: 0, trials: 1 },
];
/** Added, as a share of the margin over the typical, when even the worst seen is not sure enough. */
const BEYOND_THE_WORST = 0.25;
const ONE_SIDED_95 = 1.645;

export interface Allowance {
  minutes: number;
  typicalSeconds: number;
  /** The days on which this very deadline can be judged. */
  days: number;
}

export interface Demand {
  confidence: number;
  longestMinutes: number;
  /** Where vehicles are few, it matters which one is aimed for, so other deadlines say little. */
  isSparse: boolean;
}

/** The least time that holds as often as asked on a day not yet seen. Undefined when none does. */
export function allowanceFor(replay: Replay, demand: Demand): Allowance | undefined {
  for (const pooling of demand.isSparse ? POOLINGS.slice(-1) : POOLINGS) {
    const allowance = pooled(replay, demand, pooling);
    if (allowance) return allowance;
  }
}

/** Of n tries, the kth longest is beaten on a new day only k times in n + 1, so the level is raised. */
function pooled(
  replay: Replay,
  { confidence, longestMinutes }: Demand,
  { spread, trials }: Pooling,
): Allowance | undefined {
  const levelFor = (tries: number): number =>
    confidence * (1 + (2 * spread + 1) / (tries * trials));
  const holds = (minutes: number): boolean => {
    const { tries, held } = replay.score(minutes, spread);
    // So long an allowance that every try meets a coverage gap says nothing against a shorter one.
    return tries === 0 || held >= Math.min(levelFor(tries), 1) * tries;
  };
  if (!holds(longestMinutes)) return undefined;
  let tooShort = 0;
  let minutes = longestMinutes;
  while (minutes - tooShort > 1) {
    const middle = (tooShort + minutes) >> 1;
    if (holds(middle)) minutes = middle;
    else tooShort = middle;
  }
  const { tries } = replay.score(minutes, spread);
  if (tries === 0) return undefined;
  const typicalSeconds = typicalFor(replay, minutes, spread);
  if (levelFor(tries) > 1) {
    const extra = Math.ceil(BEYOND_THE_WORST * (minutes - typicalSeconds / MINUTE));
    minutes = Math.min(minutes + Math.max(extra, 1), longestMinutes);
  }
  // The pool may hide that this very deadline is worse than its neighbours.
  for (; minutes <= longestMinutes; minutes++) {
    const own = replay.score(minutes, 0);
    const expected = own.tries * (1 - confidence);
    const mostMisses = expected + ONE_SIDED_95 * Math.sqrt(expected * confidence);
    if (own.tries - own.held <= mostMisses) return { minutes, typicalSeconds, days: own.tries };
  }
}

function typicalFor(replay: Replay, allowance: number, spread: number): number {
  const durations: number[] = [];
  for (let day = 0; day < replay.deadlines.length; day++) {
    for (let minute = -allowance - spread; minute <= spread - allowance; minute++) {
      if (replay.coveredFor(day, minute) < allowance * MINUTE) continue;
      durations.push(Math.min(replay.duration(day, minute), Number.MAX_SAFE_INTEGER));
    }
  }
  return percentile(Float64Array.from(durations).sort(), 0.5)!;
}
