import type { Clock } from "../../lib/clock.ts";

const FIRST_WAIT_SECONDS = 2;

/** Spaces out tries at something that keeps failing. */
export class BackOff {
  #failures = 0;
  #until = 0;

  constructor(readonly clock: Clock, readonly longestSeconds: number) {}

  get isWaiting(): boolean {
    return this.clock() < this.#until;
  }

  failed(askedSeconds = 0): void {
    const seconds = Math.min(FIRST_WAIT_SECONDS * 2 ** this.#failures, this.longestSeconds);
    this.#failures++;
    this.#until = this.clock() + Math.max(seconds, askedSeconds) * 1000;
  }

  succeeded(): void {
    this.#failures = 0;
    this.#until = 0;
  }
}
