import { either, say, type Words } from "../../domain/message.ts";
import {
  clusteredDifferenceInterval,
  type Interval,
  type Proportion,
} from "../../lib/statistics.ts";
import { doubtsAbout, periodOf } from "./header.ts";
import type { Breakdown } from "./schemas/answers.ts";
import { missedTimepoints, score, toPercent, toPercents } from "./score.ts";
import type { Selection } from "./selection.ts";
import { type Tally, tally } from "./tally.ts";

interface Compared {
  comparison: NonNullable<Breakdown["comparison"]>;
  warnings: (Words | false)[];
}

/** One jam makes many trips late, so a change is weighed against how much days differ. */
export async function compare(
  selection: Selection,
  now: Tally,
  other: Selection,
): Promise<Compared> {
  const then = await tally(other);
  const hasBoth = now.valid > 0 && then.valid > 0;
  const interval = hasBoth
    ? clusteredDifferenceInterval(await lateByDay(selection), await lateByDay(other))
    : null;
  const [missedNow, missedThen] = [now, then].map(missedTimepoints);
  const hasTimepoints = missedNow.tries > 0 && missedThen.tries > 0;
  const ofTimepoints = hasTimepoints
    ? clusteredDifferenceInterval(await missedByDay(selection), await missedByDay(other))
    : null;
  const [ours, theirs] = [periodOf(selection), periodOf(other)];
  return {
    comparison: {
      period: theirs,
      ...score(then),
      change_pct_points: hasBoth ? toPercent(now.late / now.valid - then.late / then.valid) : null,
      change_interval: interval && toPercents(interval),
      distinguishable: leavesOutZero(interval),
      timepoints_change_pct_points: hasTimepoints
        ? toPercent(missedNow.hits / missedNow.tries - missedThen.hits / missedThen.tries)
        : null,
      timepoints_distinguishable: leavesOutZero(ofTimepoints),
    },
    warnings: [
      hasBoth && !interval &&
      "One day against another cannot show how much days differ anyway. Compare longer periods.",
      ours.from! <= theirs.to! && theirs.from! <= ours.to! &&
      say`The two periods share days, which hides part of any change. ${
        either("Set from and to apart from them", "Choose periods that do not overlap")
      }.`,
      ...doubtsAbout(other, then).map((doubt) => say`In the comparison period: ${doubt}`),
    ],
  };
}

function lateByDay(selection: Selection): Promise<Proportion[]> {
  return selection.rows(`SELECT count(*) FILTER (delay > $threshold) AS hits, count(delay) AS tries
    FROM ${selection.trips} GROUP BY day HAVING tries > 0 ORDER BY day`);
}

function missedByDay(selection: Selection): Promise<Proportion[]> {
  return selection.rows(`SELECT sum(early + late) AS hits, sum(visits) AS tries
    FROM ${selection.timepoints} GROUP BY day HAVING tries > 0 ORDER BY day`);
}

function leavesOutZero(interval: Interval | null): boolean {
  return interval !== null && (interval[0] > 0 || interval[1] < 0);
}
