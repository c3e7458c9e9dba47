import type { History } from "../history/history.ts";
import type { Catalog } from "../otp/ingest/catalog.ts";
import type { Transit } from "../transit/answers/transit.ts";

export const SERVER_NAME = "headway";

/** What one caller's tools, resources and prompts draw on. */
export interface Services {
  transit: Transit;
  /** Loaded on first use, so that other questions never pay for it. */
  history(): Promise<History>;
  /** The on-time datasets that this caller may read. */
  datasets: Catalog;
}
