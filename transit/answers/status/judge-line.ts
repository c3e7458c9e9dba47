import { z } from "zod";
import { unavailable } from "../../../domain/errors.ts";
import { plainOf, timeWords } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { HOUR } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { toMinutes } from "../../../lib/statistics.ts";
import { mainTerminal } from "../../city/signage.ts";
import type { ClosuresInForce } from "../../realtime/closures-in-force.ts";
import type { TimedTrips } from "../../realtime/live-trips.ts";
import type { Notice } from "../../realtime/notices.ts";
import { type DatedTrip, nextDeparture, tripsDuring } from "../../timetable/dated-trips.ts";
import type { Line } from "../../timetable/network.ts";
import { type ArrivalBoards, isStillToCome } from "../live/arrival-boards.ts";
import type { QuestionContext } from "../question-context.ts";
import { vehicleWords } from "../vehicle-words.ts";
import { filledIn, shareReported } from "./evidence.ts";
import {
  type Finding,
  headwayFindings,
  lateFindings,
  standFindings,
  WORST_FIRST,
} from "./findings.ts";
import type { Fleet } from "./fleet.ts";
import { measureSpacing, spanAround } from "./headways.ts";
import { LEAST_SHARE_REPORTED, LOOK_AHEAD_SECONDS, TRAINS_MISSED } from "./thresholds.ts";

const MOST_NOTICES = 4;
export const NO_NOTICES = "The agency's notices cannot be had";

export const lineStatusSchema = z.object({
  line: z.string(),
  status: z.enum(WORST_FIRST),
  reasons: z.array(z.string()),
  trainsRunning: z.int().nullable(),
  stalledTrains: z.int().nullable(),
  lateTrains: z.int().nullable().describe("Under way, and 10 minutes or more behind the timetable"),
  directions: z.array(z.object({
    toward: z.string(),
    medianGapMinutes: z.number().nullable(),
    scheduledGapMinutes: z.number().nullable(),
    longestGapMinutes: z.number().nullable(),
    longestGapAt: z.string().nullable(),
  })),
});

export type LineStatus = z.infer<typeof lineStatusSchema>;

/** What is known of one line and its express variants. */
export interface Evidence {
  boards: Result<ArrivalBoards>;
  fleet: Fleet | undefined;
  /** Those in effect, worst first. */
  notices: Notice[];
  /** Whether the agency's notices could be had at all. */
  hasNotices: boolean;
  closures: ClosuresInForce;
}

export function judgeLine(context: QuestionContext, line: Line, evidence: Evidence): LineStatus {
  const { directory, now } = context;
  const { fleet, notices } = evidence;
  const lines = directory.lines.withVariants(line);
  const datedTrips = tripsDuring(
    directory.network,
    lines.flatMap(({ patterns }) => patterns),
    spanAround(now),
  );
  const words = vehicleWords(lines);
  const trips = evidence.boards.ok ? evidence.boards.value.trips : undefined;
  const isPartial = trips !== undefined && !trips.isComplete;
  const reported = isPartial ? shareReported(trips, datedTrips, now) : 1;
  const boards = isPartial
    ? partialBoards(trips, lines, datedTrips, evidence.closures, now)
    : evidence.boards;
  const ways = ([0, 1] as const).flatMap((direction) => {
    const toward = mainTerminal(
      datedTrips.filter((datedTrip) => isUnderWay(datedTrip, now, HOUR / 2)).map((datedTrip) =>
        datedTrip.pattern
      ),
      direction,
    ) ??
      mainTerminal(line.patterns, direction);
    const spacing = measureSpacing(
      boards.ok ? boards.value : undefined,
      lines,
      direction,
      datedTrips,
      now,
    );
    return toward ? [{ toward: toward.name, spacing }] : [];
  });
  // Trains measured in both directions mean that a suspension is of part of the line.
  const isRunning = ways.every(({ spacing }) => spacing.typical !== null);
  const announced = notices.flatMap(({ effect, headline }): Finding[] => {
    if (effect === "none") return [];
    const isPart = effect === "part_suspended" || effect === "suspended" && isRunning;
    return [[isPart ? "service_change" : effect, headline]];
  });
  const absence = explainAbsence(context, lines, datedTrips, { ...evidence, boards });
  const measured: Finding[] = absence ? [] : [
    ...ways.flatMap(({ toward, spacing }) => headwayFindings(toward, spacing, words)),
    ...standFindings(fleet, words),
    ...lateFindings(fleet, words),
  ];

  const spacings = ways.map(({ spacing }) => spacing);
  if (
    !absence && spacings.every(({ longest }) => !longest) &&
    spacings.some(({ scheduled }) => scheduled)
  ) {
    measured.push(["unknown", `Too few ${words.many} are predicted to measure the gaps`]);
  }
  if (!absence && reported < LEAST_SHARE_REPORTED) {
    measured.push(["unknown", `Most of its ${words.many} have no live data`]);
  }
  if (!absence && !evidence.hasNotices) {
    measured.push(["unknown", NO_NOTICES]);
  }

  const findings = [...announced.slice(0, MOST_NOTICES), ...measured]
    .sort(([a], [b]) => WORST_FIRST.indexOf(a) - WORST_FIRST.indexOf(b));
  const reasons = unique(
    [...absence ? [absence] : [], ...absence?.[0] === "not_running" ? [] : findings].map((
      [, reason],
    ) => reason),
  );
  if (announced.length > MOST_NOTICES) {
    reasons.push(`${announced.length - MOST_NOTICES} more in the service notices`);
  }
  return {
    line: line.id,
    status: absence?.[0] ?? findings.at(0)?.[0] ?? "good",
    reasons,
    trainsRunning: fleet?.running ?? null,
    stalledTrains: fleet?.stalled.length ?? null,
    lateTrains: fleet?.late?.length ?? null,
    directions: ways.map(({ toward, spacing: { typical, scheduled, longest } }) => ({
      toward,
      medianGapMinutes: toMinutes(typical),
      scheduledGapMinutes: toMinutes(scheduled),
      longestGapMinutes: toMinutes(longest?.seconds ?? null),
      longestGapAt: longest?.station.name ?? null,
    })),
  };
}

/** With no word of the lines in a partial feed, there is only the timetable, and nothing to measure. */
function partialBoards(
  trips: TimedTrips,
  lines: Line[],
  datedTrips: DatedTrip[],
  closures: ClosuresInForce,
  now: number,
): Result<ArrivalBoards> {
  const isHeard =
    lines.some((line) => trips.onLine(line).some(({ calls }) => calls[0].departure < now + HOUR)) ||
    datedTrips.some((datedTrip) =>
      isUnderWay(datedTrip, now, HOUR / 2) && trips.spokenFor.has(datedTrip)
    );
  return isHeard
    ? ok(filledIn(trips, lines, datedTrips, closures, now))
    : unavailable(`The live feed predicts no ${vehicleWords(lines).many} for this line`);
}

/** Why there is nothing to measure, when there is nothing. */
function explainAbsence(
  { directory, now }: QuestionContext,
  lines: Line[],
  datedTrips: DatedTrip[],
  { boards, fleet, closures }: Evidence,
): Finding | undefined {
  const stations = unique(
    lines.flatMap(({ patterns }) => patterns.flatMap((pattern) => pattern.stations)),
  );
  const { one, many } = vehicleWords(lines);
  const isListed = boards.ok &&
    stations.some((station) =>
      boards.value.at(station).some((one) => lines.includes(one.line) && isStillToCome(one, now))
    );
  const isScheduled = datedTrips.some((datedTrip) =>
    isUnderWay(datedTrip, now, LOOK_AHEAD_SECONDS)
  );
  if (isListed && (isScheduled || fleet?.running)) return undefined;
  if (!isScheduled) {
    const next = nextDeparture(directory.network, stations, lines, now);
    return [
      "not_running",
      `Not scheduled now${
        next
          ? `; the next ${one} is at ${plainOf(timeWords(directory.network.zone, next.time))}`
          : ""
      }`,
    ];
  }
  const suspension = closures.suspensionOf(lines[0], now);
  if (!boards.ok) {
    return suspension ? ["suspended", suspension.headline] : ["unknown", boards.error.message];
  }
  const isAnnounced = suspension !== undefined;
  if (!isAnnounced && (boards.value.isEmpty || fleet?.running)) {
    return ["unknown", `The live feed predicts no ${many} for this line`];
  }
  const due = datedTrips.filter((datedTrip) => isUnderWay(datedTrip, now, HOUR / 2)).length;
  if (due >= TRAINS_MISSED || isAnnounced) {
    return ["suspended", `No ${many} are listed; the timetable has ${due} in the next half hour`];
  }
  return [
    "not_running",
    `No ${many} are listed, and the timetable's service is just starting or ending`,
  ];
}

function isUnderWay({ start, timing }: DatedTrip, now: number, soon: number): boolean {
  return start <= now + soon && start + timing.at(-1)! >= now;
}
