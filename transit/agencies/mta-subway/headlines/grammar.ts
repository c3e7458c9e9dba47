import { HOUR } from "../../../../lib/clock.ts";
import type { Closure } from "../../../realtime/closure.ts";
import { isAboutFacilities } from "../../../realtime/notice-prose.ts";

/** "Manhattan-bound [E][F] local": whose trains a sentence is about. */
export interface Subject {
  lineIds: string[];
  /** "uptown", or the place in "Manhattan-bound". */
  toward: string | undefined;
  isLocalOnly: boolean;
}

/** What a sentence says of its subjects. Stations are still as written. */
export type Claim =
  | { kind: "suspended" }
  | { kind: "cut"; between: string }
  | { kind: "skips"; stations: string }
  | { kind: "no_branch"; end: string }
  | { kind: "ends_early"; at: string }
  | {
    kind: "bypasses";
    from: string;
    to: string;
    via?: string;
    resumesAt?: string;
    alsoSkips?: string;
  };

export interface Sentence {
  subjects: Subject[];
  /** The "In Brooklyn," that it opens with. */
  areas: string;
  hours: Closure["hours"];
  claim: Claim;
}

/** Stands in a sentence for its subjects, so that the forms need not spell them out. */
const SUBJECT = "§";
const SUBJECTS =
  /(?:\b(uptown|downtown|(?:north|south)bound) |([^§]+?)[- ]bound )?(?:(?:express|local) )?((?:\[\w{1,3}\] ?)+)(local|express)?(?: ?(?:trains?|service))*/gi;
const HOURS: readonly { words: RegExp; hours: Closure["hours"] }[] = [
  { words: /\b(late[- ]night|overnight) /i, hours: [{ from: 0, to: 5 * HOUR }] },
  {
    words: /\brush[- ]hour /i,
    hours: [{ from: 6 * HOUR, to: 10 * HOUR }, { from: 15 * HOUR, to: 20 * HOUR }],
  },
];

const OPENING_AREAS =
  /^In ((?:(?:the|Upper|Lower|Midtown|and|Staten|Island|[A-Z]\w+),? )*?[A-Z]\w+), (?!(?:Brooklyn|Queens|Manhattan|the Bronx)(?:,| and))/;
/** Causes, advice and words that add nothing. */
const ASIDES =
  /(,| -)? (while|after|because|due to|as we|take the|take a|use nearby) .*$|,? in (both directions|either direction)|^There(?: is|'s) |\.$/gi;
const IS = "(?:(?:is|are|will be|will|has|have|has been) )?";

const FORMS: readonly [RegExp, (parts: string[]) => Claim][] = [
  [
    form(`(?:no §|§ ${IS}(?:suspended|not running|not run)) (?:between|from) (.+)`),
    ([between]) => ({ kind: "cut", between }),
  ],
  [form("no § to/from (.+)"), ([end]) => ({ kind: "no_branch", end })],
  [
    form(
      `(?:no § at|§ ${IS}(?:skip(?:s|ping)?|bypass(?:es|ing)?|(?:not|won't|do not|does not) stop(?:ping)? at)) (.+)`,
    ),
    ([stations]) => ({ kind: "skips", stations }),
  ],
  [
    form(`no §|§ ${IS}(?:suspended|not running|(?:concluded|ended)(?: early| for the \\w+)*)`),
    () => ({ kind: "suspended" }),
  ],
  [
    form(`§ ${IS}end(?:s|ing)?(?: early)? at (.+?)(?:, the last stop)?`),
    ([at]) => ({ kind: "ends_early", at }),
  ],
  [
    form(
      `§ ${IS}(?:run(?:s|ning)?|rerouted) (?:express|(?:express )?(?:via|on|along) (.+?)) from (.+?) to (.+?)` +
        "(?:, resuming (?:service )?at (.+?))?(?:,? and skip(?:s|ping)? (.+))?",
    ),
    ([via, from, to, resumesAt, alsoSkips]) => ({
      kind: "bypasses",
      via,
      from,
      to,
      resumesAt,
      alsoSkips,
    }),
  ],
];

/** These add stops, thin the service or give advice, and close nothing. */
const HARMLESS =
  /\b(run(s|ning)? local|(?<!not )stops? at|board(s|ing)? from|every \d+|less frequently|delay|slower|longer wait|(some|alternate) |continues? to|runs overnight)|^(take|use|for) /i;
const CLOSING =
  /\b(no|not|won't|skip\w*|bypass\w*|suspended|closed|express from|via|rerouted|ends?|ending)\b/i;

export function readSentence(text: string): Sentence | undefined {
  const areas = OPENING_AREAS.exec(text);
  let rest = text.slice(areas?.[0].length).replace(ASIDES, "");
  const when = HOURS.find(({ words }) => words.test(rest));
  if (when) rest = rest.replace(when.words, "");
  const opening = /^no /i.exec(rest)?.[0] ?? "";
  rest = rest.slice(opening.length);

  const subjects: Subject[] = [];
  let joiner = "";
  do {
    const [subject] = rest.slice(joiner.length).matchAll(SUBJECTS);
    if (subject?.index !== 0) return undefined;
    const [whole, word, place, tokens, kind] = subject;
    subjects.push({
      lineIds: tokens.match(/\w+/g)!,
      toward: word?.toLowerCase() ?? place,
      isLocalOnly: kind?.toLowerCase() === "local",
    });
    rest = rest.slice(joiner.length + whole.trimEnd().length);
    joiner = /^,? (and|or) /.exec(rest)?.[0] ?? "";
  } while (joiner);

  for (const [pattern, toClaim] of FORMS) {
    const parts = pattern.exec(`${opening}${SUBJECT}${rest}`);
    if (parts) {
      return {
        subjects,
        areas: areas?.[1] ?? "",
        hours: when?.hours,
        claim: toClaim(parts.slice(1)),
      };
    }
  }
}

/** For a sentence of no known form. `isChange` is whether its notice is typed as a change of service. */
export function mayClose(text: string, isChange: boolean): boolean {
  const statement = text.replace(ASIDES, "");
  if (isAboutFacilities(statement)) return false;
  return CLOSING.test(statement) || isChange && !HARMLESS.test(statement);
}

function form(source: string): RegExp {
  return new RegExp(`^(?:${source})$`, "i");
}
