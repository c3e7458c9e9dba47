import railroads from "../../../data/agencies/mta-railroads.json" with { type: "json" };
import type { Agency } from "../../city/agency.ts";
import type { Directory } from "../../places/directory.ts";
import { placeNotice } from "../../realtime/alert-selectors.ts";
import type { FeedNotice } from "../../realtime/alerts.ts";
import type { StopTimeUpdate } from "../../realtime/message-types.ts";
import { realtimeReader } from "../../realtime/message.ts";
import type { Notice } from "../../realtime/notices.ts";
import { tripUpdatesDecoder } from "../../realtime/trip-updates.ts";
import { createGtfsAgency, type GtfsParts } from "../gtfs/agency.ts";
import { decodeMercuryAlerts } from "../mta/mercury.ts";

/** The LIRR and Metro-North. Their zips lie beside the subway's. */
export function createMtaRailroads(
  urls: { api: string; timetable: string },
  city: string,
  parts: GtfsParts,
): Agency[] {
  return railroads.map(({ code, name, aliases, zip, meets }) => {
    const config = {
      code,
      name,
      gtfsUrl: new URL(zip, urls.timetable).href,
      // The slash in these paths must stay encoded.
      tripUpdatesUrl: `${urls.api}/${code}%2Fgtfs-${code}`,
      alertsUrl: `${urls.api}/camsys%2F${code}-alerts`,
    };
    const agency = createGtfsAgency(config, { city, isFirst: false }, parts, {
      decodeTrips: decodeRailroadTrips,
      decodeAlerts: decodeMercuryAlerts,
      placeNotice: placeRailroadNotice,
    });
    return { ...agency, aliases, modes: ["rail"], meets: new Map(Object.entries(meets)) };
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

/** An entity's id holds its train's number: "8855", "6019_2026-06-20_T" or "GO201_26_6019_2_T". */
const TRAIN_NUMBER = /^(?:GO\d+_\d+_)?([^_]+)/;

/** Trip ids change with each timetable, and Metro-North's match none, so trains also go by number. */
const decodeRailroadTrips = tripUpdatesDecoder(readEntities, {
  update: (update, { id, tripUpdate }) => ({
    ...update,
    shortName: TRAIN_NUMBER.exec(id)?.[1],
    listsEveryStop: true,
    stops: update.stops.map((stop, index) => {
      const sent: RailroadStop = tripUpdate!.stopTimeUpdate[index];
      const { track, trainStatus } = sent[".railroadStop"] ?? {};
      return { ...stop, track: track || undefined, status: trainStatus || undefined };
    }),
  }),
});

const SOME_PART = /\b(between|at|from|east of|west of|north of|south of)\b|bound\b/i;
const CLOSING =
  /\b(suspended|buses replace|substitute bus|no (train )?service|skip\w*|bypass\w*|closed|not stop)\b/i;

/**
 * The railroads' selectors list the stations that a notice concerns, not those that it closes, so only
 * its words close anything. Their timetables hold the buses that replace trains, which stay rideable.
 */
function placeRailroadNotice(notice: FeedNotice, directory: Directory): Notice | undefined {
  const placed = placeNotice({ ...notice, effect: "none" }, directory);
  if (!placed) return undefined;
  const stopsSomething = notice.effect === "suspended" || notice.effect === "part_suspended";
  const closesLines = notice.effect === "suspended" && !SOME_PART.test(notice.headline) &&
    placed.lineIds.length > 0;
  const worded = /\bbus/i.test(notice.headline) ? [] : placed.meaning().closures;
  const closures = closesLines ? [{ lines: placed.lines }] : worded;
  const meaning = {
    closures,
    isUnclear: closures.length === 0 &&
      (stopsSomething || notice.effect !== "none" && CLOSING.test(notice.headline)),
  };
  const effect = stopsSomething && !closesLines ? "part_suspended" : notice.effect;
  return { ...placed, effect, meaning: () => meaning };
}
