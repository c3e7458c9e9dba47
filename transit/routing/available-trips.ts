import type { TimeSpan } from "../../domain/time-span.ts";
import { HOUR } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import type { TimedTrip, TimedTrips } from "../realtime/live-trips.ts";
import type { Notice } from "../realtime/notices.ts";
import {
  instanceOfDatedTrip,
  instanceOfLiveTrip,
  type StopPattern,
  type TripInstance,
} from "../realtime/trip-instances.ts";
import { type DatedTrip, departuresByStation, tripsDuring } from "../timetable/dated-trips.ts";
import type { Line, Network, Pattern } from "../timetable/network.ts";

/** What is known of one agency's service. */
export interface Service {
  network: Network;
  /** The working feeds, and the lines that each speaks for. With none, the timetable is ridden. */
  feeds: readonly { lines: readonly Line[]; trips: TimedTrips }[];
  notices: readonly Notice[];
}

export interface TripWindow {
  span: TimeSpan;
  now: number;
}

/** A line's rides before any closure: a feed's own trips, then the timetable's where those are silent. */
export function tripsOfLine(
  line: Line,
  service: Service,
  { span, now }: TripWindow,
): TripInstance[] {
  const feed = feedFor(line, service);
  // A line's trips may turn up in another line's feed.
  const live = service.feeds.flatMap(({ trips }) => trips.onLine(line));
  const datedTrips = tripsDuring(
    service.network,
    line.patterns,
    feed?.isComplete ? { ...span, from: now } : span,
  )
    .filter((datedTrip) => !service.feeds.some(({ trips }) => trips.spokenFor.has(datedTrip)));
  let scheduled = datedTrips.map(instanceOfDatedTrip);
  if (feed?.isComplete) {
    const listing = { from: now, to: now + feed.listsAheadSeconds };
    scheduled = isMissing(line, service, now) ? [] : [0, 1].flatMap((direction) =>
      beyondFeed(
        datedTrips.filter(({ pattern }) => pattern.direction === direction),
        live.filter((trip) => trip.direction === direction),
        listing,
      )
    );
  }
  const isInSpan = ({ calls }: TimedTrip): boolean =>
    calls.length > 1 && calls[0].departure <= span.to && calls.at(-1)!.arrival >= span.from;
  return [...scheduled, ...live.filter(isInSpan).map(instanceOfLiveTrip)];
}

/** Whether a line should have vehicles under way, and its complete, working feed does not mention it. */
export function isMissing(line: Line, service: Service, now: number): boolean {
  const isMentioned = ({ trips }: Service["feeds"][number]): boolean =>
    trips.onLine(line).length > 0 || trips.cancelled.some(({ pattern }) => pattern.line === line);
  return feedFor(line, service)?.isComplete === true && !service.feeds.some(isMentioned) &&
    tripsDuring(service.network, line.patterns, { from: now, to: now }).length > 0;
}

const linesOf = perValue((lines: readonly Line[]) => new Set(lines));

function feedFor(line: Line, { feeds }: Service): TimedTrips | undefined {
  return feeds.find(({ lines }) => linesOf(lines).has(line))?.trips;
}

/** The timetable's trips after those that a complete feed lists, passing any station that all those pass. */
function beyondFeed(
  datedTrips: DatedTrip[],
  listed: TimedTrip[],
  listing: TimeSpan,
): TripInstance[] {
  const listsAhead = listing.to > listing.from;
  const horizon = listed.reduce(
    (latest, { datedTrip, calls }) =>
      datedTrip && !listsAhead ? latest : Math.max(latest, calls[0].departure),
    listing.to,
  );
  const later = datedTrips.filter(({ start }) => start > horizon);
  // A feed that does not list ahead says nothing by leaving a station out.
  if (!listsAhead) return later.map(instanceOfDatedTrip);
  const served = new Set(
    listed.flatMap(({ calls }) => calls.map(({ station }) => station.complex)),
  );
  const expected = departuresByStation(datedTrips.filter(({ start }) => start <= listing.to), {
    from: listing.from,
    to: listing.from + HOUR,
  });
  const passed = [...expected].filter(([station, due]) =>
    due.length > 1 && !served.has(station.complex)
  )
    .map(([station]) => station);
  const stopPatternOf = perValue((pattern: Pattern): StopPattern => {
    const barred = pattern.stations.flatMap((station, position) =>
      passed.includes(station) ? [position] : []
    );
    return {
      ...pattern,
      noPickup: unique([...pattern.noPickup, ...barred]),
      noDropOff: unique([...pattern.noDropOff, ...barred]),
    };
  });
  return later.map((datedTrip) => ({
    ...instanceOfDatedTrip(datedTrip),
    stopPattern: stopPatternOf(datedTrip.pattern),
  }));
}
