import type { CalendarDay } from "./calendar-day.ts";

/** What was promised on one service date. Ids are the feed's own. */
export interface Schedule {
  day: CalendarDay;
  /** No timetable of that date was known, so a like day of another stands in. */
  isStandIn: boolean;
  /** The instant from which trips' starts are counted. */
  origin: number;
  patterns: ScheduledPattern[];
}

/** The trips of one route that call at the same stops. */
export interface ScheduledPattern {
  routeId: string;
  /** The route that riders take it to be: an express belongs to its line. */
  lineId: string;
  direction: number;
  stopIds: string[];
  stationIds: string[];
  /** Positions at which riders may not board. */
  noPickup: number[];
  /** Seconds from a trip's start: the arrival, then the departure, at each stop. */
  timings: number[][];
  /** One entry a trip in each list. */
  trips: { id: string[]; start: number[]; timing: number[] };
}

/** An agency's timetable, as the layers that know no network see it. */
export interface Timetable {
  /** Whether it is in force on a date. On others, a like day stands in. */
  covers(day: CalendarDay): boolean;
  scheduleOn(day: CalendarDay): Schedule;
}
