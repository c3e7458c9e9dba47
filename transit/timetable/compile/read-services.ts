import { parseDay, WEEKDAY_NAMES } from "../../../domain/calendar-day.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import type { GtfsArchive } from "./archive.ts";
import type { Service } from "../format.ts";

/** `calendar.txt` and `calendar_dates.txt`, by service id. Either may stand alone. */
export async function readServices(archive: GtfsArchive): Promise<Map<string, Service>> {
  const services = new Map<string, Service>();
  const serviceOf = (id: string): Service =>
    getOrInsert(services, id, () => ({ weekdays: 0, start: 0, end: -1, added: [], removed: [] }));

  await archive.eachRow("calendar.txt", ["service_id", "start_date", "end_date"], (row) => {
    const start = parseDay(row("start_date"));
    const end = parseDay(row("end_date"));
    if (start === undefined || end === undefined) return;
    const weekdays = WEEKDAY_NAMES
      .reduce((bits, name, index) => row(name.toLowerCase()) === "1" ? bits | 1 << index : bits, 0);
    Object.assign(serviceOf(row("service_id")), { weekdays, start, end });
  });
  await archive.eachRow("calendar_dates.txt", ["service_id", "date", "exception_type"], (row) => {
    const day = parseDay(row("date"));
    if (day === undefined) return;
    const service = serviceOf(row("service_id"));
    if (row("exception_type") === "1") service.added.push(day);
    else service.removed.push(day);
  });
  return services;
}
