import { z } from "zod";
import { unique } from "../../lib/collections.ts";
import type { LineLabel } from "../places/line-directory.ts";
import type { QuestionContext } from "./question-context.ts";

export const lineLabelsSchema = z.array(
  z.object({
    line: z.string(),
    name: z.string(),
    color: z.string().nullable(),
    qualifier: z.string().optional().describe("Tells apart lines of one name"),
  }),
).describe("What riders call the lines in this answer");

export function lineLabelsIn(
  contexts: readonly QuestionContext[],
  ids: Iterable<string>,
): LineLabel[] {
  const named = unique(ids);
  return contexts.flatMap(({ directory }) => directory.lines.labels(named));
}
