import { splitPlain } from "../../domain/words/words.ts";
import { unique } from "../../lib/collections.ts";
import type { Directory } from "../places/directory.ts";
import type { Line, Station } from "../timetable/network.ts";
import { type Closure, platformsOf, stretchBetween, type TripChoice } from "./closure.ts";
import type { Meaning, Notice } from "./notices.ts";

const LONGEST_NAME_WORDS = 7;
const MOST_SENTENCES = 6;
/** A full stop ends a sentence, but for those of "St." and its like. */
const SENTENCE_END = /(?<!\b(?:St|Av|Ave|Rd|Sq|Mt|Ft|Dr|Blvd|[A-Z]))[.!] +(?=\p{Lu})|; /u;

// These are matched against a sentence's plain words: lower case, without accents or punctuation.
const BETWEEN = /\b(?:between|btwn|b t|from|entre|zwischen|tra|tussen) /g;
const AND = new Set(["and", "to", "et", "y", "und", "e", "en"]);
const NOTHING_RUNS = new RegExp([
  "\\bno (?:\\w+ ){0,5}(?:service|trains?|trams?|buses|ferries|streetcars?)\\b",
  "\\b(?:not|wont|dont|cannot|unable to) (?:\\w+ ){0,2}(?:run|operat|in service|available)",
  "\\b(?:suspen[ds]|closed|closure|shut|cancel|halted|replac|out of service)",
  "\\b(?:interromp|interrump|interrott|sospes|eingestellt|unterbrochen|gesperrt)",
  "ersatzverkehr|\\bkeine?n? (?:verkehr|zuge|betrieb)|\\bgeen treinen|\\bsin servicio",
].join("|"));
const STATION_CLOSED =
  / (?:station|stop)s? (?:is|are|remains?|will be) (?:currently |temporarily |now )?closed\b/;
const NOT_STOPPING = /\b(?:not stop(?:ping)? at|bypass(?:es|ing)?|skip(?:s|ping)?) /;
/** Something else is closed, or only some trips are, or it is over. */
const NOT_ALL =
  /\b(?:resum\w+|restor\w+|reopen\w*|no longer|earlier|some|certain|several|express|may|one track|single track\w*|roads?way|lanes?|step free|\d+ ?[ap]m train)\b/;
const ONE_WAY = /bound\b|\b(?:towards?|direction|richtung|platform)\b/;
/** It is not for now, or not for all day. */
const SOME_TIME =
  /\b(?:weekends?|nights?|overnight|tonight|tomorrow|evenings?|beginning|starting|after|will|\d+ ?[ap]m?|(?<!(?:thru|through|until)(?: \w+)? )(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?s?)\b/;
/** What follows is a cause or advice, and may name other things. */
const ASIDE = / (?:due to|because|while|owing to|as a result|please|use|take|for track) .*/;

/** What a notice's words close, for the trips that its selectors choose. */
export interface Worded extends Meaning {
  /** The stretches on which they say that nothing runs, with their ends. */
  cut: Station[];
}

/** Reads "no service between A and B" and "A station is closed". What is in doubt closes nothing. */
export function readProse(
  { description, periods }: Pick<Notice, "description" | "periods">,
  choices: readonly TripChoice[],
  directory: Directory,
): Worded {
  const worded = { closures: [] as Closure[], isUnclear: false, cut: [] as Station[] };
  const isDated = periods.every(({ start, end }) => start !== null || end !== null);
  const isDirected = choices.every(({ direction, trip }) => direction !== undefined || trip);
  for (const sentence of description.split(SENTENCE_END).slice(0, MOST_SENTENCES)) {
    const whole = splitPlain(sentence).join(" ").replace(
      / (?:in )?(?:both|either) directions?/,
      "",
    );
    const text = whole.replace(ASIDE, "");
    const saysCut = NOTHING_RUNS.test(text) && text.search(BETWEEN) >= 0;
    const saysClosed = STATION_CLOSED.test(text) || NOT_STOPPING.test(text);
    if (!saysCut && !saysClosed || isAboutFacilities(text) || NOT_ALL.test(text)) continue;
    const closures = choices.flatMap((choice): Closure[] => {
      const lines = linesMeant(text, choice.lines, directory);
      const patterns = lines.flatMap(({ patterns }) => patterns);
      const find = finderAmong(unique(patterns.flatMap(({ stations }) => stations)), directory);
      const ends = saysCut ? endsIn(text, find) : undefined;
      const stretch = ends ? stretchBetween(patterns, ...ends) : [];
      if (stretch.length > 0) return [{ ...choice, lines, stretch: new Set(stretch) }];
      const closed = saysClosed ? closedIn(text, find) : [];
      return closed.length > 0 ? [{ ...choice, lines, platforms: platformsOf(closed) }] : [];
    });
    const isSure = (isDated || !SOME_TIME.test(whole)) && (isDirected || !ONE_WAY.test(text));
    if (isSure) worded.closures.push(...closures);
    worded.isUnclear ||= closures.length > 0
      ? !isSure
      : saysClosed || /\b(?:between|btwn) \D/.test(text);
  }
  worded.cut = unique(worded.closures.flatMap(({ stretch }) => [...stretch ?? []]));
  // A later sentence often says the same again, more loosely.
  return { ...worded, isUnclear: worded.isUnclear && worded.closures.length === 0 };
}

/** Such things close without any train being kept from stopping. */
export function isAboutFacilities(text: string): boolean {
  return /\b(elevator|escalator|entrance|exit|stair\w*|ramp|parking|waiting room|ticket|restroom)s?\b/i
    .test(text) &&
    !/\b(skip|bypass|not stop|suspend)/i.test(text);
}
/** Where the selectors take in many lines, the words may name one, or speak of trains alone. */
function linesMeant(text: string, lines: readonly Line[], directory: Directory): readonly Line[] {
  const named = lines.filter((line) =>
    directory.lines.namesOf(line).some((name) => {
      const plain = splitPlain(name).join(" ").replace(/ line$/, "");
      return [`${plain} line`, `line ${plain}`, `route ${plain}`].some((form) =>
        ` ${text} `.includes(` ${form} `)
      );
    })
  );
  // "Blue and Orange Line" names only the last in full, and the selectors are then the surer.
  if (named.length > 0 && !/ (?:and|or) \w+ lines?\b|\blines\b/.test(text) && lines.length > 1) {
    return named;
  }
  const onRails = lines.filter(({ mode }) => mode !== "bus");
  return /\b(?:trains?|stations?|rail|shuttle)\b/.test(text) && onRails.length > 0
    ? onRails
    : lines;
}

type Find = (words: string[]) => Station[] | undefined;

/** Gives the records of the one complex that some words name. A bare number is a time. */
function finderAmong(stations: Station[], directory: Directory): Find {
  return (words) => {
    if (!words.some((word) => /\D/.test(word))) return undefined;
    const fits = directory.namedAmong(words.join(" "), stations);
    return unique(fits.map(({ complex }) => complex)).length === 1 ? fits : undefined;
  };
}

/** The longest run at the start or the end of some words that names a station, and the words left. */
function nameAt(
  side: "start" | "end",
  words: string[],
  find: Find,
): { found: Station[]; rest: string[] } | undefined {
  for (let length = Math.min(words.length, LONGEST_NAME_WORDS); length > 0; length--) {
    const split = side === "start" ? length : words.length - length;
    const [first, second] = [words.slice(0, split), words.slice(split)];
    const found = find(side === "start" ? first : second);
    if (found) return { found, rest: side === "start" ? second : first };
  }
}

/** A name may itself hold an "and", so each is tried as the one between the two. */
function endsIn(text: string, find: Find): [Station, Station] | undefined {
  for (const { index, 0: opening } of text.matchAll(BETWEEN)) {
    const words = text.slice(index + opening.length).split(" ");
    for (let at = 1; at <= LONGEST_NAME_WORDS; at++) {
      const first = AND.has(words[at]) ? find(words.slice(0, at)) : undefined;
      const second = first && nameAt("start", words.slice(at + 1), find);
      if (second) return [first[0], second.found[0]];
    }
  }
}

/** The list of stations that stands before "station is closed", or after "not stopping at". */
function closedIn(text: string, find: Find): Station[] {
  const side = STATION_CLOSED.test(text) ? "end" : "start";
  const list = side === "end" ? text.split(STATION_CLOSED)[0] : text.split(NOT_STOPPING)[1];
  const closed: Station[] = [];
  for (let name = nameAt(side, list.split(" "), find); name;) {
    closed.push(...name.found);
    const { rest } = name;
    const joiner = rest.at(side === "end" ? -1 : 0) ?? "";
    const others = side === "end" ? rest.slice(0, -1) : rest.slice(1);
    name = nameAt(side, ["and", "or"].includes(joiner) ? others : rest, find);
  }
  return closed;
}
