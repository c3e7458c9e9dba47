import { perValue } from "../../domain/memo.ts";
import type { LiveTrip, LiveTrips } from "../live-trips.ts";
import type { Direction, Line, Network, Station } from "../timetable/network.ts";
import { type Run, runsDuring, type Span } from "../timetable/runs.ts";

/** Where a train calls, and what riders may do there. */
export interface Course {
  line: Line;
  direction: Direction | undefined;
  stations: Station[];
  noPickup: number[];
  noDropOff: number[];
}

/** A trip that can be ridden, from the timetable or a feed. */
export interface Ride {
  course: Course;
  /** Added to `timing`, which holds the arrival, then the departure, for each call. */
  start: number;
  timing: number[];
  live?: LiveTrip;
}

/** A working feed, and the lines that it speaks for. */
export interface LiveCover {
  lines: readonly Line[];
  feed: LiveTrips;
}

/** The rides in a span: a feed's own trips as far ahead as it lists them, then the timetable's. */
export function ridesDuring(
  network: Network,
  span: Span,
  covers: readonly LiveCover[],
  now: number,
): Ride[] {
  const runs = runsDuring(network, network.patterns, span);
  const trips = covers.flatMap(({ feed }) => feed.trips);
  const spokenFor = new Set(
    [...trips.flatMap(({ run }) => run ?? []), ...covers.flatMap(({ feed }) => feed.cancelled)].map(
      runKey,
    ),
  );
  const tripsByLine = Map.groupBy(trips, (trip) => trip.line);
  const runsByLine = Map.groupBy(runs, (run) => run.pattern.line);
  const resumesAfter = perValue((line: Line): number[] => {
    const cover = covers.find(({ lines, feed }) =>
      lines.includes(line) && !feed.unreported.includes(line)
    );
    if (!cover) return [-Infinity, -Infinity];
    const listed = tripsByLine.get(line) ?? [];
    const isDue = runsByLine.get(line)!.some((run) =>
      run.start <= now && run.start + run.timing.at(-1)! > now
    );
    const isMentioned = listed.length > 0 ||
      cover.feed.cancelled.some(({ pattern }) => pattern.line === line);
    // A line that should be running and is not in its feed is suspended, with no known end.
    if (isDue && !isMentioned) return [Infinity, Infinity];
    return [0, 1].map((direction) =>
      listed.filter((trip) => !trip.run && trip.direction === direction)
        .reduce(
          (latest, { calls }) => Math.max(latest, calls[0].departure),
          now + cover.feed.listsAheadSeconds,
        )
    );
  });
  const scheduled = runs.filter((run) =>
    run.start > resumesAfter(run.pattern.line)[run.pattern.direction] &&
    (spokenFor.size === 0 || !spokenFor.has(runKey(run)))
  );
  return [
    ...scheduled.map(({ pattern, start, timing }) => ({ course: pattern, start, timing })),
    ...trips.filter(({ calls }) => calls.length > 1).map(liveRide),
  ];
}

function runKey({ pattern, trip, start }: Run): string {
  return `${pattern.trips.id?.[trip]} ${start}`;
}

function liveRide(live: LiveTrip): Ride {
  const { line, direction, calls } = live;
  const barred = (may: "pickup" | "dropOff"): number[] =>
    calls.flatMap((call, position) => call[may] ? [] : [position]);
  const stations = calls.map(({ station }) => station);
  // Predictions for neighbouring stops are sometimes out of order, and a ride cannot go back in time.
  let latest = 0;
  const timing = calls.flatMap(({ arrival, departure }) => [arrival, departure]).map((time) =>
    latest = Math.max(latest, time)
  );
  return {
    course: { line, direction, stations, noPickup: barred("pickup"), noDropOff: barred("dropOff") },
    start: 0,
    timing,
    live,
  };
}
