import { z } from "zod";
import { say } from "../../../domain/message.ts";
import { unique } from "../../../lib/collections.ts";
import { sum } from "../../../lib/statistics.ts";
import { listed } from "../../../lib/wording.ts";
import type { Agency, Fares } from "../../city/agency.ts";
import type { Journey } from "../../routing/journey.ts";
import type { FareLeg, Price } from "../../timetable/fares/tables.ts";
import { asOneLeg } from "../../timetable/fares/v2.ts";
import { ownerOf } from "../agencies/load-agencies.ts";
import type { QuestionContext } from "../question-context.ts";

export const fareSchema = z.object({
  peak: z.number(),
  offPeak: z.number(),
  currency: z.string(),
  amount: z.number().describe(
    "An adult's single ride: the one of the two that applies to this journey",
  ),
  isPeak: z.boolean(),
  parts: z.array(z.object({ agency: z.string(), amount: z.number() })).describe("By agency's code"),
});

export interface Priced {
  fare: z.infer<typeof fareSchema> | null;
  fareNote: string | null;
}

/** Legs in a row that one fare system prices. */
interface Stretch {
  fares: Fares;
  legs: FareLeg[];
  owners: Agency[];
}

export async function priceOf(
  contexts: readonly QuestionContext[],
  journey: Journey,
): Promise<Priced> {
  if (journey.legs.length === 0) return { fare: null, fareNote: "A walk is free." };
  const [{ provenance, work }] = contexts;
  const prices: (Price & Stretch)[] = [];
  const unknown: string[] = [];
  for (const stretch of stretchesOf(contexts, journey)) {
    const price = await stretch.fares.price(stretch.legs, work);
    if (price.ok) prices.push({ ...price.value, ...stretch });
    else {
      unknown.push(price.error.message);
      if (price.error.kind !== "not_found") {
        provenance.lacks("fare", say`The fare is unknown. ${price.error}`);
      }
    }
  }
  const currencies = unique(prices.map(({ currency }) => currency));
  if (unknown.length > 0 || currencies.length > 1) {
    const known = prices.map(({ owners, charges, currency }) =>
      `${sum(charges).toLocaleString("en", { style: "currency", currency })} for ${
        listed(unique(owners).map(({ name }) => name))
      }`
    );
    const notes = unknown.length > 0 ? unique(unknown) : ["The fares are in different currencies."];
    return {
      fare: null,
      fareNote: [...notes, ...known.length > 0 ? [`Known: ${listed(known)}.`] : []].join(" "),
    };
  }
  const total = (pick: (price: Price) => number | undefined): number =>
    rounded(sum(prices.map((price) => pick(price) ?? sum(price.charges))));
  const charges = prices.flatMap(({ owners, charges }) =>
    owners.map(({ code }, at): [string, number] => [code, charges[at] ?? 0])
  );
  const notes = unique(prices.flatMap(({ note }) => note ?? []));
  if (prices.length > 1) {
    notes.push("Each agency's own fare; any discount for changing between them is left out.");
  }
  return {
    fare: {
      peak: total(({ range }) => range?.peak),
      offPeak: total(({ range }) => range?.offPeak),
      currency: currencies[0],
      amount: total(() => undefined),
      isPeak: prices.some(({ range }) => range?.isPeak),
      parts: [...Map.groupBy(charges, ([agency]) => agency)].map(([agency, own]) => ({
        agency,
        amount: rounded(sum(own.map(([, amount]) => amount))),
      })),
    },
    fareNote: notes.join(" ") || null,
  };
}

function stretchesOf(contexts: readonly QuestionContext[], { legs }: Journey): Stretch[] {
  const stretches: Stretch[] = [];
  for (const { trip, boarded, left, departure, arrival, staysAboard } of legs) {
    const { line, platforms } = trip.stopPattern;
    const routeId = trip.datedTrip?.pattern.routeId ?? line.feedId;
    const leg = {
      line,
      routeId,
      platforms: platforms.slice(boarded, left + 1),
      departure,
      arrival,
    };
    const { agency } = ownerOf(contexts, line);
    if (stretches.at(-1)?.fares !== agency.fares) {
      stretches.push({ fares: agency.fares, legs: [], owners: [] });
    }
    const stretch = stretches.at(-1)!;
    stretch.legs.push(staysAboard ? asOneLeg(stretch.legs.pop()!, leg) : leg);
    if (!staysAboard) stretch.owners.push(agency);
  }
  return stretches;
}

/** No currency has more than three decimals. */
function rounded(amount: number): number {
  return Math.round(amount * 1000) / 1000;
}
