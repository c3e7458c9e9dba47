import { say } from "../../../domain/message.ts";
import type { WarningKind } from "../../../domain/warning.ts";
import { HOUR } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { duration } from "../../../lib/wording.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import { isPredicted } from "../../realtime/trip-instances.ts";
import type { TransitLeg } from "../../routing/journey.ts";
import type { Line } from "../../timetable/network.ts";
import { differentialWarning, warnOfUnknownWork } from "../live/feed-limits.ts";
import { noticesDuring, unclearWarning } from "../live/relevant-notices.ts";
import { warnOfCaveats, warnOfHeadways } from "../live/ride-caveats.ts";
import { vehicleWords } from "../vehicle-words.ts";
import { type Conditions, conditionsOf, noticesOf } from "./conditions.ts";

/** A ride that leaves later than this is not expected to be in a live feed. */
const LIVE_EXPECTED_SECONDS = 2 * HOUR;

/** Says what the rides rest on. Only the agencies and feeds that are ridden bear on freshness. */
export function noteSources(all: readonly Conditions[], legs: readonly TransitLeg[]): void {
  const conditionsFor = ({ trip }: TransitLeg): Conditions =>
    conditionsOf(all, trip.stopPattern.line);
  for (const [conditions, own] of Map.groupBy(legs, conditionsFor)) {
    const { context, context: { directory, provenance } } = conditions;
    const doubts = own.flatMap((leg) => noteTimes(conditions, leg) ?? []);
    for (const [cause, alike] of Map.groupBy(doubts, ({ cause }) => cause)) {
      const lines = directory.lines.spoken(alike.map(({ line }) => line));
      provenance.warn(alike[0].kind, `${cause} Times for the ${lines} come from the timetable.`);
    }
    warnOfHeadways(context, own.map(({ trip, boarded }) => ({ trip, position: boarded })));
    for (const leg of own) noteUnclearNotices(conditions, leg);
  }
  const published = legs.filter(({ from }) => !from.station.network.dialect.isEstimate);
  for (const { context, notices, outages } of unique(published.map(conditionsFor))) {
    const { provenance } = context;
    if (notices.ok) provenance.use(notices.value);
    else if (notices.error.kind === "not_found") {
      // No feed has failed: the agency has none.
      provenance.lacks("notices");
      provenance.warn("source", notices.error, { weight: "normal" });
    } else provenance.lacks("notices", say`Incidents could not be checked. ${notices.error}`);
    if (outages?.ok) provenance.use(outages.value);
    else if (outages) {
      provenance.lacks("elevators", say`Elevators could not be checked. ${outages.error}`);
    }
    warnOfUnknownWork(context, legs[0].departure);
  }
}

/** Why a ride's times are the timetable's, where live ones were expected. */
interface Doubt {
  line: Line;
  cause: string;
  kind: WarningKind;
}

function noteTimes(
  { context, feeds }: Conditions,
  { trip, boarded, left, departure }: TransitLeg,
): Doubt | undefined {
  const { agency, directory, provenance, now } = context;
  const { stopPattern: { line }, live } = trip;
  const name = directory.lines.nameOf(line);
  const vehicle = `${name} ${vehicleWords([line]).one}`;
  if (line.network.dialect.isEstimate) {
    provenance.warn(
      "timetable",
      `There is no timetable for ${agency.name}, so the leg is its usual running time and its longest wait.`,
    );
    return undefined;
  }
  warnOfCaveats(context, trip, boarded, left);
  const reading = feeds.find(({ lines, reading }) =>
    live ? reading.ok && reading.value.value.onLine(line).includes(live) : lines.includes(line)
  )?.reading;
  const isExpected = live !== undefined || departure <= now + LIVE_EXPECTED_SECONDS;
  if (reading?.ok && isExpected) provenance.use(reading.value);
  if (reading?.ok && reading.value.value.isDifferential) {
    provenance.warn("source", differentialWarning(reading.value));
  }
  if (live?.stalledSeconds) {
    provenance.warn(
      "service",
      `This plan's ${vehicle} has not moved for ${duration(live.stalledSeconds)}, and may be late.`,
    );
  }
  if (isPredicted(trip, boarded)) return undefined;
  provenance.useTimetable(directory.network, departure, agency.name);
  if (agency.lineKnowledge.isReplacement?.(line)) {
    provenance.warn(
      "service",
      `${name} is a shuttle bus that replaces trains on a closed stretch.`,
    );
  }
  if (!reading || !isExpected) return undefined;
  if (reading.ok) {
    const { one } = vehicleWords([line]);
    const cause = live
      ? `The live feed has no prediction for part of this plan's ${one} ride.`
      : `The live feed does not list this plan's ${one}.`;
    return { line, kind: "timetable", cause };
  }
  provenance.lacks("predictions");
  return {
    line,
    kind: agency.listing.isLive ? "source" : "timetable",
    cause: reading.error.message,
  };
}

function noteUnclearNotices(
  conditions: Conditions,
  { trip, departure, arrival }: TransitLeg,
): void {
  const { provenance, now } = conditions.context;
  const span = { from: departure, to: arrival };
  // Spans of whole hours are shared by many rides.
  const hours = { from: Math.floor(departure / HOUR) * HOUR, to: Math.ceil(arrival / HOUR) * HOUR };
  const unclear = closuresDuring(noticesOf(conditions), hours, now).unclearOn(
    trip.stopPattern.line,
  );
  for (const { notice } of noticesDuring(unclear, span, now)) {
    provenance.warn("service", unclearWarning(notice));
  }
}
