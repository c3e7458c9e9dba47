import { nameKey } from "../../domain/words/words.ts";
import { getOrInsert, unique } from "../../lib/collections.ts";
import { isWithin, meanOf, type Point } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import { houseNumberOf, placeKey, toPoint } from "./format.ts";
import type { StreetMap } from "./street-map.ts";

/** Matches this close together are one place. */
const ONE_PLACE_METERS = 150;
/** A number that the map lacks is put between two that it has, if they are this near each other. */
const NEIGHBOURS = { numbers: 120, meters: 400 };
const keys = (words: string): Set<string> => new Set(words.split(" ").map(nameKey));
const DIRECTIONS = keys("north south east west n s e w");
const STREET_TYPES = keys(
  "street avenue road boulevard place lane drive parkway terrace court way highway rua r avenida alameda travessa rue calle via",
);

const NUMBER = String.raw`\d{1,6}(?:-\d{1,3})?[a-z]?`;
const NUMBER_FIRST = new RegExp(
  String
    .raw`^(${NUMBER}),?\s+(?!(?:st|sts|street|av|ave|avenue|rd|road)\b(?!\.? (?:of\b|[a-z]\s*(?:,|$))))([^,]+)`,
  "i",
);
const NUMBER_LAST = new RegExp(String.raw`^([^,]*\p{L}\.?),?\s+(${NUMBER})\s*(?:,|$)`, "iu");
const CORNER = /^(?:corner of\s+)?([^,]+?)(?:\s*[&@/]\s*|\s+(?:and|at)\s+)([^,]+)/i;

export interface MapPlace extends Point {
  name: string;
}

/** A house number, then a street: never a station, however like one's name it is. */
export function isAddress(text: string, untypedStreets: readonly string[] = []): boolean {
  const street = NUMBER_FIRST.exec(text.trim())?.[2] ?? "";
  const words = nameKey(street).split(" ");
  return !CORNER.test(text) &&
    (words.slice(1).some((word) => STREET_TYPES.has(word)) ||
      /^(ave?|avenue)\b/i.test(street) || untypedStreets.map(nameKey).includes(words.join(" ")));
}

export function isCorner(text: string): boolean {
  return CORNER.test(text.trim());
}

/** The places that some text could mean: addresses, corners or named places. Nothing is guessed at. */
export function placesNamed(map: StreetMap, text: string): MapPlace[] {
  const typed = text.trim();
  const [first, last, corner] = [NUMBER_FIRST, NUMBER_LAST, CORNER].map((form) => form.exec(typed));
  const readings = [
    (): MapPlace[] => corner ? corners(map, corner[1], corner[2]) : [],
    (): MapPlace[] =>
      first ? addresses(map, first[1], first[2], (street) => `${first[1]} ${street}`) : [],
    (): MapPlace[] =>
      last ? addresses(map, last[2], last[1], (street) => `${street}, ${last[2]}`) : [],
    (): MapPlace[] => named(map, typed),
    (): MapPlace[] => typed.includes(",") ? named(map, typed.split(",")[0]) : [],
  ];
  for (const read of readings) {
    const found = read();
    if (found.length > 0) return merged(found);
  }
  return [];
}

export function isStreet(map: StreetMap, text: string): boolean {
  return streetIndex(map).whole.has(nameKey(text));
}

/** The street that a place is on, to tell it from its namesakes. */
export function streetAt(map: StreetMap, point: Point): string | undefined {
  const { street } = map.columns;
  const near = map.nearest(point, ONE_PLACE_METERS, (segment) => street[segment] >= 0);
  return near && map.texts("streetName").at(street[near.segment]);
}

/** Each street under its whole name, and under what is left without its compass point and its type. */
const streetIndex = perValue((map: StreetMap) => {
  const [whole, partial] = [new Map<string, number[]>(), new Map<string, number[]>()];
  const streetKeys = map.texts("streetKey");
  for (let street = 0; street < streetKeys.length; street++) {
    const words = streetKeys.at(street)!.split(" ");
    const forms = [words, without(words, DIRECTIONS)].flatMap((
      form,
    ) => [form, without(form, STREET_TYPES)]).map((form) => form.join(" "));
    getOrInsert(whole, forms[0], () => []).push(street);
    for (const form of unique(forms)) getOrInsert(partial, form, () => []).push(street);
  }
  return { whole, partial };
});

function without(words: string[], kinds: Set<string>): string[] {
  if (words.length < 2) return words;
  if (kinds.has(words.at(-1)!)) return words.slice(0, -1);
  return kinds.has(words[0]) ? words.slice(1) : words;
}

/** Those with exactly the name, then all that it may be short for. */
function streetsNamed(map: StreetMap, text: string): Set<number>[] {
  const { whole, partial } = streetIndex(map);
  const { synonyms } = map.columns;
  const words = nameKey(text).split(" ");
  // A town or a postcode may follow the street's type with no comma.
  const end = words.findLastIndex((word, at) => at > 0 && STREET_TYPES.has(word));
  const isTail = end > 0 && !DIRECTIONS.has(words[end + 1]) && !/^(n|s)(e|w)$/.test(words[end + 1]);
  const key =
    [words, ...isTail ? [words.slice(0, end + 1)] : []].map((form) => form.join(" ")).find((form) =>
      partial.has(form)
    ) ?? "";
  return [whole, partial].map((index) => {
    const own = new Set(index.get(key));
    const streets = new Set(own);
    for (let at = 0; at < synonyms.length; at++) {
      if (own.has(synonyms[at])) streets.add(synonyms[at ^ 1]);
    }
    return streets;
  });
}

function corners(map: StreetMap, one: string, other: string): MapPlace[] {
  const { street, from, to } = map.columns;
  const [firsts, seconds] = [one, other].map((text) => streetsNamed(map, text)[1]);
  if (firsts.size === 0 || seconds.size === 0) return [];
  const sides = new Uint8Array(map.texts("streetName").length + 1);
  for (const first of firsts) sides[first + 1] |= 1;
  for (const second of seconds) sides[second + 1] |= 2;
  const [onFirst, onSecond] = [new Map<number, number>(), new Map<number, number>()];
  for (let segment = 0; segment < street.length; segment++) {
    const side = sides[street[segment] + 1];
    if (side === 1 || side === 2) {
      for (const node of [from[segment], to[segment]]) {
        (side === 1 ? onFirst : onSecond).set(node, street[segment]);
      }
    }
  }
  const names = map.texts("streetName");
  return [...onFirst].filter(([node]) => onSecond.has(node))
    .map(([node, first]) => ({
      ...map.pointOf(node),
      name: `${names.at(first)} & ${names.at(onSecond.get(node)!)}`,
    }));
}

function addresses(
  map: StreetMap,
  numberText: string,
  streetText: string,
  nameOf: (street: string) => string,
): MapPlace[] {
  const { houseStreet, houseNumber, houseLat, houseLon } = map.columns;
  const wanted = houseNumberOf(numberText)!;
  for (const streets of streetsNamed(map, streetText).filter(({ size }) => size > 0)) {
    const houses: (MapPlace & { number: number })[] = [];
    for (let at = 0; at < houseNumber.length; at++) {
      const apart = Math.abs(houseNumber[at] - wanted);
      if (apart > NEIGHBOURS.numbers || apart % 2 === 1 || !streets.has(houseStreet[at])) continue;
      const name = nameOf(map.texts("streetName").at(houseStreet[at])!);
      houses.push({ ...toPoint(houseLat[at], houseLon[at]), number: houseNumber[at], name });
    }
    houses.sort((a, b) => Math.abs(a.number - wanted) - Math.abs(b.number - wanted));
    const found: MapPlace[] = houses.filter(({ number }) => number === wanted);
    // A street's name may be used again in another borough, so each stretch is tried.
    for (const below of houses.filter(({ number }) => number < wanted)) {
      if (
        found.some((place) =>
          isWithin(place, below, 3 * NEIGHBOURS.meters) &&
          (place.name === below.name || isWithin(place, below, NEIGHBOURS.meters))
        )
      ) continue;
      const above = houses.find(({ number, name, ...point }) =>
        number > wanted && name === below.name && isWithin(below, point, NEIGHBOURS.meters)
      );
      if (!above) continue;
      const share = (wanted - below.number) / (above.number - below.number);
      found.push({
        name: below.name,
        lat: below.lat + share * (above.lat - below.lat),
        lon: below.lon + share * (above.lon - below.lon),
      });
    }
    if (found.length > 0) return found;
  }
  return [];
}

/** Those whose own name it is, or else those that it is another name for. */
function named(map: StreetMap, text: string): MapPlace[] {
  const { placeLat, placeLon } = map.columns;
  const [key, all] = [`|${placeKey(text)}|`, map.texts("placeKeys")];
  const fits: number[] = [];
  for (let at = 0; at < all.length; at++) if (all.at(at)!.includes(key)) fits.push(at);
  const own = fits.filter((at) => all.at(at)!.startsWith(key));
  return (own.length > 0 ? own : fits).map((at) => ({
    ...toPoint(placeLat[at], placeLon[at]),
    name: map.texts("placeName").at(at)!,
  }));
}

/** One address has many records, and a divided road many corners. */
function merged(places: MapPlace[]): MapPlace[] {
  const groups: MapPlace[][] = [];
  for (const place of places) {
    const group = groups.find(([first]) => isWithin(first, place, ONE_PLACE_METERS));
    if (group) group.push(place);
    else groups.push([place]);
  }
  const rounded = (degrees: number): number => Math.round(degrees * 1e5) / 1e5;
  return groups.map((group) => {
    const { lat, lon } = meanOf(group);
    return { name: group[0].name, lat: rounded(lat), lon: rounded(lon) };
  });
}
