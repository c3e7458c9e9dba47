import { nameKey } from "../../domain/words/words.ts";
import type { Point } from "../../lib/geography.ts";

/** Raise this when the compiler writes more, or differently. An older map is then compiled again. */
export const STREETS_REVISION = 1;

/** Coordinates are whole numbers of these, as in OpenStreetMap. */
export const UNITS_A_DEGREE = 1e7;

/** A segment's flags. */
export const STEPS = 1;
export const SIDEWALK = 2;
/** On a bridge, underground or indoors, so that a point near it on the map is not beside it. */
export const OFF_GROUND = 4;

/** A compiled map's columns. A segment is the straight piece of a way between two nodes. */
export type StreetColumn =
  | "lat"
  | "lon"
  /** By node, where its segments begin in `adjacent`. They end where the next node's do. */
  | "firstAdjacent"
  | "adjacent"
  | "from"
  | "to"
  | "decimeters"
  | "flags"
  /** An index into the street names; -1 for none. */
  | "street"
  /** Flatbush's bytes, over the segments. */
  | "index"
  | "houseStreet"
  | "houseNumber"
  | "houseLat"
  | "houseLon"
  | "placeLat"
  | "placeLon"
  | "entranceLat"
  | "entranceLon"
  /** Pairs of street names that mean one street. */
  | "synonyms";

/** Its columns of texts. A place's keys stand between bars, and its own name's comes first. */
export type StreetTexts = "streetName" | "streetKey" | "placeName" | "placeKeys";

/** A number such as "37-12" is kept as this, plus 37,012. */
export const HYPHENATED = 10_000_000;

const GENERIC = new Set(nameKey("hotel restaurant cafe bar theater building museum").split(" "));

/** The same whatever the order of the words, or a "the" among them. */
export function placeKey(name: string): string {
  return nameKey(name.replace(/\btheatre\b/gi, "theater")).split(" ").filter((word) =>
    word !== "the"
  ).sort().join(" ");
}

/** People add a place's kind to its name, or leave it out. */
export function placeKeys(name: string, kind: string): string[] {
  const key = placeKey(name);
  const bare = key.split(" ").filter((word) => !GENERIC.has(word)).join(" ");
  const withKind = GENERIC.has(placeKey(kind)) ? placeKey(`${bare} ${kind}`) : key;
  return [key, withKind, ...bare.length >= 5 ? [bare] : []];
}

export function houseNumberOf(text: string): number | undefined {
  const [, first, second] = /^\s*(\d{1,6})(?:-(\d{1,3})(?!\d))?/.exec(text) ?? [];
  if (!first) return undefined;
  return second ? HYPHENATED + 1000 * +first + +second : +first;
}

export const NOT_A_MAP = "it is not a whole .osm.pbf file";

export function toPoint(lat: number, lon: number): Point {
  return { lat: lat / UNITS_A_DEGREE, lon: lon / UNITS_A_DEGREE };
}
