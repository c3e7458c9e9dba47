import { MINUTE } from "../../../lib/clock.ts";
import { getOrInsert, unique } from "../../../lib/collections.ts";
import { duration, listed } from "../../../lib/wording.ts";
import type { Directory } from "../../places/directory.ts";
import { isPredicted, patternPosition, type TripInstance } from "../../realtime/trip-instances.ts";
import { headwayOf } from "../../timetable/dated-trips.ts";
import type { Arrangement } from "../../timetable/format.ts";
import type { Line, Station } from "../../timetable/network.ts";
import type { QuestionContext } from "../question-context.ts";
import { vehicleWords } from "../vehicle-words.ts";

const WHAT_TO_DO: Readonly<Record<Arrangement, string>> = {
  phone: "only if you phone the agency ahead to arrange it",
  tell_driver: "only on request: signal or tell the driver",
  flexible: "only on demand, at no set time: book with the agency",
};

/** What a rider who gets on at a call, and perhaps off at another, must know beyond its times. */
export function warnOfCaveats(
  context: QuestionContext,
  trip: TripInstance,
  boarded: number,
  left?: number,
): void {
  const { directory, provenance, now } = context;
  const { datedTrip, live, stopPattern: { line, platforms } } = trip;
  if (live?.lastHeard !== undefined) {
    provenance.warn(
      "source",
      `One ${directory.lines.nameOf(line)} ${vehicleWords([line]).one} was last heard from ` +
        `${duration(now - live.lastHeard)} ago, so its times may be wrong.`,
    );
  }
  if (live?.heldFor && isPredicted(trip, boarded)) {
    const cause = live.heldFor === "vehicle"
      ? "is late on the trip before"
      : "is meant to wait for a late connection";
    provenance.warn(
      "service",
      `One ${directory.lines.nameOf(line)} ${
        vehicleWords([line]).one
      } ${cause}. Its times allow for that, but it could still leave as timetabled.`,
    );
  }
  if (!datedTrip) return;
  const pickup = datedTrip.pattern.pickupBy?.[patternPosition(trip, boarded) ?? -1];
  if (pickup) {
    provenance.warn(
      "service",
      arrangementNote(directory, line, platforms[boarded].station, pickup),
    );
  }
  const dropOff = left !== undefined &&
    datedTrip.pattern.dropOffBy?.[patternPosition(trip, left) ?? -1];
  if (dropOff) {
    provenance.warn("service", arrangementNote(directory, line, platforms[left].station, dropOff));
  }
}

/** One warning for all the lines that are boarded at times which only stand for a headway. */
export function warnOfHeadways(
  { directory, provenance }: QuestionContext,
  calls: readonly { trip: TripInstance; position: number }[],
): void {
  const minutes = new Map<string, number>();
  for (const { trip, position } of calls) {
    const headway = trip.datedTrip && !isPredicted(trip, position) && headwayOf(trip.datedTrip);
    if (headway) {
      getOrInsert(
        minutes,
        directory.lines.nameOf(trip.stopPattern.line),
        () => Math.max(1, Math.round(headway / MINUTE)),
      );
    }
  }
  const said = [...minutes].map(([name, every], at) =>
    at === 0
      ? `The ${name} runs about every ${every === 1 ? "minute" : `${every} minutes`}`
      : `the ${name} every ${every === 1 ? "minute" : every}`
  );
  if (said.length > 0) {
    provenance.warn(
      "timetable",
      `${listed(said)}, not at set times; the times shown are estimates.`,
    );
  }
}

/** For the lines that serve these stations at no set time, which no board or plan can show. */
export function onDemandNotes(
  directory: Directory,
  stations: readonly Station[],
  use: "pickupBy" | "dropOffBy",
  lines?: readonly Line[],
): string[] {
  return unique(stations.flatMap((station) =>
    station.calls
      .filter(({ pattern, position }) => pattern[use]?.[position] === "flexible")
      .filter(({ pattern }) => !lines || lines.includes(pattern.line))
      .map(({ pattern }) => arrangementNote(directory, pattern.line, station, "flexible"))
  ));
}

function arrangementNote(
  { lines }: Directory,
  line: Line,
  { name }: Station,
  arrangement: Arrangement,
): string {
  return `The ${lines.nameOf(line)} stops at ${name} ${WHAT_TO_DO[arrangement]}.`;
}
