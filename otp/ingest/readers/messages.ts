import type { Result } from "../../../domain/result.ts";
import type { Batch } from "../../../db/batch.ts";
import type { NameLists } from "../../store/trip-files.ts";
import type { Notes } from "../check/notes.ts";
import type { Profile } from "../profile.ts";
import type { DateEvidence, DateOrder } from "../read/date-reader.ts";
import type { Layout } from "../read/layout.ts";
import type { Half } from "../read/sheet.ts";
import type { ExportFile } from "../source/source.ts";

/** A file, or half of one, for a reader to read. */
export interface ReadTask {
  file: ExportFile;
  half?: Half;
  profile: Profile;
  /** The number of the file's first sheet. */
  firstSheet: number;
  /** By sheet, the order of day and month that an earlier reading showed. */
  dateOrders: Record<number, DateOrder>;
}

/** Some of a sheet's rows. Their names are numbered by the spellings that the reader has sent. */
export interface Delivery {
  sheet: number;
  isStopLevel: boolean;
  batches: Batch[];
  newSpellings: NameLists;
  /** Of the file, since the last delivery. */
  bytes: number;
}

/** What reading a sheet, or half of one, showed besides its rows. */
export interface SheetReport {
  sheet: number;
  name: string;
  layout: Layout;
  notes: Pick<Notes, "tallies" | "remarks">;
  routeLabels: Map<string, string>;
  /** The order in which its dates were read, and what they showed. */
  dateOrder: DateOrder;
  dates: DateEvidence;
  /** The lines of its first and last rows, and whether any line had a stray quote. */
  firstLine?: number;
  lastLine?: number;
  hasBrokenLines: boolean;
}

export type Deliver = (delivery: Delivery) => void | Promise<void>;
export type Read = (task: ReadTask, deliver: Deliver) => Promise<Result<SheetReport[]>>;

export type ToWorker = ReadTask | "taken";
export type FromWorker = { delivery: Delivery } | { result: Result<SheetReport[]> };
