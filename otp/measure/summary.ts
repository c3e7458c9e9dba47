import { formatDay } from "../../domain/calendar-day.ts";
import { either, forModel, say, sentences } from "../../domain/message.ts";
import { warning } from "../../domain/warning.ts";
import { count } from "../wording.ts";
import { verdictOn } from "./contract.ts";
import { headerOf, inUtc, unscored } from "./header.ts";
import type { Summary } from "./schemas/answers.ts";
import { countsOf, score } from "./score.ts";
import { type Selection, wholeSeconds } from "./selection.ts";
import { isScored, tallyBy } from "./tally.ts";

const MOST_DAYS = 31;
const USUAL_THRESHOLDS = [1, 3, 5, 7, 10, 15, 30];

export async function summarize(selection: Selection): Promise<Summary> {
  const { all, groups } = await tallyBy(selection, "day");
  const dated = [...groups].filter(([day]) => day !== null).sort(([a], [b]) => +a! - +b!)
    .map(([day, tally]) => ({ date: formatDay(+day!), tally }));
  const days = dated.filter(({ tally }) => isScored(tally));
  const { dataset, scope } = selection;
  return {
    route_id: selection.route?.id ?? null,
    route_label: selection.route?.label ?? null,
    ...countsOf(all),
    ...score(all),
    by_day: days.slice(-MOST_DAYS).map(({ date, tally }) => ({ date, ...score(tally) })),
    contract: await verdictOn(selection),
    late_trips_by_threshold: await lateByThreshold(selection),
    ...headerOf(selection, all, [
      days.length > MOST_DAYS &&
      warning(
        "cut",
        sentences(
          say`${either("by_day", "The chart")} holds the last ${MOST_DAYS} of ${
            count(days.length, "day")
          }; the other figures cover them all.`,
          forModel("otp_breakdown gives the rest."),
        ),
        { cut: { list: "by_day", total: days.length } },
      ),
      all.valid > 0 &&
      unscored(dated.filter(({ tally }) => !isScored(tally)).map(({ date }) => date)),
      !dataset.columns.service_date && !scope.days && !scope.times && inUtc(selection),
    ]),
  };
}

async function lateByThreshold(selection: Selection): Promise<Summary["late_trips_by_threshold"]> {
  const thresholds = [...new Set([...USUAL_THRESHOLDS, selection.scope.thresholdMinutes])]
    .sort((a, b) => a - b);
  const counts = thresholds.map((_, at) => `count(*) FILTER (delay > $over${at})`);
  const { late } = await selection.row<{ late: number[] }>(
    `SELECT [${counts.join()}] AS late FROM ${selection.trips}`,
    Object.fromEntries(thresholds.map((minutes, at) => [`over${at}`, wholeSeconds(minutes)])),
  );
  return thresholds.map((minutes, at) => ({ minutes, late_trips: late[at] }));
}
