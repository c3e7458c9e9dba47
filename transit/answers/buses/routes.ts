import { either, say, sentences, type Words } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { warning } from "../../../domain/warning.ts";
import { page, type PageRequest } from "../../../lib/page.ts";
import type { Buses } from "../../city/agency.ts";
import { skippedRowWarnings } from "../provenance.ts";
import { type BusContext, DEFAULT_BUS_ROWS } from "./bus-context.ts";
import type { BusRoutes } from "./schemas.ts";

export async function busRoutes(
  { city, buses, work }: BusContext,
  request: PageRequest & { query?: string },
): Promise<Result<BusRoutes>> {
  const reading = await buses.routes(work);
  if (!reading.ok) return reading;
  const wanted = routeName(request.query ?? "");
  const words = wanted.split(/\s+/);
  const all = reading.value.value
    .filter(({ id, name, description }) =>
      words.every((word) => `${id} ${name} ${description ?? ""}`.toUpperCase().includes(word))
    )
    .sort((a, b) => Number(b.baseId === wanted) - Number(a.baseId === wanted))
    .map(({ id, name, description }) => ({ id, name, description }));
  const { rows, nextOffset } = page(all, request, DEFAULT_BUS_ROWS);
  const warnings = skippedRowWarnings(reading.value);
  if (all.length === 0) {
    warnings.push(warning("question", say`No route matches. ${routeAdvice(buses)}`));
  }
  return ok({ city: city.code, totalRoutes: all.length, routes: rows, nextOffset, warnings });
}

/** Without the words that people put around it. */
export function routeName(text: string): string {
  return text.toUpperCase().replace(/\b(THE|ROUTE|(METRO)?BUS)\b/g, "").trim();
}

export function routeAdvice({ routeNote = "" }: Buses): Words {
  return sentences(
    routeNote,
    either(
      "get_bus_routes finds a route by street or place.",
      "A route can be found by a street or a place.",
    ),
  );
}
