import type { Coverage } from "../../domain/coverage.ts";
import type { Timetable } from "../../domain/schedule.ts";
import type { StopVisit } from "../../domain/stop-visit.ts";
import type { KeptPredictions } from "../prediction-accuracy.ts";

/** `stopped`: the feed showed the vehicle at the stop. `predicted`: its last prediction. `interpolated`: between its positions. */
export type TimeSource = "stopped" | "predicted" | "interpolated";

/**
 * A visit inferred from a feed. `stop_id` and `route_id` are the feed's own. Scheduled
 * times come only from a timetable that was in force on the day, never from a stand-in.
 */
export interface RecordedVisit extends StopVisit, KeptPredictions {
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
  /** From which each day's schedule is kept. */
  timetable?: Timetable;
}
