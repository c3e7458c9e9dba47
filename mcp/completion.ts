import { ok } from "../domain/result.ts";
import type { QuestionContext } from "../transit/answers/question-context.ts";
import { guarded } from "./run-tool.ts";
import type { Services } from "./services.ts";

const MAX_TYPED_LENGTH = 200;
/** Suggesting from a city loads its timetable, which a keystroke must not do for them all. */
const CITIES_WHEN_NONE_IS_CHOSEN = 3;

type Completer = (
  typed: string | undefined,
  context?: { arguments?: Record<string, string> },
) => Promise<string[]>;

/** Suggestions for arguments of prompts and resources. Whatever cannot be had suggests nothing. */
export class Completions {
  constructor(readonly services: Services) {}

  readonly city: Completer = (typed) =>
    Promise.resolve(startingWith(this.services.transit.cities.all.map(({ code }) => code), typed));

  readonly stationId: Completer = this.#inCity(({ directory }, typed) => {
    const ids = startingWith(directory.network.stations.map(({ id }) => id), typed);
    return ids.length > 0 ? ids : directory.search(typed).map(({ id }) => id);
  });

  readonly stationName: Completer = this.#inCity(({ directory }, typed) =>
    (typed
      ? directory.search(typed)
      : directory.network.stations.filter((one) => one === one.complex[0]))
      .slice(0, 100)
      .map((station) =>
        directory.named(station.name)?.complex === station.complex
          ? station.name
          : directory.label(station)
      )
  );

  /** Completes the last name of a comma-separated list. */
  readonly stationNames: Completer = async (typed = "", context) => {
    if (typed.length > MAX_TYPED_LENGTH) return [];
    const start = typed.lastIndexOf(",") + 1;
    const names = await this.stationName(typed.slice(start), {
      arguments: { city: "dc", ...context?.arguments },
    });
    return names.map((name) =>
      `${typed.slice(0, start)}${start ? " " : ""}${name.replaceAll(",", "")}`
    );
  };

  readonly line: Completer = this.#inCity(({ directory: { lines } }, typed) =>
    lines.inService.filter((line) => startingWith([line.id, lines.nameOf(line)], typed).length > 0)
      .map(({ id }) => id)
  );

  readonly route: Completer = async (typed = "") => {
    if (typed.length > MAX_TYPED_LENGTH) return [];
    const dataset = await guarded("completion", () => this.services.datasets.open({}, {}));
    const ids = dataset.ok ? dataset.value.names.route.map(({ id }) => id) : [];
    const wanted = typed.toLowerCase().replace(/^route\s*/, "");
    return ids.filter((id) => id.toLowerCase().includes(wanted));
  };

  /** Before a city is chosen, the first few cities' suggestions are offered. */
  #inCity(suggest: (context: QuestionContext, typed: string) => string[]): Completer {
    return async (typed = "", chosen) => {
      const { transit } = this.services;
      if (typed.length > MAX_TYPED_LENGTH) return [];
      // Typing must start no download.
      const given = chosen?.arguments?.city;
      const codes = given
        ? transit.cities.all.filter((city) =>
          city.code === given || city === transit.cities.ownCity(given)
        ).map(({ code }) => code)
        : transit.cities.own.slice(0, CITIES_WHEN_NONE_IS_CHOSEN).map(({ code }) => code);
      const found = await Promise.all(
        codes.map((code) =>
          guarded(
            "completion",
            () => transit.ask(code, {}, (context) => ok(suggest(context, typed.trim()))),
          )
        ),
      );
      return found.flatMap((values) => values.ok ? values.value : []);
    };
  }
}

function startingWith(values: string[], typed = ""): string[] {
  const start = typed.toLowerCase();
  return values.filter((value) => value.toLowerCase().startsWith(start));
}
