import type { Mode } from "./modes.ts";

/** What one agency's GTFS leaves unsaid, or says in its own way. Plain data, to reach a worker. */
export interface Dialect {
  /** GTFS route types to keep; all of them when absent. */
  routeTypes?: readonly number[];
  /** The ids that answers use, for routes whose GTFS ids differ. */
  lineIds?: ReadonlyMap<string, string>;
  /** Captures a station record's id in a platform's, where the record is not the parent station. */
  stationInPlatformId?: RegExp;
  /** When given, `transfers.txt` joins stations into complexes, but for links to these ones. */
  streetTransferStations?: readonly string[];
  /** Walks, in both directions, that `transfers.txt` lacks. */
  walks?: readonly { between: readonly [string, string]; seconds: number }[];
  /** Whether its walks are all there are, so that no others join its stations along the street. */
  hasCompleteTransfers?: boolean;
  /** For a change on one platform that no rule times, where the usual minute is too little. */
  samePlatformSeconds?: number;
  /** A station's own change time under this is a step across one platform, not a way to another. */
  crossPlatformSeconds?: number;
  /** Whether routes that share a name are separate lines all the same. */
  keepsNamesakeRoutes?: boolean;
  /** Whether riders take the next train and know no timetable, so that none is called late. */
  isTurnUpAndGo?: boolean;
  /** Whether it is made from usual running times and headways, for a link that has no feed. */
  isEstimate?: boolean;
  /** Whether `shapes.txt` is read, for placing vehicles along their trips. */
  keepsShapes?: boolean;
  /** The mode of all its lines, where their route types mislead. */
  mode?: Mode;
  /** Put before the ids of its stations, platforms and lines, to tell them from another agency's. */
  idPrefix?: string;
}
