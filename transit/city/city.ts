import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { once, perPair } from "../../lib/memo.ts";
import { sum } from "../../lib/statistics.ts";
import { restingAfter } from "../../lib/turns.ts";
import { Directory, type LocalKnowledge } from "../places/directory.ts";
import type { Geocoder } from "../places/geocoder.ts";
import type { StreetCache } from "../streets/street-cache.ts";
import type { StreetMap } from "../streets/street-map.ts";
import { Walker } from "../streets/walker.ts";
import { Water } from "../streets/water.ts";
import type { Network } from "../timetable/network.ts";
import type { Agency, StationDetails } from "./agency.ts";

const NO_DETAILS: StationDetails = { names: new Map(), addresses: new Map() };

export interface CityDefinition {
  code: string;
  name: string;
  /** ISO 3166, where it is known. */
  country?: string;
  /** Its code in the gazetteer, where its name would not find that. */
  town?: string;
  /** The first is the one that a question means unless it says otherwise. */
  agencies: readonly Agency[];
  local: LocalKnowledge;
  geocoder?: Geocoder;
  streets?: StreetCache;
  /** A file of `WaterLines`. */
  water?: URL;
  /** Ways to an airport that have no feed. They are ridden only to or from one. */
  links?: readonly Agency[];
}

/** A place that riders ask about: its agencies, and its local names. */
export class City {
  readonly code: string;
  readonly name: string;
  readonly country: string | undefined;
  readonly town: string | undefined;

  readonly agencies: readonly Agency[];
  readonly local: LocalKnowledge;
  readonly geocoder: Geocoder | undefined;
  readonly streets: StreetCache | undefined;
  readonly links: readonly Agency[];
  readonly #water: () => Promise<Water | undefined>;
  /** With steps and without. A router is kept for each, so they are the same for every question. */
  readonly #walkers = new WeakMap<object, Walker[]>();

  readonly #directories: Map<Agency, (network: Network, details: StationDetails) => Directory>;

  constructor(
    { code, name, country, town, agencies, local, geocoder, streets, water, links = [] }:
      CityDefinition,
  ) {
    this.code = code;
    this.name = name;
    this.country = country;
    this.town = town;

    this.agencies = agencies;
    this.local = local;
    this.geocoder = geocoder;
    this.streets = streets;
    this.links = links;
    this.#water = once(async () => water && new Water(JSON.parse(await Deno.readTextFile(water))));

    this.#directories = new Map([...agencies, ...links].map((agency, index) => [
      agency,
      perPair((network: Network, details: StationDetails) =>
        new Directory(network, {
          // Local names go by the first agency's station ids.
          ...index === 0 ? local : {},
          ...agency.lineKnowledge,
          otherNames: details.names,
        })
      ),
    ]));
  }

  get heldBytes(): number {
    return sum(this.agencies.flatMap(({ caches }) => caches).map(({ heldBytes }) => heldBytes)) +
      (this.streets?.heldBytes ?? 0);
  }

  get state(): "ready" | "loading" | "available" {
    const [main] = this.agencies[0].caches;
    if (main.heldBytes > 0) return "ready";
    return main.isLoading ? "loading" : "available";
  }

  putDown(): void {
    for (const { caches } of this.agencies) for (const cache of caches) cache.putDown();
    this.streets?.putDown();
  }

  async walker(map: StreetMap | undefined, isStepFree: boolean): Promise<Walker> {
    const water = await this.#water();
    const walkers = getOrInsert(
      this.#walkers,
      map ?? this,
      () => [false, true].map((each) => new Walker(map, water, each)),
    );
    return walkers[Number(isStepFree && map !== undefined)];
  }

  /** An agency's current network, by the names that this city's riders use. */
  async directory(agency: Agency, work: Work): Promise<Result<Directory>> {
    const [network, details] = await Promise.all([
      agency.timetable(work),
      agency.stationDetails?.(work),
    ]);
    if (!network.ok) return network;
    const directory = await restingAfter(() => this.directoryOf(agency, network.value, details));
    await directory.prepare();
    return ok(directory);
  }

  directoryOf(agency: Agency, network: Network, details: StationDetails = NO_DETAILS): Directory {
    return this.#directories.get(agency)!(network, details);
  }
}
