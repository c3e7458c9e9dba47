import { ok, type Result } from "../../domain/result.ts";
import { SharedWork, type Work } from "../../domain/work.ts";
import { clip } from "../../lib/wording.ts";
import type { Dataset } from "../store/dataset.ts";
import { type ExportOptions, ExportReader } from "./export-reader.ts";

/** How long a question waits for newer trips when older ones could answer it. */
const MAX_WAIT_MS = 15_000;

/** The operator's trips: read on first use, and again whenever they or their profile change. */
export class TripStore {
  readonly #reader: ExportReader;
  #refresh?: SharedWork<Dataset>;

  constructor(options: ExportOptions) {
    this.#reader = new ExportReader(options);
  }

  /** The current trips or, with a warning, the last good ones. */
  async dataset(work: Work): Promise<Result<Dataset>> {
    this.#refresh ??= new SharedWork((report) =>
      this.#reader.read(report).finally(() => {
        this.#refresh = undefined;
      })
    );
    const timeout = this.#reader.lastGood && AbortSignal.timeout(MAX_WAIT_MS);
    const signal = AbortSignal.any([work.signal, timeout].filter((each) => each !== undefined));
    const result = await this.#refresh.join({ ...work, signal });
    const lastGood = this.#reader.lastGood;
    if (result.ok || !lastGood || work.signal?.aborted) return result;

    const { dataset, readAt } = lastGood;
    const cause = result.error.kind === "cancelled"
      ? "The export is still being fetched; ask again shortly."
      : clip(result.error.message, 600);
    const warning = `These figures are from the last good copy, read at ` +
      `${new Date(readAt).toISOString()}, and may be out of date. ${cause}`;
    return ok({ ...dataset, warnings: [warning, ...dataset.warnings] });
  }
}
