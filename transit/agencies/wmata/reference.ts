import { z } from "zod";
import local from "../../../data/agencies/wmata.json" with { type: "json" };
import { weekdayOf } from "../../../domain/calendar-day.ts";
import type { TimeZone } from "../../../domain/time-zone.ts";
import type { StationDetails } from "../../city/agency.ts";
import { decodeRows, looseText } from "../../feeds/json-rows.ts";

const stationRowSchema = z.object({
  Code: z.string(),
  Name: z.string(),
  Address: z.object({ Street: looseText, City: looseText, State: looseText, Zip: looseText })
    .optional().catch(undefined),
});

const fareRowSchema = z.object({
  SourceStation: z.string(),
  DestinationStation: z.string(),
  RailFare: z.object({ PeakTime: z.number(), OffPeakTime: z.number() }),
});

/** From `jStations`, by code. Its line fields are years out of date, and are never read. */
export function decodeStationDetails(body: Uint8Array): StationDetails {
  const { rows } = decodeRows(body, "Stations", stationRowSchema);
  return {
    names: new Map(rows.map((row) => [row.Code, row.Name])),
    addresses: new Map(
      rows.flatMap(({ Code, Address: at }) =>
        at ? [[Code, { street: at.Street, city: at.City, state: at.State, zip: at.Zip }]] : []
      ),
    ),
  };
}

/** Keyed by "FROM TO". */
export function decodeFares(body: Uint8Array): ReadonlyMap<string, Fare> {
  return new Map(
    decodeRows(body, "StationToStationInfos", fareRowSchema).rows.map((row) => [
      `${row.SourceStation} ${row.DestinationStation}`,
      { peak: row.RailFare.PeakTime, offPeak: row.RailFare.OffPeakTime, currency: "USD" },
    ]),
  );
}

const SATURDAY = 5;
const { from: PEAK_FROM, to: PEAK_TO } = local.weekdayPeak;

export const PEAK_RULE =
  `WMATA's table gives no hours; its higher fare is taken to apply on weekdays from ${PEAK_FROM} to ${PEAK_TO}, holidays included.`;

export function isPeak(time: number, zone: TimeZone): boolean {
  const clock = zone.format(time).split("T")[1];
  return weekdayOf(zone.dayOf(time)) < SATURDAY && clock >= PEAK_FROM && clock < PEAK_TO;
}

export interface Fare {
  peak: number;
  offPeak: number;
  currency: string;
}
