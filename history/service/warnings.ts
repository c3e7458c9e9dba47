import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Coverage } from "../../domain/coverage.ts";
import { dayWords, say, sentences, timeWords, type Words } from "../../domain/message.ts";
import { type Warning, warning, type WarningKind } from "../../domain/warning.ts";
import { counted, duration } from "../../lib/wording.ts";
import type { Notes } from "../../transit/answers/provenance.ts";
import {
  heldDays,
  type HistoryContext,
  howToGetHistory,
  inferredWarning,
  lineName,
  stationName,
} from "../history-context.ts";
import type { ServiceHistory } from "../schemas.ts";
import type { Closure } from "./line-totals.ts";
import { ASKED, type Period, USUAL } from "./period.ts";
import type { ServiceTotals } from "./totals.ts";

/** A few stations of a large network are nearly always closed. */
const LEAST_CLOSED_PCT = 0.5;

const NEARLY_ALL_PCT = 99;

export interface HistoryFacts {
  held: readonly CalendarDay[];
  period: Period;
  coverage: readonly Coverage[];
  closures: readonly Closure[];
  totals: ServiceTotals;
  /** The names of files that could not be read, with their days. */
  damaged: ReadonlyMap<string, CalendarDay>;
}

type Answer = Omit<ServiceHistory, keyof Notes>;

export function historyWarnings(
  context: HistoryContext,
  answer: Answer,
  facts: HistoryFacts,
): Warning[] {
  const { recordedPct } = answer.coverage;
  const { unknown } = facts.totals.periods[ASKED].headways;
  const damaged = [...facts.damaged].filter(([, day]) =>
    day >= facts.period.from && day <= facts.period.to
  )
    .map(([name]) =>
      warning(
        "source",
        `The history file ${name} is damaged, and was set aside. Remove it, then import that day again.`,
      )
    );
  if (recordedPct === 0) {
    const daysBack = context.provenance.zone.dayOf(context.now) - facts.period.from;
    const nothing = "Nothing was recorded in the time asked about, which says nothing of what ran.";
    return [
      warning(
        "source",
        sentences(nothing, heldDays(facts.held), howToGetHistory(context, Math.max(daysBack, 1))),
      ),
      ...damaged,
    ];
  }
  const coverageGaps = recordedPct < 100
    ? " Headways that overlap a gap in the record are left out."
    : "";
  const said: [WarningKind, Words | false][] = [
    [
      recordedPct < NEARLY_ALL_PCT ? "data" : "method",
      `${recordedPct}% of the time asked about was recorded.${coverageGaps}`,
    ],
    ["method", inferredWarning(context, facts.coverage)],
    [
      "data",
      answer.overall.trips === 0 && "The feed was recorded, and showed no departure that fits.",
    ],
    [
      "method",
      unknown > 0 &&
      `Left out of the waits: ${
        counted(unknown, "headway")
      } next to a vehicle that the feed had lost for a time.`,
    ],
    ["data", closureWarning(context, answer, facts)],
    ["timetable", standInWarning(answer, facts)],
    ["data", usualWarning(answer, facts)],
  ];
  return [...said.flatMap(([kind, words]) => words ? warning(kind, words) : []), ...damaged];
}

function closureWarning(
  { directory }: HistoryContext,
  { overall: { closedPct } }: Answer,
  { closures }: HistoryFacts,
): Words | false {
  if ((closedPct ?? 0) < LEAST_CLOSED_PCT || closures.length === 0) return false;
  const { zone } = directory.network;
  const { from, to, lineId, stationId } = closures
    .reduce((longest, one) => one.to - one.from > longest.to - longest.from ? one : longest);
  return sentences(
    `For ${closedPct}% of timetabled hours a platform went over 3 hours with no departure, ` +
      "as in planned work. The waits leave that out.",
    say`The longest was ${duration(to - from)} on the ${lineName(directory, lineId)} at ${
      stationName(directory, stationId)
    }, from ${timeWords(zone, from)}.`,
  );
}

function standInWarning({ overall }: Answer, { totals }: HistoryFacts): Words | false {
  if (!totals.periods[ASKED].hasStandIn) {
    return overall.matchedPct === null && overall.trips > 0 &&
      "None of these trips was matched to the timetable, so punctuality is unknown.";
  }
  const unknown = overall.matchedPct === null ? ", and punctuality is unknown" : "";
  return "The timetable that was in force on some of these days is not known. Another stands in, so " +
    `scheduled waits and closures are approximate${unknown}.`;
}

function usualWarning(
  { verdict }: Answer,
  { totals, period: { usual } }: HistoryFacts,
): Words | false {
  const [from, to] = [usual.from, usual.to].map(dayWords);
  const { recordedPct } = totals.periods[USUAL];
  if (!totals.hasUsual) {
    return say`Too few like days were recorded from ${from} to ${to} to say what is usual.`;
  }
  if (verdict === "unknown") return "Too few days were recorded to say whether this is usual.";
  return recordedPct < 90 &&
    say`The usual rests on the ${recordedPct}% of like days from ${from} to ${to} that was recorded.`;
}
