import { z } from "zod";
import { unique } from "../../../lib/collections.ts";
import { listed } from "../../../lib/wording.ts";
import type { Journey } from "../../routing/journey.ts";
import { ownerOf } from "../agencies/load-agencies.ts";
import type { QuestionContext } from "../question-context.ts";

export const fareSchema = z.object({
  peak: z.number(),
  offPeak: z.number(),
  currency: z.string(),
  amount: z.number().describe("The one of the two that applies when this journey starts"),
  isPeak: z.boolean(),
});

export interface Priced {
  fare: z.infer<typeof fareSchema> | null;
  fareNote: string | null;
}

export async function priceOf(
  contexts: readonly QuestionContext[],
  { legs }: Journey,
): Promise<Priced> {
  if (legs.length === 0) return { fare: null, fareNote: "A walk is free." };
  const owners = unique(legs.map(({ trip }) => ownerOf(contexts, trip.stopPattern.line)));
  const [{ agency: { fares }, provenance, work }] = owners;
  if (!fares || owners.length > 1) {
    const unpriced = owners.filter(({ agency }) => !agency.fares).map(({ agency }) => agency.name);
    return {
      fare: null,
      fareNote: `Headway has no fare data for ${listed(unpriced) || "several agencies together"}.`,
    };
  }
  const found = await fares.between(legs[0].from.station, legs.at(-1)!.to.station, work);
  if (!found.ok) {
    provenance.lacks("fare", `The fare is unknown. ${found.error.message}`);
    return { fare: null, fareNote: found.error.message };
  }
  const isPeak = fares.isPeak(legs[0].departure, legs[0].from.station.zone);
  const amount = isPeak ? found.value.peak : found.value.offPeak;
  return { fare: { ...found.value, amount, isPeak }, fareNote: fares.peakRule };
}
