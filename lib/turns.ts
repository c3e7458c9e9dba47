import { setImmediate } from "node:timers";
import pLimit from "p-limit";

const TURN_MS = 20;
const LONG_STEP_MS = 40;
/** A request takes several turns of the event loop, and must not meet a long step in each. */
const REST = { turns: 4, ms: 5 };

/** Shared, since thirty lists that start together would otherwise take thirty turns as one. */
let turnEnds: number | undefined;

function isTurnOver(): boolean {
  if (turnEnds === undefined) {
    turnEnds = performance.now() + TURN_MS;
    setImmediate(() => {
      turnEnds = undefined;
    });
  }
  return performance.now() >= turnEnds;
}

/** Maps over a list of any length, letting waiting requests run whenever it has had its turn. */
export async function mapInTurns<T, U>(items: Iterable<T>, map: (item: T) => U): Promise<U[]> {
  const results: U[] = [];
  for (const item of items) {
    if (isTurnOver()) await yieldToRequests();
    results.push(map(item));
  }
  return results;
}

const inTurn = pLimit(1);

/**
 * Lets waiting requests run in the middle of a long computation. Computations resume one at a time,
 * since ten that resumed together would be one ten times as long.
 */
export function yieldToRequests(restMs = 0): Promise<void> {
  // The timer starts once the last turn is over, so that the network is surely served in between.
  return inTurn(() =>
    new Promise<void>((resolve) => setImmediate(() => setTimeout(resolve, restMs)))
  );
}

/** For a step that cannot be split. If it was long, waiting requests are served before the next. */
export async function restingAfter<T>(step: () => T): Promise<T> {
  const start = performance.now();
  const result = step();
  const turns = performance.now() - start > LONG_STEP_MS ? REST.turns : 0;
  for (let turn = 0; turn < turns; turn++) await yieldToRequests(REST.ms);
  return result;
}
