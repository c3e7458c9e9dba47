import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Headways } from "../../domain/headways.ts";
import type { Words } from "../../domain/message.ts";
import type { Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";

export type TripEvent = "arrival" | "departure";

/** What a question can narrow trips by. Each is a column of trips and of visits. */
export const FACETS = ["route", "vehicle", "direction", "depot", "driver"] as const;
export type Facet = typeof FACETS[number];

/** One value of a facet, as a question can name it. */
export interface Named {
  id: string;
  label?: string;
  /** A route's short name, where it also has a longer label. */
  alias?: string;
}

/** Parquet files, whose columns `trip-files.ts` describes. */
export interface DatasetFiles {
  /** Trips that came as one row each. Their two ends are their only visits. */
  wholeTrips: string[];
  /** Trips that came stop by stop, and those stops. */
  trips: string[];
  visits: string[];
  /** The timetable's trips, each with what became of it. None without a timetable. */
  scheduled: string[];
}

/** What a dataset's trips turn out to hold. */
export interface Contents {
  names: Record<Facet, Named[]>;
  /** Absent when no trip has a date. */
  days?: { first: CalendarDay; last: CalendarDay };
  daysWithRows: CalendarDay[];
  totalTrips: number;
  validTrips: number;
  undatedTrips: number;
  /** Its times are written in UTC. */
  isInUtc: boolean;
}

/** Trips and stop visits, checked and stored. It never changes, and an export's is plain JSON. */
export interface Dataset extends Contents {
  name: string;
  isSample: boolean;
  /** Inferred from live feeds. Its visits also have `is_added` and `time_source`. */
  isRecorded?: true;
  files: DatasetFiles;
  measuredOn: TripEvent;
  /** For each event that it can be measured on, the columns that give the delay, in words. */
  comparedColumns: Partial<Record<TripEvent, string>>;
  /** Each field that was read, with its headers in the source. */
  columns: Record<string, string>;
  timezone?: string;
  /** The name of each file or sheet, by the number that its trips carry. */
  sheets: Record<number, string>;
  /** Where stops are kept by id, what to call them. */
  stopNames?: Record<string, string>;
  /** For recorded service: each stop's headways, between two times of day on these days. */
  recordedHeadways?(
    routeId: string,
    stops: readonly { stopId: string; directionId: string | null }[],
    days: readonly CalendarDay[],
    times: { from: number; before: number } | undefined,
  ): Promise<Result<(Headways | undefined)[]>>;
  contract?: Contract;
  watch: { vehicle: string; question: string }[];
  /** Set when trips were quarantined and none is left. */
  whyNoneValid?: string;
  warnings: Words[];
}

export function hasStops({ files }: Dataset): boolean {
  return files.visits.length > 0;
}

/** What an operator has agreed to be judged by, as its profile has it. */
export interface Contract {
  name?: string;
  window_early_min?: number;
  window_late_min?: number;
  late_threshold_min?: number;
  measure_on?: TripEvent;
  counts?: "timepoints" | "trips";
  missing_is_late?: boolean;
  target_pct?: number;
  exclude_dates?: string[];
}

/** Whether a question needs a day, of a dataset that ends on `last`. */
export type DayTest = (day: CalendarDay, last: CalendarDay) => boolean;

/** Something that a question's `dataset` can name. */
export interface DatasetSource {
  id: string;
  kind: "export" | "history";
  /** Every caller may read it. */
  isPublic: boolean;
  /** For stop visits that are slow to open: enough to list them without that. */
  outline?: { name: string; first: CalendarDay; last: CalendarDay };
  /** One that is slow to open may leave out the days that a question does not need. */
  open(work: Work, needs?: DayTest): Promise<Result<Dataset>>;
}

/** Seconds either side of the schedule within which a timepoint is on time, unless a question says otherwise. */
export const DEFAULT_WINDOW = { early: 60, late: 300 } as const;
