import { TimeZone } from "../../../domain/time-zone.ts";
import type { Point } from "../../../lib/geography.ts";
import { flattened } from "../../../lib/wording.ts";
import type { GtfsArchive } from "./archive.ts";
import type { OtherNames } from "./read-translations.ts";

export const PLATFORM = "0";
export const ENTRANCE = "2";
export const BOARDING_AREA = "4";

export interface GtfsStop extends Point {
  id: string;
  name: string;
  otherNames: string[];
  parentId: string;
  locationType: string;
  stepFree: boolean | undefined;
  signCode: string | undefined;
  track: string | undefined;
  timeZone: string | undefined;
  zoneId: string;
}

const WHEELCHAIR_BOARDING = new Map([["1", true], ["2", false]]);

export async function readStops(archive: GtfsArchive, otherNames: OtherNames): Promise<GtfsStop[]> {
  const stops: GtfsStop[] = [];
  await archive.eachRow("stops.txt", ["stop_id", "stop_name", "stop_lat", "stop_lon"], (row) => {
    const name = flattened(row("stop_name")) || row("stop_id");
    stops.push({
      id: row("stop_id"),
      name,
      otherNames: otherNames("stops", row("stop_id"), [name]),
      lat: parseFloat(row("stop_lat")),
      lon: parseFloat(row("stop_lon")),
      parentId: row("parent_station"),
      locationType: row("location_type") || PLATFORM,
      stepFree: WHEELCHAIR_BOARDING.get(row("wheelchair_boarding")),
      signCode: row("stop_code") || undefined,
      track: row("platform_code") || undefined,
      timeZone: row("stop_timezone") || undefined,
      zoneId: row("zone_id"),
    });
  });
  for (const [name, inZone] of Map.groupBy(stops, ({ timeZone }) => timeZone)) {
    if (name && !TimeZone.exists(name)) { for (const stop of inZone) stop.timeZone = undefined; }
  }
  return stops;
}
