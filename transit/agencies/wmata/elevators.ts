import { z } from "zod";
import { flattened } from "../../../lib/wording.ts";
import { type Access, ACCESS_FROM_TIMETABLE } from "../../city/access.ts";
import { looseText } from "../../feeds/json-rows.ts";
import { isAt, type UnitOutage } from "../../realtime/outages.ts";
import type { Network } from "../../timetable/network.ts";

/** WMATA writes an estimate that is only a date as that day's last second. */
const DATE_ONLY = /T23:59:59$/;
const OFF_THE_WAY = /garage|parking/i;

export const outageRowSchema = z.object({
  UnitName: z.string(),
  UnitType: z.enum(["ELEVATOR", "ESCALATOR"]),
  StationCode: looseText,
  StationName: looseText,
  LocationDescription: looseText,
  SymptomDescription: looseText,
  DateOutOfServ: looseText,
  DateUpdated: looseText,
  EstimatedReturnToService: looseText,
});

export function placeOutages(
  rows: z.infer<typeof outageRowSchema>[],
  { zone, stationsById }: Network,
  now: number,
): UnitOutage[] {
  // A unit can be listed twice, and an elevator and an escalator can share a name.
  const byUnit = new Map(
    rows.map((row) => [`${row.UnitType} ${row.UnitName}`, row]),
  );
  const units = [...byUnit.values()];
  const byName = Map.groupBy(units, (row) => row.UnitName);
  return units.map((row) => {
    const isNameShared = byName.get(row.UnitName)!.length > 1;
    const station = stationsById.get(row.StationCode);
    const updated = zone.parse(row.DateUpdated) ?? now;
    const estimatedEnd = zone.parse(row.EstimatedReturnToService) ?? null;
    const isOnTheWay = row.UnitType === "ELEVATOR" && !OFF_THE_WAY.test(row.LocationDescription);
    return {
      id: isNameShared ? `${row.UnitName}-${row.UnitType}` : row.UnitName,
      unitName: row.UnitName,
      unitType: row.UnitType,
      stationCode: row.StationCode,
      stationName: flattened(row.StationName) ||
        (station?.name ?? `unknown station ${row.StationCode}`),
      location: flattened(row.LocationDescription),
      symptom: flattened(row.SymptomDescription),
      outSince: zone.parse(row.DateOutOfServ) ?? updated,
      updatedAt: updated,
      isEstimateADate: DATE_ONLY.test(row.EstimatedReturnToService),
      stations: station ? [station] : [],
      period: { start: null, end: null },
      estimatedEnd,
      serves: isOnTheWay ? { lineNames: [], text: row.LocationDescription } : undefined,
    };
  });
}

/** Some stations have a bank of elevators and some have one, and no WMATA feed says which. */
export const wmataAccess: Access = {
  isBuiltStepFree: ACCESS_FROM_TIMETABLE.isBuiltStepFree,
  platform(platform, line, direction, outages) {
    if (ACCESS_FROM_TIMETABLE.platform(platform, line, direction, outages) === "no") return "no";
    return outages.some((outage) => outage.serves && isAt(outage, platform.station))
      ? "doubtful"
      : "yes";
  },
};
