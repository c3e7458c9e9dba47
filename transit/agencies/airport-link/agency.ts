import { parseDay } from "../../../domain/calendar-day.ts";
import { notFound } from "../../../domain/errors.ts";
import { ok } from "../../../domain/result.ts";
import { DAY, MINUTE } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import type { Point } from "../../../lib/geography.ts";
import { once } from "../../../lib/memo.ts";
import { ACCESS_FROM_TIMETABLE } from "../../city/access.ts";
import type { Agency, Fares } from "../../city/agency.ts";
import { compassHeading, timetableSignage } from "../../city/signage.ts";
import { standardTracking } from "../../realtime/tracking.ts";
import { decodeTripUpdates } from "../../realtime/trip-updates.ts";
import type { CompiledNetwork } from "../../timetable/format.ts";
import { Network } from "../../timetable/network.ts";

/**
 * A way to an airport that has no feed, by its usual running times. Nobody knows when it leaves, so it
 * may be boarded at any minute of the day or night, and a ride takes its longest wait as well.
 */
export interface AirportLink {
  code: string;
  name: string;
  mode: string;
  /** In dollars. */
  fare?: number;
  stops: readonly (Point & { name: string })[];
  runs: readonly {
    line: string;
    everyMinutes: number;
    stops: readonly string[];
    minutes: readonly number[];
  }[];
}

/** Where the link has no fare of its own, `fares` prices it. */
export function createAirportLink(link: AirportLink, timeZone: string, fares?: Fares): Agency {
  const { code, name, fare } = link;
  const network = once(() =>
    Promise.resolve(
      ok(new Network(compiled(link, timeZone), { idPrefix: `${code}:`, isEstimate: true })),
    )
  );
  const ownFares: Fares = {
    price: () =>
      fare === undefined
        ? notFound(`The fare of ${name} is not known.`)
        : ok({ charges: [fare], currency: "USD" }),
  };
  const signage = timetableSignage(compassHeading);
  return {
    code,
    name,
    lineKnowledge: {},
    listing: { isLive: false },
    caches: [],
    announcesFutureWork: true,
    fares: fares ?? ownFares,
    timetable: network,
    currentTimetable: network,
    liveTrips: () => Promise.resolve([]),
    tracking: standardTracking({
      updates: undefined,
      positions: undefined,
      decode: decodeTripUpdates,
      options: () => ({ isComplete: false, coversMore: false }),
    }),
    notices: () => Promise.resolve(notFound(`No notices are published for ${name}.`)),
    signage: () => Promise.resolve(signage),
    access: () => Promise.resolve(ok(ACCESS_FROM_TIMETABLE)),
  };
}

function compiled({ mode, stops, runs }: AirportLink, timeZone: string): CompiledNetwork {
  const lines = unique(runs.map(({ line }) => line));
  const only = Int32Array.of(0);
  const isTerminal = (stop: string): boolean => stop.includes("Terminal");
  return {
    timeZone,
    stations: stops.map((stop, complex) => ({
      ...stop,
      id: `${complex + 1}`,
      complex,
      stepFree: true,
    })),
    platforms: stops.map((_, station) => ({ id: `${station + 1}`, station })),
    routes: lines.map((id) => ({
      id,
      shortName: id,
      longName: "",
      color: null,
      type: mode === "bus" ? 3 : 2,
    })),
    transfers: [],
    services: [{
      weekdays: 0b1111111,
      start: parseDay("2015-01-01")!,
      end: parseDay("2099-12-31")!,
      added: [],
      removed: [],
    }],
    patterns: runs.map((run, at) => ({
      route: lines.indexOf(run.line),
      direction: at % 2 ? 1 : 0,
      platforms: run.stops.map((stop) => stops.findIndex(({ name }) => name === stop)),
      noPickup: [],
      noDropOff: [],
      times: Int32Array.from(run.minutes.flatMap((minutes, at) => {
        const wait = isTerminal(run.stops[at]) === isTerminal(run.stops[0]) ? 0 : run.everyMinutes;
        return [(minutes + wait) * MINUTE, (minutes + wait) * MINUTE];
      })),
      trips: { start: only, timing: only, service: only },
      frequencies: [{
        trip: 0,
        from: 0,
        until: DAY,
        headway: MINUTE,
        isExact: true,
      }],
    })),
    skippedTrips: 0,
  };
}
