import { gunzipSync } from "node:zlib";
import { splitPlain } from "../../../domain/words/words.ts";
import { byWeight } from "../../../lib/collections.ts";
import type { Point } from "../../../lib/geography.ts";
import { once } from "../../../lib/memo.ts";
import { mapInTurns } from "../../../lib/turns.ts";

export const GAZETTEER = new URL("../../../data/gazetteer.tsv.gz", import.meta.url);
const MOST_WORDS = 6;
const OTHER_WORDS: Readonly<Record<string, string[]>> = {
  US: ["usa", "america", "united states of america"],
  GB: ["uk", "britain", "great britain"],
  NL: ["holland", "the netherlands"],
  CZ: ["czech republic"],
  TR: ["turkey"],
};
const countryNames = once(() => new Intl.DisplayNames("en", { type: "region", fallback: "none" }));

export interface Town extends Point {
  /** Such as "portland-or-us". It also reads as a name. */
  code: string;
  name: string;
  region: string;
  regionCode: string;
  /** ISO 3166. */
  country: string;
  population: number;
  /** Each as a `townKey`, between bars. Its own comes first. */
  names: string;
}

/** GeoNames' towns of 15,000 people or more, the largest first. */
export const towns = once(async (): Promise<Town[]> => {
  const lines = new TextDecoder().decode(gunzipSync(await Deno.readFile(GAZETTEER))).split("\n");
  return await mapInTurns(lines, (line) => {
    const [code, name, region, regionCode, country, lat, lon, population, names] = line.split("\t");
    return {
      code,
      name,
      region,
      regionCode,
      country,
      lat: +lat,
      lon: +lon,
      population: +population,
      names,
    };
  });
});

export function townKey(text: string): string {
  return splitPlain(text).map((word) =>
    word === "saint" || word === "sankt" ? "st" : word === "fort" ? "ft" : word
  ).join(" ");
}

export function countryNameOf(code: string): string {
  return /^[A-Z]{2}$/.test(code) && countryNames().of(code) || code;
}

/** "Portland, Maine" in North America, and "Munich, Germany" elsewhere. */
export function fullNameOf({ name, region, country }: Town): string {
  return `${name}, ${["US", "CA"].includes(country) && region || countryNameOf(country)}`;
}

/** The towns that a name fits, with or without its region and country after it, and how much each is to be expected. */
export function townsNamed(all: readonly Town[], text: string): [Town, number][] {
  const words = townKey(text).split(" ");
  for (let length = Math.min(words.length, MOST_WORDS); length > 0; length--) {
    const key = `|${words.slice(0, length).join(" ")}|`;
    const fits = all.filter((town) =>
      town.names.includes(key) && isIn(town, words.slice(length).join(" "))
    );
    // Other names include old ones and nicknames, which count for less than a town's own.
    if (fits.length > 0) {
      return byWeight(
        fits.map((town) => [town, town.population / (town.names.startsWith(key) ? 1 : 4)]),
      );
    }
  }
  return [];
}

function isIn({ region, regionCode, country }: Town, where: string): boolean {
  if (where === "") return true;
  const words = townKey(region).split(" ");
  const short = country === "US"
    ? []
    : [words.map(([initial]) => initial).join(""), words[0].slice(0, 2), words[0].slice(0, 3)];
  const regions = ["", region, regionCode, ...short.filter(({ length }) => length > 1)].map(
    townKey,
  );
  const countries = ["", country, countryNameOf(country), ...OTHER_WORDS[country] ?? []].map(
    townKey,
  );
  return regions.some((first) => countries.some((second) => `${first} ${second}`.trim() === where));
}
