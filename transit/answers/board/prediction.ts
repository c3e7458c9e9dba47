import { z } from "zod";
import { MINUTE } from "../../../lib/clock.ts";
import { toMinutes } from "../../../lib/statistics.ts";
import type { Sign } from "../../city/signage.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import { timekeepingOf } from "../../realtime/trip-instances.ts";
import { type Forecast, likelySchema, toLikely } from "../forecast.ts";
import type { QuestionContext } from "../question-context.ts";
import { tripRefOf, tripRefSchema } from "../trip/trip-ref.ts";
import { vehicleSchema } from "../vehicle-words.ts";
import { timeShown } from "./arrivals.ts";

export const predictionSchema = z.object({
  line: z.string(),
  destination: z.string(),
  minutesAway: z.int().nullable(),
  arrivalTime: z.string().nullable(),
  arrivalStatus: z.enum(["ARRIVING", "BOARDING", "DELAYED", "SCHEDULED"])
    .describe("SCHEDULED is any wait in minutes; see tracked for whether it is live"),
  cars: z.string().nullable(),
  direction: z.string().nullable(),
  track: z.string().nullable(),
  stopId: z.string(),
  directionLabel: z.string().nullable(),
  tracked: z.boolean().describe("False for a train not yet under way, or from the timetable"),
  headsign: z.string().nullable().describe(
    "What the vehicle's sign says, where the agency gives it",
  ),
  agencyStatus: z.string().nullable().describe(
    "The agency's own word, such as Late, where it gives one",
  ),
  vehicle: vehicleSchema,
  agency: z.string(),
  scheduledTime: z.string().nullable().describe("Null where riders go by no timetable"),
  delayMinutes: z.number().nullable().describe("Null when it is not known, which is not on time"),
  trainNumber: z.string().nullable(),
  tripRef: tripRefSchema,
  likely: likelySchema,
});

export type Prediction = z.infer<typeof predictionSchema>;

export function toPrediction(
  context: QuestionContext,
  arrival: Arrival,
  sign: Sign,
  forecast: Forecast | undefined,
): Prediction {
  const { agency, now } = context;
  const { call } = arrival;
  const { scheduled, delaySeconds, trainNumber } = call
    ? timekeepingOf(call.trip, call.position)
    : {};
  const time = timeShown(arrival, now);
  const minutesAway = time === null
    ? null
    : arrival.minutes ?? Math.max(0, Math.floor((time - now) / MINUTE));
  return {
    line: arrival.line.id,
    destination: arrival.destinationName,
    minutesAway,
    arrivalTime: time === null ? null : arrival.station.zone.format(time),
    arrivalStatus: arrival.status ?? (minutesAway === 0 ? "ARRIVING" : "SCHEDULED"),
    cars: arrival.cars,
    direction: sign.direction,
    track: arrival.track,
    stopId: arrival.stopId,
    directionLabel: sign.label,
    tracked: arrival.tracked,
    headsign: arrival.headsign ?? null,
    agencyStatus: arrival.agencyStatus ?? null,
    vehicle: arrival.line.mode,
    agency: agency.code,
    scheduledTime: scheduled === undefined ? null : arrival.station.zone.format(scheduled),
    delayMinutes: toMinutes(delaySeconds ?? null),
    trainNumber: trainNumber ?? null,
    tripRef: call ? tripRefOf(context, call.trip) : null,
    likely: toLikely(arrival.station.zone, call && forecast?.arrival(call.trip, call.position)),
  };
}
