import about from "../package.json" with { type: "json" };
import type { Catalog } from "../otp/ingest/catalog.ts";
import type { HistoryStore } from "../history/store/history-store.ts";
import type { Transit } from "../transit/answers/transit.ts";
import type { DailyArchive } from "../transit/city/archive.ts";

export const SERVER_NAME = "headway";
export const VERSION: string = about.version;

/** What one caller's tools, resources and prompts draw on. */
export interface Services {
  transit: Transit;
  /** Loaded on first use, so that other questions never pay for it. */
  history(): Promise<HistoryStore>;
  /** The public archives that history can be imported from, by city code. */
  archives: ReadonlyMap<string, DailyArchive>;
  /** The on-time datasets that this caller may read. */
  datasets: Catalog;
}
