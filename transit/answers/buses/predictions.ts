import { followedBy } from "../../../domain/errors.ts";
import { either, say } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { ageOf } from "../../feeds/feed.ts";
import type { BusContext } from "./bus-context.ts";
import type { BusPredictions } from "./schemas.ts";

export async function busPredictions(
  { city, agency, buses, provenance, work }: BusContext,
  stop: string,
): Promise<Result<BusPredictions>> {
  const reading = await buses.predictions(stop.replace(/^\s*(stop)?[\s#]*/i, "").trim(), work);
  if (!reading.ok) {
    const { error } = reading;
    if (error.kind !== "invalid" && error.kind !== "not_found") return reading;
    return followedBy(
      error,
      say`Use the number on the stop's sign, or ${
        either("get_bus_stops", "the list of bus stops")
      }.`,
    );
  }
  const { stopId, stopName, predictions: listed } = provenance.use(reading.value);
  const elapsed = Math.floor(ageOf(reading.value, provenance.now) / MINUTE);
  const predictions = listed.filter(({ minutes }) => minutes >= elapsed).map((bus) => ({
    route: bus.routeId,
    direction: bus.direction,
    minutesAway: bus.minutes - elapsed,
    vehicleId: bus.vehicleId,
    tripId: bus.tripId,
  })).sort((a, b) => a.minutesAway - b.minutesAway);
  if (predictions.length === 0) {
    provenance.warn("service", `${agency.name} predicts no buses at this stop just now.`);
  }
  return ok({ city: city.code, stopId, stopName, predictions, ...provenance.fields });
}
