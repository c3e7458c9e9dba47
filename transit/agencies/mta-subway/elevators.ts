import { z } from "zod";
import { calendarDay } from "../../../domain/calendar-day.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import type { TimeZone } from "../../../domain/time-zone.ts";
import { flattened } from "../../../lib/wording.ts";
import { decodeRows, looseText, type Rows } from "../../feeds/json-rows.ts";
import type { UnitOutage } from "../../realtime/outages.ts";
import type { Network } from "../../timetable/network.ts";

const outageRowSchema = z.object({
  equipment: z.string(),
  equipmenttype: z.enum(["EL", "ES"]),
  station: looseText,
  serving: looseText,
  reason: looseText,
  ADA: looseText,
  outagedate: looseText,
  estimatedreturntoservice: looseText,
  isupcomingoutage: looseText,
});

const equipmentSchema = z.object({
  equipmentno: z.string(),
  elevatorsgtfsstopid: looseText,
  linesservedbyelevator: looseText,
  redundant: z.coerce.number().catch(0),
});

export type OutageRow = z.infer<typeof outageRowSchema>;
export type Equipment = ReadonlyMap<string, z.infer<typeof equipmentSchema>>;

export function decodeOutages(body: Uint8Array): Rows<OutageRow> {
  return decodeRows(body, null, outageRowSchema);
}

export function decodeEquipment(body: Uint8Array): Equipment {
  const { rows } = decodeRows(body, null, equipmentSchema);
  if (rows.length === 0) throw new Error("no equipment");
  return new Map(rows.map((unit) => [unit.equipmentno, unit]));
}

/** Joined on the unit's number, never on a name: four stations are called 125 St. */
export function placeOutages(
  rows: OutageRow[],
  equipment: Equipment,
  { zone, stationsById }: Network,
  asOf: number,
): UnitOutage[] {
  const outages = rows.map((row): UnitOutage => {
    const unit = equipment.get(row.equipment);
    const stations = unit?.elevatorsgtfsstopid.split("/").flatMap((id) =>
      stationsById.get(id.trim()) ?? []
    ) ?? [];
    const [start, estimatedEnd] = [row.outagedate, row.estimatedreturntoservice].map((date) =>
      readDate(zone, date)
    );
    const isPlanned = row.isupcomingoutage === "Y" && start !== null;
    const isSoleWay = row.equipmenttype === "EL" && row.ADA !== "N" && !unit?.redundant;
    return {
      id: isPlanned ? `${row.equipment}@${start}` : row.equipment,
      unitName: row.equipment,
      unitType: row.equipmenttype === "EL" ? "ELEVATOR" : "ESCALATOR",
      stationCode: stations[0]?.id ?? "",
      stationName: row.station || (stations[0]?.name ?? "an unknown station"),
      location: flattened(row.serving),
      symptom: flattened(row.reason),
      outSince: start ?? asOf,
      updatedAt: asOf,
      isEstimateADate: false,
      stations,
      period: isPlanned ? { start, end: estimatedEnd } : { start: null, end: null },
      estimatedEnd,
      serves: isSoleWay
        ? {
          lineNames: unit?.linesservedbyelevator.split("/").filter(Boolean) ?? [],
          text: row.serving,
        }
        : undefined,
    };
  });
  return [...new Map(outages.map((unit) => [unit.id, unit])).values()];
}

/** `09/03/2026 06:22:00 AM`, in New York. */
function readDate(zone: TimeZone, text: string): number | null {
  const parts = /^(\d\d?)\/(\d\d?)\/(\d{4}) (\d\d?):(\d\d)(?::(\d\d))? ?([AP])M$/i.exec(text);
  const day = parts ? calendarDay(+parts[3], +parts[1], +parts[2]) : undefined;
  if (!parts || day === undefined) return null;
  const hour = +parts[4] % 12 + (parts[7].toUpperCase() === "P" ? 12 : 0);
  return zone.instantAt(day * DAY + hour * HOUR + +parts[5] * MINUTE + +(parts[6] ?? 0));
}
