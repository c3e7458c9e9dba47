import type { Point } from "../../lib/geography.ts";

// Buses as an agency's own API describes them, with no timetable behind them.

export interface BusRoute {
  id: string;
  /** The route that this is a variant of; for most, its own id. */
  baseId: string;
  name: string;
  description: string | null;
}

export interface BusStop extends Point {
  id: string;
  name: string;
  routeIds: string[];
}

export interface BusPrediction {
  routeId: string;
  direction: string;
  /** Counted from when the feed was fetched. */
  minutes: number;
  vehicleId: string | null;
  tripId: string | null;
}

export interface BusStopPredictions {
  stopId: string;
  stopName: string;
  predictions: BusPrediction[];
}

export interface BusPosition extends Point {
  vehicleId: string;
  routeId: string;
  direction: string;
  headsign: string | null;
  minutesLate: number | null;
  /** Undefined when `reportedAs` cannot be read as a time. */
  reportedAt: number | undefined;
  reportedAs: string;
}
