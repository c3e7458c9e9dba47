import { type Clock, epochSeconds } from "../../lib/clock.ts";
import { notFound } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { listed } from "../../lib/wording.ts";
import type { Work } from "../../domain/work.ts";
import type { Agency } from "../city/agency.ts";
import type { City } from "../city/city.ts";
import type { Directory } from "../places/directory.ts";
import { Provenance } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";

type Answering<T> = (context: QuestionContext) => Result<T> | Promise<Result<T>>;

/** An agency, and the city that it is part of. */
export interface CityAgency {
  city: City;
  agency: Agency;
}

/** The cities served, and the context of each question asked of one. */
export class Transit {
  constructor(readonly cities: readonly City[], readonly clock: Clock) {}

  /** By code or name, in any case. */
  city(text: string): Result<City> {
    const wanted = text.trim().toLowerCase();
    const city = this.cities.find(({ code, name }) =>
      code === wanted || name.toLowerCase() === wanted
    );
    if (city) return ok(city);
    const codes = this.cities.map(({ code, name }) => `${code} (${name})`);
    return notFound(`No city has the code '${text}'. Use ${listed(codes, "or")}.`);
  }

  /** For a question that names no city: the first agency that can answer it. */
  agencyWith(capability: "buses" | "vehiclePositions"): CityAgency | undefined {
    return this.cities.flatMap((city) => city.agencies.map((agency) => ({ city, agency })))
      .find(({ agency }) => agency[capability]);
  }

  /** Asks a city's first agency; or, while that cannot be had, the first that can. */
  async ask<T>(cityCode: string, work: Work, answer: Answering<T>): Promise<Result<T>> {
    const found = this.city(cityCode);
    if (!found.ok) return found;
    const city = found.value;
    const [first, ...others] = city.agencies;
    const directory = await city.directory(first, work);
    if (directory.ok) {
      return answer(this.#contextOf({ city, agency: first }, directory.value, work));
    }
    for (const agency of directory.error.kind === "unavailable" ? others : []) {
      const other = await city.directory(agency, work);
      if (!other.ok) continue;
      const context = this.#contextOf({ city, agency }, other.value, work);
      context.provenance.lacks("agency", `${directory.error.message} This answer leaves it out.`);
      return answer(context);
    }
    return directory;
  }

  async askAgency<T>(
    { city, agency }: CityAgency,
    work: Work,
    answer: Answering<T>,
  ): Promise<Result<T>> {
    const directory = await city.directory(agency, work);
    return directory.ok
      ? answer(this.#contextOf({ city, agency }, directory.value, work))
      : directory;
  }

  #contextOf({ city, agency }: CityAgency, directory: Directory, work: Work): QuestionContext {
    const now = epochSeconds(this.clock);
    return {
      city,
      agency,
      directory,
      now,
      provenance: new Provenance(directory.network.zone, now),
      work,
    };
  }
}
