import { z } from "zod";
import { ok, type Result } from "../../../domain/result.ts";
import type { EndWalk } from "../../routing/journey.ts";
import { incidentSchema, toIncident } from "../incident.ts";
import { lineLabelsIn, lineLabelsSchema } from "../line-labels.ts";
import { noticesDuring } from "../live/relevant-notices.ts";
import { provenanceShape } from "../provenance.ts";
import type { QuestionContext } from "../question-context.ts";
import { noteRun } from "../trip/way-ahead.ts";
import { chooseJourneys } from "./choose-journeys.ts";
import type { End } from "./ends.ts";
import { fitWarnings } from "./fit-notes.ts";
import { itinerarySchema, toItinerary } from "./itinerary.ts";
import { type Place, placeSchema, toPlace } from "./legs.ts";
import type { JourneyQuery } from "./request.ts";
import { noteSources } from "./source-notes.ts";

const MOST_DETOUR_CAUSES = 2;

export const tripPlanSchema = z.object({
  city: z.string(),
  from: placeSchema,
  to: placeSchema,
  viaName: z.string().optional(),
  itineraries: z.array(itinerarySchema).describe(
    "The best first, then others that a person might choose",
  ),
  detourCauses: z.array(incidentSchema).describe("The notices that close the usual way"),
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type TripPlan = z.infer<typeof tripPlanSchema>;

export async function planTrip(
  context: QuestionContext,
  query: JourneyQuery,
): Promise<Result<TripPlan>> {
  const { city, provenance, now } = context;
  const choice = await chooseJourneys(context, query);
  if (!choice.ok) return choice;
  const { planner, options, obstacles, rules } = choice.value;
  const { contexts, from, to, via } = planner.request;

  provenance.add(...await fitWarnings(choice.value));
  if (planner.request.aboard?.run.status === "unknown") noteRun(planner.request.aboard.run);
  noteSources(planner.conditions, options.flatMap(({ journey }) => journey.legs));
  for (const { journey } of options) rules?.warnOfAssumptions(journey);
  const itineraries = await Promise.all(options.map((option) => toItinerary(planner, option)));
  const blocking = obstacles
    ? noticesDuring(obstacles.notices, {
      from: obstacles.usual.departure,
      to: obstacles.usual.arrival,
    }, now)
    : [];
  const detourCauses = blocking.slice(0, MOST_DETOUR_CAUSES).map((dated) =>
    toIncident(provenance.zone, dated)
  );
  const named = [
    ...itineraries.flatMap(({ legs }) => legs.flatMap((leg) => leg.line ?? [])),
    ...[...itineraries.flatMap(({ incidents }) => incidents), ...detourCauses].flatMap((one) =>
      one.linesAffected
    ),
  ];
  const [{ journey: best }] = options;
  return ok({
    city: city.code,
    from: placeOfEnd(from, best.access),
    to: placeOfEnd(to, best.egress),
    ...via && { viaName: via[0].name },
    itineraries,
    detourCauses,
    lineLabels: lineLabelsIn(contexts, named),
    ...provenance.fields,
  });
}

/** Of several stations that a name means, the one that the best journey uses. */
function placeOfEnd(end: End, walk: EndWalk | undefined): Place {
  const used = end.found.find(({ station }) => station.complex === walk?.station.complex);
  return toPlace(used?.station ?? end);
}
