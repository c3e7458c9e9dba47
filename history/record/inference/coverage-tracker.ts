import type { TimeSpan } from "../../../domain/time-span.ts";
import { LONGEST_SILENCE_SECONDS, SETTLING_SECONDS } from "./limits.ts";

/** The spans in which one feed was covered without a long silence. */
export class CoverageTracker {
  #ended: TimeSpan[] = [];
  #current?: TimeSpan;

  hear(time: number): void {
    if (this.#current && time - this.#current.to > LONGEST_SILENCE_SECONDS) this.end();
    this.#current ??= { from: time, to: time };
    this.#current.to = time;
  }

  end(): void {
    if (this.#current) this.#ended.push(this.#current);
    this.#current = undefined;
  }

  /** What has not been claimed yet, as far as its visits are known. */
  take(): TimeSpan[] {
    const spans = this.#ended;
    this.#ended = [];
    const current = this.#current;
    if (current && current.to - SETTLING_SECONDS > current.from) {
      spans.push({ from: current.from, to: current.to - SETTLING_SECONDS });
      current.from = current.to - SETTLING_SECONDS;
    }
    return spans.filter(({ from, to }) => from < to);
  }
}
