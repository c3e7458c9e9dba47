import { LINE_NOUNS, STREET_TYPES } from "../../../domain/words/vocabulary.ts";
import { splitPlain, type Word } from "../../../domain/words/words.ts";
import type { Lexicon } from "./lexicon.ts";
import type { SearchableLine } from "./searchable.ts";

/** A word read as naming lines. */
export interface LineHint {
  /** For each line named, the ids it may be: "ACE" names three lines, "S" any one shuttle. */
  lines: string[][];
  /** Said to be a line ("on the 6", "6 train"), so not part of a station's name. */
  explicit: boolean;
}

/** Recognises the words of a query that may name lines. */
export class LineHints {
  readonly #idsByName = new Map<string, string[]>();

  constructor(lines: SearchableLine[], localNames: Record<string, string> = {}) {
    for (const { id, names } of lines) for (const name of [id, ...names]) this.#add(name, [id]);
    for (const [name, ids] of Object.entries(localNames)) this.#add(name, ids.split(" "));
  }

  /** Whether this is one line's name, other than a single character. */
  isLongName(text: string): boolean {
    return text.length > 1 && this.#idsByName.has(text);
  }

  /** The lines that `words[at]` may name, judging by its neighbours. */
  at(words: Word[], at: number, lexicon: Lexicon): LineHint | undefined {
    const { text, key, number } = words[at];
    const [before, after] = [words[at - 1], words[at + 1]];
    if (number === "ordinal" || (number && STREET_TYPES.has(after?.key))) return undefined;
    const followsOnThe = before?.key === "the" && words[at - 2]?.key === "on";
    // In "Avenue J train" and "West 4 train", the letter or number belongs to the street.
    const endsStreetName = at === 1 && (before.key === "av" || before.key === "west");
    const explicit = followsOnThe || (LINE_NOUNS.has(after?.key) && !endsStreetName);
    if (!explicit && (STREET_TYPES.has(key) || this.#isCrossStreet(words, at))) return undefined;
    const ids = this.#idsByName.get(text);
    // "Grand" is a word, though each of its letters is a line.
    if (!ids && !number && !explicit && lexicon.has(text)) return undefined;
    const lines = ids ? [ids] : this.#runOfLines(text);
    return lines && { lines, explicit };
  }

  #add(name: string, ids: string[]): void {
    const text = splitPlain(name).filter((word) => !LINE_NOUNS.has(word)).join("");
    this.#idsByName.set(text, [...this.#idsByName.get(text) ?? [], ...ids]);
  }

  /** The 6 of "23 and 6" is an avenue; that of "4, 5 and 6" is a line. */
  #isCrossStreet(words: Word[], at: number): boolean {
    if (!words[at].number || !["and", "at"].includes(words[at - 1]?.key)) return false;
    return !this.#idsByName.has(words[at - 2]?.text);
  }

  /** "ACE" or "456": one-character line names written together. */
  #runOfLines(text: string): string[][] | undefined {
    const letters = [...text];
    if (new Set(letters).size < letters.length) return undefined;
    const lines = letters.map((letter) => this.#idsByName.get(letter));
    return lines.every((ids) => ids !== undefined) ? lines : undefined;
  }
}
