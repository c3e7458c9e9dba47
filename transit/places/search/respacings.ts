import type { Word } from "../../../domain/words/words.ts";
import type { Lexicon } from "./lexicon.ts";
import type { NameIndex } from "./name-index.ts";

const LONGEST_RUN = 60;

/** Other places the spaces could have gone. If `misspelt`, the words they make may be unknown. */
export function* respacings(
  words: Word[],
  { lexicon, wordReader, lineHints }: NameIndex,
  misspelt: boolean,
): Generator<Word[]> {
  const reread = (pieces: string[]): Word[] => wordReader.toWords(pieces.join(" "));
  const isUnknown = ({ text, number }: Word): boolean =>
    !number && text.length <= LONGEST_RUN && !lexicon.has(text);

  const separated = words.flatMap((word) => {
    const pieces = isUnknown(word) ? fewestKnownWords(word.text, lexicon) : undefined;
    return pieces ? reread(pieces) : word;
  });
  if (separated.length > words.length) yield separated;

  for (const [at, word] of words.entries()) {
    const next = words[at + 1];
    // "6X" and "U2" were read as a number and a letter.
    if (next && !word.number !== !next.number && lineHints.isLongName(word.text + next.text)) {
      yield words.toSpliced(at, 2, wordReader.wordOf(word.text + next.text));
    }
    if (word.number || word.text.length > LONGEST_RUN) continue;
    if (next && !next.number) {
      const joined = word.text + next.text;
      const plausible = misspelt && (isUnknown(word) || isUnknown(next)) &&
        Math.min(word.text.length, next.text.length) > 1;
      if (plausible || lexicon.has(joined)) yield words.toSpliced(at, 2, wordReader.wordOf(joined));
    }
    for (const halves of knownHalves(word.text, lexicon, misspelt && isUnknown(word))) {
      yield words.toSpliced(at, 1, ...reread(halves));
    }
  }
}

/** "oldtownhall" as three words. Lone letters could spell anything, so they are left out. */
function fewestKnownWords(text: string, lexicon: Lexicon): string[] | undefined {
  const best: (string[] | undefined)[] = [[]];
  for (let end = 2; end <= text.length; end++) {
    for (let start = 0; start <= end - 2; start++) {
      const before = best[start];
      if (!before || before.length + 1 >= (best[end]?.length ?? Infinity)) continue;
      if (lexicon.has(text.slice(start, end))) best[end] = [...before, text.slice(start, end)];
    }
  }
  return best[text.length];
}

/** Two known words run together, or with `oneIsEnough` a known and a misspelt: "NewHrbor". */
function knownHalves(text: string, lexicon: Lexicon, oneIsEnough: boolean): string[][] {
  const found: string[][] = [];
  if (text.length < 4) return found;
  for (let at = 1; at < text.length; at++) {
    const halves = [text.slice(0, at), text.slice(at)];
    const needed = oneIsEnough && halves.every((half) => half.length >= 3) ? 1 : 2;
    if (halves.filter((half) => lexicon.has(half)).length >= needed) found.push(halves);
  }
  return found;
}
