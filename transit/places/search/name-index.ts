import { FILLERS } from "../../../domain/words/vocabulary.ts";
import { WordReader } from "../../../domain/words/words.ts";
import { trimmed, unique } from "../../../lib/collections.ts";
import { Lexicon } from "./lexicon.ts";
import { LineHints } from "./line-hints.ts";
import { type Part, toParts, toSinglePart, withoutClosingFillers } from "./phrase.ts";
import type { IdList, LocalNames, SearchableLine, SearchableStation } from "./searchable.ts";

export interface Landmark {
  name: string;
  lat: number;
  lon: number;
}

export interface Complex {
  stations: SearchableStation[];
  lines: string[];
  occasionalLines: string[];
  /** All that may be said of it beside one of its names: its other names, streets and area. */
  details: Part[];
}

/** One name, and the stations it leads to. */
export interface Entry {
  /** Any word may stand for an official name; an alias needs more, and a place all of them. */
  kind: "official" | "alias" | "place";
  parts: Part[];
  /** Empty for a name that only resembles a station's. */
  stations: SearchableStation[];
  landmark?: Landmark;
}

/** Every name of a network, by the words it uses. */
export class NameIndex {
  readonly wordReader: WordReader;
  readonly lineHints: LineHints;
  readonly lexicon: Lexicon;
  /** The index is whole once all of these have been taken. */
  readonly buildSteps: Generator<void>;
  /** Phrases that fit any station, such as the city's name. */
  readonly localFillers: Part[];
  readonly #stations = new Map<string, SearchableStation>();
  readonly #complexes = new Map<number, Complex>();
  readonly #entriesByKey = new Map<string, Entry[]>();
  readonly #keysBySpelling: Map<string, string>;

  constructor(stations: SearchableStation[], lines: SearchableLine[], local: LocalNames) {
    this.wordReader = new WordReader(local);
    this.#keysBySpelling = new Map(this.wordReader.keysBySpelling);
    this.lineHints = new LineHints(lines, local.lineNames);
    this.localFillers = (local.fillers ?? []).map((filler) => this.#wholeName(filler));
    this.lexicon = new Lexicon(this.#keysBySpelling);
    this.buildSteps = this.#build(stations, lines, local);
  }

  entriesWith(key: string): readonly Entry[] {
    return this.#entriesByKey.get(key) ?? [];
  }

  complexOf(station: SearchableStation): Complex {
    return this.#complexes.get(station.complex)!;
  }

  *#build(
    stations: SearchableStation[],
    lines: SearchableLine[],
    local: LocalNames,
  ): Generator<void> {
    yield* this.#addStations(stations);
    this.#addLineNames(lines);
    this.#addLocalNames(local);
    for (const complex of this.#complexes.values()) complex.details = trimmed(complex.details);
    for (const filler of FILLERS) this.#keysBySpelling.set(filler, filler);
  }

  *#addStations(stations: SearchableStation[]): Generator<void> {
    for (const station of stations) this.#stations.set(station.id, station);
    for (const [complex, records] of Map.groupBy(stations, (station) => station.complex)) {
      this.#complexes.set(complex, {
        stations: trimmed(records),
        lines: unique(records.flatMap(({ lines }) => lines)),
        occasionalLines: unique(records.flatMap(({ occasionalLines }) => occasionalLines)),
        details: [],
      });
      yield;
    }
    // Namesakes are many, so each distinct name is read once.
    const byName = new Map<string, SearchableStation[]>();
    for (const station of stations) for (const name of station.names) append(byName, name, station);
    for (const [name, named] of byName) {
      const parts = this.#splitName(name).map(withoutClosingFillers);
      this.#addEntry({ kind: "official", parts, stations: named });
      yield;
    }
    for (const [area, within] of Map.groupBy(stations, (station) => station.area)) {
      if (!area) continue;
      this.#addDetail(this.#wholeName(area), within);
      // An area's name is not short for a station named after it, such as its plaza.
      this.#addNonStation(area);
    }
  }

  /** Lets a query quote a line's long name, which is more than the one word a hint can be. */
  #addLineNames(lines: SearchableLine[]): void {
    const longNames = new Map(lines.map(({ id, names }) => [
      id,
      names.filter((name) => name.includes(" ")).map((name) => this.#wholeName(name))
        .filter(({ words }) => words.length > 1),
    ]));
    for (const complex of this.#complexes.values()) {
      for (const line of complex.lines) complex.details.push(...longNames.get(line) ?? []);
    }
  }

  #addLocalNames(local: LocalNames): void {
    for (const [id, names] of Object.entries(local.aliases ?? {})) {
      const stations = this.#stationsIn(id);
      if (stations.length === 0) continue;
      for (const name of names) {
        this.#addEntry({ kind: "alias", parts: this.#splitName(name), stations });
      }
    }
    for (const [name, ids] of Object.entries(local.qualifiers ?? {})) {
      this.#addDetail(withoutClosingFillers(this.#wholeName(name)), this.#stationsIn(ids));
    }
    for (const [name, ids] of Object.entries(local.neighborhoods ?? {})) this.#addPlace(name, ids);
    for (const [name, { stations, lat, lon, also }] of Object.entries(local.landmarks ?? {})) {
      const landmark = { name, lat, lon };
      for (const known of [name, ...also ?? []]) this.#addPlace(known, stations, landmark);
    }
    for (const name of local.elsewhere ?? []) this.#addNonStation(name);
  }

  #addNonStation(name: string): void {
    this.#addEntry({ kind: "place", parts: [this.#wholeName(name)], stations: [] });
  }

  #addPlace(name: string, ids: IdList, landmark?: Landmark): void {
    const stations = this.#stationsIn(ids);
    if (stations.length === 0) return;
    this.#addEntry({ kind: "place", parts: [this.#wholeName(name)], stations, landmark });
  }

  #addEntry(entry: Entry): void {
    for (const part of entry.parts) {
      this.#addDetail(part, entry.stations);
      for (const { key } of part.words) append(this.#entriesByKey, key, entry);
    }
  }

  #addDetail(detail: Part, stations: SearchableStation[]): void {
    for (const station of stations) this.complexOf(station).details.push(detail);
  }

  #stationsIn(ids: IdList): SearchableStation[] {
    return ids.split(" ").flatMap((id) => this.#stations.get(id) ?? []);
  }

  #splitName(name: string): Part[] {
    return toParts(name, this.wordReader).map((part) => this.#recordSpellings(part));
  }

  #wholeName(name: string): Part {
    return this.#recordSpellings(toSinglePart(name, this.wordReader));
  }

  #recordSpellings(part: Part): Part {
    for (const { text, key } of part.words) {
      if (!this.#keysBySpelling.has(text)) this.#keysBySpelling.set(text, key);
    }
    return part;
  }
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
