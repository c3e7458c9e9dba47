import { z } from "zod";
import { notFound } from "../../../domain/errors.ts";
import { forModel, sentences } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { nameKey } from "../../../domain/words/words.ts";
import { unique } from "../../../lib/collections.ts";
import { toMinutes } from "../../../lib/statistics.ts";
import { listed, shortened } from "../../../lib/wording.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import type { LiveCall } from "../../realtime/live-trips.ts";
import type { Notice } from "../../realtime/notices.ts";
import {
  headsignOf,
  isPredicted,
  timekeepingOf,
  type TripInstance,
} from "../../realtime/trip-instances.ts";
import { legOf } from "../../routing/journey.ts";
import { headwayOf } from "../../timetable/dated-trips.ts";
import type { Platform } from "../../timetable/network.ts";
import { type Forecast, likelySchema, toLikely } from "../forecast.ts";
import { incidentSchema, toIncident } from "../incident.ts";
import { lineLabelsIn, lineLabelsSchema } from "../line-labels.ts";
import { isAboutLeg, isAboutLines, noticesDuring } from "../live/relevant-notices.ts";
import { warnOfCaveats, warnOfHeadways } from "../live/ride-caveats.ts";
import { provenanceShape } from "../provenance.ts";
import type { QuestionContext } from "../question-context.ts";
import { vehicleSchema, vehicleWords } from "../vehicle-words.ts";
import { findRun, type FollowedRun, TRIP_STATUSES, type TripQuery } from "./find-trip.ts";
import { tripRefOf, tripRefSchema } from "./trip-ref.ts";
import { nextStopOf, noteRun, noticesFor, pieceAhead } from "./way-ahead.ts";

const MOST_INCIDENTS = 4;
/** Keeps a long bus route's answer under 30,000 characters. */
const MOST_STOPS = 70;

const tripStopSchema = z.object({
  id: z.string(),
  name: z.string(),
  stopId: z.string(),
  scheduledTime: z.string().nullable().describe("Null where riders go by no timetable"),
  arrivalTime: z.string().nullable().describe("The agency's; null where it is not known"),
  likely: likelySchema,
  track: z.string().nullable(),
  isSkipped: z.boolean(),
});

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
type TripStop = z.infer<typeof tripStopSchema>;

/** A stop ahead. One that the feed skips has no place in the trip. */
interface StopAhead {
  platform: Platform;
  position?: number;
  call?: LiveCall;
}

export async function getTrip(
  inCity: QuestionContext,
  query: TripQuery & { to?: string },
): Promise<Result<Trip>> {
  const found = await findRun(inCity, query);
  if (!found.ok) return found;
  const run = found.value;
  const { context, line, status, trip } = run;
  const { city, agency, provenance, now } = context;
  const next = nextStopOf(run);
  const ahead = next === undefined ? ok([]) : upTo(run, stopsAhead(run, next), query.to?.trim());
  if (!ahead.ok) return ahead;
  if (ahead.value.length > MOST_STOPS) {
    provenance.warn(
      "cut",
      `Of its ${ahead.value.length} stops ahead, these are the first ${
        MOST_STOPS - 1
      } and the last.`,
    );
    ahead.value.splice(MOST_STOPS - 1, ahead.value.length - MOST_STOPS);
  }
  noteRun(run);
  const notices = await noticesFor(context);
  const forecast = status === "unknown"
    ? undefined
    : await context.forecaster?.forecastFor([context]);
  const isServed = next === undefined ? () => false : servedCalls(trip!, next, notices, now);
  const stops = ahead.value.map((stop) => toTripStop(run, stop, isServed, forecast));
  const last = ahead.value.findLast(({ position }) => position !== undefined)?.position;
  if (
    query.to && stops.length > 0 && !stops.at(-1)!.isSkipped &&
    trip!.stopPattern.noDropOff.includes(last!)
  ) {
    provenance.warn(
      "service",
      `Nobody may get off at ${stops.at(-1)!.name}: it stops there only to pick up.`,
    );
  }
  const way = trip && legOf(trip, next ?? 0, last ?? trip.stopPattern.platforms.length - 1, false);
  const about = status === "ended"
    ? []
    : notices.filter((notice) => way ? isAboutLeg(notice, way) : isAboutLines(notice, [line]));
  const span = {
    from: Math.max(way?.departure ?? now, now),
    to: Math.max(way?.arrival ?? now, now),
  };
  const incidents = noticesDuring(about, span, now).slice(0, MOST_INCIDENTS).map((dated) =>
    toIncident(provenance.zone, dated)
  );
  if (next !== undefined) {
    warnOfCaveats(context, trip!, next);
    warnOfHeadways(context, [{ trip: trip!, position: next }]);
  }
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

function delayAhead(trip: TripInstance, next: number): number | undefined {
  for (let position = next; position < trip.stopPattern.platforms.length; position++) {
    if (isPredicted(trip, position)) return timekeepingOf(trip, position).delaySeconds;
  }
}

function stopsAhead({ context: { now }, trip, listing }: FollowedRun, next: number): StopAhead[] {
  const { stopPattern: { platforms }, live } = trip!;
  const stops = platforms.map((platform, position): StopAhead => ({
    platform,
    position,
    call: live?.calls[position],
  }));
  let at = 0;
  for (const call of listing?.calls ?? []) {
    if (call.isSkipped) stops.splice(at++, 0, { platform: call.platform, call });
    else if (stops[at]?.platform === call.platform) at++;
  }
  let first = stops.findIndex(({ position }) => position === next);
  // A skipped stop has no prediction, so it is taken to be as late as the next one.
  const late = timekeepingOf(trip!, next).delaySeconds ?? 0;
  while (
    stops[first - 1]?.call?.isSkipped &&
    (stops[first - 1].call!.scheduledArrival ?? 0) + late >= now
  ) first--;
  return stops.slice(first);
}

/** `to` is looked for among the stops ahead first, so a name that several stations share needs no question. */
function upTo(
  { context: { directory }, line }: FollowedRun,
  stops: StopAhead[],
  to: string | undefined,
): Result<StopAhead[]> {
  if (!to) return ok(stops);
  const stations = stops.map(({ platform }) => platform.station);
  const named = directory.findStations(to, "to");
  const fits = named.ok ? named.value.map(({ station }) => station) : [];
  const isCertain = fits.length === 1 &&
    (directory.byId(to) || nameKey(fits[0].name) === nameKey(to));
  const meant = [
    stations.filter((station) => fits.includes(station)),
    stations.filter(({ complex }) => fits.some((one) => one.complex === complex)),
    isCertain ? [] : directory.namedAmong(to, stations),
  ].find((some) => some.length > 0);
  if (meant) {
    return ok(stops.slice(0, stations.findIndex((station) => meant.includes(station)) + 1));
  }
  const names = unique(stations.map(({ name }) => name));
  return notFound(
    sentences(
      `${fits.length === 1 ? fits[0].name : `'${to}'`} is not a stop that this ${
        vehicleWords([line]).one
      } has still to make.`,
      `Ahead: ${shortened(listed(names), 600)}.`,
      forModel("For another way there, use plan_trip with aboard."),
    ),
  );
}

/** A notice may close a stop, or the track beyond one, while the feed goes on predicting them. */
function servedCalls(
  trip: TripInstance,
  next: number,
  notices: readonly Notice[],
  now: number,
): (position: number) => boolean {
  const end = trip.start + trip.timing[trip.timing.length - 1];
  const closures = closuresDuring(notices, { from: now, to: Math.max(end, now) }, now);
  const piece = pieceAhead(closures, trip, next);
  return (position) =>
    position < piece.offset + piece.stopPattern.platforms.length &&
    closures.blocking(trip, position, position).length === 0;
}

function toTripStop(
  { trip, status }: FollowedRun,
  { platform, position, call }: StopAhead,
  isServed: (position: number) => boolean,
  forecast: Forecast | undefined,
): TripStop {
  const { id, name, zone, network } = platform.station;
  const { start, timing, datedTrip, stopPattern } = trip!;
  const isSkipped = position === undefined || !isServed(position) ||
    stopPattern.noPickup.includes(position) && stopPattern.noDropOff.includes(position);
  // Nothing arrives at the stop that a trip starts from.
  const time = position === undefined
    ? undefined
    : start + timing[position === 0 && status === "not_started" ? 1 : 2 * position];
  const isTimetabled = !network.dialect.isTurnUpAndGo && !(datedTrip && headwayOf(datedTrip));
  const scheduled = !isTimetabled
    ? undefined
    : !call
    ? time
    : position === 0 && status === "not_started"
    ? call.scheduledDeparture
    : call.scheduledArrival;
  const isKnown = !isSkipped &&
    (call ? status === "not_started" || isPredicted(trip!, position) : status !== "unknown");
  return {
    id,
    name,
    stopId: call?.stopId ?? platform.id,
    scheduledTime: scheduled === undefined ? null : zone.format(scheduled),
    arrivalTime: isKnown
      ? zone.format(call && status !== "not_started" ? call.arrival! : time!)
      : null,
    likely: toLikely(zone, isKnown ? forecast?.arrival(trip!, position) : undefined),
    track: call?.track ?? platform.track ?? null,
    isSkipped,
  };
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
