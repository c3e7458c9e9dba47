import { DAY, MINUTE } from "../../domain/clock.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Scene } from "../city.ts";
import { readInstant } from "../periods.ts";
import type { Station } from "../timetable/network.ts";

const DEFAULT_MAX_TRANSFERS = 4;
/** A time this little in the past is a client's "now". */
const CLOCK_SLACK_SECONDS = 5 * MINUTE;
const FURTHEST_YEARS = 10;

export interface TripQuery {
  from: string;
  to: string;
  departAt?: string;
  arriveBy?: string;
  stepFree?: boolean;
  maxTransfers?: number;
}

/** A trip query, understood. */
export interface TripRequest {
  from: Station;
  to: Station;
  time: number;
  arriveBy: boolean;
  isPast: boolean;
  maxRides: number;
}

export function readRequest({ directory, now }: Scene, query: TripQuery): Result<TripRequest> {
  if (query.departAt && query.arriveBy) return invalid("Give departAt or arriveBy, not both.");
  const arriveBy = Boolean(query.arriveBy);
  const [argument, text] = arriveBy ? ["arriveBy", query.arriveBy] : ["departAt", query.departAt];
  const asked = text && text.toLowerCase() !== "now"
    ? readInstant(directory.network.zone, text, argument)
    : ok(now);
  if (!asked.ok) return asked;
  if (Math.abs(asked.value - now) > FURTHEST_YEARS * 366 * DAY) {
    return invalid(
      `${argument} '${text}' is over ${FURTHEST_YEARS} years from now. Check the year.`,
    );
  }
  const from = directory.findStation(query.from, "from");
  if (!from.ok) return from;
  const to = directory.findStation(query.to, "to");
  if (!to.ok) return to;
  if (from.value.station.complex === to.value.station.complex) {
    return invalid(
      `'${query.from}' and '${query.to}' are the same station, ${from.value.station.name}. ` +
        "For the walk between its platforms, use get_station_transfers.",
    );
  }
  const isPast = asked.value < now - CLOCK_SLACK_SECONDS;
  return ok({
    from: from.value.station,
    to: to.value.station,
    time: isPast || arriveBy ? asked.value : Math.max(asked.value, now),
    arriveBy,
    isPast,
    maxRides: (query.maxTransfers ?? DEFAULT_MAX_TRANSFERS) + 1,
  });
}
