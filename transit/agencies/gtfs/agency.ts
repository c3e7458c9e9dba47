import { notFound, unavailable } from "../../../domain/errors.ts";
import { either } from "../../../domain/message.ts";
import { ok } from "../../../domain/result.ts";
import { epochSeconds } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { once, perPair, perValue } from "../../../lib/memo.ts";
import { ACCESS_FROM_TIMETABLE } from "../../city/access.ts";
import type { Agency, AgencyParts } from "../../city/agency.ts";
import { compassHeading, timetableSignage } from "../../city/signage.ts";
import { type Decode, derived } from "../../feeds/feed.ts";
import type { Directory } from "../../places/directory.ts";
import { placeNotice } from "../../realtime/alert-selectors.ts";
import { type AlertFeed, decodeAlertFeed, type FeedNotice } from "../../realtime/alerts.ts";
import { liveTripsFrom } from "../../realtime/live-feed.ts";
import type { Notice } from "../../realtime/notices.ts";
import { standardTracking } from "../../realtime/tracking.ts";
import { decodeTripUpdates, type TripUpdatesDecoder } from "../../realtime/trip-updates.ts";
import { decodePositions } from "../../realtime/vehicle-reports.ts";
import { priceByTimetable } from "../../timetable/fares/price.ts";
import { modeOf } from "../../timetable/modes.ts";
import type { Network } from "../../timetable/network.ts";
import { TimetableCache } from "../../timetable/renewal/timetable-cache.ts";
import type { GtfsAgencyConfig } from "./cities-file.ts";
import type { SharedFeed, SharedFeeds } from "./shared-feeds.ts";

/** Where an agency stands in its city. */
export interface Seat {
  city: string;
  isFirst: boolean;
}

/** For an agency that is standard but for its extensions, or how it words its notices. */
export interface Quirks {
  decodeTrips?: TripUpdatesDecoder;
  decodeAlerts?(body: Uint8Array): AlertFeed;
  placeNotice?(notice: FeedNotice, directory: Directory): Notice | undefined;
}

const knowsAccess = perValue(({ stations }: Network) =>
  stations.some((station) => ACCESS_FROM_TIMETABLE.isBuiltStepFree(station) !== null)
);

/** Any agency that publishes standard GTFS, with or without GTFS-Realtime. */
export function createGtfsAgency(
  config: GtfsAgencyConfig,
  { city, isFirst }: Seat,
  parts: GtfsParts,
  quirks: Quirks = {},
): Agency {
  const { code, name, headers, routeTypes } = config;
  const cache = parts.feeds.watch(
    new TimetableCache({
      storeKey: code === city ? city : `${city}:${code}`,
      name: `the timetable for ${name}`,
      url: config.gtfsUrl,
      headers,
      download: parts.download,
      dialect: {
        routeTypes,
        idPrefix: isFirst ? undefined : `${code}:`,
        keepsShapes: Boolean(config.vehiclePositionsUrl && !config.tripUpdatesUrl),
      },
    }, parts),
  );
  const feed = <T>(
    kind: string,
    url: string | undefined,
    decode: Decode<T>,
  ): SharedFeed<T> | undefined =>
    url === undefined
      ? undefined
      : parts.sharedFeeds.of({ kind, owner: name, url, headers, decode, download: parts.download });
  const decodeAlerts = (body: Uint8Array): AlertFeed =>
    decodeAlertFeed(
      body,
      epochSeconds(parts.transitClock),
      config.alertsUrl === config.tripUpdatesUrl,
    );
  const decodeTrips = quirks.decodeTrips ?? decodeTripUpdates;
  const updates = feed("live", config.tripUpdatesUrl, decodeTrips);
  const positions = config.vehiclePositionsUrl === config.tripUpdatesUrl
    ? undefined
    : feed("positions", config.vehiclePositionsUrl, decodePositions);
  const alerts = feed("alerts", config.alertsUrl, quirks.decodeAlerts ?? decodeAlerts);
  const coversMore = ({ isShared }: SharedFeed<unknown>): boolean =>
    isShared || routeTypes !== undefined;
  const liveTrips = once(() =>
    updates && liveTripsFrom(updates.feed, { isComplete: false, coversMore: coversMore(updates) })
  );
  const place = quirks.placeNotice ??
    ((notice, directory) =>
      placeNotice(notice, directory, {
        coversMore: coversMore(alerts!),
        isShared: alerts!.isShared,
      }));
  const noticesOf = perPair(({ notices }: AlertFeed, directory: Directory) =>
    notices.flatMap((notice) => place(notice, directory) ?? [])
  );
  const signage = timetableSignage(compassHeading);

  return {
    code,
    name,
    modes: routeTypes && unique(routeTypes.map(modeOf)),
    lineKnowledge: {},
    listing: { isLive: config.tripUpdatesUrl !== undefined },
    caches: [cache],

    fares: { price: (legs) => priceByTimetable(legs, name) },

    announcesFutureWork: true,
    timetable: (work) => cache.network(work),
    currentTimetable: (work) => cache.current(work),
    signage: () => Promise.resolve(signage),
    liveTrips: async ({ directory: { network }, now, work }) => [{
      lines: network.lines,
      reading: await liveTrips()?.(network, now, work) ??
        unavailable(
          either(
            `No live feed is configured for ${name}.`,
            `Headway has no live times for ${name}.`,
          ),
        ),
    }],
    tracking: standardTracking({
      updates: updates?.feed,
      positions: positions?.feed,
      decode: decodeTrips,
      options: () => ({ isComplete: false, coversMore: !updates || coversMore(updates) }),
    }),
    async notices({ directory, work }) {
      if (!alerts) {
        return notFound(
          either(
            `No alerts feed is configured for ${name}, so its incidents are unknown.`,
            `Headway has no notices from ${name}, so its delays and closures are unknown.`,
          ),
        );
      }
      return derived(
        await alerts.feed.read(work),
        (decoded) => noticesOf(decoded, directory),
      );
    },
    access: ({ directory }) =>
      Promise.resolve(
        knowsAccess(directory.network)
          ? ok(ACCESS_FROM_TIMETABLE)
          : notFound(`The timetable for ${name} does not say which stations are step-free.`),
      ),
  };
}

export type GtfsParts = AgencyParts & { sharedFeeds: SharedFeeds };
