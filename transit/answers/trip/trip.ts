import { z } from "zod";
import { ok, type Result } from "../../../domain/result.ts";
import { toMinutes } from "../../../lib/statistics.ts";
import type { Notice } from "../../realtime/notices.ts";
import {
  headsignOf,
  isPredicted,
  timekeepingOf,
  type TripInstance,
} from "../../realtime/trip-instances.ts";
import type { TransitLeg } from "../../routing/journey.ts";
import { type Incident, incidentSchema, toIncident } from "../incident.ts";
import { lineLabelsIn, lineLabelsSchema } from "../line-labels.ts";
import { isAboutLeg, isAboutLines, noticesDuring } from "../live/relevant-notices.ts";
import { warnOfCaveats, warnOfHeadways } from "../live/ride-caveats.ts";
import { provenanceShape } from "../provenance.ts";
import type { QuestionContext } from "../question-context.ts";
import { vehicleSchema } from "../vehicle-words.ts";
import { findRun, type FollowedRun, TRIP_STATUSES, type TripQuery } from "./find-trip.ts";
import { stopsUpTo, tripStopSchema } from "./stops.ts";
import { tripRefOf, tripRefSchema } from "./trip-ref.ts";
import { nextStopOf, noteRun, noticesFor } from "./way-ahead.ts";

const MOST_INCIDENTS = 4;
export const tripSchema = z.object({
  city: z.string(),
  tripRef: tripRefSchema,
  line: z.string(),
  headsign: z.string().nullable(),
  trainNumber: z.string().nullable(),
  agency: z.string(),
  agencyName: z.string(),
  vehicle: vehicleSchema,
  status: z.enum(TRIP_STATUSES).describe("unknown: no live feed tells of it, which is not on time"),
  position: z.string().nullable().describe("Where it is, in words"),
  delayMinutes: z.number().nullable().describe(
    "At its next predicted stop. Null when it is not known, which is not on time",
  ),
  stops: z.array(tripStopSchema).describe("Those ahead, in order"),
  incidents: z.array(incidentSchema).describe("About the way ahead"),
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type Trip = z.infer<typeof tripSchema>;
export async function getTrip(
  inCity: QuestionContext,
  query: TripQuery & { to?: string },
): Promise<Result<Trip>> {
  const found = await findRun(inCity, query);
  if (!found.ok) return found;
  const run = found.value;
  const { context, line, status, trip } = run;
  const { city, agency, provenance } = context;
  const next = nextStopOf(run);
  noteRun(run);
  const notices = await noticesFor(context);
  const ahead = next === undefined
    ? ok(undefined)
    : await stopsUpTo(run, next, query.to?.trim(), notices);
  if (!ahead.ok) return ahead;
  const { stops = [], way } = ahead.value ?? {};
  if (way) {
    warnOfCaveats(context, way.trip, way.boarded);
    warnOfHeadways(context, [{ trip: way.trip, position: way.boarded }]);
  }
  const incidents = incidentsAhead(run, way, notices);
  return ok({
    city: city.code,
    tripRef: trip ? tripRefOf(context, trip) : query.tripRef?.trim() ?? null,
    line: line.id,
    headsign: trip
      ? headsignOf(trip, next ?? 0) ??
        (trip.live?.destination ?? trip.stopPattern.platforms.at(-1)!.station).name
      : null,
    trainNumber: run.listing?.trainNumber || trip && timekeepingOf(trip, 0).trainNumber || null,
    agency: agency.code,
    agencyName: agency.name,
    vehicle: line.mode,
    status,
    position: next === undefined ? null : positionOf(run, next),
    delayMinutes: toMinutes(next === undefined ? null : delayAhead(trip!, next) ?? null),
    stops,
    incidents,
    lineLabels: lineLabelsIn([context], [
      line.id,
      ...incidents.flatMap(({ linesAffected }) => linesAffected),
    ]),
    ...provenance.fields,
  });
}

/** With no way ahead, as for a cancelled trip, its line's notices may say why. */
function incidentsAhead(
  { context: { provenance, now }, line, status }: FollowedRun,
  way: TransitLeg | undefined,
  notices: readonly Notice[],
): Incident[] {
  if (status === "ended") return [];
  const about = notices.filter((notice) =>
    way ? isAboutLeg(notice, way) : isAboutLines(notice, [line])
  );
  const span = {
    from: Math.max(way?.departure ?? now, now),
    to: Math.max(way?.arrival ?? now, now),
  };
  return noticesDuring(about, span, now).slice(0, MOST_INCIDENTS).map((dated) =>
    toIncident(provenance.zone, dated)
  );
}

function delayAhead(trip: TripInstance, next: number): number | undefined {
  for (let position = next; position < trip.stopPattern.platforms.length; position++) {
    if (isPredicted(trip, position)) return timekeepingOf(trip, position).delaySeconds;
  }
}

function positionOf({ context: { now }, trip, status }: FollowedRun, next: number): string | null {
  const { stopPattern: { platforms }, start, timing, live, datedTrip } = trip!;
  const { station } = platforms[next];
  if (status === "unknown") return null;
  if (status === "not_started") return `Not yet left ${station.name}`;
  const { vehicle } = live ?? {};
  const isThere = vehicle
    ? vehicle.isStopped && vehicle.station === station
    : start + timing[2 * next] <= now;
  const behind = platforms[next - 1]?.station ??
    (vehicle?.station === station ? undefined : vehicle?.station) ??
    datedTrip?.pattern.stations[datedTrip.pattern.stations.indexOf(station) - 1];
  const where = isThere
    ? `At ${station.name}`
    : behind
    ? `Between ${behind.name} and ${station.name}`
    : `Approaching ${station.name}`;
  return live ? where : `${where}, by the timetable`;
}
