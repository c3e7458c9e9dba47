import { say } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import type { TimeSpan } from "../../../domain/time-span.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import type { LineFeed } from "../../city/agency.ts";
import type { Reading } from "../../feeds/feed.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import type { TimedTrips } from "../../realtime/live-trips.ts";
import { instanceOfDatedTrip } from "../../realtime/trip-instances.ts";
import { departuresFrom } from "../../timetable/dated-trips.ts";
import type { Line, Station } from "../../timetable/network.ts";
import {
  type ArrivalBoards,
  GRACE_SECONDS,
  isStillToCome,
  readBoards,
  toArrival,
} from "../live/arrival-boards.ts";
import { differentialWarning } from "../live/feed-limits.ts";
import type { QuestionContext } from "../question-context.ts";
import { countedVehicles, vehicleWords } from "../vehicle-words.ts";

const TIMETABLE_AHEAD_SECONDS = 2 * HOUR;
/** A vehicle that stands this long is waiting, and is known by when it leaves. */
const WAIT_SECONDS = MINUTE;

export interface BoardScope {
  stations: readonly Station[];
  /** The lines that belong here. */
  lines: readonly Line[];
  /** Whether those were asked for, so that visitors from other lines are not wanted. */
  isFiltered: boolean;
  /** For a board that is not for now. */
  at: number | undefined;
}

export interface Arrivals {
  /** Soonest first, and before any closure is applied. */
  arrivals: Arrival[];
  /** Why a line's times are the timetable's, where live ones were expected. */
  causes: Map<Line, string>;
  hasFailedFeed: boolean;
}

export function spanOfBoard(time: number): TimeSpan {
  return { from: time, to: time + TIMETABLE_AHEAD_SECONDS };
}

/** What is due at some stations: live where a feed knows, and otherwise the timetable's. */
export async function arrivalsAt(context: QuestionContext, scope: BoardScope): Promise<Arrivals> {
  const { directory, provenance, now } = context;
  const found: Arrivals = { arrivals: [], causes: new Map(), hasFailedFeed: false };
  const standIn = (lines: Line[], cause: string | undefined, trips?: TimedTrips): number => {
    const scheduled = timetabled(scope.stations, lines, spanOfBoard(scope.at ?? now), trips);
    found.arrivals = found.arrivals.concat(scheduled);
    if (cause) { for (const line of lines) found.causes.set(line, cause); }
    return scheduled.length;
  };
  for (const { lines: carried, reading } of await feedsFor(context, scope)) {
    const own = scope.lines.filter((line) => carried.includes(line));
    if (reading.ok && reading.value) {
      const { trips } = reading.value.value;
      found.arrivals = found.arrivals.concat(liveArrivals(context, reading.value, scope, own));
      const cause = scope.at === undefined
        ? "The live feed has no prediction for some trips."
        : undefined;
      if (trips && !trips.isComplete) standIn(own, cause, trips);
    } else if (reading.ok || scope.at !== undefined) {
      standIn(own, undefined);
    } else if (own.length > 0) {
      found.hasFailedFeed = true;
      provenance.lacks("predictions");
      if (standIn(own, reading.error.message) > 0) continue;
      const names = `${directory.lines.spoken(own)} ${vehicleWords(own).many}`;
      provenance.warn("source", say`${reading.error} The timetable has no ${names} here soon.`);
    }
  }
  const order = (arrival: Arrival): number => timeShown(arrival, now) ?? Number.MAX_SAFE_INTEGER;
  found.arrivals.sort((a, b) => order(a) - order(b));
  return found;
}

/** When it leaves, if it is due to wait here or is already waiting. */
export function timeShown({ time, departure }: Arrival, now: number): number | null {
  if (time === null || departure === undefined) return time;
  return departure - time >= WAIT_SECONDS || time < now - GRACE_SECONDS ? departure : time;
}

type Source = Omit<LineFeed<ArrivalBoards>, "reading"> & {
  reading: Result<Reading<ArrivalBoards> | undefined>;
};

/** A later board is the timetable's, less what a feed that looks that far ahead has cancelled or moved. */
function feedsFor(
  context: QuestionContext,
  { lines, isFiltered, at }: BoardScope,
): Source[] | Promise<Source[]> {
  const isTimetableAlone = at !== undefined &&
    (at < context.now || context.agency.liveReachSeconds !== undefined);
  return isTimetableAlone
    ? [{ lines, reading: ok(undefined) }]
    : readBoards(context, lines, !isFiltered);
}

/** `own` are the feed's lines that belong here; it may also hold trains rerouted through. */
function liveArrivals(
  { agency, directory, provenance, now }: QuestionContext,
  reading: Reading<ArrivalBoards>,
  { stations, lines, isFiltered, at }: BoardScope,
  own: Line[],
): Arrival[] {
  const boards = reading.value;
  // A feed may also tell of other days' trips.
  const latest = boards.trips?.isComplete === false ? spanOfBoard(at ?? now).to + HOUR : Infinity;
  const arrivals: Arrival[] = [];
  for (const station of stations) {
    for (const arrival of boards.at(station)) {
      if (isFiltered && !lines.includes(arrival.line) || (arrival.time ?? 0) > latest) continue;
      if (isStillToCome(arrival, at ?? now)) arrivals.push(arrival);
      else if (arrival.status === "DELAYED") {
        const name = `${directory.lines.nameOf(arrival.line)} ${vehicleWords([arrival.line]).one}`;
        provenance.warn(
          "service",
          `A stalled ${name} to ${arrival.destinationName} is overdue here and may still come.`,
        );
      }
    }
    const unidentified = boards.unidentifiedAt?.(station);
    if (unidentified) {
      provenance.warn(
        "data",
        `${agency.name} also lists ${
          countedVehicles(unidentified, own)
        } here with no line, left out.`,
      );
    }
  }
  if (own.length + arrivals.length > 0) provenance.use(reading);
  if (boards.trips?.isDifferential) provenance.warn("source", differentialWarning(reading));
  if (own.length > 0 && boards.isEmpty && at === undefined) {
    provenance.lacks(
      "predictions",
      `No ${vehicleWords(own).many} anywhere are listed in ${reading.feedName}, so the ` +
        `${directory.lines.spoken(own)} may be closed, or the feed at fault.`,
    );
  }
  return arrivals;
}

function timetabled(
  stations: readonly Station[],
  lines: readonly Line[],
  span: TimeSpan,
  trips: TimedTrips | undefined,
): Arrival[] {
  return stations.flatMap((station) =>
    departuresFrom(station.network, station, lines, span)
      .filter(({ datedTrip }) => !trips?.spokenFor.has(datedTrip))
      .map(({ datedTrip, position }) => toArrival(instanceOfDatedTrip(datedTrip), position))
  );
}
