import type { NumberedRows } from "../../../lib/csv.ts";
import type { Result } from "../../../domain/result.ts";
import type { Layout } from "./layout.ts";

/** A large text file is read by two threads, each taking one half of its lines. */
export type Half = "first" | "second";

/** A table with a known layout: a text file, or one sheet of a workbook. */
export interface Sheet {
  /** Set where a workbook has several sheets of trips. */
  name?: string;
  layout: Layout;
  /** The first rows below the header. */
  sample: string[][];
  /** The rows below the header, each batch with the number of the file's bytes that it took. */
  batches(half?: Half): AsyncIterable<Result<NumberedRows & { bytes: number }>>;
}
