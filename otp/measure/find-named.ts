import { invalid, notFound } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { editDistance } from "../../lib/edit-distance.ts";
import type { Facet, Named } from "../store/dataset.ts";
import { count, looseKey, quote, some } from "../wording.ts";

const MOST_SUGGESTIONS = 20;
const KIND_WORDS = /^(?:(?:the|route|rte|rt|line|service|bus|no|number)(?!\p{L})[\s.#:_-]*)+/u;

/** `route 012` as `12`. */
function bareKey(text: string): string {
  const name = text.normalize("NFKC").toLowerCase().trim().replace(KIND_WORDS, "")
    .replace(/ (route|line|bus)$/, "");
  return looseKey(name.replace(/(?<!\d)0+(?=\d)/g, ""));
}

/** `R-12` as `12`, for an export that puts letters before each number. */
function numberKey(text: string): string {
  return bareKey(text).replace(/^\p{L}+(?=\d)/u, "");
}

/** The route or vehicle that a person means. A name that fits several is never guessed. */
export function findNamed(all: Named[], query: string, kind: Facet): Result<Named> {
  const fits = namesFitting(all, query, kind);
  if (fits.length === 1) return ok(fits[0]);
  if (fits.length > 1) {
    const ids = some(fits.map(({ id }) => id), MOST_SUGGESTIONS);
    return invalid(`${quote(query)} fits several ${kind}s: ${ids}. Ask again with one of these.`);
  }
  const problem = `No ${kind} matches ${quote(query)}.`;
  if (all.length === 0) return notFound(`${problem} The export names no ${kind}s; leave it out.`);
  const key = numberKey(query);
  const closest = all.map(({ id }) => ({ id, apart: editDistance(key, numberKey(id)) }))
    .sort((a, b) => a.apart - b.apart).slice(0, MOST_SUGGESTIONS).map(({ id }) => id);
  const lead = all.length > closest.length
    ? `Closest of ${count(all.length, kind)}`
    : "The export has";
  return notFound(`${problem} ${lead}: ${closest.join(", ")}. Name no ${kind} to have them all.`);
}

/** The matches under the strictest reading that has any; at each, an id beats a label. */
function namesFitting(all: Named[], query: string, kind: Facet): Named[] {
  const readings: [wanted: string, keyOf: (name: string) => string][] = [
    [query.trim(), (name) => name],
    [looseKey(query), looseKey],
    [bareKey(query), bareKey],
    // "12" may mean R-12, but "X12" does not.
    [bareKey(query), kind === "route" ? numberKey : (name) => /\d*$/.exec(name)![0]],
  ];
  if (kind === "route") readings.push([bareKey(query).replace(/^r(?=\d)/, ""), bareKey]);
  for (const [wanted, keyOf] of readings.filter(([wanted]) => wanted)) {
    for (const part of ["id", "alias", "label"] as const) {
      const fits = all.filter((each) => each[part] && keyOf(each[part]) === wanted);
      if (fits.length) return fits;
    }
  }
  return [];
}
