import {
  CONNECTORS,
  FILLERS,
  PLURAL_STREET_TYPES,
  STREET_TYPES,
} from "../../../domain/words/vocabulary.ts";
import type { Word, WordReader } from "../../../domain/words/words.ts";
import { trimmed } from "../../../lib/collections.ts";

/** A stretch of a name that can stand alone: "Market Sq" and "12 St" in "Market Sq-12 St". */
export interface Part {
  /** The words that identify it. */
  words: Word[];
  /** Its "St", "Av" or "Sq". */
  streetTypes: string[];
}

/** Splits a name at its dashes, slashes, brackets and cross streets. */
export function toParts(name: string, reader: WordReader): Part[] {
  const parts: Part[] = [];
  for (const text of name.split(/[-–—/(),&@]| at /i)) {
    const words = reader.toWords(text);
    // "Oak-Elm Avs" is Oak Av and Elm Av.
    const plural = words.find((word) => PLURAL_STREET_TYPES.has(word.text));
    const previous = parts.at(-1);
    if (plural && previous?.streetTypes.length === 0) previous.streetTypes.push(plural.key);
    if (words.length > 0) parts.push(partOf(words));
  }
  return trimmed(parts);
}

/** A name that counts only as a whole, whatever its punctuation. */
export function toSinglePart(name: string, reader: WordReader): Part {
  return partOf(reader.toWords(name));
}

function partOf(all: Word[]): Part {
  // The N of "Avenue N" is a letter, not a compass point.
  if (all.length === 2 && all[0].key === "av" && all[1].text.length === 1) {
    return { words: [{ ...all[1], key: all[1].text }], streetTypes: ["av"] };
  }
  const words = all.filter(({ key }) => !CONNECTORS.has(key) && !STREET_TYPES.has(key));
  if (words.length === 0) return { words: all, streetTypes: [] };
  const streetTypes = all.map(({ key }) => key).filter((key) => STREET_TYPES.has(key));
  return { words, streetTypes: trimmed(streetTypes) };
}

/** Makes a closing "Station" or "Line" optional; some agencies end every name with one. */
export function withoutClosingFillers({ words, streetTypes }: Part): Part {
  const last = words.findLastIndex(({ key }) => !FILLERS.has(key));
  return { words: last < 0 ? words : words.slice(0, last + 1), streetTypes };
}
