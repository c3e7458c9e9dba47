import type { CallToolResult } from "@modelcontextprotocol/server";
import { type Clock, epochSeconds } from "../domain/clock.ts";
import { getOrInsert } from "../domain/collections.ts";

const MOST_RESULTS = 1000;
const LONGEST_QUESTION = 500;

/**
 * Answers count time in whole seconds, so everyone who asks the same thing in one second would get
 * the same words. A crowd gets them composed and serialised once.
 */
export class SharedResults {
  readonly #slots = new Map<string, { result?: CallToolResult }>();
  #second = 0;

  /** Real time, even when the transit clock is frozen. */
  constructor(readonly clock: Clock) {}

  /** Where this second's result for a question is, or is to be put. */
  slotFor(question: string): { result?: CallToolResult } {
    const second = epochSeconds(this.clock);
    if (second !== this.#second || this.#slots.size >= MOST_RESULTS) this.#slots.clear();
    this.#second = second;
    return question.length > LONGEST_QUESTION ? {} : getOrInsert(this.#slots, question, () => ({}));
  }
}
