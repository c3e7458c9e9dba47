import { parseTar } from "nanotar";
import xz from "xz-decompress";
import { type CalendarDay, parseDay } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { concatBytes } from "../../lib/collections.ts";

/** Ten times a weekday's. */
const MOST_BYTES = 170_000_000;
const TABLE = /(?:^|\/)[^./][^/]*_(\d{4}-\d\d-\d\d)_(trips|stop_times)\.csv$/;

/** One day of an archive: a CSV of its trips, and one of their stops' last predictions. */
export interface ArchiveDay {
  day: CalendarDay;
  trips: Uint8Array;
  stopTimes: Uint8Array;
}

/** The day is read from the names inside, since a download may have been renamed. */
export async function unpackDay(packed: Uint8Array<ArrayBuffer>): Promise<Result<ArchiveDay>> {
  const parts: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const part of new xz.XzReadableStream(new Blob([packed]).stream())) {
      size += part.length;
      if (size > MOST_BYTES) return invalid(`it unpacks to over ${MOST_BYTES / 1e6} MB`);
      parts.push(part);
    }
  } catch {
    return invalid("it is not a whole .tar.xz file");
  }
  const tables = parseTar(concatBytes(parts)).flatMap(({ name, data }) => {
    const [, date, table] = TABLE.exec(name) ?? [];
    return data && table ? [{ day: parseDay(date), table, data }] : [];
  });
  const trips = tables.find(({ table }) => table === "trips");
  const stopTimes = tables.find(({ table }) => table === "stop_times");
  if (tables.length !== 2 || trips?.day === undefined || trips.day !== stopTimes?.day) {
    return invalid("it does not hold one day's *_trips.csv and *_stop_times.csv");
  }
  return ok({ day: trips.day, trips: trips.data, stopTimes: stopTimes.data });
}
