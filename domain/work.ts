import type { Clock } from "../lib/clock.ts";
import { cancelled } from "./errors.ts";
import { type Err, err, type Result } from "./result.ts";

/** Questions wait for a download until it is this old. */
const PATIENCE_MS = 15_000;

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
  /** The process ends with the answer, so it waits for what it needs, and starts nothing more. */
  isOneOff?: boolean;
  /** What is wanted would only improve the answer. */
  isOptional?: boolean;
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
  progress: Progress | undefined;
  readonly #waiting = new Set<Work>();
  readonly #startedAt: number;

  constructor(
    run: (report: (progress: Progress) => void) => Promise<Result<T>>,
    private readonly clock: Clock = Date.now,
  ) {
    this.#startedAt = clock();
    this.result = run((progress) => {
      this.progress = progress;
      this.#waiting.forEach((work) => work.onProgress?.(progress));
    });
  }

  /** For a download. Undefined once it is too old to be waited for, and still under way. */
  async joinBriefly(work: Work): Promise<Result<T> | undefined> {
    if (work.isOneOff) return await this.join(work);
    const left = new AbortController();
    const timer = setTimeout(
      () => left.abort(),
      Math.max(this.#startedAt + PATIENCE_MS - this.clock(), 0),
    );
    const signal = AbortSignal.any(work.signal ? [work.signal, left.signal] : [left.signal]);
    const result = await this.join({ ...work, signal }).finally(() => clearTimeout(timer));
    return left.signal.aborted && !result.ok ? undefined : result;
  }

  async join(work: Work): Promise<Result<T>> {
    this.#waiting.add(work);
    if (this.progress) work.onProgress?.(this.progress);
    try {
      return await unlessCancelled(this.result, work.signal);
    } finally {
      this.#waiting.delete(work);
    }
  }
}

/** For a question that has waited long enough. `what` reads as in a sentence. */
export function stillLoading(what: string, progress: Progress | undefined): Err {
  const share = progress?.total ? ` ${Math.floor(100 * progress.done / progress.total)}%` : "";
  const stage = progress ? `${progress.message}${share && `:${share}`}` : "It is waiting its turn";
  return err({
    kind: "unavailable",
    isLoading: true,
    share: progress?.total ? progress.done / progress.total : undefined,
    message: `Headway is still loading ${what}. ${stage}. Ask again shortly.`,
    plain: `Headway is still loading ${what}. ${stage}.`,
  });
}
