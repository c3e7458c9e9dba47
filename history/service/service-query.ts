import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { TimeSpan } from "../../domain/time-span.ts";

/** One line's departures in one direction from one station. The numbers are the caller's own. */
export interface Lane {
  line: number;
  /** -1 where the feed gave none. */
  direction: number;
  station: number;
}

/** A stretch of one line's record that a question counts. */
export interface Window extends TimeSpan {
  line: number;
  /** When the next coverage gap begins. */
  coveredUntil: number;
  day: CalendarDay;
  /** Which of the question's periods, and which group in it, this counts towards. */
  period: number;
  group: number;
}

export interface ServiceQuery {
  /** Each line's route ids. */
  lines: readonly (readonly string[])[];
  /** The station of each stop that is asked about. */
  stations: ReadonlyMap<string, number>;
  /** Narrows the question further. */
  lanes?: readonly Lane[];
  windows: readonly Window[];
  /** The station is the group, in place of the window's. */
  isByStation: boolean;
  /** A longer gap is not summed, but listed as a silence. */
  longestSummedSeconds: number;
}

/** Gaps of about one length. */
export interface GapBin {
  period: number;
  group: number;
  count: number;
  seconds: number;
  squares: number;
  longest: number;
}

export interface DayGaps {
  day: CalendarDay;
  seconds: number;
  squares: number;
}

/** No vehicle left a lane in between. An end is null before its first, and after its last. */
export interface Silence extends Lane {
  from: number | null;
  to: number | null;
}

export interface TripCounts {
  period: number;
  /** Null for the whole period. */
  group: number | null;
  trips: number;
  /** Those on a day that had its own timetable, and those of them that it lists. */
  matchable: number;
  matched: number;
  /** Matched trips that were seen to reach their last stop, and those that did so on time. */
  judged: number;
  onTime: number;
  /** The median, where all the trips are of one line. */
  endToEndSeconds: number | null;
}

/** Rows with the same keys are to be added up. */
export interface ServiceSums {
  bins: GapBin[];
  /** Gaps next to a vehicle that called while the feed had lost it. */
  unknownBins: GapBin[];
  days: DayGaps[];
  silences: Silence[];
  trips: TripCounts[];
}
