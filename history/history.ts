import type { BucketSettings } from "../db/bucket.ts";
import type { Engine } from "../db/engine.ts";
import type { Result } from "../domain/result.ts";
import type { Work } from "../domain/work.ts";
import type { DatasetSource } from "../otp/store/dataset.ts";
import type { Transit } from "../transit/answers/transit.ts";
import type { DailyArchive } from "../transit/city/archive.ts";
import type { HistoryContext } from "./history-context.ts";
import { type LeaveQuery, whenToLeave } from "./leave/when-to-leave.ts";
import type { LeaveAdvice, ServiceHistory } from "./schemas.ts";
import { recordedDatasets } from "./service/recorded-datasets.ts";
import { serviceHistory, type ServiceHistoryQuery } from "./service/service-history.ts";
import { type HistoryStore, openHistory } from "./store/history-store.ts";

/** What really ran, in every city: the entrance for the tools and the commands. */
export class History {
  readonly store: HistoryStore;

  constructor(
    readonly transit: Transit,
    /** The public archives that days can be imported from, by city code. */
    readonly archives: ReadonlyMap<string, DailyArchive>,
    engine: Engine,
    bucket?: BucketSettings,
  ) {
    this.store = openHistory(engine, bucket);
  }

  service(
    query: ServiceHistoryQuery & { city: string },
    work: Work,
  ): Promise<Result<ServiceHistory>> {
    return this.#ask(query.city, work, (context) => serviceHistory(context, query));
  }

  whenToLeave(query: LeaveQuery & { city: string }, work: Work): Promise<Result<LeaveAdvice>> {
    return this.#ask(query.city, work, (context) => whenToLeave(context, query));
  }

  /** Each city that has history, as a dataset of the on-time tools. */
  datasets(): Promise<DatasetSource[]> {
    return recordedDatasets(this.store, this.transit.cities, this.archives);
  }

  #ask<T>(
    city: string,
    work: Work,
    answer: (context: HistoryContext) => Promise<Result<T>>,
  ): Promise<Result<T>> {
    return this.transit.ask(
      city,
      work,
      (context) =>
        answer({
          ...context,
          store: this.store,
          archiveName: this.archives.get(context.city.code)?.name,
        }),
    );
  }
}
