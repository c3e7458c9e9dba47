const CARDINALS = "one two three four five six seven eight nine ten eleven twelve thirteen " +
  "fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty|fourty fifty sixty " +
  "seventy eighty ninety|ninty hundred";
const ORDINALS = "first second third fourth|forth fifth sixth seventh eighth|eigth|eightth " +
  "ninth|nineth tenth eleventh twelfth|twelth thirteenth fourteenth|forteenth fifteenth " +
  "sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth " +
  "seventieth eightieth ninetieth hundredth";

interface NumberWord {
  value: number;
  ordinal: boolean;
}

function numberWords(list: string, ordinal: boolean): [string, NumberWord][] {
  return list.split(" ").flatMap((spellings, index) => {
    // The lists count in ones up to twenty, then in tens.
    const value = index < 20 ? index + 1 : (index - 17) * 10;
    return spellings.split("|").map((word): [string, NumberWord] => [word, { value, ordinal }]);
  });
}

const NUMBER_WORDS: ReadonlyMap<string, NumberWord> = new Map([
  ...numberWords(CARDINALS, false),
  ...numberWords(ORDINALS, true),
]);

export interface ParsedNumber extends NumberWord {
  /** Index of the first word after the number. */
  end: number;
}

/** Reads "42", "42 nd", "forty second" or "one twenty fifth", starting at `words[start]`. */
export function readNumber(words: string[], start: number): ParsedNumber | undefined {
  if (!/^\d{1,9}$/.test(words[start])) return readSpelled(words, start);
  const ordinal = words[start + 1] === ORDINAL_MARK;
  return { value: Number(words[start]), ordinal, end: start + (ordinal ? 2 : 1) };
}

const ORDINAL_MARK = "th";

/** Turns "42nd" into "42 th". The "st" of "42st" cannot be an ordinal's, so it is left a street. */
export function markOrdinals(text: string): string {
  return text.replace(
    /(?<=\d)(?:th|nd|rd)(?=st|av|\b)|(?<=\d )(?:th|nd)\b|(?<=(?<!1)1)st(?=st|av|\b)/g,
    ` ${ORDINAL_MARK} `,
  );
}

function readSpelled(words: string[], start: number): ParsedNumber | undefined {
  const first = readBelowHundred(words, start);
  if (first === undefined) return readHundreds(words, start, 1);
  if (first.ordinal || first.value > 9) return first;
  const hundreds = readHundreds(words, first.end, first.value);
  if (hundreds) return hundreds;
  // Street numbers are spoken without the "hundred": "one sixteenth", "one oh third".
  const oh = words[first.end] === "oh";
  const rest = readBelowHundred(words, first.end + (oh ? 1 : 0));
  if (rest === undefined || oh !== (rest.value < 10)) return first;
  return { ...rest, value: first.value * 100 + rest.value };
}

function readHundreds(words: string[], start: number, count: number): ParsedNumber | undefined {
  const hundred = NUMBER_WORDS.get(words[start]);
  if (hundred?.value !== 100) return undefined;
  const restStart = start + (words[start + 1] === "and" ? 2 : 1);
  const rest = hundred.ordinal ? undefined : readBelowHundred(words, restStart);
  if (rest) return { ...rest, value: count * 100 + rest.value };
  return { value: count * 100, ordinal: hundred.ordinal, end: start + 1 };
}

function readBelowHundred(words: string[], start: number): ParsedNumber | undefined {
  const first = NUMBER_WORDS.get(words[start]);
  if (first === undefined || first.value === 100) return undefined;
  const units = first.value >= 20 && !first.ordinal && NUMBER_WORDS.get(words[start + 1]);
  if (!units || units.value > 9) return { ...first, end: start + 1 };
  return { value: first.value + units.value, ordinal: units.ordinal, end: start + 2 };
}
