import { z } from "zod";
import { invalid } from "../../domain/errors.ts";
import { either, say } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { type Warning, warning, warningsSchema } from "../../domain/warning.ts";
import type { Work } from "../../domain/work.ts";
import type { FoundCity } from "../city/catalog/city-finder.ts";
import type { Cities } from "../city/cities.ts";

export const citiesSchema = z.object({
  cities: z.array(z.object({
    code: z.string().describe("Pass as city"),
    name: z.string(),
    country: z.string().nullable(),
    state: z.enum(["ready", "loading", "available"]).describe(
      "An available one is opened by its first question",
    ),
    agencies: z.array(z.object({
      code: z.string(),
      name: z.string(),
      catalogId: z.string().nullable(),
      isLive: z.boolean(),
      needsKey: z.string().nullable().describe("The server setting that would unlock a feed"),
      licenseUrl: z.string().nullable(),
    })).describe("The main one first"),
  })).describe("Best first"),
  warnings: warningsSchema,
});

export type CitiesFound = z.infer<typeof citiesSchema>;

export interface CityQuery {
  query?: string;
  latitude?: number;
  longitude?: number;
}

export async function findCity(
  cities: Cities,
  query: CityQuery,
  work: Work,
): Promise<Result<CitiesFound>> {
  const found = await search(cities, query, work);
  if (!found.ok) return found;
  const described = found.value.matches.map(async (match) => {
    const city = await cities.cityOf(match);
    const listings = await cities.listingsOf(city, work);
    return {
      code: city.code,
      name: city.name,
      country: match.country ?? null,
      state: city.state,
      agencies: city.agencies.map(({ code, name }, at) => {
        const { catalogId = null, isLive, needsKey = null, licenseUrl = null } = listings[at];
        return { code, name, catalogId, isLive, needsKey, licenseUrl };
      }),
    };
  });
  return ok({ cities: await Promise.all(described), warnings: found.value.warnings });
}

async function search(
  cities: Cities,
  { query = "", latitude: lat, longitude: lon }: CityQuery,
  work: Work,
): Promise<Result<{ matches: FoundCity[]; warnings: Warning[] }>> {
  if (!query.trim() && lat !== undefined && lon !== undefined) {
    const near = await cities.near({ lat, lon }, work);
    return near.ok
      ? ok({
        matches: near.value,
        warnings: near.value.length > 0
          ? []
          : [warning("question", "No city with a timetable is near that point.")],
      })
      : near;
  }
  if (!query.trim() || lat !== undefined || lon !== undefined) {
    return invalid(
      say`Give either ${
        either("query (a city's name)", "a city's name")
      }, or both latitude and longitude.`,
    );
  }
  const own = cities.ownCity(query);
  if (own) {
    return ok({
      matches: [{ code: own.code, name: own.name, country: own.country, feeds: [] }],
      warnings: [],
    });
  }
  const named = await cities.named(query, work);
  if (!named.ok) return named;
  const { cities: matches, uncovered } = named.value;
  return ok({
    matches,
    warnings: uncovered || matches.length === 0
      ? [warning("question", cities.whyNone(query, uncovered))]
      : [],
  });
}
