import { z } from "zod";
import { MINUTE } from "../../../lib/clock.ts";
import { isAt } from "../../realtime/outages.ts";
import { type Journey, rideCount, transferOf } from "../../routing/journey.ts";
import { likelySchema, toLikely } from "../forecast.ts";
import { incidentSchema, toIncident } from "../incident.ts";
import { type DatedNotice, isAboutLeg, noticesDuring } from "../live/relevant-notices.ts";
import { outageSchema, toOutage } from "../outages.ts";
import { type Option, REASONS } from "./alternatives.ts";
import { noticesOf } from "./conditions.ts";
import { fareSchema, priceOf } from "./fare.ts";
import { legSchema, toLegs } from "./legs.ts";
import { journeyOdds } from "./odds.ts";
import type { Planner } from "./planner.ts";
import { elevatorsOutDuring } from "./step-free.ts";

/** Three itineraries' notices and outages must leave the answer under 30,000 characters. */
const INCIDENT_CHARACTERS = 3000;
const MOST_OUTAGES = 5;
/** The fields of an incident other than its description. */
const INCIDENT_OVERHEAD_CHARACTERS = 350;

export const itinerarySchema = z.object({
  reason: z.enum(REASONS).describe("Why it is offered"),
  departure: z.string(),
  arrival: z.string(),
  likelyArrival: likelySchema.describe(
    "Holds the real arrival 8 times in 10, allowing for a missed change; null without history",
  ),
  durationMinutes: z.int(),
  walkMinutes: z.int(),
  transfers: z.int(),
  legs: z.array(legSchema),
  fare: fareSchema.nullable(),
  fareNote: z.string().nullable().describe("Why there is no fare, or what it assumes"),
  incidents: z.array(incidentSchema).describe("About its rides"),
  moreIncidents: z.int().describe("Lesser ones that are left out; get_incidents has them all"),
  elevatorOutages: z.array(outageSchema).describe("Where the rider boards, changes or leaves"),
  moreOutages: z.int().describe("Those left out; get_elevator_incidents has them all"),
});

export type Itinerary = z.infer<typeof itinerarySchema>;

export async function toItinerary(
  planner: Planner,
  { journey, reason }: Option,
): Promise<Itinerary> {
  const { request } = planner;
  const legs = await toLegs(planner, journey);
  const last = journey.legs.at(-1);
  return {
    reason,
    departure: legs[0].departure,
    arrival: legs.at(-1)!.arrival,
    likelyArrival: toLikely(
      last?.to.station.zone ?? request.contexts[0].provenance.zone,
      journeyOdds(planner, journey)?.arrival,
      journey.arrival - (last?.arrival ?? 0),
    ),
    durationMinutes: Math.ceil((journey.arrival - journey.departure) / MINUTE),
    walkMinutes: Math.ceil(secondsOnFoot(journey) / MINUTE),
    transfers: Math.max(0, rideCount(journey) - 1),
    legs,
    ...await priceOf(request.contexts, journey),
    ...incidentsOn(planner, journey),
    ...outagesOn(planner, journey),
  };
}

function secondsOnFoot({ access, legs, egress, departure, arrival }: Journey): number {
  if (legs.length === 0) return arrival - departure;
  const changes = legs.slice(1).map((leg, index) =>
    leg.from.station === legs[index].to.station ? undefined : transferOf(legs[index], leg)
  );
  return [access, ...changes, egress].reduce((seconds, walk) => seconds + (walk?.seconds ?? 0), 0);
}

function incidentsOn(
  { conditions, request }: Planner,
  { legs, departure, arrival }: Journey,
): Pick<Itinerary, "incidents" | "moreIncidents"> {
  const [{ provenance, now }] = request.contexts;

  const onLines = conditions.flatMap(noticesOf).filter((notice) =>
    legs.some((leg) => isAboutLeg(notice, leg))
  );
  const all = noticesDuring(onLines, { from: departure, to: arrival }, now);
  let characters = 0;
  const shown: DatedNotice[] = [];
  for (const row of all) {
    characters += row.notice.description.length + INCIDENT_OVERHEAD_CHARACTERS;
    if (characters <= INCIDENT_CHARACTERS) shown.push(row);
  }
  const incidents = shown.map((row) => toIncident(provenance.zone, row));
  return { incidents, moreIncidents: all.length - shown.length };
}

function outagesOn(
  { conditions, request }: Planner,
  { legs, departure, arrival }: Journey,
): Pick<Itinerary, "elevatorOutages" | "moreOutages"> {
  const [{ provenance, now }] = request.contexts;
  const onTheWay = conditions.flatMap(({ outages }) => outages?.ok ? outages.value.value : [])
    .filter((unit) =>
      legs.some(({ from, to }) => isAt(unit, from.station) || isAt(unit, to.station))
    );
  const all = elevatorsOutDuring(onTheWay, { from: departure, to: arrival }, now);
  const elevatorOutages = all.slice(0, MOST_OUTAGES).map((unit) => toOutage(provenance.zone, unit));
  return { elevatorOutages, moreOutages: all.length - elevatorOutages.length };
}
