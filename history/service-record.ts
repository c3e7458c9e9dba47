import type { CalendarDay } from "../domain/calendar-day.ts";
import { ok, type Result } from "../domain/result.ts";
import type { ServiceRecord } from "./service/service-query.ts";
import type { Database } from "../db/database.ts";
import type { HistoryStore } from "./store/history-store.ts";
import { recordedRides } from "./leave/recorded-rides.ts";
import { serviceSums } from "./service/service-sums.ts";

/** One city's history, for the length of one question. */
export function serviceRecord(
  store: HistoryStore,
  city: string,
  signal?: AbortSignal,
): ServiceRecord {
  function measure<Query extends { days: readonly CalendarDay[] }, Value>(
    read: (database: Database, paths: string[], query: Query) => Promise<Value>,
  ): (query: Query) => Promise<Result<Value>> {
    return (query) =>
      store.withEngine(
        city,
        async (files, database) =>
          ok(await read(database, await files.visitPaths(database, query.days), query)),
        signal,
      );
  }
  return {
    days: () => store.days(city),
    coverage: (days) => store.coverage(city, days),
    sums: measure(serviceSums),
    rides: measure(recordedRides),
  };
}
