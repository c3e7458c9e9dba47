import type { TripEvent } from "../../store/dataset.ts";
import type { Profile } from "../profile.ts";
import { isMissing } from "./cell-text.ts";
import { plain } from "./cells.ts";

const YES = /^(-?1([.,]0+)?|t|true|y|yes|x|✓|wahr|ja|j|oui|vrai|s[ií]|sim|verdadero|vero|waar)$/;
const NO = /^(0([.,]0+)?|f|false|n|no|falsch|nein|non|faux|falso|não|nao|nee|onwaar)$/;
const CANCELLED = new RegExp(
  "^(cancell?(ed|ation)?|canx|canc|cxl|cnl|skipped|deleted|missed( trip)?|dropped|" +
    "(not|did not) (run|operated?)|ausgefallen|ausfall|annulée?|supprimée?|cancelad[oa])$",
);
const RAN = new RegExp(
  "^(scheduled|added|unscheduled|duplicated|replacement|new|missing|no data|ran|run|operated|" +
    "completed?|finished|done|ok|normal|active|arrived|departed|on ?time|late|early|delayed|" +
    "not cancell?ed)$",
);

function wordIn(text: string): string {
  return plain(text).toLowerCase().replace(/\.$/, "").replace(/[_-](?=\p{L})/gu, " ");
}

/** Undefined for a word that is neither yes nor no. */
export function readFlag(text: string): boolean | undefined {
  const word = wordIn(text);
  if (YES.test(word)) return true;
  return NO.test(word) ? false : undefined;
}

/** Whether a status means cancelled; undefined for a word that is not understood. */
export function readStatus(text: string, profile: Profile): boolean | undefined {
  const word = wordIn(text);
  if (profile.cancelled_words?.some((each) => wordIn(each) === word)) return true;
  if (profile.ran_words?.some((each) => wordIn(each) === word)) return false;
  if (CANCELLED.test(word)) return true;
  return RAN.test(word) || isMissing(word) ? false : undefined;
}

/** What a row's one time is of. Where the profile lists the words for arrivals, any other is a departure. */
export function readEvent(text: string, { arrival_words }: Profile): TripEvent | undefined {
  const word = wordIn(text);
  if (isMissing(word)) return undefined;
  if (arrival_words) {
    return arrival_words.some((each) => wordIn(each) === word) ? "arrival" : "departure";
  }
  if (/^(a|arr\w*|pra|an|ankunft)$/.test(word) || YES.test(word)) return "arrival";
  return /^(d|dep\w*|prd|ab|abfahrt)$/.test(word) || NO.test(word) ? "departure" : undefined;
}
