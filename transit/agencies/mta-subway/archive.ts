import local from "../../../data/agencies/mta-subway.json" with { type: "json" };
import { formatDay } from "../../../domain/calendar-day.ts";
import { HOUR, MINUTE } from "../../../lib/clock.ts";
import type { DailyArchive } from "../../city/archive.ts";
import { TRIP_FEEDS } from "./lines.ts";
import { matchTrip } from "./match-trip.ts";

/** A dated trip further than this from a train's first time is its namesake on another day. */
const SAME_TRIP_SECONDS = 6 * HOUR;

/** On the other lines, a stop's last prediction follows the clock until the train leaves. */
const GIVES_ARRIVALS = /^([1-7]|GS|L)$/;

/** subwaydata.nyc, which records the subway's feeds and publishes each day the next morning. */
export function subwayArchive(baseUrl: string): DailyArchive {
  return {
    name: "subwaydata.nyc",
    feeds: TRIP_FEEDS.map(({ lineIds }) => lineIds),
    lineIds: local.timetableLineIds,
    unrecordedDwellSeconds: (lineId) => GIVES_ARRIVALS.test(lineId) ? 0 : MINUTE,
    urlOf: (day) => `${baseUrl}/subwaydatanyc_${formatDay(day)}_csv.tar.xz`,
    datedTripOf(network, { tripId, lineId, direction, firstTime }) {
      const line = network.linesById.get(lineId);
      if (!line) return undefined;
      // The feeds date trips around midnight in several ways, so the time settles the day.
      const day = network.zone.dayOf(firstTime);
      for (const startDay of [day, day - 1, day + 1]) {
        const datedTrip = matchTrip(network, tripId, line, direction ? 1 : 0, startDay);
        if (datedTrip && Math.abs(datedTrip.start - firstTime) < SAME_TRIP_SECONDS) {
          return datedTrip;
        }
      }
    },
  };
}
