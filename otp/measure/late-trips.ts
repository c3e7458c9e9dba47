import { formatDay } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { PageRequest } from "../../lib/page.ts";
import { toMinutes } from "../../lib/statistics.ts";
import { CANCELLED, DUPLICATE, NO_ROUTE, VALID } from "../store/codes.ts";
import { hasStops } from "../store/dataset.ts";
import { IS_EARLY } from "../store/relations.ts";
import { MISSING } from "../store/scheduled-trips.ts";
import { type TimeBase, timeFormatFor } from "./format-time.ts";
import { headerOf } from "./header.ts";
import { cutShort, idOf, pageOf, sourceOf, type TripPlace } from "./listing.ts";
import type { LateTrip, LateTrips, SHOWN } from "./schemas/answers.ts";
import type { Selection } from "./selection.ts";
import { tallyTrips } from "./tally.ts";

const DEFAULT_LIMIT = 50;

export const WORST_FIRST = "delay DESC, sheet DESC, line DESC";

type Shown = typeof SHOWN[number];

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
  request: PageRequest & { show?: Shown },
): Promise<Result<LateTrips>> {
  const { dataset } = selection;
  const tally = await tallyTrips(selection);
  const listed = listOf(selection, request.show ?? "late");
  if (!listed.ok) return listed;
  const { trips, order } = listed.value;
  const { total } = await selection.row<{ total: number }>(
    `SELECT count(*) AS total FROM ${trips}`,
  );
  const late = await selection.rows<LateRow>(
    `SELECT trip_id, sheet, line, day, utc_offset, route, vehicle, arrival_delay, departure_delay,
      scheduled_departure, scheduled_departure + departure_delay AS actual_departure,
      scheduled_arrival, scheduled_arrival + arrival_delay AS actual_arrival
    FROM ${trips} ORDER BY ${order} LIMIT $limit OFFSET $offset`,
    { limit: request.limit ?? DEFAULT_LIMIT, offset: Math.min(request.offset ?? 0, total) },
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
  const { rows, nextOffset } = pageOf(described, total, request);
  const lacksZone = !dataset.timezone && late[0]?.utc_offset === null;
  return ok({
    show: request.show ?? "late",
    total,
    valid_trips: tally.valid,
    late_trips: tally.late,
    trips: rows,
    nextOffset,
    ...headerOf(selection, tally, [
      nextOffset !== null &&
      cutShort("trips", rows.length, total, "Pass nextOffset for more."),
      lacksZone && "Times are as written, with no UTC offset. Set timezone in the profile for one.",
    ]),
  });
}

/** The trips of one kind as SQL, and their order. */
function listOf(selection: Selection, show: Shown): Result<{ trips: string; order: string }> {
  const { dataset, scheduled } = selection;
  const where = (condition: string): string => `(FROM ${selection.trips} WHERE ${condition})`;
  const order = "day, scheduled_departure, trip_id, sheet, line";
  if (show === "late") return ok({ trips: where("delay > $threshold"), order: WORST_FIRST });
  if (show === "cancelled") return ok({ trips: where(`status = ${CANCELLED}`), order });
  if (show === "early") {
    const atAStop = hasStops(dataset)
      ? `status <> ${DUPLICATE} AND hash(day, trip) IN (SELECT hash(day, trip) FROM ${selection.visits} WHERE is_timepoint AND ${IS_EARLY})`
      : "false";
    return ok({
      trips: where(
        `if(trip IS NULL, status = ${VALID} AND departure_delay < $earliest, ${atAStop})`,
      ),
      order,
    });
  }
  if (!scheduled) {
    return invalid(
      dataset.files.scheduled.length > 0
        ? "A missing trip has no vehicle, driver or depot, so leave those out."
        : "Missing trips are known only from a timetable that matches the trips. Give it as gtfs.",
    );
  }
  const unknown = ["utc_offset", "arrival_delay", "departure_delay"].map((column) =>
    `NULL::INTEGER AS ${column}`
  );
  return ok({
    trips: `(SELECT *, 0 AS line, ${unknown.join()} FROM ${scheduled} WHERE outcome = ${MISSING})`,
    order,
  });
}
