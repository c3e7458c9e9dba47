import { MINUTE } from "../../lib/clock.ts";
import { timeOf, type TripUpdateFeed, type TripUpdatesDecoder } from "./trip-updates.ts";

/** A copy that has lost this share of the last one's unfinished trips is doubted. */
const THIN_SHARE = 0.25;
/** So is one that has lost a whole line of at least this many. */
const FEWEST_TRIPS = 3;
/** An older copy says nothing of what should be in this one. */
const LONGEST_INTERVAL_SECONDS = 3 * MINUTE;

/**
 * A complete feed sometimes drops many trips for a few seconds, which would read as cancellations.
 * The trips that one such poll lacks are kept from the poll before; a second in a row is believed.
 */
export function steadied(decode: TripUpdatesDecoder): TripUpdatesDecoder {
  let latest: TripUpdateFeed | undefined;
  let before: TripUpdateFeed | undefined;
  return async (body) => {
    const copy = await decode(body);
    // A copy that is fetched again is no second witness.
    const isRepeat = copy.timestamp === latest?.timestamp &&
      copy.updates.length === latest?.updates.length;
    if (!isRepeat) before = latest;
    latest = copy;
    return before ? withHeldOver(copy, before) : copy;
  };
}

function withHeldOver(copy: TripUpdateFeed, last: TripUpdateFeed): TripUpdateFeed {
  const { updates, timestamp = Infinity } = copy;
  if (timestamp - (last.timestamp ?? 0) > LONGEST_INTERVAL_SECONDS) return copy;
  const ids = new Set(updates.map(({ tripId }) => tripId));
  const routes = new Set(updates.map(({ routeId }) => routeId));
  const unfinished = last.updates.filter(({ stops }) =>
    stops.length > 0 && (timeOf(stops.at(-1)!) ?? 0) > timestamp + MINUTE
  );
  const lost = unfinished.filter(({ tripId }) => !ids.has(tripId));
  const netLoss = Math.min(lost.length, last.updates.length - updates.length);
  const hasLostALine = [...Map.groupBy(lost, ({ routeId }) => routeId)].some(([line, own]) =>
    !routes.has(line) && own.length >= FEWEST_TRIPS
  );
  const isThin = netLoss >= Math.max(FEWEST_TRIPS, THIN_SHARE * unfinished.length);
  if (!isThin && !hasLostALine) return copy;
  return { ...copy, updates: [...updates, ...lost.map((one) => ({ ...one, isHeldOver: true }))] };
}
