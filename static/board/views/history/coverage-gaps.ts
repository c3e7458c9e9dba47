import type { ServiceHistory } from "../../../../history/schemas.ts";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** The tool lists no more coverage gaps than this. */
const MOST_GAPS = 20;

export type Group = ServiceHistory["groups"][number];

/** A day or an hour. It has no group when nothing of it was recorded. */
export interface Slot {
  key: string;
  group?: Group;
}

/** As the city's clock reads, in milliseconds. */
export function wallTime(iso: string): number {
  return Date.parse(iso.includes("T") ? `${iso.slice(0, 19)}Z` : iso);
}

/** The tool leaves out what was not recorded, and a chart that did so would close up over it. */
export function slotsOf(history: ServiceHistory): Slot[] {
  const { by, groups } = history;
  const unrecorded = by === "day"
    ? unrecordedDays(history)
    : touchedBy(history, HOUR_MS).map((time) => `${time.slice(11, 13)}:00`);
  const keys = new Set([...groups.map(({ key }) => key), ...unrecorded]);
  const slots = [...keys].sort().map((key) => ({
    key,
    group: groups.find((group) => group.key === key),
  }));
  if (groups.length === history.totalGroups) return slots;
  // What lies beyond this page may only seem to be missing.
  return slots.slice(
    slots.findIndex(({ group }) => group),
    slots.findLastIndex(({ group }) => group) + 1,
  );
}

function unrecordedDays(history: ServiceHistory): string[] {
  const { period, groups, coverage } = history;
  const listed = touchedBy(history, DAY_MS).map((time) => time.slice(0, 10)).filter((day) =>
    day <= period.to
  );
  if (coverage.gaps.length < MOST_GAPS) return listed;
  // Some coverage gaps may be unlisted. A kind of day that is nowhere in the answer was not asked about.
  const kinds = new Set([...listed, ...groups.map(({ key }) => key)].map(isWeekend));
  return steps(wallTime(period.from), wallTime(period.to) + DAY_MS, DAY_MS)
    .map((time) => time.slice(0, 10)).filter((day) => kinds.has(isWeekend(day)));
}

function touchedBy({ coverage }: ServiceHistory, step: number): string[] {
  return coverage.gaps.flatMap(({ from, to }) => steps(wallTime(from), wallTime(to), step));
}

function steps(from: number, to: number, step: number): string[] {
  const first = Math.floor(from / step);
  return Array.from(
    { length: Math.ceil(to / step) - first },
    (_, at) => new Date((first + at) * step).toISOString(),
  );
}

function isWeekend(day: string): boolean {
  return new Date(day).getUTCDay() % 6 === 0;
}
