import { invalid } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { nameKey } from "../../../domain/words/words.ts";
import type { Progress } from "../../../domain/work.ts";
import { unique } from "../../../lib/collections.ts";
import { packColumns, textColumns } from "../../../lib/column-file.ts";
import type { Point } from "../../../lib/geography.ts";
import { messageOf } from "../../../lib/thrown.ts";
import { flattened, shortened } from "../../../lib/wording.ts";
import { Numbering } from "../../timetable/compile/numbering.ts";
import {
  houseNumberOf,
  NOT_A_MAP,
  placeKeys,
  type StreetColumn,
  STREETS_REVISION,
  UNITS_A_DEGREE,
} from "../format.ts";
import { GraphBuilder, isShut, isWalkable } from "./graph.ts";
import { Positions, readOsm, type Tags } from "./osm.ts";

const KINDS = ["amenity", "tourism", "shop", "leisure", "historic", "office", "building"];
const AREAS = /^(neighbourhood|quarter|suburb|square)$/;
/** These have names, and nobody sets out for them. */
const FURNITURE =
  /^(bicycle_rental|bicycle_parking|parking_entrance|atm|bench|vending_machine|information|post_box)$/;
const OBJECTS_BETWEEN_REPORTS = 200_000;
const MAX_NAME = 100;

/** Turns an `.osm.pbf` into one file of columns: the ways that may be walked, and the places. */
export async function compileStreets(
  path: string,
  report: (progress: Progress) => void = () => {},
): Promise<Result<Uint8Array<ArrayBuffer>>> {
  try {
    return ok(await compile(path, report));
  } catch (thrown) {
    const cause = messageOf(thrown);
    return invalid(/^its? /.test(cause) ? cause : NOT_A_MAP);
  }
}

async function compile(
  path: string,
  report: (progress: Progress) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const [nodes, ways, streets] = [new Positions(), new Positions(), new Numbering()];
  const graph = new GraphBuilder(nodes);
  const places = new PlaceList(streets);
  let done = 0;
  for await (const object of readOsm(path)) {
    if (++done % OBJECTS_BETWEEN_REPORTS === 0) report({ done, message: "Reading the street map" });
    if (object.type === "node") {
      nodes.add(object.id, object);
      if (!object.tags) continue;
      if (object.tags.barrier && isShut(object.tags)) graph.gates.add(object.id);
      places.add(object.tags, () => object);
    } else if (object.type === "way") {
      const { id, refs, tags = {} } = object;
      if (isWalkable(tags)) graph.addWay(refs, tags, places.streetOf(tags));
      places.add(tags, () => nodes.middleOf(refs[0] === refs.at(-1) ? refs.slice(1) : refs));
      // Enough to place a relation that the way is part of.
      const sample = nodes.middleOf([refs[0], refs[refs.length >> 1]]);
      if (sample) ways.add(id, sample);
    } else if (object.type === "relation" && object.tags) {
      const outline = object.members.filter(({ type, role }) => type === "way" && role !== "inner");
      places.add(object.tags, () => ways.middleOf(outline.map(({ ref }) => ref)));
    }
  }
  if (nodes.length === 0) throw new Error(NOT_A_MAP);
  return packColumns({ revision: STREETS_REVISION }, { ...graph.finish(), ...places.columns() });
}

/** Gathers the addresses, the named places and the stations' entrances. */
class PlaceList {
  readonly #numbers: Partial<Record<StreetColumn, number[]>> = Object.fromEntries(
    [
      "houseStreet",
      "houseNumber",
      "houseLat",
      "houseLon",
      "placeLat",
      "placeLon",
      "entranceLat",
      "entranceLon",
      "synonyms",
    ].map((name) => [name, []]),
  );
  readonly #names: string[] = [];
  readonly #keys: string[] = [];
  readonly #synonyms = new Set<string>();

  constructor(private readonly streets: Numbering) {}

  streetOf({ name = "", alt_name = "", official_name = "" }: Tags): number {
    const street = this.streets.of(cleaned(name));
    for (
      const other of street < 0
        ? []
        : [...alt_name.split(";"), official_name].map(cleaned).filter(Boolean)
    ) {
      if (this.#synonyms.has(`${street} ${other}`)) continue;
      this.#synonyms.add(`${street} ${other}`);
      this.#numbers.synonyms!.push(street, this.streets.of(other));
    }
    return street;
  }

  add(tags: Tags, locate: () => Point | undefined): void {
    const kind = tags.name &&
      (AREAS.test(tags.place ?? "") ? tags.place : KINDS.map((key) => tags[key]).find(Boolean));
    const isPlace = kind && !FURNITURE.test(kind);
    const houses = tags["addr:street"] && tags["addr:housenumber"];
    const isEntrance = /^(subway|train_station)_entrance$/.test(tags.railway ?? "") &&
      !isShut(tags) && tags.entrance !== "emergency";
    const point = (isPlace || houses || isEntrance) && locate();
    if (!point) return;
    if (isEntrance) this.#addPoint("entrance", point);
    for (const number of houses ? houseNumbersIn(houses) : []) {
      this.#addPoint("house", point);
      this.#numbers.houseStreet!.push(this.streets.of(cleaned(tags["addr:street"]!)));
      this.#numbers.houseNumber!.push(number);
    }
    if (!isPlace) return;
    const names = [tags.name, tags.alt_name, tags.short_name, tags.official_name, tags["name:en"]]
      .flatMap((name) => name?.split(";") ?? []).map(cleaned);
    this.#addPoint("place", point);
    this.#names.push(names[0]);
    this.#keys.push(`|${unique(names.flatMap((name) => placeKeys(name, kind))).join("|")}|`);
  }

  columns(): Record<string, ArrayLike<number>> {
    const { texts } = this.streets;
    return {
      ...this.#numbers,
      ...textColumns("streetName", texts),
      ...textColumns("streetKey", texts.map(nameKey)),
      ...textColumns("placeName", this.#names),
      ...textColumns("placeKeys", this.#keys),
    };
  }

  #addPoint(kind: "house" | "place" | "entrance", { lat, lon }: Point): void {
    this.#numbers[`${kind}Lat`]!.push(Math.round(lat * UNITS_A_DEGREE));
    this.#numbers[`${kind}Lon`]!.push(Math.round(lon * UNITS_A_DEGREE));
  }
}

function cleaned(name: string): string {
  return shortened(flattened(name), MAX_NAME);
}

/** "120-124" is a range of houses in most places and one house in some, so it is kept as both. */
function houseNumbersIn(text: string): number[] {
  return text.split(/[;,]/).flatMap((part) => {
    const [, first, last] = (/^\s*(\d{1,6})-(\d{1,6})\s*$/.exec(part) ?? []).map(Number);
    const isRange = last > first && last - first <= 20 && (last - first) % 2 === 0;
    return [houseNumberOf(part) ?? [], isRange ? [first, last] : []].flat();
  });
}
