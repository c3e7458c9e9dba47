import { epochSeconds } from "../../../lib/clock.ts";
import { notFound } from "../../../domain/errors.ts";
import type { Result } from "../../../domain/result.ts";
import type { Work } from "../../../domain/work.ts";
import type { Buses } from "../../city/agency.ts";
import { Provenance } from "../provenance.ts";
import type { CityAgency, Transit } from "../transit.ts";

export const DEFAULT_BUS_ROWS = 100;

/** One question about buses. It loads no timetable. */
export interface BusContext extends CityAgency {
  transit: Transit;
  buses: Buses;
  provenance: Provenance;
  work: Work;
}

/** These questions name no city, so they go to the one that has buses. */
export async function askBuses<T>(
  transit: Transit,
  work: Work,
  answer: (context: BusContext) => Promise<Result<T>>,
): Promise<Result<T>> {
  const found = transit.agencyWith("buses");
  const buses = found?.agency.buses;
  if (!found || !buses) return notFound("No city here has bus data.");
  const provenance = new Provenance(buses.zone, epochSeconds(transit.clock));
  return await answer({ ...found, transit, buses, provenance, work });
}
