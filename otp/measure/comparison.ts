import { clusteredDifferenceInterval, type Proportion } from "../../lib/statistics.ts";
import { doubtsAbout, periodOf } from "./header.ts";
import type { Breakdown } from "./schemas/answers.ts";
import { score, toPercent, toPercents } from "./score.ts";
import type { Selection } from "./selection.ts";
import { type Tally, tally } from "./tally.ts";

export interface Compared {
  comparison: NonNullable<Breakdown["comparison"]>;
  warnings: (string | false)[];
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
  const [ours, theirs] = [periodOf(selection), periodOf(other)];
  return {
    comparison: {
      period: theirs,
      ...score(then),
      change_pct_points: hasBoth ? toPercent(now.late / now.valid - then.late / then.valid) : null,
      change_interval: interval && toPercents(interval),
      distinguishable: interval !== null && (interval[0] > 0 || interval[1] < 0),
    },
    warnings: [
      hasBoth && !interval &&
      "One day against another cannot show how much days differ anyway. Compare longer periods.",
      ours.from! <= theirs.to! && theirs.from! <= ours.to! &&
      "The two periods share days, which hides part of any change. Set from and to apart from them.",
      ...doubtsAbout(other, then).map((doubt) => `In the comparison period: ${doubt}`),
    ],
  };
}

function lateByDay(selection: Selection): Promise<Proportion[]> {
  return selection.rows(`SELECT count(*) FILTER (delay > $threshold) AS hits, count(delay) AS tries
    FROM ${selection.trips} GROUP BY day HAVING tries > 0 ORDER BY day`);
}
