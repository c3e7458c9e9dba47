import type { Download } from "../../feeds/download.ts";
import type { Dialect } from "../dialect.ts";

export interface TimetableSource {
  /** Names the stored copy, so it never changes for an agency. */
  storeKey: string;
  /** As it reads in a sentence: "the timetable for Riverton". */
  name: string;
  url: string;
  headers?: Record<string, string>;
  download: Download;
  dialect: Dialect;
  /** A packed network to use until the first download succeeds. */
  bundled?: URL;
  /** The age at which it is fetched again, where that is not a week. */
  renewAfterSeconds?: number;
}
