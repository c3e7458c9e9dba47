import {
  CONNECTORS,
  FILLERS,
  GENERIC_WORDS,
  STREET_TYPES,
} from "../../../domain/words/vocabulary.ts";
import type { Word } from "../../../domain/words/words.ts";
import { CERTAIN, type Guess, type Lexicon } from "./lexicon.ts";
import type { LineHint } from "./line-hints.ts";
import type { NameIndex } from "./name-index.ts";
import { respacings } from "./respacings.ts";

/** A word of a query, with everything it may mean. */
export interface Term {
  word: Word;
  /** The known words it may stand for, by key. */
  guesses: Map<string, Guess>;
  hint?: LineHint;
  /** For a number, the "st" or "av" after it. */
  streetType?: string;
  /** The doubt in taking it for a filler, if it can be one. */
  fillerDoubt?: number;
}

/** One way to divide a query into words. */
export interface Segmentation {
  terms: Term[];
  /** Whether words were joined or split to get it. */
  respaced: boolean;
}

/** How freely words are read: as written, as the start of a word, or as possibly misspelt. */
export type Tolerance = "exact" | "unfinished" | "misspelt";

/** No name is this long, and the limits bound the work that a query can ask for. */
const MOST_WORDS = 24;
const MOST_RESPACINGS = 16;
const UNFINISHED: Guess = { doubt: 0.5, needsSupport: false };

/** The query as typed, then with words joined ("North Gate") or split ("Courthouse"). */
export function segmentQuery(
  query: string,
  index: NameIndex,
  tolerance: Tolerance,
): Segmentation[] {
  const typed = index.wordReader.toWords(query);
  if (typed.length > MOST_WORDS) return [];
  const guessed = new Map<string, Map<string, Guess>>();
  const guessesFor = (word: Word): Map<string, Guess> => {
    const guesses = guessed.get(word.text) ?? guessesOf(word, index.lexicon, tolerance);
    guessed.set(word.text, guesses);
    return guesses;
  };
  const others = respacings(typed, index, tolerance === "misspelt").take(MOST_RESPACINGS);
  return [typed, ...others].map((words) => ({
    respaced: words !== typed,
    terms: words.flatMap((word, at): Term[] => {
      if (CONNECTORS.has(word.key) && words.length > 1 && tolerance !== "unfinished") return [];
      const guesses = new Map(guessesFor(word)).set(word.key, CERTAIN);
      if (word.text.length === 1) guesses.set(word.text, CERTAIN);
      const next = words[at + 1]?.key;
      const hint = index.lineHints.at(words, at, index.lexicon);
      // A letter split off a word is a stray key, not a line.
      const meant = hint?.explicit || typed.includes(word) || index.lineHints.isLongName(word.text);
      return [{
        word,
        guesses,
        hint: meant ? hint : undefined,
        streetType: word.number && STREET_TYPES.has(next) ? next : undefined,
        fillerDoubt: CONNECTORS.has(word.key) ? 0 : fillerDoubt(guesses),
      }];
    }),
  }));
}

function guessesOf(
  { text, key }: Word,
  lexicon: Lexicon,
  tolerance: Tolerance,
): Map<string, Guess> {
  if (tolerance === "exact") return new Map();
  if (tolerance === "unfinished") {
    return new Map(lexicon.completions(text).map((known) => [known, UNFINISHED]));
  }
  const guesses = lexicon.guesses(text);
  if (!lexicon.has(text)) return guesses;
  // A word that is spelt right is seldom a slip for another: "Capital Hill" may be Capitol Hill,
  // but "Capital" alone is not. Nor is "Park" short for Parkside.
  const mostDoubt = GENERIC_WORDS.has(key) ? 1 : 1.5;
  return new Map(
    [...guesses].filter(([, { doubt }]) => doubt <= mostDoubt)
      .map(([known, { doubt }]) => [known, { doubt, needsSupport: true }]),
  );
}

function fillerDoubt(guesses: Map<string, Guess>): number | undefined {
  let least: number | undefined;
  for (const [key, { doubt, needsSupport }] of guesses) {
    if (FILLERS.has(key) && !needsSupport && doubt <= (least ?? 1)) least = doubt;
  }
  return least;
}
