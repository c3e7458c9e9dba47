import known from "../../../data/metros.json" with { type: "json" };
import { unique } from "../../../lib/collections.ts";
import { isWithin, metersBetween, type Point } from "../../../lib/geography.ts";
import { perPair } from "../../../lib/memo.ts";
import type { City } from "../city.ts";
import { centreOf, feedsAt, holds, isNamedFor } from "./choose-feeds.ts";
import type { CatalogFeed, FeedList } from "./feed-list.ts";
import { fullNameOf, type Town, townKey, townsNamed } from "./gazetteer.ts";

/** A name means one town when that is this many times the size of the next. */
const CLEARLY_LARGER = 12;
/** Those who use a server mostly mean the cities that it was set up with. */
const OWN_WEIGHT = 10;
/** Within this of a listed metro's centre, a town is one of its suburbs. */
const METRO_METERS = 30_000;
const NEAR_METERS = 40_000;
const MOST_FOUND = 8;

const METROS: ReadonlyMap<string, readonly string[]> = new Map(Object.entries(known.metros));
/** Feeds that hold all of a country's transit, which the catalogue files under any country. */
const COUNTRIES = new Map(Object.entries(known.countries));
/** The same, but so large or so old that a town's own feed is better. */
const LAST_RESORTS = new Map(Object.entries(known.lastResorts));

/** A city that can be opened. With no feeds, it is one that the server was set up with. */
export interface FoundCity {
  code: string;
  name: string;
  country: string | undefined;
  feeds: CatalogFeed[];
}

export interface Matches {
  /** Best first. */
  cities: FoundCity[];
  /** Whether the first is surely the one meant. */
  isCertain: boolean;
  /** Whether it would be so even if every namesake had feeds. */
  isClear: boolean;

  /** A town that fits better than all of those, and has no feed. */
  uncovered?: string;
}

/** Finds the cities that names and points mean. A city that the server was set up with wins over the catalogue's. */
export class CityFinder {
  /** `list` is undefined where there is no catalogue. */
  constructor(
    private readonly towns: readonly Town[],
    private readonly own: readonly City[],
    private readonly list: FeedList | undefined,
  ) {}

  named(text: string): Matches {
    const all = [...this.towns, ...this.#smallTowns(text)];
    const coded = all.find(({ code }) => code === text.trim().toLowerCase());
    const fits = (coded ? [[coded, 1] as const] : townsNamed(all, text)).slice(0, 3 * MOST_FOUND)
      .map(([town, weight]) => ({
        town,
        weight: this.#ownCityAt(town) ? OWN_WEIGHT * weight : weight,
        city: this.#cityOf(town),
      }))
      .sort((a, b) => b.weight - a.weight);
    const [best, ...rest] = fits.filter(({ city }) => city);
    const rival = rest.find(({ city }) => city!.code !== best.city!.code);
    const uncovered = fits[0] && !fits[0].city ? fullNameOf(fits[0].town) : undefined;
    return {
      cities: distinct(fits.map(({ city }) => city)),
      isCertain: best !== undefined && !uncovered &&
        best.weight >= CLEARLY_LARGER * (rival?.weight ?? 0),
      isClear: fits.length > 0 && fits[0].weight >= CLEARLY_LARGER * (fits[1]?.weight ?? 0),
      uncovered,
    };
  }

  /** Towns draw a point by their size, and by how near they are. */
  near(point: Point): FoundCity[] {
    const pull = (town: Town): number => town.population / (metersBetween(point, town) + 2000) ** 2;
    const reaches = (city: FoundCity | undefined): FoundCity | undefined =>
      city?.feeds.length && city.feeds.every(({ box }) => box && !holds(box, point))
        ? undefined
        : city;
    const near = [...this.towns, ...this.#smallTowns()].filter((town) =>
      Math.abs(town.lat - point.lat) < 1 && isWithin(point, town, NEAR_METERS)
    );
    return distinct(
      near.sort((a, b) => pull(b) - pull(a)).slice(0, MOST_FOUND).map((town) =>
        reaches(this.#cityOf(town))
      ),
    );
  }

  #cityOf(town: Town): FoundCity | undefined {
    const own = this.#ownCityAt(town);
    if (own) return own;
    const { list } = this;
    const found = (feeds: CatalogFeed[]): FoundCity | undefined =>
      feeds.length > 0
        ? { code: town.code, name: fullNameOf(town), country: town.country, feeds }
        : undefined;
    const listed = list && METROS.get(town.code)?.flatMap((id) => list.current(id));
    if (listed?.length) return found(unique(listed));
    const national = list?.current(COUNTRIES.get(town.country) ?? "") ?? [];
    const feeds = national.length > 0 || !list ? national : feedsAt(town, list);
    const centre = this.towns.find((other) =>
      (METROS.has(other.code) || this.own.some((city) => city.town === other.code)) &&
      other !== town && other.population >= town.population && other.country === town.country &&
      isWithin(town, other, METRO_METERS)
    );
    const metro = centre && this.#cityOf(centre);
    if (!metro) {
      return found(feeds) ?? found(list?.current(LAST_RESORTS.get(town.country) ?? "") ?? []);
    }
    // A suburb with buses of its own has those first, then the metro's networks.
    const [first] = feeds;
    const hasOwn = first && isNamedFor(first, town) && metro.feeds.length > 0 &&
      !metro.feeds.includes(first);
    return hasOwn ? found([first, ...metro.feeds]) : metro;
  }

  #ownCityAt(town: Town): FoundCity | undefined {
    const city = this.own.find((one) => townCodeOf(one, this.towns) === town.code);
    return city && { code: city.code, name: city.name, country: town.country, feeds: [] };
  }

  /** Those that the gazetteer is too coarse for, by the catalogue's word. With `text`, those that it may name. */
  #smallTowns(text?: string): Town[] {
    const all = this.list ? smallTownsOf(this.list, this.towns) : [];
    return text === undefined
      ? all
      : all.filter(({ name }) => townKey(text).startsWith(townKey(name)));
  }
}

const townCodeOf = perPair(({ town, name }: City, towns: readonly Town[]): string =>
  town ?? townsNamed(towns, name)[0]?.[0].code ?? ""
);

const smallTownsOf = perPair((list: FeedList, towns: readonly Town[]): Town[] => {
  const byName = Map.groupBy(
    towns,
    ({ country, names }) => country + names.slice(0, names.indexOf("|", 1)),
  );
  const regionCodes = new Map(
    towns.map(({ country, region, regionCode }) => [`${country} ${region}`, regionCode]),
  );
  const found = new Map<string, Town>();
  for (const { town: name, region, country, box } of list.timetables) {
    const key = townKey(name);
    if (!key || !box || box.north - box.south > 1) continue;
    const regionCode = regionCodes.get(`${country} ${region}`) ?? "";
    const code = townKey(`${name} ${country === "US" ? regionCode : ""} ${country}`).replaceAll(
      " ",
      "-",
    );
    const centre = centreOf(box);
    const isKnown = byName.get(`${country}|${key}`)?.some((town) =>
      town.code === code || town.region === region || Math.abs(town.lat - centre.lat) < 1
    );
    if (!isKnown && !found.has(code)) {
      found.set(code, {
        code,
        name,
        region,
        regionCode,
        country,
        population: 5000,
        names: `|${key}|`,
        ...centre,
      });
    }
  }
  return [...found.values()];
});

function distinct(cities: (FoundCity | undefined)[]): FoundCity[] {
  return [...Map.groupBy(cities.filter((city) => city !== undefined), ({ code }) => code).values()]
    .map(([first]) => first).slice(0, MOST_FOUND);
}
