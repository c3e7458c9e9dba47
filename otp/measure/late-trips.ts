import { formatDay } from "../../domain/calendar-day.ts";
import type { PageRequest } from "../../lib/page.ts";
import { toMinutes } from "../../lib/statistics.ts";
import { NO_ROUTE } from "../store/codes.ts";
import { type TimeBase, timeFormatFor } from "./format-time.ts";
import { headerOf } from "./header.ts";
import { cutShort, idOf, pageOf, sourceOf, type TripPlace } from "./listing.ts";
import type { LateTrip, LateTrips } from "./schemas/answers.ts";
import type { Selection } from "./selection.ts";
import { tallyTrips } from "./tally.ts";

const DEFAULT_LIMIT = 50;

export const WORST_FIRST = "delay DESC, sheet DESC, line DESC";

interface LateRow extends TripPlace, TimeBase {
  route: string;
  vehicle: string | null;
  scheduled_departure: number | null;
  actual_departure: number | null;
  scheduled_arrival: number | null;
  actual_arrival: number | null;
  arrival_delay: number | null;
  departure_delay: number | null;
}

export async function listLateTrips(
  selection: Selection,
  request: PageRequest,
): Promise<LateTrips> {
  const { dataset } = selection;
  const tally = await tallyTrips(selection);
  const late = await selection.rows<LateRow>(
    `SELECT trip_id, sheet, line, day, utc_offset, route, vehicle, arrival_delay, departure_delay,
      scheduled_departure, scheduled_departure + departure_delay AS actual_departure,
      scheduled_arrival, scheduled_arrival + arrival_delay AS actual_arrival
    FROM ${selection.trips} WHERE delay > $threshold
    ORDER BY ${WORST_FIRST} LIMIT $limit OFFSET $offset`,
    { limit: request.limit ?? DEFAULT_LIMIT, offset: Math.min(request.offset ?? 0, tally.late) },
  );
  const time = timeFormatFor(dataset);
  const described = late.map((row): LateTrip => ({
    trip_id: idOf(dataset, row),
    service_date: row.day === null ? null : formatDay(row.day),
    route_id: row.route === NO_ROUTE ? null : row.route,
    vehicle: row.vehicle,
    scheduled_departure: time(row, row.scheduled_departure),
    actual_departure: time(row, row.actual_departure),
    scheduled_arrival: time(row, row.scheduled_arrival),
    actual_arrival: time(row, row.actual_arrival),
    arrival_delay_min: toMinutes(row.arrival_delay),
    departure_delay_min: toMinutes(row.departure_delay),
    source: sourceOf(dataset, row),
  }));
  const { rows, nextOffset } = pageOf(described, tally.late, request);
  const lacksZone = !dataset.timezone && late[0]?.utc_offset === null;
  return {
    valid_trips: tally.valid,
    late_trips: tally.late,
    trips: rows,
    nextOffset,
    ...headerOf(selection, tally, [
      nextOffset !== null &&
      cutShort("trips", rows.length, tally.late, "Pass nextOffset for more."),
      lacksZone && "Times are as written, with no UTC offset. Set timezone in the profile for one.",
    ]),
  };
}
