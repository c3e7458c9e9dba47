import { detached, isMissing } from "../read/cells.ts";
import { clip } from "../wording.ts";

/** The code of a cell with no name in it. */
export const UNNAMED = 0;

/** Routes, vehicles or devices as small integers. Letter case and spacing make no new name. */
export class Names {
  readonly list: string[] = [""];
  readonly #bySpelling = new Map<string, number>([["", UNNAMED]]);
  readonly #byKey = new Map<string, number>();

  get spellings(): number {
    return this.#bySpelling.size;
  }

  codeOf(text: string): number {
    return this.#bySpelling.get(text) ?? this.#add(detached(text));
  }

  nameOf(code: number): string | null {
    return code === UNNAMED ? null : this.list[code];
  }

  #add(text: string): number {
    const key = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
    const name = clip(text);
    const code = isMissing(key) ? UNNAMED : this.#byKey.get(key) ?? this.list.push(name) - 1;
    // The spelling shown must not depend on which row came first.
    if (name < this.list[code]) this.list[code] = name;
    this.#byKey.set(key, code);
    this.#bySpelling.set(text, code);
    return code;
  }
}
