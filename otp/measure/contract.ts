import { unique } from "../../lib/collections.ts";
import { percentOf } from "../../lib/statistics.ts";
import { CANCELLED } from "../store/codes.ts";
import { hasStops } from "../store/dataset.ts";
import { readFilter } from "./filter.ts";
import type { Summary } from "./schemas/answers.ts";
import { lateShare, missedTimepoints } from "./score.ts";
import type { Selection } from "./selection.ts";
import { type Tally, tally } from "./tally.ts";

/** Whether the contract was met on the trips asked about. Its own rule holds, whatever the question's. */
export async function verdictOn(asked: Selection): Promise<Summary["contract"]> {
  const { contract } = asked.dataset;
  const own = contract && readFilter(asked.dataset, {});
  if (!contract || !own?.ok) return null;
  const { measuredOn, thresholdMinutes, earlyMinutes, lateMinutes, excludedDays } = own.value;
  const selection = asked.with({
    measuredOn,
    thresholdMinutes,
    earlyMinutes,
    lateMinutes,
    excludedDays: unique([...excludedDays, ...asked.scope.excludedDays]),
  });
  const { counts = "timepoints", missing_is_late: countsLost = false, target_pct: target } =
    contract;
  const found = await tally(selection);
  const { hits: failed, tries } = counts === "trips" ? lateShare(found) : missedTimepoints(found);
  const lost = countsLost ? await lostOf(selection, found, counts) : 0;
  const [onTime, counted] = [tries - failed, tries + lost];
  const rule = counts === "trips"
    ? `at most ${thresholdMinutes} min late on ${measuredOn}`
    : `from ${earlyMinutes} min early to ${lateMinutes} min late`;
  const unrun = found.delivery
    ? "missing and cancelled trips"
    : "cancelled trips; missing ones are not known without a timetable";
  return {
    name: contract.name ?? null,
    met: target === undefined || counted === 0 ? null : 100 * onTime >= target * counted - 1e-6,
    pct: percentOf(onTime, counted),
    target_pct: target ?? null,
    on_time: onTime,
    counted,
    text: `${onTime} of ${counted} ${counts} were ${rule}.${
      countsLost ? ` Those counted include ${lost} of ${unrun}.` : ""
    }`,
  };
}

async function lostOf(
  selection: Selection,
  { delivery, cancelled }: Tally,
  counts: "trips" | "timepoints",
): Promise<number> {
  if (counts === "trips") return delivery ? delivery.missing + delivery.cancelled : cancelled;
  const isWhole = !hasStops(selection.dataset);
  // A whole trip's timepoints are its ends, whatever the timetable has between them.
  const ends = Object.values(selection.dataset.comparedColumns).filter(Boolean).length;
  if (isWhole) return ends * (delivery ? delivery.missing + delivery.cancelled : cancelled);
  if (delivery) return delivery.timepointsLost;
  const { visits } = await selection.row<{ visits: number }>(
    `SELECT count(*) AS visits FROM ${selection.visits}
    SEMI JOIN (FROM ${selection.trips} WHERE status = ${CANCELLED}) USING (day, trip) WHERE is_timepoint`,
  );
  return visits;
}
