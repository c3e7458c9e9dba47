import { getOrInsert } from "../../../lib/collections.ts";

/** Numbers texts in the order that they are first met. The empty text is -1. */
export class Numbering {
  readonly #numbers = new Map<string, number>();

  of(text: string): number {
    return text ? getOrInsert(this.#numbers, text, () => this.#numbers.size) : -1;
  }

  get texts(): string[] {
    return [...this.#numbers.keys()];
  }
}
