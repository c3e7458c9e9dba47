import type { Guess } from "./lexicon.ts";
import type { Entry } from "./name-index.ts";
import type { Part } from "./phrase.ts";
import type { Term } from "./readings.ts";
import { COMPASS_POINTS, FILLERS } from "./vocabulary.ts";

/** The terms of a query that one part of a name accounts for. */
export interface PartMatch {
  /** With how each was read. */
  used: Map<Term, Guess>;
  /** How many of the part's identifying words were found. */
  wordsFound: number;
  hasFirstWord: boolean;
  hasStreetTypes: boolean;
}

/** Finds a part's words among the terms, in any order, leaving alone those already `taken`. */
export function matchPart(part: Part, terms: Term[], taken: ReadonlyMap<Term, Guess>): PartMatch {
  const used = new Map<Term, Guess>();
  let hasFirstWord = false;
  for (const word of part.words) {
    const found = likeliest(terms, word.key, (term) => {
      if (taken.has(term) || used.has(term) || term.hint?.explicit) return false;
      // 8 St is not 8 Av.
      return !term.streetType || !part.streetTypes.length ||
        part.streetTypes.includes(term.streetType);
    });
    if (found) used.set(...found);
    if (found && word === part.words[0]) hasFirstWord = true;
  }
  const wordsFound = used.size;
  let hasStreetTypes = wordsFound > 0;
  // A street type belongs to its own part: "Hudson St" is not "34 St-Hudson Yards".
  for (const type of wordsFound > 0 ? part.streetTypes : []) {
    const found = likeliest(terms, type, (term) => !taken.has(term) && !used.has(term)) ??
      likeliest(terms, type, (term) => term.word.key === type);
    if (found) used.set(...found);
    else hasStreetTypes = false;
  }
  return { used, wordsFound, hasFirstWord, hasStreetTypes };
}

function likeliest(
  terms: Term[],
  key: string,
  isFree: (term: Term) => boolean,
): [Term, Guess] | undefined {
  let best: [Term, Guess] | undefined;
  for (const term of terms) {
    const guess = term.guesses.get(key);
    if (guess && (!best || guess.doubt < best[1].doubt) && isFree(term)) best = [term, guess];
  }
  return best;
}

/** How much of a name a query gives. */
export interface NameFit {
  /** All of it; some of its parts, each in full; or less. */
  extent: "whole" | "parts" | "fragment";
  used: Map<Term, Guess>;
  /** Whether it starts some part, as "Barclays" does and "Bridge" does not. */
  leading: boolean;
  /** Whether it is enough to name this kind of entry. */
  sufficient: boolean;
}

export function fitName(entry: Entry, terms: Term[]): NameFit | undefined {
  const used = new Map<Term, Guess>();
  let [partsGiven, partsClear, partsExact, leading, numbered] = [0, 0, 0, false, true];
  for (const part of entry.parts) {
    const match = matchPart(part, terms, used);
    if (match.wordsFound === 0) continue;
    // "North" or a lone letter is too little of a longer name.
    if (match.wordsFound === 1 && part.words.length > 1 && isSlight(match)) continue;
    for (const [term, guess] of match.used) used.set(term, guess);
    const complete = match.wordsFound === part.words.length;
    const isNumber = part.words.every((word) => word.number);
    partsGiven++;
    if (complete || (match.hasFirstWord && match.wordsFound > 1)) partsClear++;
    if (complete && (match.hasStreetTypes || isNumber)) partsExact++;
    leading ||= match.hasFirstWord;
    numbered &&= isNumber;
  }
  if (partsGiven === 0) return undefined;
  // A numbered street crosses many lines, so "57 St" is no likelier than "57 St-7 Av".
  const whole = partsExact === entry.parts.length && !(numbered && partsGiven === 1);
  const extent = whole ? "whole" : partsExact === partsGiven ? "parts" : "fragment";
  const enough = { official: true, alias: partsClear === partsGiven, place: whole }[entry.kind];
  return { extent, used, leading, sufficient: enough && isBelievable(used, whole) };
}

function isSlight({ used }: PartMatch): boolean {
  const [{ word }] = used.keys();
  return !word.number && (/^[a-z]$/.test(word.text) || COMPASS_POINTS.has(word.key));
}

/** Fillers name nothing by themselves, and a far-fetched guess needs a sound word beside it. */
export function isBelievable(used: Map<Term, Guess>, whole: boolean): boolean {
  const terms = [...used];
  if (!whole && terms.every(([{ word }]) => FILLERS.has(word.key))) return false;
  const farFetched = terms.filter(([, guess]) => guess.needsSupport).length;
  return farFetched * 2 <= terms.length;
}
