import { dayWords, forModel, say } from "../../domain/message.ts";
import type { Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { type Clock, epochSeconds } from "../../lib/clock.ts";
import type { Agency } from "../city/agency.ts";
import type { Cities } from "../city/cities.ts";
import type { City } from "../city/city.ts";
import type { Directory } from "../places/directory.ts";
import type { Forecaster } from "./forecast.ts";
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
  constructor(
    readonly cities: Cities,
    readonly clock: Clock,
    private readonly forecaster?: Forecaster,
  ) {}

  /** For a question that names no city: the first agency that can answer it. */
  agencyWith(capability: "buses" | "vehiclePositions"): CityAgency | undefined {
    return this.cities.own.flatMap((city) => city.agencies.map((agency) => ({ city, agency })))
      .find(({ agency }) => agency[capability]);
  }

  /** Asks a city's first agency; or, while that cannot be had, the first that can. */
  async ask<T>(cityCode: string, work: Work, answer: Answering<T>): Promise<Result<T>> {
    const found = await this.cities.city(cityCode, work);
    if (!found.ok) return found;
    const city = found.value;
    this.cities.touch(city);
    try {
      return await this.#askFirst(city, work, answer);
    } finally {
      this.cities.touch(city);
    }
  }

  async #askFirst<T>(city: City, work: Work, answer: Answering<T>): Promise<Result<T>> {
    const [first, ...others] = city.agencies;
    const directory = await city.directory(first, work);
    if (directory.ok) {
      return answer(this.#contextOf({ city, agency: first }, directory.value, work));
    }
    const isDown = directory.error.kind === "unavailable" && !directory.error.isLoading;
    for (const agency of isDown ? others : []) {
      const other = await city.directory(agency, work);
      if (!other.ok) continue;
      const context = this.#contextOf({ city, agency }, other.value, work);
      context.provenance.lacks("agency", say`${directory.error} This answer leaves it out.`);
      const answered = await answer(context);
      // What the others lack may well be the first's.
      return answered.ok || answered.error.kind !== "not_found" ? answered : directory;
    }
    return directory;
  }

  async askAgency<T>(
    { city, agency }: CityAgency,
    work: Work,
    answer: Answering<T>,
  ): Promise<Result<T>> {
    const directory = await city.directory(agency, work);
    this.cities.touch(city);
    return directory.ok
      ? answer(this.#contextOf({ city, agency }, directory.value, work))
      : directory;
  }

  #contextOf({ city, agency }: CityAgency, directory: Directory, work: Work): QuestionContext {
    const now = epochSeconds(this.clock);
    const { zone, calendar } = directory.network;
    const provenance = new Provenance(zone, now);
    if (!this.cities.own.includes(city) && calendar.last < zone.dayOf(now)) {
      provenance.warn(
        "timetable",
        say`The catalogue's timetable for ${agency.name} ended on ${
          dayWords(calendar.last)
        }. Check with the agency${
          forModel("; this server's operator can give a current one in CITIES_FILE")
        }.`,
      );
    }
    return {
      city,
      agency,
      directory,
      now,
      provenance,
      work,
      forecaster: this.forecaster,
    };
  }
}
