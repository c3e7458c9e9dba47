// A tripRef names one day's run by what any instance can work out again, so the server keeps nothing.
import { crc32 } from "node:zlib";
import { z } from "zod";
import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { invalid } from "../../../domain/errors.ts";
import { either } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { HOUR } from "../../../lib/clock.ts";
import { firstFrom, getOrInsert } from "../../../lib/collections.ts";
import { perValue } from "../../../lib/memo.ts";
import type { Agency } from "../../city/agency.ts";
import type { City } from "../../city/city.ts";
import { isTimed, type LiveTrip } from "../../realtime/live-trips.ts";
import type { TripInstance } from "../../realtime/trip-instances.ts";
import {
  type DatedTrip,
  datedTripOn,
  isSameDatedTrip,
  tripIdOf,
} from "../../timetable/dated-trips.ts";
import type { Line, Network } from "../../timetable/network.ts";
import type { QuestionContext } from "../question-context.ts";

/** A trip with no date of its own is dated by its end, and the small hours go with the evening before. */
const NIGHT_SECONDS = 4 * HOUR;
const FORM =
  /^(.+)\.([\da-z]+)\.([\da-z]+)\.([\da-z]*)\.([\da-z]*)\.([\da-z]*)\.([\da-z]*)\.([01])[\da-z]{2}$/;

export const tripRefSchema = z.string().nullable().describe("For get_trip, and plan_trip's aboard");

/** Ids are hashed, since an agency's may be of any length. A part that is empty does not apply. */
export interface TripRef {
  agency: string;
  line: string;
  day: CalendarDay;
  /** The timetable's trip: its start in the service day, and its id. */
  start: string;
  timetableId: string;
  /** The feed's, where the timetable's trip does not tell which it is. */
  id: string;
  vehicleId: string;
  hasNamesake: boolean;
}

export function hashOf(text: string | undefined): string {
  return text ? (crc32(text) % 36 ** 5).toString(36) : "";
}

/** Null for a vehicle that nothing tells from others. */
export function tripRefOf({ city, agency }: QuestionContext, trip: TripInstance): string | null {
  // A live trip is on many boards before its feed's next copy comes.
  return trip.live
    ? getOrInsert(refsOfLiveTrips(city), trip.live, () => written(city, agency, trip))
    : written(city, agency, trip);
}

const refsOfLiveTrips = perValue((_: City) => new WeakMap<LiveTrip, string | null>());

function written(
  city: City,
  agency: Agency,
  { datedTrip, live, stopPattern: { line } }: TripInstance,
): string | null {
  if (line.network.dialect.isEstimate || !datedTrip && !live?.id && !live?.vehicleId) return null;
  const timetableId = datedTrip && timetableIdOf(datedTrip);
  const own = live && (live.id !== timetableId || live.hasNamesake) ? live : undefined;
  const body = [
    agency.code,
    hashOf((datedTrip?.pattern.line ?? line).feedId),
    (datedTrip?.day ?? dayOfTrip(live!)).toString(36),
    datedTrip ? startOf(datedTrip) : "",
    hashOf(timetableId),
    hashOf(own?.id),
    hashOf(own?.vehicleId),
    Number(own?.hasNamesake ?? false),
  ].join(".");
  return body + checkOf(city, body);
}

export function readTripRef(city: City, text: string, argument: string): Result<TripRef> {
  const given = text.trim();
  const parts = FORM.exec(given);
  if (!parts || given.slice(-2) !== checkOf(city, given.slice(0, -2))) {
    return invalid(
      either(
        `${argument} is not a tripRef of ${city.name}. Pass one unchanged from get_station_predictions or plan_trip.`,
        `That names no trip in ${city.name}. Choose one on a station's departures.`,
      ),
    );
  }
  const [, agency, line, day, start, timetableId, id, vehicleId, namesake] = parts;
  return ok({
    agency,
    line,
    day: parseInt(day, 36),
    start,
    timetableId,
    id,
    vehicleId,
    hasNamesake: namesake === "1",
  });
}

function checkOf({ code }: City, body: string): string {
  return hashOf(`${code} ${body}`).padStart(2, "0").slice(-2);
}

function startOf({ pattern, trip }: DatedTrip): string {
  return Math.abs(pattern.trips.start[trip]).toString(36);
}

/** A timetable that was stored without ids tells trips apart by their ends. */
function timetableIdOf(datedTrip: DatedTrip): string {
  const { stations } = datedTrip.pattern;
  return tripIdOf(datedTrip) ?? `${stations[0].feedId} ${stations.at(-1)!.feedId}`;
}

function dayOfTrip({ datedTrip, serviceDay, calls, line }: LiveTrip): CalendarDay {
  return datedTrip?.day ?? serviceDay ??
    line.network.zone.dayOf((calls.findLast(isTimed)?.arrival ?? 0) - NIGHT_SECONDS);
}

export function lineOfRef(network: Network, ref: TripRef): Line | undefined {
  return network.lines.find(({ feedId }) => hashOf(feedId) === ref.line);
}

/** A renewed timetable may give the same trip another id. */
export function datedTripOfRef(
  line: Line,
  { day, start, timetableId }: TripRef,
): DatedTrip | undefined {
  const seconds = parseInt(start, 36);
  const running = line.network.calendar.servicesOn(day);
  const leaving: DatedTrip[] = [];
  for (const pattern of line.patterns) {
    const { trips } = pattern;
    for (let trip = firstFrom(trips.start, seconds); trips.start[trip] === seconds; trip++) {
      leaving.push(datedTripOn(line.network, pattern, trip, day));
    }
  }
  const thatDay = leaving.filter(({ pattern, trip }) => running[pattern.trips.service[trip]]);
  const isNamed = (one: DatedTrip): boolean => hashOf(timetableIdOf(one)) === timetableId;
  return thatDay.find(isNamed) ?? leaving.find(isNamed) ??
    (thatDay.length === 1 ? thatDay[0] : undefined);
}

/** A feed may rename a trip, or change its vehicle, but seldom both at once. */
export function liveTripOfRef<Trip extends LiveTrip>(
  trips: readonly Trip[],
  ref: TripRef,
  datedTrip: DatedTrip | undefined,
): Trip | undefined {
  const hasId = ({ id }: Trip): boolean => ref.id !== "" && hashOf(id) === ref.id;
  const hasVehicle = ({ vehicleId }: Trip): boolean =>
    ref.vehicleId !== "" && hashOf(vehicleId) === ref.vehicleId;
  const isDated = (trip: Trip): boolean =>
    datedTrip !== undefined && isSameDatedTrip(trip.datedTrip, datedTrip);
  const thatDay = trips.filter((trip) => dayOfTrip(trip) === ref.day);
  const tests: ((trip: Trip) => boolean)[] = [
    (trip) => hasId(trip) && hasVehicle(trip) && (!ref.hasNamesake || !datedTrip || isDated(trip)),
    (trip) => hasVehicle(trip) && (isDated(trip) || !ref.id),
    (trip) => hasId(trip) && (!ref.hasNamesake || !ref.vehicleId && isDated(trip)),
    // Two of a feed's own trips can stand for one of the timetable's.
    (trip) => isDated(trip) && !ref.hasNamesake && !(ref.vehicleId && trip.vehicleId),
  ];
  for (const test of tests) {
    const found = thatDay.find(test);
    if (found) return found;
  }
}
