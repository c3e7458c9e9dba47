import { z } from "zod";
import { MINUTE } from "../../domain/clock.ts";
import { unique } from "../../domain/collections.ts";
import type { Fare, Scene } from "../city.ts";
import { dated, incidentSchema, isAboutLines, type Notice, toIncident } from "../incidents.ts";
import { isAt, outageSchema, type UnitOutage } from "../outages.ts";
import { overlaps } from "../periods.ts";
import type { Station } from "../timetable/network.ts";
import type { Hop, Journey } from "./raptor.ts";
import { arrivalOf, departureOf } from "./router.ts";
import { elevatorsOutDuring } from "./step-free.ts";

/** Three itineraries' notices and outages must leave the answer under 30,000 characters. */
const [INCIDENT_CHARACTERS, MOST_OUTAGES] = [3500, 6];

export const placeSchema = z.object({ id: z.string(), name: z.string() });

const legSchema = z.object({
  mode: z.enum(["ride", "walk"]),
  line: z.string().nullable(),
  headsign: z.string().nullable(),
  from: placeSchema,
  to: placeSchema,
  departure: z.string(),
  arrival: z.string(),
  stops: z.int(),
  tracked: z.boolean().describe("True for a train that is under way now"),
});

export const itinerarySchema = z.object({
  departure: z.string(),
  arrival: z.string(),
  durationMinutes: z.int(),
  transfers: z.int(),
  legs: z.array(legSchema),
  fare: z.object({ peak: z.number(), offPeak: z.number(), currency: z.string() }).nullable(),
  incidents: z.array(incidentSchema).describe("On its lines while it is ridden"),
  elevatorOutages: z.array(outageSchema).describe("Where the rider boards, changes or leaves"),
});

export type Itinerary = z.infer<typeof itinerarySchema>;
type Leg = z.infer<typeof legSchema>;

export interface Conditions {
  notices: readonly Notice[];
  outages: readonly UnitOutage[];
  fare: Fare | null;
}

export function toPlace({ id, name }: Station): z.infer<typeof placeSchema> {
  return { id, name };
}

export function toItinerary(
  scene: Scene,
  journey: Journey,
  { notices, outages, fare }: Conditions,
): Itinerary {
  const { provenance, now } = scene;
  const { zone } = provenance;
  const span = { from: departureOf(journey), to: arrivalOf(journey) };
  const lines = unique(journey.map(({ ride }) => ride.course.line));
  const onItsLines = dated(
    notices.filter((notice) => isAboutLines(scene, notice, lines)),
    (period) => overlaps(period, span),
  );
  let characters = 0;
  const incidents = onItsLines.filter(({ notice }) =>
    (characters += notice.description.length + 250) <= INCIDENT_CHARACTERS
  );
  if (incidents.length < onItsLines.length) {
    provenance.warn("Only the worst incidents are listed; get_incidents has them all.");
  }
  const scheduled = journey.flatMap(({ ride }) => ride.live ? [] : ride.course.line);
  const changes = onItsLines.filter(({ notice }) =>
    notice.effect === "suspended" || notice.effect === "service_change"
  );
  if (
    changes.some(({ notice }) => scheduled.length > 0 && isAboutLines(scene, notice, scheduled))
  ) {
    provenance.warn(
      "The timetable does not reflect service changes, and one is announced for this trip: read its incidents.",
    );
  }
  const used = journey.flatMap(({ from, to }) => [from, to]);
  const elevators = elevatorsOutDuring(outages, span, now).filter((unit) =>
    used.some((station) => isAt(unit, station))
  );
  if (elevators.length > MOST_OUTAGES) {
    provenance.warn("Only some outages are listed; get_elevator_incidents has them all.");
  }
  return {
    departure: zone.format(span.from),
    arrival: zone.format(span.to),
    durationMinutes: Math.ceil((span.to - span.from) / MINUTE),
    transfers: journey.length - 1,
    legs: journey.flatMap((hop, index) => {
      const before = journey[index - 1];
      const walk = before && before.to !== hop.from
        ? [walkLeg(scene, before.to, hop.from, before.arrival)]
        : [];
      return [...walk, rideLeg(scene, hop)];
    }),
    fare,
    incidents: incidents.map((row) => toIncident(zone, row)),
    elevatorOutages: elevators.slice(0, MOST_OUTAGES).map(({ outage }) => outage),
  };
}

/** For two stations that a free transfer joins. */
export function walkingItinerary(
  scene: Scene,
  from: Station,
  to: Station,
  time: number,
  arriveBy: boolean,
): Itinerary | undefined {
  const [walk] = from.complex.flatMap((start) =>
    start.walks.filter((way) => way.to.complex === to.complex).map((way) => ({ start, ...way }))
  );
  if (!walk) return undefined;
  const leg = walkLeg(scene, walk.start, walk.to, arriveBy ? time - walk.seconds : time);
  const durationMinutes = Math.ceil(walk.seconds / MINUTE);
  const { departure, arrival } = leg;
  return {
    departure,
    arrival,
    durationMinutes,
    transfers: 0,
    legs: [leg],
    fare: null,
    incidents: [],
    elevatorOutages: [],
  };
}

function rideLeg(
  { provenance: { zone } }: Scene,
  { ride: { course, live }, from, to, departure, arrival, stops }: Hop,
): Leg {
  return {
    mode: "ride",
    line: course.line.id,
    headsign: (live?.destination ?? course.stations.at(-1)!).name,
    from: toPlace(from),
    to: toPlace(to),
    departure: zone.format(departure),
    arrival: zone.format(arrival),
    stops,
    tracked: live?.tracked ?? false,
  };
}

function walkLeg({ provenance: { zone } }: Scene, from: Station, to: Station, start: number): Leg {
  const { seconds } = from.walks.find((walk) => walk.to === to)!;
  return {
    mode: "walk",
    line: null,
    headsign: null,
    from: toPlace(from),
    to: toPlace(to),
    departure: zone.format(start),
    arrival: zone.format(start + seconds),
    stops: 0,
    tracked: false,
  };
}
