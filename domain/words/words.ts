import { once } from "../../lib/memo.ts";
import { markOrdinals, readNumber } from "./numbers.ts";
import { ENDINGS, SPELLINGS } from "./vocabulary.ts";

export interface Word {
  /** As written, but for case and accents. Numbers are in digits. */
  text: string;
  /** The same for every way of writing the word: "Avenue", "Ave." and "AV" are all "av". */
  key: string;
  number?: "cardinal" | "ordinal";
}

/** A city's own ways of writing words. */
export interface LocalSpellings {
  /** Short words and what they stand for: "otc" is "Old Town Center". */
  abbreviations?: Record<string, string>;
  /** Ways to write one word, separated by spaces, the standard one first. Typos of any are found. */
  spellings?: string[];
  /** Word endings, each with the ending that means the same. */
  endings?: Record<string, string>;
}

/** Letters that Unicode does not decompose into a plain letter and an accent. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  "ß": "ss",
  "æ": "ae",
  "œ": "oe",
  "ø": "o",
  "ł": "l",
  "đ": "d",
  "ı": "i",
  "ς": "σ",
};

/** Splits names and queries into comparable words, by the common spellings and a city's own. */
export class WordReader {
  /** Every listed spelling, with the one that stands for it. */
  readonly keysBySpelling = new Map<string, string>();
  readonly #abbreviations = new Map<string, string[]>();
  readonly #endings: [ending: string, standard: string][];

  constructor({ abbreviations = {}, spellings = [], endings = {} }: LocalSpellings) {
    for (const group of [...SPELLINGS, ...spellings]) {
      const words = splitPlain(group);
      for (const word of words) this.keysBySpelling.set(word, words[0]);
    }
    for (const [short, full] of Object.entries(abbreviations)) {
      this.#abbreviations.set(splitPlain(short).join(""), splitPlain(full));
    }
    this.#endings = Object.entries({ ...ENDINGS, ...endings });
  }

  toWords(text: string): Word[] {
    const pieces = splitPlain(text).flatMap((piece) => this.#abbreviations.get(piece) ?? piece);
    const words: Word[] = [];
    for (let at = 0; at < pieces.length;) {
      const number = readNumber(pieces, at);
      if (number) {
        const digits = String(number.value);
        words.push({ text: digits, key: digits, number: number.ordinal ? "ordinal" : "cardinal" });
      } else {
        words.push(this.wordOf(pieces[at]));
      }
      at = number?.end ?? at + 1;
    }
    return words;
  }

  wordOf(text: string): Word {
    return { text, key: this.keysBySpelling.get(text) ?? this.#withStandardEnding(text) };
  }

  #withStandardEnding(text: string): string {
    for (const [ending, standard] of this.#endings) {
      if (text.endsWith(ending)) return text.slice(0, -ending.length) + standard;
    }
    return text;
  }
}

/** Lower-case runs of letters or of digits, without accents or apostrophes. */
export function splitPlain(text: string): string[] {
  const ascii = /^[ -~]*$/.test(text);
  let plain = ascii ? text.toLowerCase() : withoutAccents(text);
  if (/['`.&@+]/.test(plain)) {
    plain = plain
      .replace(/['`]/g, "")
      .replace(/\b[a-z](?:\.[a-z]\b)+/g, (initials) => initials.replaceAll(".", ""))
      .replace(/[&@+]/g, " and ");
  }
  // Unicode classes take milliseconds to compile, which most networks need never spend.
  return markOrdinals(plain).match(ascii ? /\d+|[a-z]+/g : /\d+|[\p{L}\p{M}]+/gu) ?? [];
}

function withoutAccents(text: string): string {
  return text
    .replace(/[‘’ʼ´]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    // Only the European accents: other scripts' marks are vowels, and tell words apart.
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter])
    // Chinese, Japanese and Korean join "station" to the name.
    .replace(/(?<=\p{L}{2})[駅站역](?!\p{L})/gu, " $&");
}

const commonReader = once(() => new WordReader({}));

/** The same for two ways of writing a name: "Main Street & 1st Avenue" and "MAIN ST @ 1 AV". */
export function nameKey(name: string): string {
  return commonReader().toWords(name).map(({ key }) => key).join(" ") || name;
}
