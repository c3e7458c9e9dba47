import { DAY } from "../../../lib/clock.ts";
import { UNKNOWN, unlessUnknown } from "../../store/codes.ts";
import type { Place } from "../check/notes.ts";
import { VISIT_ROW, type VisitRowInteger } from "../check/visit-recorder.ts";

/** One stop's row. Names are codes, times are instants, and NaN is unknown. */
export interface Visit extends Place {
  route: number;
  vehicle: number;
  device: number;
  direction: number;
  depot: number;
  driver: number;
  stop: number;
  serviceDay: number;
  isDated: boolean;
  sequence: number;
  scheduledArrival: number;
  scheduledDeparture: number;
  actualArrival: number;
  actualDeparture: number;
  /** Its scheduled arrival, or else departure. */
  due: number;
  wallShift: number;
  offset: number;
  basis: number;
  flags: number;
  faults: number;
  detail: string;
  passengers: number;
  latitude: number;
  longitude: number;
}

export const WIDTH: number = VISIT_ROW.integers.length;
/** Each column's place in a row. */
export const AT = Object.fromEntries(VISIT_ROW.integers.map((name, at) => [name, at])) as Record<
  VisitRowInteger,
  number
>;

export function visitAt(rows: Int32Array, start: number, detail: string): Visit {
  const isDated = rows[start + AT.day] !== UNKNOWN;
  const midnight = isDated ? rows[start + AT.day] * DAY : 0;
  const scheduledArrival = midnight + unlessUnknown(rows[start + AT.scheduled_arrival]);
  const scheduledDeparture = midnight + unlessUnknown(rows[start + AT.scheduled_departure]);
  return {
    sheet: rows[start + AT.sheet],
    line: rows[start + AT.line],
    route: rows[start + AT.route],
    vehicle: rows[start + AT.vehicle],
    device: rows[start + AT.device],
    direction: rows[start + AT.direction],
    depot: rows[start + AT.depot],
    driver: rows[start + AT.driver],
    stop: rows[start + AT.stop],
    serviceDay: unlessUnknown(rows[start + AT.service_day]),
    isDated,
    sequence: unlessUnknown(rows[start + AT.sequence]),
    scheduledArrival,
    scheduledDeparture,
    actualArrival: midnight + unlessUnknown(rows[start + AT.actual_arrival]),
    actualDeparture: midnight + unlessUnknown(rows[start + AT.actual_departure]),
    due: Number.isNaN(scheduledArrival) ? scheduledDeparture : scheduledArrival,
    wallShift: rows[start + AT.wall_shift],
    offset: unlessUnknown(rows[start + AT.utc_offset]),
    basis: rows[start + AT.basis],
    flags: rows[start + AT.flags],
    faults: rows[start + AT.faults],
    detail,
    passengers: unlessUnknown(rows[start + AT.passengers]),
    latitude: rows[start + AT.latitude],
    longitude: rows[start + AT.longitude],
  };
}

export function isScheduled({ due }: Visit): boolean {
  return !Number.isNaN(due);
}

/** Its actual arrival, or else departure. */
export function seenAt({ actualArrival, actualDeparture }: Visit): number {
  return Number.isNaN(actualArrival) ? actualDeparture : actualArrival;
}

/** Of some visits in file order, the one whose row is nearest, or else the first. */
export function nearestRow(visits: Visit[], { sheet, line }: Place): Visit {
  let low = 0;
  let high = visits.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((visits[middle].sheet - sheet || visits[middle].line - line) < 0) low = middle + 1;
    else high = middle;
  }
  const distance = (visit?: Visit): number =>
    visit?.sheet === sheet ? Math.abs(visit.line - line) : Infinity;
  return distance(visits[low - 1]) < distance(visits[low]) ? visits[low - 1] : visits[low];
}
