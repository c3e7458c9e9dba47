import { setImmediate } from "node:timers";
import { cancelled } from "./errors.ts";
import type { Result } from "./result.ts";

const LONG_STEP_MS = 40;
/** A request takes several turns of the event loop, and must not meet a long step in each. */
const REST = { turns: 4, ms: 5 };

export interface Progress {
  done: number;
  total?: number;
  message: string;
}

/** One caller's interest in slow work: how to tell them of progress, and whether they left. */
export interface Work {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Names the caller, where each has only a share of something scarce. */
  allowance?: string;
}

/** Stops waiting when the caller hangs up. The work goes on, since others may share it. */
export function unlessCancelled<T>(
  shared: Promise<Result<T>>,
  signal: AbortSignal | undefined,
): Promise<Result<T>> {
  if (!signal) return shared;
  if (signal.aborted) return Promise.resolve(cancelled());
  return new Promise((resolve, reject) => {
    const leave = (): void => resolve(cancelled());
    signal.addEventListener("abort", leave, { once: true });
    shared.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
  });
}

/** Slow work that several callers wait for, each hearing its progress and free to leave. */
export class SharedWork<T> {
  readonly result: Promise<Result<T>>;
  readonly #waiting = new Set<Work>();

  constructor(run: (report: (progress: Progress) => void) => Promise<Result<T>>) {
    this.result = run((progress) => this.#waiting.forEach((work) => work.onProgress?.(progress)));
  }

  async join(work: Work): Promise<Result<T>> {
    this.#waiting.add(work);
    try {
      return await unlessCancelled(this.result, work.signal);
    } finally {
      this.#waiting.delete(work);
    }
  }
}

let lastTurn = Promise.resolve();

/**
 * Lets waiting requests run in the middle of a long computation. Computations resume one at a time,
 * since ten that resumed together would be one ten times as long.
 */
export function yieldToRequests(restMs = 0): Promise<void> {
  // The timer starts once the last turn is over, so that the network is surely served in between.
  lastTurn = lastTurn.then(() =>
    new Promise((resolve) => setImmediate(() => setTimeout(resolve, restMs)))
  );
  return lastTurn;
}

/** For a step that cannot be split. If it was long, waiting requests are served before the next. */
export async function restingAfter<T>(step: () => T): Promise<T> {
  const start = performance.now();
  const result = step();
  const turns = performance.now() - start > LONG_STEP_MS ? REST.turns : 0;
  for (let turn = 0; turn < turns; turn++) await yieldToRequests(REST.ms);
  return result;
}
