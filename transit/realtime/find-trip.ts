import type { CalendarDay } from "../../domain/calendar-day.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import {
  arrivalAt,
  type DatedTrip,
  datedTripOn,
  type DatedTripSet,
  departuresFrom,
  headwayOf,
} from "../timetable/dated-trips.ts";
import type { Line, Network, Platform } from "../timetable/network.ts";
import { type ListedTrip, tripsWithId, tripsWithShortName } from "../timetable/trip-index.ts";
import { isTimed, type LiveTrip } from "./live-trips.ts";
import { type StopUpdate, timeOf, type TripUpdate } from "./trip-updates.ts";

/** Times this far from a dated trip's are another day's. */
const SAME_DAY_SECONDS = 12 * HOUR;
/** A trip with an unknown id stands for a dated trip that is due at its next stop this close to it. */
const LOOSE_MATCH_SECONDS = 10 * MINUTE;

/** The dated trip that an update names: by trip id, by the number that riders know, or by route and start. */
export function findTrip(
  update: TripUpdate,
  line: Line | undefined,
  network: Network,
  now: number,
): DatedTrip | undefined {
  const listed = tripsNamedBy(update, line, network);
  if (listed.length === 0) return undefined;
  const { startDay, startTime } = update;
  const today = network.zone.dayOf(now);
  if (update.relationship === "duplicated") {
    const { pattern, trip } = listed[0];
    const datedTrip = datedTripOn(network, pattern, trip, startDay ?? today);
    const dayStart = network.zone.serviceDayStart(datedTrip.day);
    return startTime === undefined ? datedTrip : { ...datedTrip, start: dayStart + startTime };
  }

  const firstTimed = update.stops.find((stop) => timeOf(stop) !== undefined);
  /** How far a dated trip's times are from the update's own, or from now if it has none. */
  const timeApart = (datedTrip: DatedTrip): number => {
    const position = firstTimed && positionOf(datedTrip, firstTimed, network, now);
    return position === undefined
      ? Math.abs(
        datedTrip.start + datedTrip.timing.at(-1)! / 2 - (firstTimed ? timeOf(firstTimed)! : now),
      )
      : Math.abs(arrivalAt(datedTrip, position) - timeOf(firstTimed!)!);
  };
  const startApart = ({ pattern, trip }: DatedTrip): number =>
    startTime === undefined ? 0 : Math.abs(pattern.trips.start[trip] % DAY - startTime % DAY);
  const nearestOn = (days: CalendarDay[]): DatedTrip | undefined =>
    days.flatMap((day) => {
      const running = network.calendar.servicesOn(day);
      return listed.filter(({ pattern, trip }) => running[pattern.trips.service[trip]])
        .map(({ pattern, trip }) =>
          startingAt(datedTripOn(network, pattern, trip, day), startTime)
        );
    }).sort((a, b) => startApart(a) - startApart(b) || timeApart(a) - timeApart(b)).at(0);

  const dated = startDay === undefined ? undefined : nearestOn([startDay]);
  if (dated && (!firstTimed || timeApart(dated) < SAME_DAY_SECONDS)) return dated;
  // Some feeds date a trip after midnight by the clock, and not by its service day.
  if (startDay !== undefined && !firstTimed) {
    const dayBefore = nearestOn([startDay - 1]);
    return dayBefore && network.zone.dayOf(dayBefore.start) === startDay ? dayBefore : undefined;
  }
  const day = startDay ?? network.zone.dayOf(firstTimed ? timeOf(firstTimed)! : now);
  const nearest = nearestOn([day - 1, day, day + 1]);
  return nearest && timeApart(nearest) < SAME_DAY_SECONDS + nearest.timing.at(-1)!
    ? nearest
    : undefined;
}

/** A vehicle on a headway starts when it likes, and only stands for the dated trip that is nearest. */
function startingAt(datedTrip: DatedTrip, startTime: number | undefined): DatedTrip {
  if (startTime === undefined || !headwayOf(datedTrip)) return datedTrip;
  const later = startTime % DAY - datedTrip.pattern.trips.start[datedTrip.trip] % DAY;
  return { ...datedTrip, start: datedTrip.start + later };
}

function tripsNamedBy(update: TripUpdate, line: Line | undefined, network: Network): ListedTrip[] {
  const { tripId, shortName, direction, startTime } = update;
  const byId = tripsWithId(network, tripId);
  if (byId.length > 0) return byId;
  if (shortName) return tripsWithShortName(network, shortName);
  if (!line || startTime === undefined) return [];
  const patterns = line.patterns.filter((pattern) =>
    pattern.direction === (direction ?? pattern.direction)
  );
  const starting = patterns.flatMap((pattern) =>
    [...pattern.trips.start].flatMap((start, trip) =>
      start % DAY === startTime % DAY ? [{ pattern, trip }] : []
    )
  );
  // Without a direction, one start time may fit a trip each way.
  const isCertain = starting.every(({ pattern }) =>
    pattern.direction === starting[0].pattern.direction
  );
  return isCertain ? starting : [];
}

/** For a scheduled trip whose id the timetable lacks, so that it is not listed twice. */
export function nearestUnclaimedTrip(trip: LiveTrip, claimed: DatedTripSet): DatedTrip | undefined {
  const next = trip.calls.find(isTimed);
  if (!next) return undefined;
  const { station, scheduledDeparture: departure = next.departure } = next;
  const span = { from: departure - LOOSE_MATCH_SECONDS, to: departure + LOOSE_MATCH_SECONDS };
  const end = trip.calls.at(-1)!.station;
  return departuresFrom(station.network, station, [trip.line], span)
    .filter(({ datedTrip, position }) =>
      !claimed.has(datedTrip) && datedTrip.pattern.stations.includes(end, position)
    )
    .filter(({ datedTrip }) =>
      datedTrip.pattern.direction === (trip.direction ?? datedTrip.pattern.direction)
    )
    .sort((a, b) => Math.abs(a.time - departure) - Math.abs(b.time - departure)).at(0)?.datedTrip;
}

/** By stop id where there is one, since some feeds' sequence numbers disagree with their timetable's. */
export function positionOf(
  datedTrip: DatedTrip,
  stop: StopUpdate,
  network: Network,
  now: number,
): number | undefined {
  const { stations, sequences } = datedTrip.pattern;
  const bySequence = sequences?.indexOf(stop.sequence ?? -1) ?? -1;
  const station = platformNamed(stop.stopId, network)?.station;
  const isReassigned = stop.assignedStopId !== undefined;
  if (bySequence >= 0 && (!stop.stopId || isReassigned || stations[bySequence] === station)) {
    return bySequence;
  }
  // A loop calls at one stop twice.
  let nearest: number | undefined;
  const apart = (position: number): number =>
    Math.abs(arrivalAt(datedTrip, position) - (timeOf(stop) ?? now));
  for (let at = stations.indexOf(station!); at >= 0; at = stations.indexOf(station!, at + 1)) {
    if (nearest === undefined || apart(at) < apart(nearest)) nearest = at;
  }
  return nearest;
}

/** A station's id stands for its first platform. */
export function platformNamed(stopId: string | undefined, network: Network): Platform | undefined {
  if (stopId === undefined) return undefined;
  return network.platformsById.get(stopId) ?? network.stationsById.get(stopId)?.platforms[0];
}
