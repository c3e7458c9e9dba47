import railroads from "../../../data/agencies/mta-railroads.json" with { type: "json" };
import type { Agency, AgencyParts } from "../../city/agency.ts";
import { placeNotice } from "../../realtime/alert-selectors.ts";
import type { FeedNotice } from "../../realtime/alerts.ts";
import type { StopTimeUpdate } from "../../realtime/message-types.ts";
import { realtimeReader } from "../../realtime/message.ts";
import type { Notice } from "../../realtime/notices.ts";
import { type TripUpdatesDecoder, tripUpdatesDecoder } from "../../realtime/trip-updates.ts";
import type { Network } from "../../timetable/network.ts";
import { createGtfsAgency } from "../gtfs/agency.ts";
import type { SharedFeeds } from "../gtfs/shared-feeds.ts";
import { decodeMercuryAlerts } from "../mta/mercury.ts";

/** The LIRR and Metro-North. Their zips lie beside the subway's. */
export function createMtaRailroads(
  urls: { api: string; timetable: string },
  city: string,
  parts: AgencyParts & { sharedFeeds: SharedFeeds },
): Agency[] {
  return railroads.map(({ code, name, aliases, zip, namesTripsByNumber }) => {
    const config = {
      code,
      name,
      gtfsUrl: new URL(zip, urls.timetable).href,
      // The slash in these paths must stay encoded.
      tripUpdatesUrl: `${urls.api}/${code}%2Fgtfs-${code}`,
      alertsUrl: `${urls.api}/camsys%2F${code}-alerts`,
    };
    const agency = createGtfsAgency(config, { city, isFirst: false }, parts, {
      decodeTrips: railroadTripsDecoder(namesTripsByNumber),
      decodeAlerts: decodeMercuryAlerts,
      placeNotice: placeRailroadNotice,
    });
    return { ...agency, aliases, modes: ["rail"] };
  });
}

const readEntities = realtimeReader({
  RailroadStopTimeUpdate: {
    fields: { track: { id: 1, type: "string" }, trainStatus: { id: 2, type: "string" } },
  },
  railroadStop: { id: 1005, type: "RailroadStopTimeUpdate", extend: "StopTimeUpdate" },
});

interface RailroadStop extends StopTimeUpdate {
  ".railroadStop"?: { track: string; trainStatus: string } | null;
}

/** Metro-North's trip ids match no timetable, but each entity's id is its train's number. */
function railroadTripsDecoder(namesTripsByNumber: boolean): TripUpdatesDecoder {
  return tripUpdatesDecoder(readEntities, {
    update: (update, { id, tripUpdate }) => ({
      ...update,
      shortName: namesTripsByNumber ? id : undefined,
      stops: update.stops.map((stop, index) => {
        const sent: RailroadStop = tripUpdate!.stopTimeUpdate[index];
        const { track, trainStatus } = sent[".railroadStop"] ?? {};
        return { ...stop, track: track || undefined, status: trainStatus || undefined };
      }),
    }),
  });
}

const SOME_PART = /\b(between|at|from|east of|west of|north of|south of)\b|bound\b/i;
const CLOSING =
  /\b(suspended|buses replace|substitute bus|no (train )?service|skip\w*|bypass\w*|closed|not stop)\b/i;

/**
 * The railroads' selectors list the stations that a notice concerns, not those that it closes, and
 * their headlines follow no set forms. So only the suspension of whole lines becomes a closure.
 */
function placeRailroadNotice(notice: FeedNotice, network: Network): Notice | undefined {
  const isWhole = notice.effect === "suspended" && !SOME_PART.test(notice.headline);
  const placed = placeNotice({ ...notice, effect: "none" }, network);
  if (!placed) return undefined;
  const stopsSomething = notice.effect === "suspended" || notice.effect === "part_suspended";
  const closesLines = isWhole && placed.lineIds.length > 0;
  const meaning = {
    closures: closesLines ? [{ lines: placed.lines }] : [],
    isUnclear: !closesLines &&
      (stopsSomething || notice.effect !== "none" && CLOSING.test(notice.headline)),
  };
  const effect = stopsSomething && !closesLines ? "part_suspended" : notice.effect;
  return { ...placed, effect, meaning: () => meaning };
}
