import type { Settings } from "./config.ts";
import inCatalog from "./data/agencies/in-catalog.json" with { type: "json" };
import dcLocal from "./data/cities/dc.json" with { type: "json" };
import nycLocal from "./data/cities/nyc.json" with { type: "json" };
import dcNames from "./data/station-names/dc.json" with { type: "json" };
import nycNames from "./data/station-names/nyc.json" with { type: "json" };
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
  for (const { code, name = code, agencies } of settings.cities) {
    const builtIn = cities.find((city) => city.code === code);
    const added = agencies.map((config, index) =>
      createGtfsAgency(config, { city: code, isFirst: !builtIn && index === 0 }, gtfsParts)
    );
    if (builtIn) builtIn.agencies = withAdded(builtIn.agencies, added);
    else cities.push({ code, name, agencies: added, local: { names: { fillers: [name, code] } } });
  }
  const geocoder = settings.GEOCODER_URL
    ? new Geocoder(settings.GEOCODER_URL, settings.GEOCODER_PER_SECOND, parts.download, parts.clock)
    : undefined;
  return new Cities(cities.map((definition) => new City({ ...definition, geocoder })), {
    clock: parts.clock,
    memoryBytes: settings.CITY_MEMORY_MB * 1e6,
    catalog,
    create: (found, list, catalog) =>
      new City({ ...catalogCity(found, list, catalog, parts), geocoder }),
  });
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
