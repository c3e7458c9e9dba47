import { setImmediate } from "node:timers";
import { yieldToRequests } from "../domain/work.ts";

const TURN_MS = 20;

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
