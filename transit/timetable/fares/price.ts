import { notFound } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { perValue } from "../../../lib/memo.ts";
import type { Network } from "../network.ts";
import type { FareLeg, FareTables, Price } from "./tables.ts";
import { priceByV1 } from "./v1.ts";
import { priceByV2 } from "./v2.ts";

const tablesOf = perValue(({ fares }: Network): FareTables =>
  fares ? JSON.parse(new TextDecoder().decode(fares)) : {}
);

/** What legs of one network cost by its own fare files. `owner` is the agency, as it reads in a sentence. */
export function priceByTimetable(legs: readonly FareLeg[], owner: string): Result<Price> {
  const { v1, v2 } = tablesOf(legs[0].line.network);
  if (!v1 && !v2) return notFound(`The timetable for ${owner} gives no fares.`);
  const price = v2 ? priceByV2(v2, legs) : priceByV1(v1!, legs);
  return price ? ok(price) : notFound(`The timetable for ${owner} gives no fare for this ride.`);
}
