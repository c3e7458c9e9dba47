import type { Agency, ReadRequest } from "../city/agency.ts";
import type { City } from "../city/city.ts";
import type { Forecaster } from "./forecast.ts";
import type { Provenance } from "./provenance.ts";

/** One question being answered: where, of which agency, when, and what the answer rests on so far. */
export interface QuestionContext extends ReadRequest {
  city: City;
  agency: Agency;
  provenance: Provenance;
  forecaster: Forecaster | undefined;
}
