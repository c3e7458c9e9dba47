import type { Direction, Line, Station } from "../timetable/network.ts";
import type { TripInstance } from "./trip-instances.ts";

/** A vehicle that is due at a station. */
export interface Arrival {
  line: Line;
  station: Station;
  stopId: string;
  direction: Direction | undefined;
  /** Null when the agency lists it without a time. */
  time: number | null;
  /** When it leaves, if that is later. */
  departure?: number;
  destination: Station | undefined;
  /** The station's name, or what the sign says when that is no station. */
  destinationName: string;
  tracked: boolean;
  /** What the agency says outright, as against what follows from the time. */
  status?: "ARRIVING" | "BOARDING" | "DELAYED";
  /** The wait as the agency gave it, where it gives waits and not times. */
  minutes?: number;
  cars: string | null;
  track: string | null;
  /** Signed only as the night's last, with no destination. */
  isSignedLast?: boolean;
  headsign?: string;
  /** The agency's own word for how it is doing. */
  agencyStatus?: string;
  /** Whether its time is the timetable's, and not a feed's. */
  isTimetabled?: boolean;
  /** The call that this is, where there is a trip behind it. */
  call?: { trip: TripInstance; position: number };
}

/** What the signs on an agency's platforms show: the next few vehicles, with no trips behind them. */
export interface PlatformSigns {
  at(station: Station): Arrival[];
  /** How many more a station's signs list without naming their line. */
  unidentifiedAt(station: Station): number;
  isEmpty: boolean;
}
