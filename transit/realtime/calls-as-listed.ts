import { unique } from "../../lib/collections.ts";
import { arrivalAt, type DatedTrip, departureAt } from "../timetable/dated-trips.ts";
import type { Direction, Line, Network, Pattern, Station } from "../timetable/network.ts";
import { platformNamed } from "./find-trip.ts";
import { type LiveCall, reportedTimes } from "./live-trips.ts";
import { dueByFeed, type StopEvent, type TripUpdate } from "./trip-updates.ts";

/** The calls of a trip that is known only by the stops that its update lists. */
export function callsAsListed(
  update: TripUpdate,
  replaced: DatedTrip | undefined,
  network: Network,
): LiveCall[] {
  return update.stops.flatMap((stop): LiveCall[] => {
    const stopId = stop.assignedStopId ?? stop.stopId;
    const platform = platformNamed(stopId, network);
    if (!platform) return [];
    const planned = replaced?.pattern.stations.indexOf(platform.station) ?? -1;
    const plannedIn = planned < 0 ? undefined : arrivalAt(replaced!, planned);
    const plannedOut = planned < 0 ? undefined : departureAt(replaced!, planned);
    const [dueIn, dueOut] = [stop.arrival, stop.departure].map(dueByFeed);
    const scheduledArrival = dueIn ?? dueOut ?? plannedIn;
    const scheduledDeparture = dueOut ?? dueIn ?? plannedOut;
    return [{
      station: platform.station,
      platform,
      stopId: network.shownId(stopId!),
      direction: undefined,
      position: undefined,
      ...reportedTimes(
        predicted(stop.arrival, scheduledArrival),
        predicted(stop.departure, scheduledDeparture),
      ),
      scheduledArrival,
      scheduledDeparture,
      headsign: stop.headsign,
      status: stop.status,
      isSkipped: stop.isSkipped,
      track: stop.track ?? platform.track ?? null,
      pickup: stop.pickup ?? true,
      dropOff: stop.dropOff ?? true,
    }];
  });
}

/** What the timetable's patterns through these stations agree on. */
export interface PathFit {
  line: Line | undefined;
  direction: Direction | undefined;
  end: Station | undefined;
  /** Whether the path begins where some of them do. */
  isFromStart: boolean;
}

export function fitPath(path: Station[], mayBe: (pattern: Pattern) => boolean): PathFit {
  const fitting = (path[0]?.calls ?? []).map(({ pattern }) => pattern)
    .filter((pattern) => mayBe(pattern) && callsInOrder(pattern, path));
  return {
    line: onlyOne(fitting.map(({ line }) => line)),
    direction: onlyOne(fitting.map(({ direction }) => direction)),
    end: onlyOne(fitting.map(({ stations }) => stations.at(-1)!)),
    isFromStart: fitting.some(({ stations }) => stations[0] === path[0]),
  };
}

function predicted({ time, delay }: StopEvent, scheduled: number | undefined): number | undefined {
  return time ?? (delay === undefined || scheduled === undefined ? undefined : scheduled + delay);
}

function callsInOrder({ stations }: Pattern, path: Station[]): boolean {
  let next = 0;
  for (const station of path) {
    next = stations.indexOf(station, next) + 1;
    if (next === 0) return false;
  }
  return true;
}

function onlyOne<T>(values: T[]): T | undefined {
  return unique(values).length === 1 ? values[0] : undefined;
}
