import type { Agency, AgencyParts } from "../../city/agency.ts";
import type { FoundCity } from "../../city/catalog/city-finder.ts";
import type { FeedCatalog } from "../../city/catalog/feed-catalog.ts";
import { agencyNameOf, type CatalogFeed, type FeedList } from "../../city/catalog/feed-list.ts";
import type { CityDefinition } from "../../city/city.ts";
import { FeedRegistry } from "../../feeds/feed-registry.ts";
import { createGtfsAgency, type GtfsParts, type Seat } from "./agency.ts";
import { SharedFeeds } from "./shared-feeds.ts";

/** An agency by the catalogue's ids for its feeds. */
export interface CatalogEntry {
  code: string;
  name: string;
  timetable: string;
  tripUpdates?: string;
  vehiclePositions?: string;
  alerts?: string;
}

/** Its addresses are looked up only when something is downloaded, so a stored timetable needs no catalogue. */
export function createCatalogAgency(
  entry: CatalogEntry,
  seat: Seat,
  catalog: FeedCatalog,
  parts: GtfsParts,
): Agency {
  const { code, name, timetable, tripUpdates, vehiclePositions, alerts } = entry;
  const urlOf = (id: string | undefined): string | undefined => id && catalog.urlOf(id);
  const agency = createGtfsAgency(
    {
      code,
      name,
      gtfsUrl: catalog.urlOf(timetable),
      tripUpdatesUrl: urlOf(tripUpdates),
      vehiclePositionsUrl: urlOf(vehiclePositions),
      alertsUrl: urlOf(alerts),
    },
    seat,
    { ...parts, download: catalog.downloadFor(timetable) },
  );
  return { ...agency, listing: { ...agency.listing, catalogId: timetable } };
}

export function catalogCity(
  { code, name, country, feeds }: FoundCity,
  list: FeedList,
  catalog: FeedCatalog,
  parts: AgencyParts,
): CityDefinition {
  const own = { ...parts, feeds: new FeedRegistry(parts.clock) };
  const gtfsParts = { ...own, sharedFeeds: new SharedFeeds(own.feeds) };
  const agencies = feeds.map((feed, index) => {
    const entry = {
      code: feed.id,
      name: agencyNameOf(feed, feeds),
      timetable: feed.id,
      ...catalog.liveIdsOf(feed, list),
    };
    return {
      ...createCatalogAgency(entry, { city: code, isFirst: index === 0 }, catalog, gtfsParts),
      aliases: aliasesOf(feed),
      listing: catalog.listingOf(feed, list),
    };
  });
  return { code, name, country, agencies, local: { names: { fillers: [name.split(",")[0]] } } };
}

/** "Bay Area Rapid Transit (BART)" is also each of its parts. */
function aliasesOf({ provider }: CatalogFeed): string[] {
  return provider.split(/[(),]/, 2).map((part) => part.trim()).filter(Boolean);
}
