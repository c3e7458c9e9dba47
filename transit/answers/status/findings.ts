import { MINUTE } from "../../../lib/clock.ts";
import { listed } from "../../../lib/wording.ts";
import type { VehicleWords } from "../vehicle-words.ts";
import type { Fleet } from "./fleet.ts";
import type { Spacing } from "./headways.ts";
import { LONG_STAND_SECONDS } from "./thresholds.ts";

const MOST_NAMED = 3;

export const WORST_FIRST = [
  "suspended",
  "delays",
  "long_gaps",
  "service_change",
  "unknown",
  "good",
  "not_running",
] as const;

/** What one observation makes of a line, and the observation in a rider's words. */
export type Finding = [status: typeof WORST_FIRST[number], reason: string];

export function headwayFindings(
  toward: string,
  spacing: Spacing,
  { one, many }: VehicleWords,
): Finding[] {
  const { typical, scheduled, longest, unserved, signedDelayed } = spacing;
  const findings: Finding[] = [];
  const subject = many[0].toUpperCase() + many.slice(1);
  if (longest && spacing.isLong) {
    const what = `${minutes(longest.seconds)} min ${longest.isWait ? "wait" : "gap"}`;
    const planned = minutes(longest.scheduled);
    findings.push([
      "long_gaps",
      `${what} toward ${toward} at ${longest.station.name}; ${planned} scheduled`,
    ]);
  } else if (spacing.isThin) {
    const [every, planned] = [typical!, scheduled!].map(minutes);
    findings.push([
      "long_gaps",
      `${subject} toward ${toward} come about every ${every} min; ${planned} scheduled`,
    ]);
  }
  if (signedDelayed.length > 0) {
    findings.push([
      "delays",
      `${subject} toward ${toward} are signed as delayed at ${named(signedDelayed)}`,
    ]);
  }
  if (unserved.length > 0) {
    findings.push([
      "service_change",
      `No ${many} toward ${toward} are listed at ${named(unserved)}`,
    ]);
  }
  if (spacing.isSparse) findings.push(["unknown", `Most stations show no ${one} toward ${toward}`]);
  return findings;
}

export function standFindings(fleet: Fleet | undefined, { one }: VehicleWords): Finding[] {
  const long = (fleet?.stalled ?? []).filter(({ seconds }) => seconds >= LONG_STAND_SECONDS);
  return long.slice(0, MOST_NAMED).map((
    { seconds, place },
  ) => ["delays", `A ${one} has not moved for ${minutes(seconds)} min ${place}`]);
}

export function lateFindings(fleet: Fleet | undefined, { one }: VehicleWords): Finding[] {
  return (fleet?.late ?? []).slice(0, MOST_NAMED).map(({ seconds, trainNumber, destination }) => [
    "delays",
    `${
      trainNumber ? `${one[0].toUpperCase()}${one.slice(1)} ${trainNumber}` : `A ${one}`
    } to ${destination} is ${minutes(seconds)} min late`,
  ]);
}

function named(stations: { name: string }[]): string {
  const names = stations.slice(0, MOST_NAMED).map(({ name }) => name);
  return listed(
    stations.length > MOST_NAMED ? [...names, `${stations.length - MOST_NAMED} more`] : names,
  );
}

function minutes(seconds: number): number {
  return Math.round(seconds / MINUTE);
}
