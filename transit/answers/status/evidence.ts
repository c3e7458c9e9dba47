import { unavailable } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import { duration } from "../../../lib/wording.ts";
import type { LineFeed } from "../../city/agency.ts";
import { ageOf } from "../../feeds/feed.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import type { ClosuresInForce } from "../../realtime/closures-in-force.ts";
import type { TimedTrips } from "../../realtime/live-trips.ts";
import { instanceOfDatedTrip, instanceOfLiveTrip } from "../../realtime/trip-instances.ts";
import type { DatedTrip } from "../../timetable/dated-trips.ts";
import type { Line, Station } from "../../timetable/network.ts";
import { type ArrivalBoards, toArrival } from "../live/arrival-boards.ts";
import type { QuestionContext } from "../question-context.ts";

/** Older predictions still give a rough board, but cannot vouch for a line. */
const OLDEST_EVIDENCE_SECONDS = 5 * MINUTE;

/** Once a feed is failing, its last copy vouches for no longer than this. */
export const OLDEST_WHILE_FAILING_SECONDS = 90;

export function boardsFor(
  { agency, directory, provenance, now }: QuestionContext,
  line: Line,
  feeds: LineFeed<ArrivalBoards>[],
): Result<ArrivalBoards> {
  const { reading = unavailable("No live feed carries this line.") } =
    feeds.find(({ lines }) => lines.includes(line)) ?? {};
  if (!reading.ok) {
    provenance.lacks("predictions");
    provenance.useTimetable(directory.network, now, agency.name);
    return reading;
  }
  const boards = provenance.use(reading.value);
  const { failure, secondsSinceFetch } = reading.value;
  const age = Math.max(ageOf(reading.value, now), failure ? secondsSinceFetch : 0);
  return age > (failure ? OLDEST_WHILE_FAILING_SECONDS : OLDEST_EVIDENCE_SECONDS)
    ? unavailable(`The data from ${reading.value.feedName} is ${duration(age)} old.`)
    : ok(boards);
}

/** What a partial feed implies for some lines: its own trips, and the timetable's that it says nothing of. */
export function filledIn(
  trips: TimedTrips,
  lines: readonly Line[],
  datedTrips: readonly DatedTrip[],
  closures: ClosuresInForce,
  now: number,
): ArrivalBoards {
  const rides = [
    ...lines.flatMap((line) => trips.onLine(line)).map(instanceOfLiveTrip),
    ...datedTrips.filter((datedTrip) => !trips.spokenFor.has(datedTrip)).map(instanceOfDatedTrip),
  ].flatMap((trip) => closures.openPieces(trip));
  const byStation = new Map<Station, Arrival[]>();
  for (const trip of rides) {
    const { stopPattern: { platforms, noPickup }, start, timing } = trip;
    for (let position = 0; position < platforms.length - 1; position++) {
      const ahead = start + timing[2 * position + 1] - now;
      if (ahead < -MINUTE || ahead > 2 * HOUR || noPickup.includes(position)) continue;
      getOrInsert(byStation, platforms[position].station, () => []).push(toArrival(trip, position));
    }
  }
  return { trips, isEmpty: false, at: (station) => byStation.get(station) ?? [] };
}

/** Of the dated trips under way, the share that a feed says anything of; with none under way, of those about to be. */
export function shareReported(
  trips: TimedTrips,
  datedTrips: readonly DatedTrip[],
  now: number,
): number {
  const unfinished = datedTrips.filter(({ start, timing }) => start + timing.at(-1)! >= now);
  const underWay = unfinished.filter(({ start }) => start <= now);
  const due = underWay.length > 0
    ? underWay
    : unfinished.filter(({ start }) => start <= now + HOUR / 2);
  const isHeard = (datedTrip: DatedTrip): boolean =>
    trips.spokenFor.has(datedTrip) &&
    !trips.onLine(datedTrip.pattern.line).some((trip) =>
      trip.lastHeard !== undefined && trip.datedTrip?.pattern === datedTrip.pattern &&
      trip.datedTrip.trip === datedTrip.trip
    );
  return due.filter(isHeard).length / Math.max(1, due.length);
}
