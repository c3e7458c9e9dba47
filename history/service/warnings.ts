import { type CalendarDay, formatDay } from "../../domain/calendar-day.ts";
import type { Coverage } from "../../domain/coverage.ts";
import { counted, duration } from "../../lib/wording.ts";
import {
  heldDays,
  type HistoryContext,
  howToGetHistory,
  inferredWarning,
  stationName,
} from "../history-context.ts";
import type { ServiceHistory } from "../schemas.ts";
import { ASKED, type Period } from "./period.ts";
import type { Closure } from "./totals.ts";

/** A few stations of a large network are nearly always closed. */
const LEAST_CLOSED_PCT = 0.5;

export interface HistoryFacts {
  held: readonly CalendarDay[];
  period: Period;
  coverage: readonly Coverage[];
  closures: readonly Closure[];
  unknownHeadways: number;
  usualRecordedPct: number;
}

type Answer = Omit<ServiceHistory, "warnings">;

export function historyWarnings(
  context: HistoryContext,
  answer: Answer,
  facts: HistoryFacts,
): string[] {
  const { recordedPct } = answer.coverage;
  if (recordedPct === 0) {
    const daysBack = context.provenance.zone.dayOf(context.now) - facts.period.from;
    return [
      "Nothing was recorded in the time asked about, which says nothing of what ran. " +
      `${heldDays(facts.held)} ${howToGetHistory(context, Math.max(daysBack, 1))}`,
    ];
  }
  const coverageGaps = recordedPct < 100
    ? " Headways that overlap a gap in the record are left out."
    : "";
  return [
    `${recordedPct}% of the time asked about was recorded.${coverageGaps}`,
    inferredWarning(context, facts.coverage),
    answer.overall.trips === 0 && "The feed was recorded, and showed no departure that fits.",
    facts.unknownHeadways > 0 &&
    `Left out of the waits: ${
        counted(facts.unknownHeadways, "headway")
      } next to a vehicle that the feed ` +
      "had lost for a time.",
    closureWarning(context, answer, facts),
    standInWarning(context, answer, facts),
    usualWarning(answer, facts),
  ].filter((warning) => warning !== false);
}

function closureWarning(
  { directory }: HistoryContext,
  { overall: { closedPct } }: Answer,
  { closures }: HistoryFacts,
): string | false {
  if ((closedPct ?? 0) < LEAST_CLOSED_PCT || closures.length === 0) return false;
  const { zone, linesById } = directory.network;
  const { from, to, lineId, stationId } = closures
    .reduce((longest, one) => one.to - one.from > longest.to - longest.from ? one : longest);
  return `For ${closedPct}% of timetabled hours a platform went over 3 hours with no departure, ` +
    "as in planned work. The waits leave that out. The longest was " +
    `${duration(to - from)} on the ${directory.lines.nameOf(linesById.get(lineId)!)} at ${
      stationName(directory, stationId)
    }, ` +
    `from ${zone.format(from)}.`;
}

function standInWarning(
  { directory }: HistoryContext,
  { overall }: Answer,
  { period }: HistoryFacts,
): string | false {
  const { calendar } = directory.network;
  if (period.slots.every((slot) => slot.period !== ASKED || calendar.covers(slot.day))) {
    return overall.matchedPct === null && overall.trips > 0 &&
      "These trips were stored without their timetable, so punctuality is unknown.";
  }
  const unknown = overall.matchedPct === null ? ", and punctuality is unknown" : "";
  return `The timetable covers ${formatDay(calendar.first)} to ${formatDay(calendar.last)}. ` +
    `Outside that it stands in, so scheduled waits and closures are approximate${unknown}.`;
}

function usualWarning({ verdict }: Answer, { usualRecordedPct }: HistoryFacts): string | false {
  if (verdict === "unknown") return "Too few days were recorded to say whether this is usual.";
  return usualRecordedPct < 90 &&
    `The usual rests on the ${usualRecordedPct}% of the four weeks before that was recorded.`;
}
