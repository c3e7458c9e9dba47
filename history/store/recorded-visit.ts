import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Coverage } from "../../domain/time-span.ts";
import type { Result } from "../../domain/result.ts";
import type { StopVisit } from "../../domain/stop-visit.ts";

/** `stopped`: the feed showed the vehicle at the stop. `predicted`: its last prediction. */
export type TimeSource = "stopped" | "predicted";

/**
 * A visit inferred from a feed. `stop_id` is the platform's id, and `route_id` the line's. Scheduled
 * times come only from a timetable that was in force on the day, never from a stand-in.
 */
export interface RecordedVisit extends StopVisit {
  /** How the arrival was found. Null when the actual times are unknown. */
  time_source: TimeSource | null;
  /** The timetable's trip. Null when none matched. */
  trip_id_scheduled: string | null;
  /** Where the trip was to end, and not merely where it was last seen. */
  is_last_stop: boolean;
}

export interface HistoryBatch {
  /** The city's IANA zone. */
  timeZone: string;
  visits: readonly RecordedVisit[];
  /** Claim a span only with, or after, the visits in it. Spans that touch are joined. */
  coverage: readonly Coverage[];
}

export interface HistoryWriter {
  /**
   * Adds a small part to each service day in the batch, the visits before the coverage. A batch
   * may be written again after a failure. A visit replaces an earlier batch's of the same service
   * date, trip and stop, if they have one scheduled time or came within ten minutes of each other;
   * but a known time is never replaced by an unknown one. A trip's visits are numbered afresh in
   * order of time, so `trip_stop_sequence` need only rise within a batch.
   */
  append(city: string, batch: HistoryBatch): Promise<Result<void>>;
  /** Makes one file of each day's parts, for days before `before`, or for all. Safe at any time. */
  merge(city: string, before?: CalendarDay): Promise<Result<void>>;
}

/** Both ends are included. */
export interface DayRange {
  from: CalendarDay;
  to: CalendarDay;
}

export interface HistoryReader {
  /** The service days that have visits, in order. */
  days(city: string): Promise<Result<CalendarDay[]>>;
  /** When the feeds were heard, on these calendar days. */
  coverage(city: string, days: DayRange): Promise<Result<Coverage[]>>;
  /** One service day's visits, each once, by trip and then along it. */
  visits(city: string, day: CalendarDay): Promise<Result<RecordedVisit[]>>;
}

/** A trip as an archive lists it, before it is matched to the timetable. */
export interface ArchivedTrip {
  tripId: string;
  lineId: string;
  direction: number;
  /** The earliest time given for it. */
  firstTime: number;
}

/** A trip of the timetable. Trips that call alike share `positions`, and those timed alike `timing`. */
export interface ScheduledTrip {
  id: string;
  start: number;
  /** The place of each call, under each platform of its station. */
  positions: readonly { stopId: string; position: number }[];
  /** Seconds after `start`: the arrival, then the departure, for each call. */
  timing: readonly number[];
}
