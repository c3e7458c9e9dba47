// @ts-types="@types/damerau-levenshtein"
import damerauLevenshtein from "damerau-levenshtein";

/** How many letters must be added, dropped or changed. Two swapped neighbours count as one. */
export function editDistance(a: string, b: string): number {
  return damerauLevenshtein(a, b).steps;
}

/** Up to `most` candidates, the nearest to `wanted` first. Ties keep their order. */
export function closest(wanted: string, candidates: readonly string[], most: number): string[] {
  return candidates
    .map((candidate) => ({ candidate, distance: editDistance(wanted, candidate) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}
