import { notFound } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import { listed } from "../lib/wording.ts";
import { isCalled } from "../transit/answers/agencies/find-in-city.ts";
import type { CityAgency, Transit } from "../transit/answers/transit.ts";
import type { City } from "../transit/city/city.ts";

/** An agency whose history is kept. */
export interface RecordedAgency extends CityAgency {
  /** The city's code for its first agency, and `CITY:AGENCY` for another. */
  id: string;
}

export function recordedAgencies(city: City): RecordedAgency[] {
  return city.agencies.map((agency, at) => ({
    city,
    agency,
    id: at === 0 ? city.code : `${city.code}:${agency.code}`,
  }));
}

/** By its id, as commands and `RECORD_CITIES` give it. */
export async function findRecordedAgency(
  transit: Transit,
  text: string,
): Promise<Result<RecordedAgency>> {
  const [code, ...agency] = text.split(":");
  const city = await transit.cities.city(code, { isOneOff: true });
  return city.ok ? agencyIn(city.value, agency.join(":")) : city;
}

/** By code or name. Without one, the city's first. */
export function agencyIn(city: City, text: string | undefined): Result<RecordedAgency> {
  const all = recordedAgencies(city);
  const found = text?.trim() ? all.find(({ agency }) => isCalled(agency, text)) : all[0];
  if (found) return ok(found);
  const known = city.agencies.map(({ code, name }) => `${code} (${name})`);
  return notFound(`${city.name} has no agency '${text}'. Use ${listed(known, "or")}.`);
}

export function nameOfRecorded({ id, city, agency }: RecordedAgency): string {
  return id === city.code ? city.name : agency.name;
}
