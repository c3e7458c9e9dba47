import { z } from "zod";
import { ok, type Result } from "../../domain/result.ts";
import { warningsSchema } from "../../domain/warning.ts";
import { MINUTE } from "../../lib/clock.ts";
import { stationInCity } from "./agencies/find-in-city.ts";
import { lineLabelsSchema } from "./line-labels.ts";
import type { QuestionContext } from "./question-context.ts";

export const transfersSchema = z.object({
  city: z.string(),
  stationId: z.string(),
  stationName: z.string(),
  lines: z.array(z.string()).describe("Lines at the record that the walks start from"),
  totalTransfers: z.int(),
  transfers: z.array(z.object({
    toStationId: z.string(),
    toStationName: z.string(),
    lines: z.array(z.string()),
    walkTimeSeconds: z.int(),
    walkTimeMinutes: z.int().describe("Rounded up"),
    transferType: z.enum(["platform", "nearby"]).describe(
      "platform is inside the station; nearby is along the street",
    ),
  })),
  lineLabels: lineLabelsSchema,
  warnings: warningsSchema,
});

export type Transfers = z.infer<typeof transfersSchema>;

export async function stationTransfers(
  inCity: QuestionContext,
  stationId: string,
): Promise<Result<Transfers>> {
  const found = await stationInCity(inCity, stationId, "stationId");
  if (!found.ok) return found;
  const { station, context: { city, directory } } = found.value;
  const lines = directory.regularLines(station).map(({ id }) => id);
  const transfers = station.walks.toSorted((a, b) => a.seconds - b.seconds).map((
    { to, seconds },
  ) => ({
    toStationId: to.id,
    toStationName: to.name,
    lines: directory.regularLines(to).map(({ id }) => id),
    walkTimeSeconds: seconds,
    walkTimeMinutes: Math.ceil(seconds / MINUTE),
    transferType: to.complex === station.complex ? "platform" as const : "nearby" as const,
  }));
  return ok({
    city: city.code,
    stationId: station.id,
    stationName: station.name,
    lines,
    totalTransfers: transfers.length,
    transfers,
    lineLabels: directory.lines.labels([...lines, ...transfers.flatMap((walk) => walk.lines)]),
    warnings: [],
  });
}
