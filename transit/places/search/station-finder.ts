import { FILLERS, STREET_TYPES } from "../../../domain/words/vocabulary.ts";
import { nameKey, splitPlain } from "../../../domain/words/words.ts";
import { perValue } from "../../../lib/memo.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import { type Candidate, entriesSharingAWord, findCandidates } from "./candidates.ts";
import { fitName } from "./name-fit.ts";
import { type Landmark, NameIndex } from "./name-index.ts";
import { segmentQuery } from "./query-terms.ts";
import { LocalNames, SearchableLine, SearchableStation } from "./searchable.ts";

export type { LocalNames, SearchableLine, SearchableStation };

export type Resolution =
  | { kind: "match"; id: string }
  /** One id per complex, likeliest first. */
  | { kind: "ambiguous"; ids: string[] }
  | { kind: "none"; closest: string[] };

const MOST_SUGGESTIONS = 3;
const UNSPACED = /[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]/;

/**
 * Finds stations by name as people type it. A station fits only if it accounts for every word of
 * the query, and stations that fit equally well are never chosen between.
 */
export class StationFinder {
  readonly #names: NameIndex;
  readonly #stations: SearchableStation[];
  /** As written, since a station may have the same name in another spelling. */
  readonly #elsewhere: ReadonlySet<string>;

  constructor(stations: SearchableStation[], lines: SearchableLine[], localNames: LocalNames = {}) {
    this.#elsewhere = new Set(localNames.elsewhere?.map((name) => splitPlain(name).join(" ")));
    this.#stations = stations;
    this.#names = new NameIndex(stations, lines, localNames);
  }

  /** Builds the index with other requests in between, where the first query would hold them up. */
  async prepare(): Promise<void> {
    await mapInTurns(this.#names.buildSteps, () => {});
  }

  get #index(): NameIndex {
    Array.from(this.#names.buildSteps);
    return this.#names;
  }

  resolve(query: string): Resolution {
    const best = cheapest(this.#candidates(query));
    if (this.#elsewhere.has(splitPlain(query).join(" "))) {
      return { kind: "none", closest: onePerComplex(stationsOf(best)).slice(0, MOST_SUGGESTIONS) };
    }
    const ids = onePerComplex(literalFirst(query, stationsOf(best), []));
    if (ids.length === 1 && best.some(({ vague }) => !vague)) return { kind: "match", id: ids[0] };
    if (ids.length > 1) return { kind: "ambiguous", ids };
    const alike = [...stationsOf(best), ...suggestStations(query, this.#index)];
    return { kind: "none", closest: onePerComplex(alike).slice(0, MOST_SUGGESTIONS) };
  }

  /** Whether the query fits anything as written, with no word taken for a typo. */
  fitsAsWritten(query: string): boolean {
    return findCandidates(query, this.#index, "exact").length > 0;
  }

  /** The stations that fit best without any typo, of those that pass a test. */
  bestAmong(query: string, isWanted: (id: string) => boolean): string[] {
    const wanted = findCandidates(query, this.#index, "exact")
      .filter(({ station }) => station && isWanted(station.id));
    return stationsOf(cheapest(wanted)).map(({ id }) => id);
  }

  /** One id per complex, best first. Words may be unfinished. */
  search(query: string): string[] {
    const exact = findCandidates(query, this.#index, "exact");
    // Stations whose own name is being typed come before a whole neighborhood's.
    const isPlace = ({ entry }: Candidate): number => Number(entry.kind === "place");
    const unfinished = findCandidates(query, this.#index, "unfinished");
    const found = [...exact, ...unfinished.sort((a, b) => isPlace(a) - isPlace(b))];
    // These scripts put no spaces between words, so a name may hold the query anywhere.
    const holding = UNSPACED.test(query)
      ? this.#stations.filter((station) =>
        keysOf(station).some((name) => name.includes(nameKey(query)))
      )
      : [];
    if (found.length + holding.length === 0) {
      return onePerComplex(stationsOf(findCandidates(query, this.#index, "misspelt")));
    }
    // A nickname or a landmark that was typed in full is as good as the name.
    const known = stationsOf(
      cheapest(exact).filter(({ entry, cost }) => entry.kind !== "official" && cost === 0),
    );
    return onePerComplex(literalFirst(query, [...stationsOf(found), ...holding], known));
  }

  /** The landmark that the query names, unless it names a station just as well. */
  landmark(query: string): Landmark | undefined {
    const named = new Set(cheapest(this.#candidates(query)).map(({ entry }) => entry.landmark));
    return named.size === 1 ? [...named][0] : undefined;
  }

  /** Words are taken for typos only when they fit nothing as written. */
  #candidates(query: string): Candidate[] {
    const exact = findCandidates(query, this.#index, "exact");
    return exact.length > 0 ? exact : findCandidates(query, this.#index, "misspelt");
  }
}

/** A name that is what was typed, then one that begins with it, then the rest, each in the order given. */
function literalFirst(
  query: string,
  stations: SearchableStation[],
  known: SearchableStation[],
): SearchableStation[] {
  const [typed, key] = [splitPlain(query).join(" "), nameKey(query)];
  const rankOf = perValue((station: SearchableStation): number => {
    const keys = keysOf(station);
    if (keys.includes(key)) return 0;
    if (known.includes(station)) return 1;
    const begins = keys.some((name) => name.startsWith(`${key} `)) ||
      !/\d$/.test(typed) &&
        station.names.some((name) => splitPlain(name).join(" ").startsWith(typed));
    return begins ? 2 : 3;
  });
  return stations.toSorted((a, b) => rankOf(a) - rankOf(b));
}

const keysOf = perValue(({ names }: SearchableStation) => names.map(nameKey));

function cheapest(candidates: Candidate[]): Candidate[] {
  return candidates.filter(({ cost }) => cost === candidates[0].cost);
}

function stationsOf(candidates: Candidate[]): SearchableStation[] {
  return candidates.flatMap(({ station }) => station ?? []);
}

function onePerComplex(stations: SearchableStation[]): string[] {
  return [...Map.groupBy(stations, ({ complex }) => complex).values()].map(([first]) => first.id);
}

const EXTENT_BONUS = { whole: 0.5, parts: 0.25, fragment: 0 } as const;

/** Stations whose names share words with a query that fits none, the most alike first. */
function suggestStations(query: string, index: NameIndex): SearchableStation[] {
  const [segmentation] = segmentQuery(query, index, "misspelt");
  if (segmentation === undefined) return [];
  const scored: { station: SearchableStation; score: number }[] = [];
  for (const entry of entriesSharingAWord(segmentation.terms, index)) {
    const fit = fitName(entry, segmentation.terms);
    if (!fit || (entry.kind === "place" && !fit.sufficient)) continue;
    let score = 0;
    for (const [{ word }, { doubt }] of fit.used) {
      score += (STREET_TYPES.has(word.key) || FILLERS.has(word.key) ? 0.25 : 1) / (1 + doubt);
    }
    score *= 1 + EXTENT_BONUS[fit.extent];
    for (const station of entry.stations) scored.push({ station, score });
  }
  const lineCount = (station: SearchableStation): number => index.complexOf(station).lines.length;
  return scored
    .sort((a, b) => b.score - a.score || lineCount(b.station) - lineCount(a.station))
    .map(({ station }) => station);
}
