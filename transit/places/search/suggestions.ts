import { entriesSharingAWord } from "./candidates.ts";
import { fitName } from "./name-fit.ts";
import type { NameIndex } from "./name-index.ts";
import { segmentQuery } from "./query-terms.ts";
import type { SearchableStation } from "./searchable.ts";
import { FILLERS, STREET_TYPES } from "./vocabulary.ts";

const EXTENT_BONUS = { whole: 0.5, parts: 0.25, fragment: 0 } as const;

/** Stations whose names share words with a query that fits none, the most alike first. */
export function suggestStations(query: string, index: NameIndex): SearchableStation[] {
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
