import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { DatedTrip } from "../timetable/dated-trips.ts";
import type { Network } from "../timetable/network.ts";

/** Someone else's recording of an agency's feeds, published as a file a day. */
export interface DailyArchive {
  /** Whom to credit. */
  readonly name: string;
  /** The ids of each feed's lines, since feeds fail one at a time. */
  readonly feeds: readonly (readonly string[])[];
  /** The timetable's ids for routes that the feeds name otherwise. */
  readonly lineIds: Readonly<Record<string, string>>;
  /** How long a line's vehicles stand before the one time that is given for each stop. */
  unrecordedDwellSeconds(lineId: string): number;
  urlOf(day: CalendarDay): string;
  datedTripOf(network: Network, trip: ArchivedTrip): DatedTrip | undefined;
}

/** A trip as an archive lists it, before it is matched to the timetable. */
export interface ArchivedTrip {
  tripId: string;
  lineId: string;
  direction: number;
  /** The earliest time given for it. */
  firstTime: number;
}
