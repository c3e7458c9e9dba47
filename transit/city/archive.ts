import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { ArchivedTrip } from "../../history/store/recorded-visit.ts";
import type { Network } from "../timetable/network.ts";
import type { Run } from "../timetable/dated-trips.ts";

/** Someone else's recording of an agency's feeds, published as a file a day. */
export interface DailyArchive {
  /** Whom to credit. */
  readonly name: string;
  /** The ids of each feed's lines, since feeds fail one at a time. */
  readonly feeds: readonly (readonly string[])[];
  /** The timetable's ids for routes that the feeds name otherwise. */
  readonly lineIds: Readonly<Record<string, string>>;
  urlOf(day: CalendarDay): string;
  runOf(network: Network, trip: ArchivedTrip): Run | undefined;
}
