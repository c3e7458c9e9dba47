import { ok, type Result } from "../domain/result.ts";
import { agencyCalled } from "../transit/answers/agencies/find-in-city.ts";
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
  const found = text?.trim() ? agencyCalled(city, text) : ok(city.agencies[0]);
  return found.ok ? ok(recordedAgencies(city)[city.agencies.indexOf(found.value)]) : found;
}

export function nameOfRecorded({ id, city, agency }: RecordedAgency): string {
  return id === city.code ? city.name : agency.name;
}
