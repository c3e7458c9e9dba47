import { editDistance } from "../../../lib/edit-distance.ts";

/** A known word that a typed one may stand for. */
export interface Guess {
  /** 0 for the word itself, then about 1 per slip. */
  doubt: number;
  /** Too far off to be believed unless another word of the name is there too. */
  needsSupport: boolean;
}

export const CERTAIN: Guess = { doubt: 0, needsSupport: false };

interface Spelling {
  text: string;
  key: string;
  /** A bit for each letter that it has. */
  letters: number;
  sound: string;
}

/** The words a network's names use, and which of them a misspelt or shortened word may be. */
export class Lexicon {
  readonly #keys: ReadonlyMap<string, string>;
  #spellings?: Spelling[];

  /** `keys` holds each known spelling with the key of its word. */
  constructor(keys: ReadonlyMap<string, string>) {
    this.#keys = keys;
  }

  has(text: string): boolean {
    return this.#keys.has(text);
  }

  /** Keys of the words that begin with `text`. */
  completions(text: string): string[] {
    const keys = [];
    for (const [spelling, key] of this.#keys) if (spelling.startsWith(text)) keys.push(key);
    return keys;
  }

  /** By key. Never a number: one digit off is another street. */
  guesses(text: string): Map<string, Guess> {
    const guesses = new Map<string, Guess>();
    if (text.length < 3 || isNumber(text)) return guesses;
    this.#spellings ??= [...this.#keys]
      .filter(([known]) => known.length >= 3 && !isNumber(known))
      .map(([known, key]) => spellingOf(known, key));
    const typed = spellingOf(text, text);
    for (const known of this.#spellings) {
      const guess = compare(typed, known);
      if (guess && guess.doubt < (guesses.get(known.key)?.doubt ?? Infinity)) {
        guesses.set(known.key, guess);
      }
    }
    return guesses;
  }
}

const isNumber = (text: string): boolean => /^\d/.test(text);

function compare(typed: Spelling, known: Spelling): Guess | undefined {
  const length = typed.text.length;
  const slips = countSlips(typed, known);
  const sameStart = typed.text[0] === known.text[0];
  if (slips === 1) return { doubt: 1, needsSupport: length < 5 };
  if (length >= 5 && typed.sound === known.sound) return { doubt: 1.5, needsSupport: false };
  if (!sameStart) return undefined;
  if (known.text.startsWith(typed.text)) {
    return { doubt: 1.5, needsSupport: length < 5 || length * 2 < known.text.length };
  }
  if (isContraction(typed.text, known.text)) return { doubt: 1.5, needsSupport: length < 6 };
  if (slips === 2) return { doubt: 2, needsSupport: length < 8 };
  if (slips === 3) return { doubt: 3, needsSupport: length < 11 };
  return undefined;
}

/** The edit distance, or Infinity if it is too great for a word of this length. */
function countSlips(a: Spelling, b: Spelling): number {
  const most = mostSlips(a.text.length);
  if (Math.abs(a.text.length - b.text.length) > most) return Infinity;
  // A slip adds at most one letter and loses at most one, which rules out nearly every word cheaply.
  if (countBits(a.letters & ~b.letters) > most || countBits(b.letters & ~a.letters) > most) {
    return Infinity;
  }
  // With another first letter only a single slip is believed.
  if (a.text[0] !== b.text[0] && countBits(a.letters ^ b.letters) > 2) return Infinity;
  const steps = editDistance(a.text, b.text);
  return steps > most ? Infinity : steps;
}

function mostSlips(wordLength: number): number {
  if (wordLength >= 9) return 3;
  return wordLength >= 6 ? 2 : 1;
}

/** As on a train's sign: "Grv" for Grove, "Kensngtn" for Kensington. Only a few consonants may go. */
function isContraction(short: string, full: string): boolean {
  if (short.length >= full.length || short.length * 2 < full.length) return false;
  let matched = 0;
  let consonantsLost = 0;
  for (let at = 0; at < full.length; at++) {
    if (full[at] === short[matched]) matched++;
    else if (!"aeiouy".includes(full[at]) && full[at] !== full[at - 1]) consonantsLost++;
  }
  return matched === short.length && consonantsLost <= (short.length >= 5 ? 1 : 0);
}

function spellingOf(text: string, key: string): Spelling {
  let letters = 0;
  for (let at = 0; at < text.length; at++) letters |= 1 << (text.charCodeAt(at) % 32);
  return { text, key, letters, sound: soundOf(text) };
}

/** Evens out spellings of one sound. Vowels are kept apart: Milton is not Melton. */
function soundOf(text: string): string {
  return text
    .replace(/ph/g, "f")
    .replace(/sch/g, "sk")
    .replace(/c(?=[eiy])|z/g, "s")
    .replace(/[cq]/g, "k")
    .replace(/e[ey]|ie|y/g, "i")
    .replace(/(.)\1+/g, "$1")
    .replace(/(?<=[aeiou][^aeiou])e(?![aeiou])/g, "")
    .replace(/e$/, "");
}

function countBits(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}
