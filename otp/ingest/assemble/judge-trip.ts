import { UNKNOWN } from "../../store/codes.ts";
import type { TripEvent } from "../../store/dataset.ts";
import { bitOf, type Reason } from "../../store/faults.ts";
import { SKIPPED, UNLISTED } from "../check/visit-recorder.ts";
import type { Run } from "./runs.ts";
import { isScheduled, type Visit } from "./visit.ts";

export interface TripRules {
  measuredOn: TripEvent;
  allowsArrivalBeforeDeparture: boolean;
  /** The name of each file or sheet. */
  sheets: Record<number, string>;
}

/** What is wrong with a trip, and in which row. */
export interface Fault {
  faults: number;
  detail: string;
  at: Visit;
}

/** A trip's first and last visits that have a scheduled time, if any has. One that was cut short ends early. */
export function endsOf(visits: Visit[]): { first: Visit; last: Visit } {
  return {
    first: visits.find(isScheduled) ?? visits[0],
    last: visits.findLast((visit) => isScheduled(visit) && !(visit.flags & SKIPPED)) ??
      visits.findLast(isScheduled) ?? visits.at(-1)!,
  };
}

/** A fault that puts all of a trip's times in doubt. `visits` are in running order. */
export function doubtAbout(visits: Visit[], run: Run, rules: TripRules): Fault | undefined {
  const faulty = visits.find(({ faults }) => faults !== 0);
  if (faulty) {
    const faults = visits.reduce((all, visit) => all | visit.faults, 0);
    return { faults, detail: faulty.detail, at: faulty };
  }
  const placeOf = ({ sheet, line }: Visit): string => `${rules.sheets[sheet]} line ${line}`;
  if (run.conflict) {
    const [earlier, later] = run.conflict;
    return fault(
      "malformed_row",
      later,
      `it is the same visit as ${placeOf(earlier)}, but differs`,
    );
  }
  const timed = visits.find(({ basis }) => basis !== UNKNOWN);
  const other = visits.find(({ basis }) => basis !== UNKNOWN && basis !== timed!.basis);
  if (other) {
    return fault("mixed_offsets", other, `its UTC offset differs from that of ${placeOf(timed!)}`);
  }
  const { first, last } = endsOf(visits);
  const left = Number.isNaN(first.actualDeparture)
    ? first.scheduledDeparture
    : first.actualDeparture;
  if (first !== last && last.actualArrival < left && !rules.allowsArrivalBeforeDeparture) {
    const detail = `it arrives before it leaves its first stop, in ${placeOf(first)}`;
    return fault("arrival_before_departure", last, detail);
  }
}

/** Why the end that a trip is scored at has no delay. Its other visits can still be scored. */
export function gapAt(end: Visit, measuredOn: TripEvent): Fault {
  const which = measuredOn === "arrival" ? "last" : "first";
  const scheduled = measuredOn === "arrival" ? end.scheduledArrival : end.scheduledDeparture;
  if (end.flags & UNLISTED) {
    return fault("missing_time", end, "the timetable has no such trip on that date");
  }
  const lacking = Number.isNaN(scheduled) ? "scheduled" : "actual";
  const what = end.flags & SKIPPED ? "was skipped" : `has no ${lacking} ${measuredOn}`;
  return fault("missing_time", end, `its ${which} stop ${what}`);
}

function fault(reason: Reason, at: Visit, detail: string): Fault {
  return { faults: bitOf(reason), detail, at };
}
