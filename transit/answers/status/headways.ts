import { headwaysBetween } from "../../../domain/headways.ts";
import type { TimeSpan } from "../../../domain/time-span.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import { median } from "../../../lib/statistics.ts";
import { type DatedTrip, departuresByStation } from "../../timetable/dated-trips.ts";
import type { Direction, Line, Station } from "../../timetable/network.ts";
import { type ArrivalBoards, isStillToCome } from "../live/arrival-boards.ts";
import {
  LONG_HEADWAY_EXTRA_SECONDS,
  LONG_HEADWAY_RATIO,
  LOOK_AHEAD_SECONDS,
  MOST_STATIONS_DARK,
  THIN_SERVICE_EXTRA_SECONDS,
  THIN_SERVICE_RATIO,
  TRAINS_MISSED,
} from "./thresholds.ts";

/** Trains run a little off their slots, so a headway is compared with the timetable this far around it. */
const AROUND_SECONDS = 10 * MINUTE;
/** Stations with at least this share of the busiest one's trains are the trunk. */
const TRUNK_SHARE = 0.75;

export interface Headway {
  station: Station;
  seconds: number;
  /** The timetable's widest headway at this station around the same time. */
  scheduled: number;
  /** The wait for the next train: the one before it has gone, so the whole headway is at least this. */
  isWait: boolean;
}

/** One direction of one line. Typical figures are the trunk's; a branch is judged by its own timetable. */
export interface Spacing {
  typical: number | null;
  scheduled: number | null;
  longest: Headway | undefined;
  isLong: boolean;
  isThin: boolean;
  /** Stations that are due trains and have none on the way. */
  unserved: Station[];
  /** Whether too few stations have predictions to judge by. */
  isSparse: boolean;
  /** Where the agency signs a train as delayed, and gives no time. */
  signedDelayed: Station[];
}

/** The timetable that `measureSpacing` needs. */
export function spanAround(now: number): TimeSpan {
  return { from: now - HOUR, to: now + 2 * HOUR };
}

export function measureSpacing(
  boards: ArrivalBoards | undefined,
  lines: readonly Line[],
  direction: Direction,
  datedTrips: readonly DatedTrip[],
  now: number,
): Spacing {
  const going = datedTrips.filter(({ pattern }) => pattern.direction === direction);
  const timetable = departuresByStation(going, spanAround(now));
  const expected = departuresByStation(
    going.filter(({ start }) => start <= now + (boards?.trips?.listsAheadSeconds ?? 0)),
    { from: now, to: now + HOUR / 2 },
  );
  const stations = [...timetable].map(([station, due]) => {
    const listed = boards?.at(station).filter((one) =>
      lines.includes(one.line) && isStillToCome(one, now)
    ) ?? [];
    // A train of unknown direction might be the one that fills a headway.
    const isLegible = listed.every((one) => one.direction !== undefined);
    const times = listed.flatMap((one) =>
      one.direction === direction ? one.departure ?? one.time ?? [] : []
    ).sort((a, b) => a - b);
    const headways = isLegible ? headwaysAt(station, times, due, now) : [];
    // A rerouted train may use other platforms of the same complex.
    const isListed = times.length > 0 ||
      station.complex.some((other) =>
        other !== station &&
        boards?.at(other).some((one) => lines.includes(one.line) && one.direction === direction)
      );
    const isSignedDelayed = listed.some((one) =>
      one.direction === direction && one.status === "DELAYED" && one.time === null
    );
    const nearby = due.filter((time) => time >= now - HOUR / 2 && time <= now + HOUR);
    return { station, due, nearby, isListed, isSignedDelayed, headways };
  });

  const dueTrains = stations.filter(({ station }) =>
    (expected.get(station)?.length ?? 0) >= TRAINS_MISSED
  );
  const dark = dueTrains.filter(({ isListed }) => !isListed);
  const busiest = Math.max(0, ...stations.map(({ nearby }) => nearby.length));
  const trunk = stations.filter(({ nearby }) => nearby.length >= TRUNK_SHARE * busiest);
  const trunkHeadways = trunk.flatMap(({ headways }) => headways);
  const long = stations.flatMap(({ headways }) => headways).filter(isLong);
  const typical = median(
    trunkHeadways.filter(({ isWait }) => !isWait).map(({ seconds }) => seconds),
  );
  const scheduled = median(
    trunk.flatMap(({ due }) => headwaysDuring(due, now, now + LOOK_AHEAD_SECONDS)),
  );
  return {
    typical,
    scheduled,
    isThin: typical !== null && scheduled !== null && typical >= THIN_SERVICE_RATIO * scheduled &&
      typical >= scheduled + THIN_SERVICE_EXTRA_SECONDS,
    longest: (long.length > 0 ? long : trunkHeadways).toSorted((a, b) => b.seconds - a.seconds).at(
      0,
    ),
    isLong: long.length > 0,
    // Signs that show only the next few trains leave out a line without meaning anything by it.
    unserved: boards?.trips ? dark.map(({ station }) => station) : [],
    isSparse: !boards?.trips && dark.length > MOST_STATIONS_DARK * dueTrains.length,
    signedDelayed: stations.filter(({ isSignedDelayed }) => isSignedDelayed).map(({ station }) =>
      station
    ),
  };
}

function headwaysAt(station: Station, times: number[], due: number[], now: number): Headway[] {
  return times.flatMap((end, index) => {
    const start = index === 0 ? now : times[index - 1];
    // Before the day's first train and after its last, there is no headway to speak of.
    if (
      start > now + LOOK_AHEAD_SECONDS || end < start || start < due[0] ||
      end > due.at(-1)! + AROUND_SECONDS
    ) return [];
    const planned = headwaysDuring(due, start - AROUND_SECONDS, end + AROUND_SECONDS);
    return planned.length === 0
      ? []
      : [{ station, seconds: end - start, scheduled: Math.max(...planned), isWait: index === 0 }];
  });
}

function headwaysDuring(times: number[], from: number, to: number): number[] {
  return headwaysBetween(times).filter((_, index) => times[index + 1] > from && times[index] < to);
}

function isLong({ seconds, scheduled }: Headway): boolean {
  return seconds >= LONG_HEADWAY_RATIO * scheduled &&
    seconds >= scheduled + LONG_HEADWAY_EXTRA_SECONDS;
}
