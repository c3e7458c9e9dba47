import { MINUTE } from "../../lib/clock.ts";

/** A copy that has lost this share of the last one's unfinished trips is doubted. */
const THIN_SHARE = 0.25;
/** So is one that has lost a whole line of at least this many. */
const FEWEST_TRIPS = 3;
/** An older copy says nothing of what should be in this one. */
const LONGEST_INTERVAL_SECONDS = 3 * MINUTE;

export interface TripFacts<Trip> {
  id(trip: Trip): string;
  route(trip: Trip): string | undefined;
  lastTime(trip: Trip): number | undefined;
}

interface Copy<Trip> {
  trips: Trip[];
  timestamp: number;
}

/**
 * A complete feed sometimes drops many trips for a few seconds, which would read as cancellations.
 * The trips that one such poll lacks are kept from the poll before; a second in a row is believed.
 */
export class ThinPollGuard<Trip extends { isHeldOver?: boolean }> {
  #latest?: Copy<Trip>;
  #before?: Copy<Trip>;

  constructor(readonly facts: TripFacts<Trip>) {}

  steady(trips: Trip[], timestamp: number | undefined): Trip[] {
    // A copy that is fetched again is no second witness.
    const latest = this.#latest;
    const isRepeat = timestamp === latest?.timestamp && trips.length === latest?.trips.length;
    if (!isRepeat) this.#before = latest;
    const last = this.#before;
    this.#latest = timestamp === undefined ? undefined : { trips, timestamp };
    if (!last || timestamp === undefined) return trips;
    if (timestamp - last.timestamp > LONGEST_INTERVAL_SECONDS) return trips;
    const { id, route, lastTime } = this.facts;
    const ids = new Set(trips.map(id));
    const routes = new Set(trips.map(route));
    const unfinished = last.trips.filter((trip) => (lastTime(trip) ?? 0) > timestamp + MINUTE);
    const lost = unfinished.filter((trip) => !ids.has(id(trip)));
    const netLoss = Math.min(lost.length, last.trips.length - trips.length);
    const hasLostALine = [...Map.groupBy(lost, route)].some(([line, own]) =>
      !routes.has(line) && own.length >= FEWEST_TRIPS
    );
    const isThin = netLoss >= Math.max(FEWEST_TRIPS, THIN_SHARE * unfinished.length);
    if (!isThin && !hasLostALine) return trips;
    return [...trips, ...lost.map((trip) => ({ ...trip, isHeldOver: true }))];
  }
}
