import { clip } from "../../../lib/wording.ts";
import { UNNAMED } from "../../store/codes.ts";
import { detached, isMissing } from "../read/cell-text.ts";
import { hashText } from "./hashing.ts";

const RECENT_SLOTS = 1 << 14;

/** A data frame writes route 12 as 12.0 once its column has a gap. */
export function withoutPointZero(text: string): string {
  return text.endsWith(".0") ? text.replace(/^(\d+)\.0$/, "$1") : text;
}

/** Letter case and spacing make no new name. Empty for a cell with no name in it. */
export function keyOf(text: string): string {
  const spaced = withoutPointZero(text).normalize("NFKC").replace(/[\s\p{Cc}]+/gu, " ");
  const key = clip(spaced.trim().toLowerCase());
  return isMissing(key) ? "" : key;
}

/** A reader's numbers for the spellings that it meets in one column. */
export class Spellings {
  /** By code, a hash that all spellings of a name share, in any reader. */
  readonly hashes: number[] = [hashText("")];
  readonly #codes = new Map<string, number>([["", UNNAMED]]);
  readonly #texts: string[] = [""];
  #sent = 1;
  /** In front of the map, whose hashing of each new string is the slowest step of a large file. */
  readonly #recentTexts = new Array<string>(RECENT_SLOTS).fill("");
  readonly #recentCodes = new Int32Array(RECENT_SLOTS);

  codeOf(text: string): number {
    const slot = hashText(text) & (RECENT_SLOTS - 1);
    if (this.#recentTexts[slot] !== text) {
      const code = this.#codes.get(text) ?? this.#add(detached(text));
      this.#recentTexts[slot] = this.#texts[code];
      this.#recentCodes[slot] = code;
    }
    return this.#recentCodes[slot];
  }

  /** The spellings met since the last time, in the order of their codes. */
  takeNew(): string[] {
    const unsent = this.#texts.slice(this.#sent);
    this.#sent = this.#texts.length;
    return unsent;
  }

  #add(text: string): number {
    const code = this.#codes.size;
    this.#codes.set(text, code);
    this.#texts.push(text);
    this.hashes.push(hashText(keyOf(text)));
    return code;
  }
}

/** One kind of name across a whole export. */
export class Names {
  /** The first has the code 1. */
  readonly list: string[] = [];
  readonly #codes = new Map<string, number>([["", UNNAMED]]);

  codeOf(text: string): number {
    const key = keyOf(text);
    const shown = clip(withoutPointZero(text));
    const code = this.#codes.get(key) ?? this.list.push(shown);
    this.#codes.set(key, code);
    // The spelling shown must not depend on which row came first.
    if (code !== UNNAMED && shown < this.list[code - 1]) this.list[code - 1] = shown;
    return code;
  }
}
