import { getOrInsert } from "../../../lib/collections.ts";
import { perValue } from "../../../lib/memo.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import type { LineFeed } from "../../city/agency.ts";
import { derived, derivedInTurns } from "../../feeds/feed.ts";
import type { Arrival, PlatformSigns } from "../../realtime/arrivals.ts";
import type { LiveTrips, TimedTrip, TimedTrips } from "../../realtime/live-trips.ts";
import {
  headsignOf,
  instanceOfLiveTrip,
  isPredicted,
  type TripInstance,
} from "../../realtime/trip-instances.ts";
import type { Line, Station } from "../../timetable/network.ts";
import type { QuestionContext } from "../question-context.ts";
import { timedTrips } from "./timed-trips.ts";

/** A vehicle this recently due may still be at the platform. */
export const GRACE_SECONDS = 30;
/** A stalled train's times stop moving with it. */
const STALLED_GRACE_SECONDS = 120;

const DEPARTED = "Departed";

/** A feed, by station. */
export interface ArrivalBoards {
  at(station: Station): readonly Arrival[];
  /** Whether the feed lists nothing at all. */
  isEmpty: boolean;
  /** Absent for platform signs, which show only the next few. */
  trips?: TimedTrips;
  unidentifiedAt?(station: Station): number;
}

/** From the agency's platform signs where it has them, and otherwise from its trips. */
export async function readBoards(
  context: QuestionContext,
  lines: readonly Line[],
  withVisitors: boolean,
): Promise<LineFeed<ArrivalBoards>[]> {
  const { agency, directory } = context;
  if (agency.platformSigns) {
    const reading = derived(
      await agency.platformSigns(context),
      (signs: PlatformSigns): ArrivalBoards => signs,
    );
    return [{ lines: directory.lines.inService, reading }];
  }
  const feeds = await agency.liveTrips(context, lines, withVisitors);
  return await Promise.all(
    feeds.map(async ({ lines, reading }) => ({
      lines,
      reading: await derivedInTurns(reading, fromTrips),
    })),
  );
}

export function isStillToCome({ time, departure, status }: Arrival, now: number): boolean {
  const grace = status === "DELAYED" ? STALLED_GRACE_SECONDS : GRACE_SECONDS;
  return time === null || Math.max(time, departure ?? time) >= now - grace;
}

export function toArrival(trip: TripInstance, position: number): Arrival {
  const { stopPattern, start, timing, live, offset, isCutShort } = trip;
  const platform = stopPattern.platforms[position];
  const call = live?.calls[offset + position];
  const isLive = isPredicted(trip, position);
  const destination = live && !isCutShort
    ? live.destination
    : stopPattern.platforms.at(-1)!.station;
  return {
    line: stopPattern.line,
    station: platform.station,
    stopId: call?.stopId ?? platform.id,
    direction: call ? call.direction : stopPattern.direction,
    // The timetable's arrival is of no use to a rider who is waiting to leave.
    time: isLive ? call!.arrival : start + timing[2 * position + 1],
    departure: isLive ? call!.departure : undefined,
    destination,
    destinationName: destination.name,
    headsign: headsignOf(trip, position),
    tracked: isLive && live!.tracked,
    isTimetabled: !isLive,
    status: live?.stalledSeconds === undefined ? undefined : "DELAYED",
    agencyStatus: call?.status,
    cars: null,
    track: call?.track ?? platform.track ?? null,
    call: { trip, position },
  };
}

const fromTrips = perValue(async (feed: LiveTrips): Promise<ArrivalBoards> => {
  const trips = await timedTrips(feed);
  // Most of a copy's stations are never asked about before the next copy comes.
  const byStation = new Map<Station, Arrival[]>();
  const calling = new Map<Station, TimedTrip[]>();
  await mapInTurns(trips.trips, (trip) => {
    for (const { station } of trip.calls) {
      const list = getOrInsert(calling, station, () => []);
      if (list[list.length - 1] !== trip) list.push(trip);
    }
  });
  return {
    trips,
    isEmpty: trips.trips.length + trips.cancelled.length === 0,
    at: (station) =>
      getOrInsert(byStation, station, () => arrivalsAt(calling.get(station) ?? [], station)),
  };
});

function arrivalsAt(trips: readonly TimedTrip[], station: Station): Arrival[] {
  const arrivals: Arrival[] = [];
  for (const trip of trips) {
    trip.calls.forEach((call, position) => {
      if (call.station === station && call.pickup && call.status !== DEPARTED) {
        arrivals.push(toArrival(instanceOfLiveTrip(trip), position));
      }
    });
  }
  return arrivals.sort((a, b) => a.time! - b.time!);
}
