import { ok, type Result } from "../domain/result.ts";
import type { Work } from "../domain/work.ts";
import type { Catalog } from "../otp/ingest/catalog.ts";
import { visitsAsCsv, writeVisitsAsParquet } from "../otp/measure/export-visits.ts";
import { ask } from "../otp/measure/filter.ts";

interface ExportRequest {
  dataset: string;
  from?: string;
  to?: string;
  parquet?: string;
}

/** The `export` command: a dataset's stop visits, as CSV to `output` or as a Parquet file. */
export async function exportDataset(
  datasets: Catalog,
  request: ExportRequest,
  output: WritableStream<Uint8Array>,
  work: Work,
): Promise<Result<void>> {
  const { parquet } = request;
  const dataset = await datasets.open(request, work);
  if (!dataset.ok) return dataset;
  return await ask(datasets.engine, dataset.value, request, work, async (selection) => {
    if (parquet !== undefined) return await writeVisitsAsParquet(selection, parquet);
    // The rows may share a screen with the progress bar, so that ends first.
    work.onProgress?.({ done: 1, total: 1, message: "" });
    try {
      await ReadableStream.from(visitsAsCsv(selection)).pipeThrough(new TextEncoderStream())
        .pipeTo(output, { preventClose: true, preventAbort: true });
    } catch (thrown) {
      // A reader such as `head` has had enough.
      if (!(thrown instanceof Deno.errors.BrokenPipe)) throw thrown;
    }
    return ok(undefined);
  });
}
