import { LRUCache } from "lru-cache";
import { ambiguous, forbidden, notFound } from "../../domain/errors.ts";
import { either, forModel, listedWords, say, type Words } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { type Clock, HOUR } from "../../lib/clock.ts";
import type { Point } from "../../lib/geography.ts";
import { createLimiter, type Limiter } from "../../lib/limiter.ts";
import { sum } from "../../lib/statistics.ts";
import { duration } from "../../lib/wording.ts";
import type { Listing } from "./agency.ts";
import type { CityFinder, FoundCity, Matches } from "./catalog/city-finder.ts";
import type { FeedCatalog } from "./catalog/feed-catalog.ts";
import type { FeedList } from "./catalog/feed-list.ts";
import type { City } from "./city.ts";

const STARTS_AN_HOUR = 10;
/** Those that hold no timetable cost little, and remember why it could not be had. */
const MOST_KEPT = 200;

export interface CitiesParts {
  clock: Clock;
  memoryBytes: number;
  catalog?: FeedCatalog;
  create(found: FoundCity, list: FeedList, catalog: FeedCatalog): City;
}

/** The cities that the server was set up with, and those that it finds in the catalogue, held within a bound. */
export class Cities {
  readonly #found = new LRUCache<string, City>({ max: MOST_KEPT });
  /** The cities that have been opened before, and so cost no download. */
  readonly #started = new LRUCache<string, true>({ max: 10 * MOST_KEPT });
  readonly #codes = new LRUCache<string, string>({ max: 10 * MOST_KEPT });
  /** The one asked about longest ago first. */
  readonly #asked = new Set<City>();
  readonly #starts: Limiter;

  constructor(readonly own: readonly City[], private readonly parts?: CitiesParts) {
    this.#starts = createLimiter(STARTS_AN_HOUR, parts?.clock ?? Date.now, HOUR);
  }

  /** With those from the catalogue that are at hand. */
  get all(): City[] {
    return [...this.own, ...this.#found.values()];
  }

  /** One that the server was set up with, by code or name. */
  ownCity(text: string): City | undefined {
    const wanted = text.trim().toLowerCase();
    return this.own.find(({ code, name }) => code === wanted || name.toLowerCase() === wanted);
  }

  /** By code or name. One that could be several is asked about. */
  async city(text: string, work: Work): Promise<Result<City>> {
    const code = this.#codes.get(text) ?? text;
    const known = this.ownCity(code) ?? this.#found.get(code);
    if (known) return ok(known);
    const matches = await this.named(text, work);
    if (!matches.ok) return matches;
    const { cities, isCertain, uncovered } = matches.value;
    if (cities.length === 0) return notFound(this.whyNone(text, uncovered));
    if (!isCertain) return askWhichCity(text, cities, uncovered);
    const [found] = cities;
    const isNew = found.feeds.length > 0 && !this.#started.has(found.code);
    const wait = isNew && work.allowance !== undefined ? this.#starts(work.allowance) : 0;
    if (wait > 0) {
      return forbidden(
        `One caller may open ${STARTS_AN_HOUR} new cities an hour. Ask about ${found.name} again in ${
          duration(wait)
        }.`,
      );
    }
    const city = await this.cityOf(found);
    this.#started.set(city.code, true);
    this.#codes.set(text, city.code);
    if (!this.own.includes(city)) this.#found.set(city.code, city);
    return ok(city);
  }

  async named(text: string, work: Work): Promise<Result<Matches>> {
    // A name that surely means one of the server's own cities needs no catalogue.
    const alone = (await this.#finder(undefined)).named(text);
    if (!this.parts?.catalog || alone.isCertain && alone.isClear) return ok(alone);
    const list = await this.parts.catalog.list(work);
    if (list.ok) return ok((await this.#finder(list.value)).named(text));
    return alone.isCertain ? ok(alone) : list;
  }

  async near(point: Point, work: Work): Promise<Result<FoundCity[]>> {
    const list = await this.parts?.catalog?.list(work);
    const found = (await this.#finder(list?.ok ? list.value : undefined)).near(point);
    return list && !list.ok && found.length === 0 ? list : ok(found);
  }

  /** Making one downloads nothing. */
  async cityOf(found: FoundCity): Promise<City> {
    const list = found.feeds.length > 0 ? await this.parts!.catalog!.list({}) : undefined;
    if (!list?.ok) return this.ownCity(found.code)!;
    return this.#found.peek(found.code) ??
      this.parts!.create(found, list.value, this.parts!.catalog!);
  }

  /** With the licence that the catalogue gives, if it can be had. */
  async listingsOf({ agencies }: City, work: Work): Promise<Listing[]> {
    const lacksSome = agencies.some(({ listing }) => listing.catalogId && !listing.licenseUrl);
    const list = lacksSome ? await this.parts?.catalog?.list(work) : undefined;
    return agencies.map(({ listing }) => ({
      licenseUrl: list?.ok ? list.value.current(listing.catalogId ?? "")[0]?.licenseUrl : undefined,
      ...listing,
    }));
  }

  /** Notes that a city is in use, and puts others down until all fit. */
  touch(city: City): void {
    this.#asked.delete(city);
    this.#asked.add(city);
    let held = sum([...this.#asked].map(({ heldBytes }) => heldBytes));
    for (const other of this.#asked) {
      const isOver = held > (this.parts?.memoryBytes ?? Infinity) || this.#asked.size > MOST_KEPT;
      if (!isOver || other === city) break;
      const before = other.heldBytes;
      other.putDown();
      held -= before - other.heldBytes;
      if (other.heldBytes > 0 || other.state === "loading") continue;
      this.#asked.delete(other);
      // Its live feeds' copies go with it.
      if (before > 0) this.#found.delete(other.code);
    }
  }

  whyNone(text: string, uncovered: string | undefined): Words {
    const codes = listedWords(
      this.own.map(({ code, name }) => either(`${code} (${name})`, name)),
      "or",
    );
    if (!this.parts?.catalog) {
      return say`No city ${either("has the code", "here is called")} '${text}'. Use ${codes}.`;
    }
    return uncovered
      ? say`The catalogue lists no timetable for ${uncovered}. This server's operator can add one${
        forModel(" in CITIES_FILE")
      }.`
      : say`No city is called '${text}'. Check its spelling${
        forModel(", or give find_city a latitude and longitude")
      }.`;
  }

  async #finder(list: FeedList | undefined): Promise<CityFinder> {
    const [{ CityFinder }, { towns }] = await Promise.all([
      import("./catalog/city-finder.ts"),
      import("./catalog/gazetteer.ts"),
    ]);
    return new CityFinder(await towns(), this.own, list);
  }
}

function askWhichCity(
  text: string,
  cities: FoundCity[],
  uncovered: string | undefined,
): Result<never> {
  const candidates = cities.map(({ code, name }) => ({ id: code, label: name }));
  const lead = uncovered
    ? `The catalogue lists no timetable for ${uncovered}, but '${text}' may be another city.`
    : `'${text}' fits ${cities.length} cities.`;
  return ambiguous(lead, "city", candidates);
}
