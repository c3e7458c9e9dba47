import { z } from "zod";
import type { TimeZone } from "../../domain/time-zone.ts";
import type { Agency, ReadRequest } from "../city/agency.ts";
import type { City } from "../city/city.ts";
import type { TripInstance } from "../realtime/trip-instances.ts";
import type { TransitLeg } from "../routing/journey.ts";

/** Holds the real time 8 times in 10. In epoch seconds. */
export interface LikelyTime {
  from: number;
  expected: number;
  to: number;
}

export interface PlannedRide {
  leg: TransitLeg;
  /** The same ride on the line's next vehicles. */
  later: TransitLeg[];
  /** Needed since the ride before. Undefined where there is no change to make. */
  changeSeconds: number | undefined;
}

export interface JourneyOdds {
  /** For each ride that is changed onto, the chance of making it, from 0 to 1. */
  chances: (number | undefined)[];
  /** At the end of the last ride, allowing for missed changes. */
  arrival: LikelyTime | undefined;
}

/** What the past says of the vehicles in one answer. */
export interface Forecast {
  arrival(trip: TripInstance, position: number): LikelyTime | undefined;
  journey(rides: readonly PlannedRide[]): JourneyOdds;
}

export interface ForecastRequest extends ReadRequest {
  city: City;
  agency: Agency;
}

export interface Forecaster {
  /** Undefined while none of these agencies has enough history at hand. It waits for no download. */
  forecastFor(requests: readonly ForecastRequest[]): Promise<Forecast | undefined>;
}

export const likelySchema = z.object({ from: z.string(), expected: z.string(), to: z.string() })
  .nullable()
  .describe(
    "Holds the real arrival 8 times in 10, going by how vehicles really ran; null without 10 days of history",
  );

export function toLikely(
  zone: TimeZone,
  likely: LikelyTime | undefined,
  laterBy = 0,
): z.infer<typeof likelySchema> {
  if (!likely) return null;
  const format = (time: number): string => zone.format(Math.round(time + laterBy));
  return { from: format(likely.from), expected: format(likely.expected), to: format(likely.to) };
}
