import { formatDay } from "../../domain/calendar-day.ts";
import { warning } from "../../domain/warning.ts";
import type { Work } from "../../domain/work.ts";
import { clip } from "../../lib/wording.ts";
import { type DatasetSource, hasStops } from "../store/dataset.ts";
import { quote } from "../wording.ts";
import type { Datasets } from "./schemas/answers.ts";

/** One that cannot be read is still listed, with a warning that says why. */
export async function listDatasets(
  { sources, warnings }: { sources: DatasetSource[]; warnings: string[] },
  work: Work,
): Promise<Datasets> {
  const listing: Datasets = {
    datasets: [],
    warnings: warnings.map((words) => warning("source", words)),
  };
  for (const [done, { id, kind, outline, open }] of sources.entries()) {
    if (outline) {
      const { name, first, last } = outline;
      const period = { from: formatDay(first), to: formatDay(last) };
      listing.datasets.push({ id, name, kind, is_sample: false, period, has_stops: true });
      continue;
    }
    const opened = await open({
      signal: work.signal,
      onProgress: (step) =>
        work.onProgress?.({
          done: done + (step.total ? step.done / step.total : 0),
          total: sources.length,
          message: step.message,
        }),
    });
    if (!opened.ok) {
      listing.warnings.push(
        warning("source", `Dataset ${quote(id)}: ${clip(opened.error.message, 400)}`),
      );
    }
    const dataset = opened.ok ? opened.value : undefined;
    const days = dataset?.days;
    listing.datasets.push({
      id,
      name: dataset?.name ?? id,
      kind,
      is_sample: dataset?.isSample ?? false,
      period: { from: days ? formatDay(days.first) : null, to: days ? formatDay(days.last) : null },
      has_stops: dataset !== undefined && hasStops(dataset),
    });
  }
  return listing;
}
