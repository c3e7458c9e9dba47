// The subway's feeds at a moment that nobody captured, from the day's file: an agency that knows where
// each train is, and predicts by another day's running times.
import { DAY } from "../../lib/clock.ts";
import { median } from "../../lib/statistics.ts";
import { TRIP_FEEDS } from "../../transit/agencies/mta-subway/lines.ts";
import { mtaPath } from "../support/agency/mta.ts";
import { extension, realtimeFeed } from "../support/agency/realtime.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";

const UNKNOWN_RUN_SECONDS = 120;
const STOPPED_AT = 1;
const LISTED_AHEAD_SECONDS = 3600;
const { network } = await bundledNyc();

const tripsOf = (calls) =>
  [...Map.groupBy(calls.values(), ({ trip }) => trip).values()].map((trip) =>
    trip.sort((a, b) => a.left - b.left)
  );

/** From reaching one platform to reaching the next, by "FROM TO". */
export function usualRuns(calls) {
  const runs = tripsOf(calls).flatMap((trip) =>
    trip.slice(1).map((call, at) => ({
      key: `${trip[at].platform} ${call.platform}`,
      seconds: call.came - trip[at].came,
    }))
  );
  return new Map(
    [...Map.groupBy(runs, ({ key }) => key)].map((
      [key, alike],
    ) => [key, Math.round(median(alike.map(({ seconds }) => seconds)))]),
  );
}

/** A trip's id begins with its planned start, in hundredths of a minute from midnight. */
function plannedStart([{ trip, left }], zone) {
  const planned = Math.round(parseInt(trip) * 0.6);
  const late = ((zone.wallTime(left) - planned) % DAY + 1.5 * DAY) % DAY - DAY / 2;
  return left - late;
}

function train(calls, usual, now) {
  const last = calls.findLastIndex(({ came }) => came <= now);
  const hasStarted = calls[0].left <= now;
  const start = hasStarted ? undefined : Math.max(plannedStart(calls, network.zone), now + 15);
  if (hasStarted ? last === calls.length - 1 || last < 0 : !(start < now + LISTED_AHEAD_SECONDS)) {
    return [];
  }
  const from = hasStarted ? last : 0;
  const { trip: tripId, line: routeId, platform, came, left } = calls[from];
  const trip = { tripId, routeId, ...extension({ 2: hasStarted }) };
  const isStanding = left > now;
  let time = start ?? came;
  const listed = isStanding ? [[platform, time]] : [];
  for (let at = from + 1; at < calls.length; at++) {
    const run = usual.get(`${calls[at - 1].platform} ${calls[at].platform}`) ?? UNKNOWN_RUN_SECONDS;
    time = Math.max(time + run, now + 15);
    listed.push([calls[at].platform, time]);
  }
  const stopTimeUpdate = listed.map(([stopId, time]) => ({
    stopId,
    arrival: { time },
    departure: { time },
  }));
  const vehicle = {
    trip,
    stopId: platform,
    currentStatus: STOPPED_AT,
    timestamp: isStanding ? came : left,
  };
  return [{ tripUpdate: { trip, stopTimeUpdate } }, ...hasStarted ? [{ vehicle }] : []];
}

/** The eight feeds, by path. */
export function rebuiltFeeds(calls, usual, now) {
  const trips = tripsOf(calls);
  return Object.fromEntries(TRIP_FEEDS.map(({ path, lineIds }) => [
    mtaPath(path),
    realtimeFeed(
      trips.filter(([{ line }]) => lineIds.includes(line)).flatMap((calls) =>
        train(calls, usual, now)
      ),
      now,
    ),
  ]));
}
