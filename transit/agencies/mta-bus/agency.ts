import buses from "../../../data/agencies/mta-buses.json" with { type: "json" };
import type { Agency } from "../../city/agency.ts";
import { createGtfsAgency, type GtfsParts } from "../gtfs/agency.ts";
import { mtaFares } from "../mta/fares.ts";

export interface MtaBusSettings {
  /** The subway's zip, beside which theirs lie. */
  timetable: string;
  live: string;
  key: string | undefined;
}

/** One for each of the MTA's bus zips. They share their live feeds, which need a key. */
export function createMtaBuses(
  { timetable, live, key }: MtaBusSettings,
  city: string,
  parts: GtfsParts,
): Agency[] {
  const feed = (name: string): string | undefined =>
    key && `${live}/${name}?key=${encodeURIComponent(key)}`;
  return buses.map(({ code, name, zip }) => ({
    ...createGtfsAgency(
      {
        code,
        name,
        gtfsUrl: new URL(zip, timetable).href,
        tripUpdatesUrl: feed("tripUpdates"),
        vehiclePositionsUrl: feed("vehiclePositions"),
        alertsUrl: feed("alerts"),
      },
      { city, isFirst: false },
      parts,
    ),
    modes: ["bus"],
    isLoadedLast: true,
    fares: mtaFares,
    listing: { isLive: key !== undefined, needsKey: key ? undefined : "MTA_BUS_KEY" },
  }));
}
