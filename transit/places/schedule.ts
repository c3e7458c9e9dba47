import type { CalendarDay } from "../../domain/calendar-day.ts";
import type {
  Edition,
  Schedule,
  ScheduledTrip,
  Timetable,
  TripPattern,
} from "../../domain/schedule.ts";
import { HOUR } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import { once, perValue } from "../../lib/memo.ts";
import { datedTripOn, tripIdOf, tripsDuring } from "../timetable/dated-trips.ts";
import type { Network, Pattern } from "../timetable/network.ts";
import { type ListedTrip, tripsWithId } from "../timetable/trip-index.ts";
import { LineDirectory, type LineKnowledge } from "./line-directory.ts";

export function timetableOf(network: Network, knowledge: LineKnowledge): Timetable {
  const lines = once(() => new LineDirectory(network.lines, knowledge));
  return {
    covers: (day) => network.calendar.covers(day),
    scheduleOn: (day) => scheduleOn(network, lines(), day),
  };
}

function scheduleOn(network: Network, lines: LineDirectory, day: CalendarDay): Schedule {
  const origin = network.zone.serviceDayStart(day);
  const span = { from: origin - HOUR, to: origin + network.longestDaySeconds };
  const trips = tripsDuring(network, network.patterns, span).filter((trip) => trip.day === day);
  const patterns = [...Map.groupBy(trips, ({ pattern }) => pattern)].map(([pattern, own]) => {
    const timings = unique(own.map(({ timing }) => timing));
    return {
      routeId: pattern.routeId,
      lineId: lines.base(pattern.line).feedId,
      direction: pattern.direction,
      stopIds: pattern.platforms.map(({ feedId }) => feedId),
      stationIds: pattern.stations.map(({ feedId }) => feedId),
      noPickup: pattern.noPickup,
      timings: timings.map((timing) => [...timing]),

      trips: {
        id: own.map((trip) => tripIdOf(trip) ?? ""),
        start: own.map(({ start }) => start - origin),
        timing: own.map(({ timing }) => timings.indexOf(timing)),
      },
    };
  });
  return { day, isStandIn: !network.calendar.covers(day), origin, patterns };
}

export const tripPatternOf = perValue((pattern: Pattern): TripPattern => ({
  routeId: pattern.routeId,
  direction: pattern.direction,
  stops: pattern.platforms.map(({ feedId, signCode, station }, position) => ({
    id: feedId,
    names: [feedId, signCode, station.feedId, station.signCode, station.name].filter((name) =>
      name !== undefined
    ),
    lat: station.lat,
    lon: station.lon,
    sequence: pattern.sequences?.[position] ?? position + 1,
    isTimepoint: !pattern.notTimepoints?.includes(position),
  })),
  shape: pattern.line.network.shapes.get(pattern.shapeId ?? ""),
}));

export function editionOf(network: Network, name: string): Edition {
  const { zone, calendar, patterns } = network;
  const running = (listed: ListedTrip[], day: CalendarDay): ScheduledTrip[] => {
    const services = calendar.servicesOn(day);
    return listed.filter(({ pattern, trip }) => services[pattern.trips.service[trip]]).map(
      ({ pattern, trip }) => {
        const dated = datedTripOn(network, pattern, trip, day);
        return {
          id: tripIdOf(dated) ?? "",
          day,
          start: dated.start,
          timing: dated.timing,
          pattern: tripPatternOf(pattern),
        };
      },
    );
  };
  const all = once(() =>
    patterns.flatMap((pattern) => Array.from(pattern.trips.start, (_, trip) => ({ pattern, trip })))
  );
  return {
    name,
    timeZone: zone.name,
    firstDay: calendar.first,
    covers: (day) => calendar.covers(day),
    routeNames: new Map(
      [...network.linesById].map(([id, line]) => [id, [line.shortName, line.longName]]),
    ),
    tripsOn: (day) => running(all(), day),
    tripsNamed: (id, day) => running(tripsWithId(network, id), day),
  };
}
