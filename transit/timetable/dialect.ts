/** What one agency's GTFS leaves unsaid, or says in its own way. */
export interface Dialect {
  /** GTFS route types to keep; all of them when absent. */
  routeTypes?: readonly number[];
  /** The id that answers use for a GTFS route. */
  lineId?(routeId: string): string;
  /** The station record that a platform belongs to, where that is not its parent station. */
  stationId?(platformId: string): string | undefined;
  /** Whether two stations that `transfers.txt` links are one complex. By default they are not. */
  linksComplex?(fromId: string, toId: string): boolean;
  /** Walks, in both directions, that `transfers.txt` lacks. */
  walks?: readonly { between: readonly [string, string]; seconds: number }[];
  /** Trip ids are dead weight where the live feed's cannot be matched with them. */
  dropTripIds?: boolean;
}
