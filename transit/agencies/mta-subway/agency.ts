import { ok } from "../../../domain/result.ts";
import { DAY, HOUR } from "../../../lib/clock.ts";
import { Latest, perPair, perValue } from "../../../lib/memo.ts";
import { listed } from "../../../lib/wording.ts";
import type { Agency, AgencyParts, Read, ReadRequest } from "../../city/agency.ts";
import {
  ageOf,
  type CachePolicy,
  type Decode,
  derived,
  derivedInTurns,
  type Feed,
  LIVE,
  REFERENCE,
} from "../../feeds/feed.ts";
import type { Directory } from "../../places/directory.ts";
import type { AlertFeed } from "../../realtime/alerts.ts";
import { refuseIfFrozen } from "../../realtime/live-feed.ts";
import type { UnitOutage } from "../../realtime/outages.ts";
import { steadied } from "../../realtime/thin-polls.ts";
import type { TripUpdateFeed } from "../../realtime/trip-updates.ts";
import type { Network } from "../../timetable/network.ts";
import { TimetableCache } from "../../timetable/renewal/timetable-cache.ts";
import { mtaFares } from "../mta/fares.ts";
import { decodeMercuryAlerts, type MercuryNotice } from "../mta/mercury.ts";
import { subwayAccess } from "./access.ts";
import { placeSubwayNotice } from "./alerts.ts";
import { subwayDialect } from "./dialect.ts";
import { decodeEquipment, decodeOutages, placeOutages } from "./elevators.ts";
import { subwayLines, TRIP_FEEDS } from "./lines.ts";
import { decodeStationList, subwaySignage } from "./station-list.ts";
import { subwayTracking } from "./tracking.ts";
import { decodeTripFeed, placeTrips } from "./trip-feed.ts";

export const BUNDLED_NETWORK = new URL("../../../data/nyc-network.bin", import.meta.url);

const SUPPLEMENT_RENEWAL_SECONDS = 3 * HOUR;
/** It holds a week of changes from the day that it is made; an older copy has too few left. */
const SUPPLEMENT_REACH_SECONDS = 7 * DAY;
const OLDEST_SUPPLEMENT_MS = DAY * 1000;

/** Expresses and shuttles, whose ids are on no sign. */
const UNSIGNED_LINES = /^(.X|GS|FS|H)$/;

export interface MtaUrls {
  api: string;
  timetable: string;
  stations: string;
}

export function createMtaSubway(urls: MtaUrls, parts: AgencyParts): Agency {
  const { download, feeds } = parts;
  const cache = feeds.watch(
    new TimetableCache({
      storeKey: "nyc",
      name: "the MTA's timetable",
      url: urls.timetable,
      download,
      dialect: subwayDialect,
      bundled: BUNDLED_NETWORK,
    }, parts),
  );
  const supplemented = feeds.watch(
    new TimetableCache({
      storeKey: "nyc-supplemented",
      name: "the MTA's supplemented timetable",
      url: new URL("gtfs_supplemented.zip", urls.timetable).href,
      download,
      dialect: subwayDialect,
      renewAfterSeconds: SUPPLEMENT_RENEWAL_SECONDS,
    }, parts),
  );
  const feed = <T>(
    name: string,
    url: string,
    policy: CachePolicy,
    decode: Decode<T>,
  ): Feed<T> =>
    feeds.add({ name: `the MTA's ${name}`, policy, decode, fetch: () => download({ url }) });

  // The slash in these paths must stay encoded.
  const tripFeeds = TRIP_FEEDS.map((about) => ({
    ...about,
    feed: feed(
      `feed for the ${listed(about.lineIds.filter((id) => !UNSIGNED_LINES.test(id)))}`,
      `${urls.api}/nyct%2F${about.path}`,
      LIVE,
      steadied(decodeTripFeed),
    ),
    linesIn: perValue(({ linesById }: Network) =>
      about.lineIds.flatMap((id) => linesById.get(id) ?? [])
    ),
    place: perPair((decoded: TripUpdateFeed, network: Network) =>
      placeTrips(decoded, network, about.listsAheadSeconds)
    ),
  }));
  const alerts = feed(
    "alerts feed",
    `${urls.api}/camsys%2Fsubway-alerts`,
    LIVE,
    decodeMercuryAlerts,
  );
  const outages = feed("elevator feed", `${urls.api}/nyct%2Fnyct_ene.json`, LIVE, decodeOutages);
  const equipment = feed(
    "equipment list",
    `${urls.api}/nyct%2Fnyct_ene_equipments.json`,
    REFERENCE,
    decodeEquipment,
  );
  const stationList = feed("station list", urls.stations, REFERENCE, decodeStationList);
  const placedOutages = new Latest<UnitOutage[]>();
  const noticesOf = perPair(({ notices }: AlertFeed<MercuryNotice>, directory: Directory) =>
    notices.map((notice) => placeSubwayNotice(notice, directory))
  );

  async function unitOutages(
    { directory: { network }, work, now }: ReadRequest,
  ): Read<UnitOutage[]> {
    const [reading, units] = await Promise.all([outages.read(work), equipment.read(work)]);
    if (!reading.ok) return reading;
    // Without the join, no station could be told that it has an outage.
    if (!units.ok) return units;
    const asOf = now - ageOf(reading.value, now);
    return derived(reading, ({ rows }) =>
      placedOutages.of(
        [rows, units.value.value, network],
        () => placeOutages(rows, units.value.value, network, asOf),
      ));
  }

  return {
    code: "subway",
    name: "the MTA",
    lineKnowledge: subwayLines,
    elevators: { outages: unitOutages },
    modes: ["subway"],
    fares: mtaFares,
    listing: { catalogId: "mdb-516", isLive: true },
    caches: [cache, supplemented],
    liveReachSeconds: HOUR,
    announcesFutureWork: true,
    timetable: (work) => cache.network(work),
    currentTimetable: (work) => cache.current(work),
    amendedTimetable(time, now) {
      if (time < now - HOUR || time > now + SUPPLEMENT_REACH_SECONDS) return undefined;
      const network = supplemented.networkIfReady();
      const age = parts.clock() - Date.parse(supplemented.state.lastSuccess ?? "");
      const isOfUse = network?.calendar.covers(network.zone.dayOf(time)) &&
        age < OLDEST_SUPPLEMENT_MS;
      return isOfUse ? network : undefined;
    },
    liveTrips({ directory: { network }, now, work }, lines, withVisitors) {
      const own = tripFeeds.filter(({ lineIds }) => lines.some(({ id }) => lineIds.includes(id)));
      const mayHaveVisitors = withVisitors && own.some(({ sharesTracks }) => sharesTracks);
      const wanted = tripFeeds.filter((one) =>
        own.includes(one) || mayHaveVisitors && one.sharesTracks
      );
      return Promise.all(wanted.map(async ({ linesIn, feed, place }) => ({
        lines: linesIn(network),
        reading: await derivedInTurns(
          refuseIfFrozen(await feed.read(work), now),
          (decoded) => place(decoded, network),
        ),
      })));
    },
    tracking: subwayTracking(tripFeeds),
    notices: async ({ directory, work }) =>
      derived(await alerts.read(work), (decoded) => noticesOf(decoded, directory)),
    signage: async ({ directory, work }) =>
      subwaySignage(await stationList.readIfHealthy(work), directory),
    async access({ directory, work }) {
      const list = await stationList.read(work);
      return list.ok ? ok(subwayAccess(list.value.value, directory)) : list;
    },
  };
}
