import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { sum } from "../../../lib/statistics.ts";
import { listed, shortened } from "../../../lib/wording.ts";
import type { Line, Network } from "../network.ts";

const MOST_STATIONS_LOST = 0.25;
const MOST_TRIPS_LOST = 0.25;
/** How much the share of trips that cannot be used may rise. */
const MOST_TRIPS_BROKEN = 0.02;
/** A line with this share of the trips is no seasonal extra. */
const MAIN_LINE_SHARE = 0.01;

export interface Shortfall {
  reason: string;
  /** The export contradicts itself, so it cannot be a real cut in service. */
  isDamaged: boolean;
}

/** Why a new timetable looks like half an export, beside the one in force. */
export function shortfallOf(
  fresh: Network,
  old: Network,
  today: CalendarDay,
): Shortfall | undefined {
  if (brokenShare(fresh) > brokenShare(old) + MOST_TRIPS_BROKEN) {
    const reason = `${fresh.skippedTrips} of the new one's trips are incomplete`;
    return { reason, isDamaged: true };
  }
  const reason = lostStations(fresh, old) ?? lostTrips(fresh, old, today);
  return reason === undefined ? undefined : { reason, isDamaged: false };
}

function brokenShare({ patterns, skippedTrips }: Network): number {
  return skippedTrips / (skippedTrips + sum(patterns.map(({ trips }) => trips.start.length)));
}

function lostStations(fresh: Network, old: Network): string | undefined {
  const has = fresh.stations.length;
  const had = old.stations.length;
  if (has >= had * (1 - MOST_STATIONS_LOST)) return undefined;
  return `the new one has only ${has} of ${had} stations`;
}

/** By the week, since a file's own count depends on how many weeks it covers. */
function lostTrips(fresh: Network, old: Network, today: CalendarDay): string | undefined {
  const before = tripsInAWeek(old, today);
  const had = sum([...before.values()]);
  const has = sum([...tripsInAWeek(fresh, today).values()]);
  if (has < had * (1 - MOST_TRIPS_LOST)) {
    return `the new one has only ${has} trips a week, against ${had}`;
  }
  // Lines that are renamed or redrawn come with new ids.
  if (fresh.lines.some(({ feedId }) => !old.linesById.has(feedId))) return undefined;
  const lost = [...before].filter(([line, trips]) =>
    trips > had * MAIN_LINE_SHARE && !fresh.linesById.has(line.feedId) && runsToTheEnd(line, old)
  ).map(([line]) => line.shortName || line.id);
  if (lost.length === 0) return undefined;
  return `the new one has no trips for line ${shortened(listed(lost), 100)}`;
}

/** Unlike a shuttle for some works, which the calendar itself brings to an end. */
function runsToTheEnd({ patterns }: Line, { calendar }: Network): boolean {
  const running = calendar.servicesOn(calendar.last);
  return patterns.some(({ trips }) => trips.service.some((service) => running[service]));
}

function tripsInAWeek({ calendar, lines }: Network, from: CalendarDay): Map<Line, number> {
  const week = Array.from(
    { length: 7 },
    (_, day) => calendar.servicesOn(calendar.ordinaryDayLike(from + day)),
  );
  const daysRun = calendar.services.map((_, service) => week.filter((on) => on[service]).length);
  return new Map(lines.map((line) => [
    line,
    sum(
      line.patterns.map(({ trips }) =>
        sum(Array.from(trips.service, (service) => daysRun[service]))
      ),
    ),
  ]));
}
