import type { Database } from "../../db/database.ts";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import { coveredSpans } from "../../domain/coverage.ts";
import type { Schedule } from "../../domain/schedule.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import { MINUTE } from "../../lib/clock.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { timetableOf } from "../../transit/places/schedule.ts";
import type { HistoryContext } from "../history-context.ts";
import type { AgencyFiles } from "../store/agency-files.ts";
import { namesOf, recordedTrips, scheduledTrips, type TripsByLine } from "./departures.ts";
import type { LineService } from "./measure-line.ts";

/** One service date, as the measures read it. */
interface ServiceDay {
  schedule: Schedule;
  ran: TripsByLine;
}

/** Reads an agency's visits beside its schedule. Days are to be asked for in order. */
export class ServiceReader {
  readonly #days = new Map<CalendarDay, ServiceDay>();

  /** With `routeIds`, only those routes are read. */
  constructor(
    private readonly files: AgencyFiles,
    private readonly database: Database,
    private readonly source: Pick<HistoryContext, "agency" | "directory">,
    private readonly routeIds?: readonly string[],
  ) {}

  /** What each line promised and ran around some windows, the first of which begins on `day`. */
  async around(day: CalendarDay, windows: readonly TimeSpan[]): Promise<Map<string, LineService>> {
    const last = this.source.directory.network.zone.dayOf(windows.at(-1)!.to - 1) + 1;
    for (const old of this.#days.keys()) if (old < day - 1) this.#days.delete(old);
    // A day's small hours may be filed under the service day before it, or after.
    const days: ServiceDay[] = [];
    for (let each = day - 1; each <= last; each++) days.push(await this.#read(each));
    const coverage = await this.files.coverage({ from: day - 1, to: last });
    const routes = new Map<string, Set<string>>();
    for (const { schedule, ran } of days) {
      for (const id of ran.keys()) getOrInsert(routes, id, () => new Set([id]));
      for (const { lineId, routeId } of schedule.patterns) {
        if (this.routeIds?.includes(routeId) === false) continue;
        getOrInsert(routes, lineId, () => new Set([lineId])).add(routeId);
      }
    }
    return new Map([...routes].map(([lineId, routeIds]) => [lineId, {
      windows,
      covered: coveredSpans(coverage, [...routeIds]),
      ran: days.flatMap(({ ran }) => ran.get(lineId) ?? []),
      scheduled: days.flatMap(({ schedule }) => scheduledTrips(schedule, lineId)),
      isStandIn: days[1].schedule.isStandIn,
    }]));
  }

  async #read(day: CalendarDay): Promise<ServiceDay> {
    const { files, database, source: { agency, directory }, routeIds } = this;
    if (this.#days.has(day)) return this.#days.get(day)!;
    const schedule = await files.schedule(day) ??
      timetableOf(directory.network, agency.lineKnowledge).scheduleOn(day);
    const [path] = await files.visitPaths(database, [day]);
    const ran = path
      ? await recordedTrips(database, path, routeIds, namesOf(schedule, directory))
      : new Map();
    this.#days.set(day, { schedule, ran });
    return { schedule, ran };
  }
}

/** At a station that is asked about, a stand-in timetable cannot excuse a headway up to this. */
const SURE_WAIT_AT_STATION_SECONDS = 90 * MINUTE;

export function atStation(service: LineService): LineService {
  return service.isStandIn ? { ...service, sureSeconds: SURE_WAIT_AT_STATION_SECONDS } : service;
}
