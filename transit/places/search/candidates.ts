import type { Guess } from "./lexicon.ts";
import type { LineHint } from "./line-hints.ts";
import { fitName, isBelievable, type NameFit } from "./name-fit.ts";
import type { Complex, Entry, NameIndex } from "./name-index.ts";
import { matchPart } from "./part-match.ts";
import type { Part } from "./phrase.ts";
import { type Segmentation, segmentQuery, type Term, type Tolerance } from "./query-terms.ts";
import type { SearchableStation } from "./searchable.ts";

/** A station that accounts for every word of a query. */
export interface Candidate {
  /** Missing for a name that only resembles a station's. */
  station?: SearchableStation;
  entry: Entry;
  /** Lower is better; candidates of equal cost cannot be told apart. */
  cost: number;
  /** Worth offering, but not to be chosen unasked. */
  vague: boolean;
}

/** A typo outweighs a doubtful line, which outweighs how much of the name was given. */
const COST = {
  perSlip: 200,
  perAbsentLine: 40,
  occasionalLine: 20,
  respaced: 8,
  extent: { whole: 0, parts: 2, fragment: 4 },
  lineNumberAsName: 2,
  detail: 1,
  perDetail: 1 / 16,
} as const;

/** Every candidate, cheapest first and then by how many lines stop there. */
export function findCandidates(query: string, index: NameIndex, tolerance: Tolerance): Candidate[] {
  const candidates: Candidate[] = [];
  for (const segmentation of segmentQuery(query, index, tolerance)) {
    for (const entry of entriesSharingAWord(segmentation.terms, index)) {
      const fit = fitName(entry, segmentation.terms);
      if (!fit || !(fit.sufficient || (tolerance === "unfinished" && fit.leading))) continue;
      for (const station of entry.stations.length > 0 ? entry.stations : [undefined]) {
        const candidate = toCandidate(segmentation, entry, fit, station, index);
        if (candidate) candidates.push(candidate);
      }
    }
  }
  const lineCount = ({ station }: Candidate): number =>
    station ? index.complexOf(station).lines.length : 0;
  return candidates.sort((a, b) => a.cost - b.cost || lineCount(b) - lineCount(a));
}

export function entriesSharingAWord(terms: Term[], index: NameIndex): Set<Entry> {
  const entries = new Set<Entry>();
  for (const { guesses } of terms) {
    for (const key of guesses.keys()) {
      for (const entry of index.entriesWith(key)) entries.add(entry);
    }
  }
  return entries;
}

/** Explains the terms that the name left over as details, lines or fillers, or gives up. */
function toCandidate(
  { terms, respaced }: Segmentation,
  entry: Entry,
  fit: NameFit,
  station: SearchableStation | undefined,
  index: NameIndex,
): Candidate | undefined {
  const complex = station && index.complexOf(station);
  const used = new Map(fit.used);
  let cost = COST.extent[fit.extent] + (respaced ? COST.respaced : 0);
  if ([...used.keys()].some(looksLikeLineNumber)) cost += COST.lineNumberAsName;
  // The tail of a name plus a detail is some other place: "Westside Bridge" is not "Mill Bridge".
  if (used.size < terms.length) {
    const details = fit.leading && complex ? complex.details : [];
    const count = claimDetails([...details, ...index.localFillers], terms, used);
    if (count > 0) cost += COST.detail + count * COST.perDetail;
  }

  const hints: LineHint[] = [];
  for (const term of terms) {
    const doubt = used.get(term)?.doubt ?? (term.hint ? undefined : term.fillerDoubt);
    if (doubt !== undefined) cost += doubt * COST.perSlip;
    else if (term.hint) hints.push(term.hint);
    else return undefined;
  }
  if (hints.length === 0) {
    return { station, entry, cost, vague: fit.vague && used.size === fit.used.size };
  }
  if (!station || !complex) return undefined;
  const lines = hints.flatMap((hint) => hint.lines);
  const linesCost = costOfLines(lines, complex);
  if (linesCost === undefined) return undefined;
  const served = (record: SearchableStation): number =>
    lines.filter((ids) => ids.some((id) => record.lines.includes(id))).length;
  const best = complex.stations.reduce((a, b) => served(b) > served(a) ? b : a, station);
  return {
    station: best,
    entry,
    cost: cost + COST.detail + COST.perDetail + linesCost,
    vague: false,
  };
}

/** The 6 of "14 St 6" is the 6 train rather than 6 Av. */
function looksLikeLineNumber({ word, hint }: Term): boolean {
  return word.number !== undefined && hint?.lines.length === 1;
}

/** Adds to `used` the terms of each detail that the query gives in full, and counts those. */
function claimDetails(details: Part[], terms: Term[], used: Map<Term, Guess>): number {
  // The W of "W 23 St" may be West, but that of "23 St W" is the train.
  const usable = terms.filter(({ word, hint }, at) =>
    !hint || word.text.length > 1 || (!word.number && terms[at + 1]?.word.number)
  );
  const mentioned = details.filter(({ words }) =>
    words.every(({ key }) => usable.some((term) => term.guesses.has(key)))
  );
  const size = (part: Part): number => part.words.length + part.streetTypes.length;
  let count = 0;
  for (const detail of mentioned.sort((a, b) => size(b) - size(a))) {
    const match = matchPart(detail, usable, used);
    if (match.wordsFound < detail.words.length || !isBelievable(match.used, "whole")) continue;
    for (const [term, guess] of match.used) used.set(term, guess);
    count++;
  }
  return count;
}

/** Riders name a trunk ("Elm St 456") where only some of it stops, so one may be absent. */
function costOfLines(lines: string[][], complex: Complex): number | undefined {
  const irregular = lines.filter((ids) => !ids.some((id) => complex.lines.includes(id)));
  const absent = irregular.filter((ids) => !ids.some((id) => complex.occasionalLines.includes(id)));
  if (absent.length > (lines.length > 2 ? 1 : 0)) return undefined;
  return absent.length * COST.perAbsentLine +
    (irregular.length > absent.length ? COST.occasionalLine : 0);
}
