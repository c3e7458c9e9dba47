import { COMPASS_POINTS, FILLERS, GENERIC_WORDS } from "../../../domain/words/vocabulary.ts";
import type { Guess } from "./lexicon.ts";
import type { Entry } from "./name-index.ts";
import { matchPart, type PartMatch } from "./part-match.ts";
import type { Term } from "./query-terms.ts";

/** How much of a name a query gives. */
export interface NameFit {
  /** All of it; some of its parts, each in full; or less. */
  extent: "whole" | "parts" | "fragment";
  used: Map<Term, Guess>;
  /** Whether it starts some part, as "Mill" does in "Mill Bridge" and "Bridge" does not. */
  leading: boolean;
  /** Whether it is enough to name this kind of entry. */
  sufficient: boolean;
  /** Whether it is enough to offer the station but not to choose it: "Stadium", "98 St". */
  vague: boolean;
}

export function fitName(entry: Entry, terms: Term[]): NameFit | undefined {
  const used = new Map<Term, Guess>();
  const given: PartMatch[] = [];
  for (const part of entry.parts) {
    const match = matchPart(part, terms, used);
    if (match.wordsFound === 0 || isTooLittle(match)) continue;
    for (const [term, guess] of match.used) used.set(term, guess);
    given.push(match);
  }
  if (given.length === 0) return undefined;
  const extent = extentOf(entry, given);
  return {
    extent,
    used,
    leading: given.some((match) => match.hasFirstWord),
    sufficient: given.some((match) => isEnoughFor(entry.kind, match, terms)) &&
      isBelievable(used, extent),
    vague: !given.some(isDistinctive),
  };
}

const isComplete = ({ part, wordsFound }: PartMatch): boolean => wordsFound === part.words.length;
const isNumbered = ({ part }: PartMatch): boolean => part.words.every((word) => word.number);

function extentOf(entry: Entry, given: PartMatch[]): NameFit["extent"] {
  if (!given.every(isComplete)) return "fragment";
  // "Union" may be Union St or Union Sq, but "Oak Hts Elm" is clear without its "Av".
  if (!given.every((match) => match.hasStreetTypes || isNumbered(match))) {
    return given.length > 1 ? "parts" : "fragment";
  }
  // A numbered street crosses many lines, so "57 St" is no likelier than "57 St-7 Av".
  if (given.length === 1 && isNumbered(given[0])) return "parts";
  return given.length === entry.parts.length ? "whole" : "parts";
}

function isEnoughFor(kind: Entry["kind"], match: PartMatch, terms: Term[]): boolean {
  if (kind === "official") return true;
  const { part: { words }, wordsFound } = match;
  if (kind === "alias") return isComplete(match) || (match.hasFirstWord && wordsFound > 1);
  if (!match.hasStreetTypes) return false;
  if (isComplete(match)) return true;
  // "Fort Oak" will do for Fort Oak Park.
  const { key: last } = words[words.length - 1];
  return wordsFound > 1 && wordsFound === words.length - 1 &&
    (GENERIC_WORDS.has(last) || FILLERS.has(last)) && !terms.some((term) => term.guesses.has(last));
}

function isDistinctive(match: PartMatch): boolean {
  const { part, used, wordsFound, hasFirstWord } = match;
  if (wordsFound > 1 || isComplete(match)) return true;
  const [{ word }] = used.keys();
  // "180 St" is E 180 St, but "98 St" is not Beach 98 St.
  if (word.number) return hasFirstWord || COMPASS_POINTS.has(part.words[0].key);
  return !GENERIC_WORDS.has(word.key);
}

/** "North" or a lone letter is too little of a longer name. */
function isTooLittle({ part, used, wordsFound }: PartMatch): boolean {
  if (wordsFound > 1 || part.words.length === 1) return false;
  const [{ word }] = used.keys();
  return !word.number && (/^[a-z]$/.test(word.text) || COMPASS_POINTS.has(word.key));
}

/** Fillers name nothing by themselves, and a far-fetched guess needs a sound word beside it. */
export function isBelievable(used: Map<Term, Guess>, extent: NameFit["extent"]): boolean {
  const terms = [...used];
  if (extent !== "whole" && terms.every(([{ word }]) => FILLERS.has(word.key))) return false;
  const farFetched = [...used.values()].filter((guess) => guess.needsSupport);
  if (extent === "fragment" && farFetched.some(({ doubt }) => doubt >= 2)) return false;
  return farFetched.length * 2 <= terms.length;
}
