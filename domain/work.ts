import { cancelled } from "./errors.ts";
import type { Result } from "./result.ts";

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
