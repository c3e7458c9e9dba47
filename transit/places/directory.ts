import { LRUCache } from "lru-cache";
import { ambiguous, invalid, notFound } from "../../domain/errors.ts";
import { argumentWords, either, forModel, say, withId } from "../../domain/message.ts";
import { type Candidate, ok, type Result } from "../../domain/result.ts";
import { getOrInsert, unique } from "../../lib/collections.ts";
import type { Point } from "../../lib/geography.ts";
import { once, perValue } from "../../lib/memo.ts";
import { mapInTurns } from "../../lib/turns.ts";
import { type LineShape, lineShape, regularStations } from "../timetable/line-shape.ts";
import type { Line, Network, Station } from "../timetable/network.ts";
import { LineDirectory, type LineKnowledge } from "./line-directory.ts";
import {
  type LocalNames,
  type Resolution,
  type SearchableLine,
  type SearchableStation,
  StationFinder,
} from "./search/station-finder.ts";

const MOST_CANDIDATES = 12;
const MANY_STATIONS = 2000;

export interface Airport extends Point {
  names: readonly string[];
  terminals: readonly Terminal[];
  /** Its names alone are a station's, and stay so. */
  hasStation?: boolean;
}

/** `name` is "Terminal 4". */
export interface Terminal extends Point {
  name: string;
}

/** What riders know of a city that its timetable does not say. */
export interface LocalKnowledge {
  names?: LocalNames;
  areas?: readonly Area[];
  /** Directions that mean something only on a sign, never as part of a station's name. */
  signWords?: readonly string[];
  /** Streets whose names have no "Street" or "Avenue" to tell an address by. */
  untypedStreets?: readonly string[];
  airports?: readonly Airport[];
  /** Agencies that serve the city and are not built in. */
  uncovered?: readonly string[];
}

/** The city's knowledge, with the agency's. */
export interface DirectoryKnowledge extends LocalKnowledge, LineKnowledge {
  /** Further names, by station id. */
  otherNames?: ReadonlyMap<string, string>;
}

/** A station argument, understood. It means the whole complex unless a platform was named. */
export interface FoundStation {
  station: Station;
  platformId?: string;
  /** The code on a sign means that one stop, and not its namesake across the street. */
  isByCode?: boolean;
}

/** A network's stations and lines, by the names that people use for them. */
export class Directory {
  readonly lines: LineDirectory;
  readonly #local: DirectoryKnowledge;
  readonly #regularStations: Map<Line, Set<Station>>;
  readonly shape = perValue((line: Line): LineShape =>
    lineShape(this.network, line, this.#regularStations.get(line)!)
  );
  readonly #inService: Set<Line>;
  readonly #regularLines = new Map<Station, Line[]>();
  readonly #stationsById: Map<string, Station>;
  readonly #ids = new Map<string, FoundStation>();
  readonly #resolutions = new LRUCache<string, Resolution>({ max: 2000 });
  readonly #landmarks = new LRUCache<string, { found?: Point & { name: string } }>({ max: 2000 });
  readonly #asWritten = new LRUCache<string, boolean>({ max: 2000 });
  readonly #linesAt = perValue(({ calls }: Station) =>
    unique(calls.map(({ pattern }) => pattern.line))
  );
  readonly areaOf = perValue((station: Station): string =>
    areaAt(this.#local.areas ?? [], station) ?? ""
  );
  #finder?: StationFinder;
  /** A large network's names are indexed beforehand, with other requests served in between. */
  readonly prepare = once(async (): Promise<void> => {
    if (this.network.stations.length < MANY_STATIONS) return;
    const stations = await mapInTurns(this.network.stations, (one) => this.#toSearchable(one));
    this.#finder ??= new StationFinder(stations, this.#searchableLines, this.#local.names);
    await this.#finder.prepare();
  });

  constructor(readonly network: Network, local: DirectoryKnowledge) {
    this.#local = local;
    this.#stationsById = new Map(network.stations.map((station) => [station.id, station]));
    this.lines = new LineDirectory(network.lines, local);
    this.#inService = new Set(this.lines.inService);
    this.#regularStations = regularStations(network);
    for (const line of this.lines.inService) {
      for (const station of this.#regularStations.get(line)!) {
        this.#regularLines.set(station, this.regularLines(station).concat(line));
      }
    }
    // An id wins over the code on a stop's sign, so it is set later.
    for (const { id, station, signCode } of network.platforms) {
      if (signCode) this.#ids.set(signCode.toLowerCase(), { station, platformId: id });
    }
    for (const station of network.stations) {
      if (station.signCode) {
        this.#ids.set(station.signCode.toLowerCase(), { station, isByCode: true });
      }
    }
    for (const { id, station } of network.platforms) {
      this.#ids.set(id.toLowerCase(), { station, platformId: id });
    }
    for (const station of network.stations) this.#ids.set(station.id.toLowerCase(), { station });
  }

  get signWords(): readonly string[] {
    return this.#local.signWords ?? [];
  }

  regularLines(station: Station): Line[] {
    return this.#regularLines.get(station) ?? [];
  }

  /** Every line that ever calls at one of these records. */
  linesCallingAt(stations: readonly Station[]): Line[] {
    return stations.length === 1
      ? this.#linesAt(stations[0])
      : unique(stations.flatMap(this.#linesAt));
  }

  /** Tells a complex from its namesakes: "Mill Lane (1 2), Old Town". */
  label(station: Station): string {
    const lines = station.complex.flatMap((record) => this.regularLines(record));
    const names = unique(lines.map((line) => this.lines.nameOf(this.lines.base(line)))).sort();
    const area = this.areaOf(station);
    return `${station.name}${names.length ? ` (${names.join(" ")})` : ""}${
      area ? `, ${area}` : ""
    }`;
  }

  byId(id: string): FoundStation | undefined {
    const station = this.#stationsById.get(id);
    return station ? { station } : this.#ids.get(id.trim().toLowerCase());
  }

  /** One for each complex that fits equally well. `argument` names the tool argument that held the text. */
  findStations(text: string, argument: string): Result<FoundStation[]> {
    const exact = this.byId(text);
    if (exact) return ok([exact]);
    if (!text.trim()) {
      return invalid(
        say`${argumentWords(argument)} is empty. Give a station's name${forModel(" or id")}.`,
      );
    }
    const resolution = this.#resolve(text);
    if (resolution.kind !== "none") {
      const ids = resolution.kind === "match" ? [resolution.id] : resolution.ids;
      return ok(ids.map((id) => ({ station: this.#station(id) })));
    }
    const closest = resolution.closest.map((id) => this.#station(id));
    const hint = closest.length
      ? either(
        `Closest: ${closest.map(({ name, id }) => withId(name, id)).join(", ")}.`,
        `Closest: ${closest.map(({ name }) => name).join(", ")}.`,
      )
      : either("Check the city, or try search_stations.", "Check its spelling, and the city.");
    const candidates = closest.map((station) => ({ id: station.id, label: this.label(station) }));
    return notFound(say`No station matches '${text}'. ${hint}`, { text, candidates });
  }

  findStation(text: string, argument: string): Result<FoundStation> {
    const found = this.findStations(text, argument);
    if (!found.ok) return found;
    if (found.value.length === 1) return ok(found.value[0]);
    const candidates = found.value.map(({ station }) => ({
      id: station.id,
      label: this.label(station),
    }));
    return ambiguousStation(text, argument, candidates);
  }

  /** The station that a name surely means, if there is one. */
  named(text: string): Station | undefined {
    const resolution = this.#resolve(text);
    return resolution.kind === "match" ? this.#station(resolution.id) : undefined;
  }

  /** Whether some text is an id, or a name that needs no typo to be supposed. */
  knowsAsWritten(text: string): boolean {
    return this.byId(text) !== undefined ||
      getOrInsert(this.#asWritten, text, () => this.#names.fitsAsWritten(text));
  }

  /** The records among these that a name fits best, as it is written. */
  namedAmong(text: string, stations: readonly Station[]): Station[] {
    const complexes = new Set(stations.map(({ complex }) => complex));
    const fits = this.#names.bestAmong(text, (id) => complexes.has(this.#station(id).complex));
    return stations.filter(({ complex }) =>
      fits.some((id) => this.#station(id).complex === complex)
    );
  }

  /** One record for each complex that fits, best first. */
  search(text: string): Station[] {
    const exact = this.byId(text)?.station;
    const named = this.#names.search(text).map((id) => this.#station(id));
    return exact ? [exact, ...named.filter((station) => station.complex !== exact.complex)] : named;
  }

  landmark(text: string): Point & { name: string } | undefined {
    if (this.byId(text)) return undefined;
    return getOrInsert(this.#landmarks, text, () => ({ found: this.#names.landmark(text) })).found;
  }

  get searchable(): { stations: SearchableStation[]; lines: SearchableLine[] } {
    const stations = this.network.stations.map((station) => this.#toSearchable(station));
    return { stations, lines: this.#searchableLines };
  }

  get #searchableLines(): SearchableLine[] {
    return this.lines.inService.map((line) => ({ id: line.id, names: this.lines.namesOf(line) }));
  }

  #toSearchable(station: Station): SearchableStation {
    const regular = this.regularLines(station);
    const occasional = this.linesCallingAt([station])
      .filter((line) => !regular.includes(line) && this.#inService.has(line));
    return {
      id: station.id,
      names: unique([
        station.name,
        this.#local.otherNames?.get(station.id) ?? station.name,
        ...station.otherNames ?? [],
      ]),
      lines: regular.map((line) => line.id),
      occasionalLines: occasional.map((line) => line.id),
      complex: station.complex[0].index,
      area: this.areaOf(station) || undefined,
    };
  }

  /** Built on first use, so that start-up and look-ups by id do not pay for it. */
  get #names(): StationFinder {
    if (!this.#finder) {
      const { stations, lines } = this.searchable;
      this.#finder = new StationFinder(stations, lines, this.#local.names);
    }
    return this.#finder;
  }

  #resolve(text: string): Resolution {
    return getOrInsert(this.#resolutions, text, () => this.#names.resolve(text));
  }

  #station(id: string): Station {
    return this.#stationsById.get(id)!;
  }
}

export function ambiguousStation(text: string, argument: string, all: Candidate[]): Result<never> {
  return ambiguous(
    `'${text}' fits ${all.length} stations.`,
    argument,
    all.slice(0, MOST_CANDIDATES),
  );
}

/** A part of a city that riders name, such as a borough. */
export interface Area {
  name: string;
  /** Corners, as latitude then longitude. An area without them holds all that is left. */
  outline?: readonly (readonly number[])[];
}

/** The first of the areas that holds a point. */
export function areaAt(areas: readonly Area[], point: Point): string | undefined {
  return areas.find(({ outline }) => !outline || contains(outline, point))?.name;
}

/** A ray from a point inside an outline crosses it an odd number of times. */
function contains(outline: NonNullable<Area["outline"]>, { lat, lon }: Point): boolean {
  let isInside = false;
  let from = outline[outline.length - 1];
  for (const to of outline) {
    const crosses = (from[0] > lat) !== (to[0] > lat) &&
      lon < from[1] + (to[1] - from[1]) * (lat - from[0]) / (to[0] - from[0]);
    if (crosses) isInside = !isInside;
    from = to;
  }
  return isInside;
}
