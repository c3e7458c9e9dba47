import type { Column } from "../lib/column-file.ts";
import type { Point } from "../lib/geography.ts";
import type { CalendarDay } from "./calendar-day.ts";
import type { Result } from "./result.ts";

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

/** A trip on one service date, in full. */
export interface ScheduledTrip {
  id: string;
  day: CalendarDay;
  /** The instant that `timing` counts from. */
  start: number;
  timing: Column;
  pattern: TripPattern;
}

/** What trips along the same stops share. */
export interface TripPattern {
  routeId: string;
  direction: number;
  stops: readonly PatternStop[];
  /** Each point's latitude, then its longitude. */
  shape?: readonly number[];
}

export interface PatternStop extends Point {
  id: string;
  /** Its id, code and name, and its station's. */
  names: readonly string[];
  sequence: number;
  isTimepoint: boolean;
}

/** One edition of a timetable, to set an operator's records against. */
export interface Edition {
  name: string;
  timeZone: string;
  firstDay: CalendarDay;
  covers(day: CalendarDay): boolean;
  /** What each route is called, by its id: its short name, then its long one. */
  routeNames: ReadonlyMap<string, readonly string[]>;
  tripsOn(day: CalendarDay): ScheduledTrip[];
  /** Several, where `frequencies.txt` repeats it. */
  tripsNamed(id: string, day: CalendarDay): ScheduledTrip[];
}

/** An edition that has been found, and need not be read unless it is new. */
export interface FoundEdition {
  /** Differs whenever its content does. */
  version: string;
  read(): Promise<Result<Edition>>;
}

export interface Editions {
  isCity(reference: string): boolean;
  /** By a city's code, a URL or a path. */
  find(reference: string): Promise<Result<FoundEdition>>;
}
