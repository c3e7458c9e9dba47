import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Schedule, Timetable } from "../../domain/schedule.ts";
import { HOUR } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import { once } from "../../lib/memo.ts";
import { tripIdOf, tripsDuring } from "../timetable/dated-trips.ts";
import type { Network } from "../timetable/network.ts";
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
      timings,
      trips: {
        id: own.map((trip) => tripIdOf(trip) ?? ""),
        start: own.map(({ start }) => start - origin),
        timing: own.map(({ timing }) => timings.indexOf(timing)),
      },
    };
  });
  return { day, isStandIn: !network.calendar.covers(day), origin, patterns };
}
