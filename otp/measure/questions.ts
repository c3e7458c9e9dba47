// What a question needs beyond its schema. It is loaded by the first one.
import type { Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import type { Engine } from "../../db/engine.ts";
import { type Filter, readFilter } from "./filter.ts";
import { type OpenDataset, Selection } from "./selection.ts";

export { breakDown } from "./breakdown.ts";
export { listLateTrips } from "./late-trips.ts";
export { listDatasets } from "./list-datasets.ts";
export { reportQuality } from "./quality-report.ts";
export { rankRoutes } from "./ranking.ts";
export { byStop } from "./stops/by-stop.ts";
export { summarize } from "./summary.ts";

/** Answers from the trips that `filter` selects. */
export async function ask<Answer>(
  engine: Engine,
  dataset: OpenDataset,
  filter: Filter,
  work: Work,
  answer: (selection: Selection) => Promise<Result<Answer>>,
): Promise<Result<Answer>> {
  const scope = readFilter(dataset, filter);
  if (!scope.ok) return scope;
  return await engine.useInTurn(
    (database) => answer(new Selection(database, dataset, scope.value)),
    work.signal,
  );
}
