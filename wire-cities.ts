import type { Settings } from "./config.ts";
import airportLinks from "./data/agencies/airport-links.json" with { type: "json" };
import inCatalog from "./data/agencies/in-catalog.json" with { type: "json" };
import dcLocal from "./data/cities/dc.json" with { type: "json" };
import nycLocal from "./data/cities/nyc.json" with { type: "json" };
import dcNames from "./data/station-names/dc.json" with { type: "json" };
import nycNames from "./data/station-names/nyc.json" with { type: "json" };
import extracts from "./data/street-extracts.json" with { type: "json" };
import { createAirportLink } from "./transit/agencies/airport-link/agency.ts";
import { createGtfsAgency, type GtfsParts } from "./transit/agencies/gtfs/agency.ts";
import { catalogCity, createCatalogAgency } from "./transit/agencies/gtfs/catalog-agency.ts";
import { SharedFeeds } from "./transit/agencies/gtfs/shared-feeds.ts";
import { createMtaBuses } from "./transit/agencies/mta-bus/agency.ts";
import { createMtaRailroads } from "./transit/agencies/mta-railroad/agency.ts";
import { createMtaSubway } from "./transit/agencies/mta-subway/agency.ts";
import { mtaFares } from "./transit/agencies/mta/fares.ts";
import { createWmata } from "./transit/agencies/wmata/agency.ts";
import type { Agency, AgencyParts } from "./transit/city/agency.ts";
import { FeedCatalog } from "./transit/city/catalog/feed-catalog.ts";
import { Cities } from "./transit/city/cities.ts";
import { City, type CityDefinition } from "./transit/city/city.ts";
import type { Download } from "./transit/feeds/download.ts";
import { Geocoder } from "./transit/places/geocoder.ts";
import { StreetCache } from "./transit/streets/street-cache.ts";
import type { Mode } from "./transit/timetable/modes.ts";

/** The built-in cities, then those of `CITIES_FILE`, and the catalogue for all others. */
export function wireCities(
  settings: Settings,
  parts: AgencyParts,
  downloadUntrusted: Download = parts.download,
): Cities {
  const catalog = settings.CATALOG_URL === "off"
    ? undefined
    : new FeedCatalog(settings.CATALOG_URL, {
      ...parts,
      downloadUntrusted,
      keys: settings.feedKeys,
    });
  const gtfsParts = { ...parts, sharedFeeds: new SharedFeeds(parts.feeds) };
  const cities = builtInCities(settings, catalog, gtfsParts);
  const maps = new Map([["nyc", settings.NYC_STREETS_URL], ["dc", settings.DC_STREETS_URL]]);
  for (const { code, name = code, agencies, streetsUrl } of settings.cities) {
    const builtIn = cities.find((city) => city.code === code);
    const added = agencies.map((config, index) =>
      createGtfsAgency(config, { city: code, isFirst: !builtIn && index === 0 }, gtfsParts)
    );
    maps.set(code, streetsUrl ?? maps.get(code));
    if (builtIn) builtIn.agencies = withAdded(builtIn.agencies, added);
    else cities.push({ code, name, agencies: added, local: { names: { fillers: [name, code] } } });
  }
  const geocoder = settings.GEOCODER_URL
    ? new Geocoder(settings.GEOCODER_URL, settings.GEOCODER_PER_SECOND, parts.download, parts.clock)
    : undefined;
  return new Cities(
    cities.map((definition) => {
      const streets = streetsOf(definition, maps.get(definition.code), settings, parts);
      return new City({ ...definition, geocoder, streets: streets && parts.feeds.watch(streets) });
    }),
    {
      clock: parts.clock,
      memoryBytes: settings.CITY_MEMORY_MB * 1e6,
      catalog,
      create: (found, list, catalog) =>
        new City({
          ...catalogCity(found, list, catalog, parts),
          geocoder,
          streets: streetsOf(
            found,
            settings.CATALOG_STREETS === "off" ? "off" : undefined,
            settings,
            parts,
          ),
        }),
    },
  );
}

/** From `given`, or else BBBike's extract, where it has one. */
function streetsOf(
  { code, name }: { code: string; name: string },
  given: string | undefined,
  { isEphemeral }: Settings,
  parts: AgencyParts,
): StreetCache | undefined {
  const extract = new Map(Object.entries(extracts)).get(code);
  const location = given ??
    (extract && parts.storage &&
      `https://download.bbbike.org/osm/bbbike/${extract}/${extract}.osm.pbf`);
  if (!location || location === "off") return undefined;
  return new StreetCache({
    name: `the street map of ${name}`,
    location,
    download: parts.download,
    isStoredOnly: isEphemeral && !given,
  }, parts);
}

function builtInCities(
  settings: Settings,
  catalog: FeedCatalog | undefined,
  parts: GtfsParts,
): CityDefinition[] {
  const mta = {
    api: settings.MTA_API_URL,
    timetable: settings.MTA_GTFS_URL,
    stations: settings.MTA_STATIONS_URL,
  };
  const buses = { timetable: mta.timetable, live: settings.MTA_BUS_URL, key: settings.MTA_BUS_KEY };
  const fromCatalog = (city: keyof typeof inCatalog): Agency[] =>
    !catalog ? [] : inCatalog[city].map((entry) => ({
      ...createCatalogAgency(entry, { city, isFirst: false }, catalog, parts),
      ...entry.code === "siferry" && { fares: mtaFares },
      modes: entry.modes as Mode[],
      isLoadedLast: true,
    }));
  const surroundingsOf = (
    city: keyof typeof airportLinks,
  ): Pick<CityDefinition, "water" | "links"> => ({
    water: new URL(`data/water/${city}.json`, import.meta.url),
    links: airportLinks[city].map((link) =>
      createAirportLink(link, "America/New_York", link.code === "lga-bus" ? mtaFares : undefined)
    ),
  });
  return [{
    code: "dc",
    name: "Washington, DC",
    country: "US",
    town: "washington-dc-us",
    agencies: [
      ...createWmata({ url: settings.WMATA_API_URL, key: settings.WMATA_API_KEY }, "dc", parts),
      ...fromCatalog("dc"),
    ],
    local: { ...dcLocal, names: dcNames },
    ...surroundingsOf("dc"),
  }, {
    code: "nyc",
    name: "New York City",
    country: "US",
    town: "new-york-city-ny-us",
    agencies: [
      createMtaSubway(mta, parts),
      ...createMtaRailroads(mta, "nyc", parts),
      ...fromCatalog("nyc"),
      ...createMtaBuses(buses, "nyc", parts),
    ],
    local: { ...nycLocal, names: nycNames },
    ...surroundingsOf("nyc"),
  }];
}

/** One with the code or the zip of a built-in network takes its place, and its fares. */
function withAdded(builtIn: readonly Agency[], added: readonly Agency[]): Agency[] {
  const isSame = (own: Agency, other: Agency): boolean =>
    own.isLoadedLast === true &&
    (own.code === other.code || own.caches[0].url === other.caches[0].url);
  return [
    ...builtIn.filter((own) => !added.some((other) => isSame(own, other))),
    ...added.map((other) => ({
      ...other,
      fares: builtIn.find((own) => isSame(own, other))?.fares === mtaFares ? mtaFares : other.fares,
    })),
  ];
}
