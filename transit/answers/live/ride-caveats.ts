import { MINUTE } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { duration } from "../../../lib/wording.ts";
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
  const headway = isPredicted(trip, boarded) ? undefined : headwayOf(datedTrip);
  if (headway) {
    const minutes = Math.max(1, Math.round(headway / MINUTE));
    provenance.warn(
      "timetable",
      `The ${
        directory.lines.nameOf(line)
      } runs about every ${minutes} minutes, not at set times; ` +
        "the times shown are estimates.",
    );
  }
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
