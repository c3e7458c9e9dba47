import type { TimeSpan } from "../../domain/time-span.ts";
import { HOUR } from "../../lib/clock.ts";
import type { Entrance } from "../timetable/format.ts";
import type { Line, Station } from "../timetable/network.ts";
import type { Closure, TripChoice } from "./closure.ts";
import type { Period } from "./periods.ts";

export const MAX_NOTICE_CHARACTERS = 2000;
/** How long news of the moment holds, when it names no end. */
const SHORT_LIFE_SECONDS = 3 * HOUR;

/** What a notice means for the service, worst first. `suspended` is a whole line. */
export const EFFECTS = ["suspended", "part_suspended", "delays", "service_change", "none"] as const;
export type Effect = typeof EFFECTS[number];

/** What a notice says will not run. */
export interface Meaning {
  closures: readonly Closure[];
  /** Whether it seems to close something that `closures` does not hold. */
  isUnclear: boolean;
}

export const CLOSES_NOTHING: Meaning = { closures: [], isUnclear: false };

/** The trips that a notice is about: everywhere, or only at some stations. */
export interface Scope extends TripChoice {
  stations?: readonly Station[];
}

/** A way into a station that is shut, or that a rider who cannot use stairs cannot count on. */
export interface Barrier {
  station: Station;
  entrance?: Entrance;
  isShut: boolean;
}

/** An agency's service notice, in terms that every city shares. */
export interface Notice {
  id: string;
  headline: string;
  /** The headline, then any detail. */
  description: string;
  type: string;
  effect: Effect;
  /** Orders notices of one effect; higher is worse. */
  rank: number;
  /** What it names, as answers show them. */
  lineIds: string[];
  stationIds: string[];
  /** The lines that it bears on: somewhere, and along their whole length. */
  lines: readonly Line[];
  linesThroughout: readonly Line[];
  stations: readonly Station[];
  updatedAt: number;
  /** In order; a notice without dates has one that is open at both ends. */
  periods: Period[];
  /** News of the moment, as against a change that lasts for as long as it is in the feed. */
  isShortLived: boolean;
  /** Worked out when first asked for, as most notices are never in effect during a question. */
  meaning(): Meaning;
  /** Alternatives. It is about a ride that fits all of any one. */
  scopes(): readonly Scope[];
  barriers?: readonly Barrier[];
}

/** When one of a notice's periods holds, as things stand now. */
export function spanOf({ isShortLived }: Notice, { start, end }: Period, now: number): TimeSpan {
  const lapse = isShortLived ? Math.max(now, start ?? now) + SHORT_LIFE_SECONDS : Infinity;
  return { from: start ?? -Infinity, to: end === null ? lapse : end - 1 };
}

export function holdsDuring(notice: Notice, period: Period, span: TimeSpan, now: number): boolean {
  if ((period.start ?? -Infinity) > span.to || (period.end ?? Infinity) <= span.from) return false;
  return spanOf(notice, period, now).to >= span.from;
}
