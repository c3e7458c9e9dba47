import { z } from "zod";
import { HOUR, MINUTE } from "../../domain/clock.ts";
import { notFound } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { duration } from "../../domain/wording.ts";
import type { Coverage, Fare, Scene } from "../city.ts";
import { lineLabelsSchema } from "../line-directory.ts";
import type { LiveTrips } from "../live-trips.ts";
import { provenanceShape } from "../provenance.ts";
import type { Station } from "../timetable/network.ts";
import {
  type Itinerary,
  itinerarySchema,
  placeSchema,
  toItinerary,
  toPlace,
  walkingItinerary,
} from "./itinerary.ts";
import { explainNoTrip } from "./no-trip.ts";
import type { Journey } from "./raptor.ts";
import { readRequest, type TripQuery, type TripRequest } from "./request.ts";
import { arrivalOf, departureOf, type Routing } from "./router.ts";
import { elevatorsOutDuring, StepFreeRules } from "./step-free.ts";

/** A trip that leaves within this rides the feeds' trains. */
const LIVE_AHEAD_SECONDS = HOUR;
/** Outages anywhere in this much time around the asked one are routed around. */
const LONGEST_TRIP_SECONDS = 2 * HOUR;
const LONG_WAIT_SECONDS = 45 * MINUTE;

export const tripPlanSchema = z.object({
  city: z.string(),
  from: placeSchema,
  to: placeSchema,
  itineraries: z.array(itinerarySchema).describe("The best first, then those with fewer changes"),
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type TripPlan = z.infer<typeof tripPlanSchema>;

export async function planTrip(scene: Scene, query: TripQuery): Promise<Result<TripPlan>> {
  const { city, router, provenance, now } = scene;
  const read = readRequest(scene, query);
  if (!read.ok) return read;
  const request = read.value;
  const { from, to, time, arriveBy, maxRides } = request;
  const lines = router.linesLinkedTo(from);
  if (!scene.directory.linesCallingAt(to.complex).some((line) => lines.includes(line))) {
    return notFound(
      `No line or transfer in ${city.name}'s timetable links ${from.name} with ${to.name}.`,
    );
  }
  const span = arriveBy
    ? { from: time - LONGEST_TRIP_SECONDS, to: time }
    : { from: time, to: time + LONGEST_TRIP_SECONDS };
  const mayBeLive = !request.isPast && span.from <= now + LIVE_AHEAD_SECONDS;
  const [coverages, notices, outages, access, fare] = await Promise.all([
    mayBeLive ? city.trips(scene, lines) : [],
    city.notices(scene),
    city.outages?.(scene),
    query.stepFree ? city.access(scene) : undefined,
    city.fare?.(scene, from, to),
  ]);

  const rules = access &&
    StepFreeRules.from(
      scene,
      access,
      outages?.ok ? ok(elevatorsOutDuring(outages.value, span, now)) : outages,
    );
  if (rules && !rules.ok) return rules;
  for (const end of [from, to]) {
    const usable = rules?.value.checkEnd(end);
    if (usable && !usable.ok) return usable;
  }
  const walk = walkingItinerary(scene, from, to, time, arriveBy);
  if (walk) return ok(toPlan(scene, request, [walk]));

  const ends = [...from.complex, ...to.complex];
  const routing: Routing = {
    from: from.complex,
    to: to.complex,
    time,
    arriveBy,
    maxRides,
    mayUse: rules?.value.mayUse(ends, false),
  };
  // When an "arrive by" trip leaves is known only once the timetable has been asked.
  const leavesLater = mayBeLive && arriveBy &&
    router.journeys(routing).slice(0, 1).some((best) =>
      departureOf(best) > now + LIVE_AHEAD_SECONDS
    );
  if (mayBeLive && !leavesLater) {
    routing.live = {
      now,
      covers: coverages.flatMap(({ lines, feed }) =>
        feed.ok ? [{ lines, feed: feed.value.value }] : []
      ),
    };
  }
  let journeys = router.journeys(routing);
  if (journeys.length === 0 && rules) {
    journeys = router.journeys({ ...routing, mayUse: rules.value.mayUse(ends, true) });
  }
  if (!request.isPast) journeys = journeys.filter((journey) => departureOf(journey) >= now);
  if (journeys.length === 0) return explainNoTrip(scene, request, routing, rules?.value);

  noteSources(scene, journeys, routing.live ? coverages : []);
  noteTiming(scene, request, journeys[0]);
  rules?.value.warnOfDoubts(journeys);
  if (!notices.ok) provenance.warn(`Incidents could not be checked. ${notices.error.message}`);
  if (outages && !outages.ok) {
    provenance.warn(`Elevators could not be checked. ${outages.error.message}`);
  }
  const conditions = {
    notices: notices.ok ? notices.value : [],
    outages: outages?.ok ? outages.value : [],
    fare: fareOrWarning(scene, fare),
  };
  return ok(
    toPlan(scene, request, journeys.map((journey) => toItinerary(scene, journey, conditions))),
  );
}

function toPlan(
  { city, directory, provenance }: Scene,
  { from, to }: TripRequest,
  itineraries: Itinerary[],
): TripPlan {
  const lineLabels = directory.lines.labels(
    itineraries.flatMap((
      { legs, incidents },
    ) => [
      ...legs.flatMap(({ line }) => line ?? []),
      ...incidents.flatMap(({ linesAffected }) => linesAffected),
    ]),
  );
  return {
    city: city.code,
    from: toPlace(from),
    to: toPlace(to),
    itineraries,
    lineLabels,
    ...provenance.fields,
  };
}

/** Only the feeds of lines that are ridden bear on the answer's freshness. */
function noteSources(
  { directory, provenance }: Scene,
  journeys: Journey[],
  coverages: Coverage<LiveTrips>[],
): void {
  for (const { ride: { course: { line }, live }, departure } of journeys.flat()) {
    const name = directory.lines.nameOf(line);
    const { feed } = coverages.find(({ lines, feed }) =>
      live ? feed.ok && feed.value.value.trips.includes(live) : lines.includes(line)
    ) ?? {};
    if (feed?.ok) {
      provenance.use(feed.value);
    }
    if (live?.stalledSeconds) {
      provenance.warn(
        `This plan's ${name} train has not moved for ${
          duration(live.stalledSeconds)
        }, and may be late.`,
      );
    }
    if (live) {
      continue;
    }
    provenance.useTimetable(directory.network, departure);
    if (feed && !feed.ok) {
      provenance.warn(
        `${feed.error.message} Times for the ${name} come from the timetable.`,
      );
    } else if (feed) {
      provenance.warn(
        `The live feed does not list this plan's ${name} train, so its times come from the timetable.`,
      );
    }
    if (!directory.lines.inService.includes(line)) {
      provenance.warn(
        `${name} is a bus that replaces trains on a closed stretch.`,
      );
    }
  }
}

function noteTiming(
  { provenance }: Scene,
  { from, to, time, arriveBy, isPast }: TripRequest,
  best: Journey,
): void {
  const { zone } = provenance;
  if (isPast) {
    provenance.warn(
      `${zone.format(time)} is in the past; this is what the timetable planned, not what ran.`,
    );
  }
  if (arriveBy && time - arrivalOf(best) > LONG_WAIT_SECONDS) {
    provenance.warn(
      `No trains make this trip closer to that time: the last arrives at ${
        zone.format(arrivalOf(best))
      }.`,
    );
  }
  if (!arriveBy && departureOf(best) - time > LONG_WAIT_SECONDS) {
    provenance.warn(
      `No trains make this trip at that time: the next departure is at ${
        zone.format(departureOf(best))
      }.`,
    );
  }
  for (const end of [from, to]) {
    const walk = streetWalk(end);
    if (walk) {
      provenance.warn(
        `${walk.to.name} (${walk.to.id}) is ${
          duration(walk.seconds)
        } on foot from ${end.name}, and may be quicker to use.`,
      );
    }
  }
}

function streetWalk({ complex }: Station): Station["walks"][number] | undefined {
  return complex.flatMap(({ walks }) => walks).find(({ to }) => to.complex !== complex);
}

function fareOrWarning({ provenance }: Scene, fare: Result<Fare> | undefined): Fare | null {
  if (fare && !fare.ok) provenance.warn(`The fare is unknown. ${fare.error.message}`);
  return fare?.ok ? fare.value : null;
}
