import { z } from "zod";
import { notFound } from "../../../domain/errors.ts";
import { forModel, sentences } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { nameKey } from "../../../domain/words/words.ts";
import { unique } from "../../../lib/collections.ts";
import { listed, shortened } from "../../../lib/wording.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import type { LiveCall } from "../../realtime/live-trips.ts";
import type { Notice } from "../../realtime/notices.ts";
import {
  goesByTimetable,
  isPredicted,
  timekeepingOf,
  type TripInstance,
} from "../../realtime/trip-instances.ts";
import { legOf, type TransitLeg } from "../../routing/journey.ts";
import type { Platform } from "../../timetable/network.ts";
import { type Forecast, likelySchema, toLikely } from "../forecast.ts";
import { vehicleWords } from "../vehicle-words.ts";
import type { FollowedRun } from "./find-trip.ts";
import { pieceAhead } from "./way-ahead.ts";

/** Keeps a long bus route's answer under 30,000 characters. */
const MOST_STOPS = 70;

export const tripStopSchema = z.object({
  id: z.string(),
  name: z.string(),
  stopId: z.string(),
  scheduledTime: z.string().nullable().describe("Null where riders go by no timetable"),
  arrivalTime: z.string().nullable().describe("The agency's; null where it is not known"),
  likely: likelySchema,
  track: z.string().nullable(),
  isSkipped: z.boolean(),
});

type TripStop = z.infer<typeof tripStopSchema>;

/** A stop ahead. One that the feed skips has no place in the trip. */
interface StopAhead {
  platform: Platform;
  position?: number;
  call?: LiveCall;
}

/** The stops from the next one up to `to`, and the part of the trip that they span. */
export async function stopsUpTo(
  run: FollowedRun,
  next: number,
  to: string | undefined,
  notices: readonly Notice[],
): Promise<Result<{ stops: TripStop[]; way: TransitLeg }>> {
  const { context, context: { provenance, now }, status } = run;
  const trip = run.trip!;
  const found = upTo(run, stopsAhead(run, next), to);
  if (!found.ok) return found;
  const ahead = found.value;
  if (ahead.length > MOST_STOPS) {
    provenance.warn(
      "cut",
      `Of its ${ahead.length} stops ahead, these are the first ${MOST_STOPS - 1} and the last.`,
    );
    ahead.splice(MOST_STOPS - 1, ahead.length - MOST_STOPS);
  }
  const forecast = status === "unknown"
    ? undefined
    : await context.forecaster?.forecastFor([context]);
  const isServed = servedCalls(trip, next, notices, now);
  const stops = ahead.map((stop) => toTripStop(run, stop, isServed, forecast));
  const end = stops.at(-1)!;
  if (to && !end.isSkipped && trip.stopPattern.noDropOff.includes(ahead.at(-1)!.position!)) {
    provenance.warn(
      "service",
      `Nobody may get off at ${end.name}: it stops there only to pick up.`,
    );
  }
  const last = ahead.findLast(({ position }) => position !== undefined)?.position ?? next;
  return ok({ stops, way: legOf(trip, next, last, false) });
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
  run: FollowedRun,
  stop: StopAhead,
  isServed: (position: number) => boolean,
  forecast: Forecast | undefined,
): TripStop {
  const { platform, position, call } = stop;
  const { id, name, zone } = platform.station;
  const { noPickup, noDropOff } = run.trip!.stopPattern;
  const isSkipped = position === undefined || !isServed(position) ||
    noPickup.includes(position) && noDropOff.includes(position);
  const { scheduled, predicted } = timesAt(run, stop);
  const isKnown = !isSkipped && predicted !== undefined;
  return {
    id,
    name,
    stopId: call?.stopId ?? platform.id,
    scheduledTime: scheduled === undefined || !goesByTimetable(run.trip!)
      ? null
      : zone.format(scheduled),
    arrivalTime: isKnown ? zone.format(predicted) : null,
    likely: toLikely(zone, isKnown ? forecast?.arrival(run.trip!, position) : undefined),
    track: call?.track ?? platform.track ?? null,
    isSkipped,
  };
}

/** Before a trip starts, and where there is no feed, the timetable is the agency's prediction. */
function timesAt(
  { trip, status }: FollowedRun,
  { position, call }: StopAhead,
): { scheduled?: number; predicted?: number } {
  if (position === undefined) return { scheduled: call!.scheduledArrival };
  const isToStart = status === "not_started";
  // Nothing arrives at the stop that a trip starts from.
  const isOrigin = isToStart && position === 0;
  if (!call) {
    const scheduled = trip!.start + trip!.timing[2 * position + Number(isOrigin)];
    return { scheduled, predicted: status === "unknown" ? undefined : scheduled };
  }
  if (isOrigin) return { scheduled: call.scheduledDeparture, predicted: call.departure };
  return {
    scheduled: call.scheduledArrival,
    predicted: isToStart || isPredicted(trip!, position) ? call.arrival : undefined,
  };
}
