import { nameKey } from "../../../domain/words/words.ts";
import { getOrInsert, unique } from "../../../lib/collections.ts";
import { isPlaced, isWithin } from "../../../lib/geography.ts";
import type { Dialect } from "../dialect.ts";
import type { CompiledNetwork, CompiledPlatform, CompiledStation, Entrance } from "../format.ts";
import { DEFAULT_TRANSFER_SECONDS } from "../network.ts";
import type { GtfsArchive } from "./archive.ts";
import { readPathways } from "./read-pathways.ts";
import { BOARDING_AREA, ENTRANCE, type GtfsStop } from "./read-stops.ts";
import { readTransfers } from "./read-transfers.ts";

/** Stops without a parent are one place when they share a name and are this close. */
const SAME_PLACE_METERS = 250;

type Places = Pick<
  CompiledNetwork,
  "stations" | "platforms" | "transfers" | "transferRules" | "stepsBetween" | "pathwaySeconds"
>;

/** Stations, complexes and transfers for `stops`, which become the platforms in the same order. */
export async function compilePlaces(
  archive: GtfsArchive,
  stops: GtfsStop[],
  stopsById: Map<string, GtfsStop>,
  dialect: Dialect,
): Promise<Places> {
  const children = Map.groupBy(stopsById.values(), ({ parentId }) => parentId);
  const childrenOf = ({ id }: GtfsStop, type: string): GtfsStop[] =>
    children.get(id)?.filter(({ locationType }) => locationType === type) ?? [];
  const { fromStreet, toPlatforms, stepsBetween, times } = await readPathways(
    archive,
    stops,
    stopsById,
  );
  const stations: CompiledStation[] = [];
  const stationOf = new Map<string, number>();
  const siblings = new Map<string, Set<number>>();
  const platforms = stops.map((stop, index): CompiledPlatform => {
    const parent = stopsById.get(stop.parentId);
    const place = parent ?? stop;
    const id = dialect.stationInPlatformId?.exec(stop.id)?.[1] ?? place.id;
    if (!stationOf.has(id)) {
      stationOf.set(id, stations.length);
      stations.push(
        toStation(id, stations.length, place, stop, children.get(place.id) ?? [], toPlatforms),
      );
    }
    const station = stationOf.get(id)!;
    const family = parent ? `parent ${parent.id}` : `name ${nameKey(stop.name)}`;
    getOrInsert(siblings, family, () => new Set()).add(station);
    const stated = stop.stepFree ?? parent?.stepFree;
    return {
      id: stop.id,
      station,
      track: stop.track,
      signCode: parent && stop.signCode,
      stepFree: stated === false ? false : fromStreet.get(index) ?? stated,
      boardingAreaIds: omittedIfEmpty(childrenOf(stop, BOARDING_AREA).map((area) => area.id)),
    };
  });
  for (const [station, own] of Map.groupBy(platforms, (platform) => platform.station)) {
    const states = unique(own.map(({ stepFree }) => stepFree));
    // Where its platforms differ, one that says nothing must not inherit another's word.
    stations[station].stepFree = states.length === 1 ? states[0] : undefined;
    for (const { id } of own) if (!stationOf.has(id)) stationOf.set(id, station);
  }

  const { transfers, rules } = await readTransfers(archive, stationOf, stations);
  const link = (from: number, to: number, seconds: number): void => {
    const key = `${from} ${to}`;
    if (!transfers.has(key)) transfers.set(key, { from, to, seconds });
  };
  for (const { between, seconds } of dialect.walks ?? []) {
    const [a, b] = between.map((id) => stationOf.get(id));
    if (a === undefined || b === undefined) continue;
    link(a, b, seconds);
    link(b, a, seconds);
  }
  // An agency whose transfers are complete has timed its changes already.
  const timed = dialect.hasCompleteTransfers ? [] : times.sort((a, b) => b[2] - a[2]);
  const isInStation = ([from, to]: number[]): boolean =>
    platforms[from].station === platforms[to].station;
  for (const [from, to, seconds] of timed.filter((way) => !isInStation(way))) {
    link(platforms[from].station, platforms[to].station, seconds);
  }

  const complexes = new Complexes(stations);
  for (const { from, to } of transfers.values()) {
    const isInside = dialect.streetTransferStations?.every((id) =>
      id !== stations[from].id && id !== stations[to].id
    );
    if (isInside) complexes.join(from, to);
  }
  for (const family of siblings.values()) {
    for (const a of family) {
      for (const b of family) {
        if (a === b || !isWithin(stations[a], stations[b], SAME_PLACE_METERS)) continue;
        complexes.join(a, b);
        link(a, b, DEFAULT_TRANSFER_SECONDS);
      }
    }
  }
  return {
    stations,
    platforms,
    transfers: [...transfers.values()],
    transferRules: rules,
    stepsBetween: omittedIfEmpty(stepsBetween),
    pathwaySeconds: omittedIfEmpty(timed.filter(isInStation)),
  };
}

function toStation(
  id: string,
  complex: number,
  place: GtfsStop,
  platform: GtfsStop,
  parts: GtfsStop[],
  stepFreeEntrances: ReadonlyMap<string, boolean>,
): CompiledStation {
  const entrances = parts.filter(({ locationType }) => locationType === ENTRANCE);
  // Some feeds translate only the platforms that carry a station's name.
  const namesakes = [place, ...parts.filter(({ name }) => name === place.name)];
  const { lat, lon } = isPlaced(place) || !hasPosition(platform) ? place : platform;
  return {
    id,
    name: place.name,
    lat,
    lon,
    complex,
    signCode: place.signCode,
    otherNames: omittedIfEmpty(unique(namesakes.flatMap(({ otherNames }) => otherNames))),
    timeZone: place.timeZone,
    entrances: omittedIfEmpty(
      entrances.map((entrance): Entrance => {
        const { lat, lon } = isPlaced(entrance) ? entrance : place;
        const stepFree = stepFreeEntrances.get(entrance.id) ?? entrance.stepFree ?? place.stepFree;
        return { id: entrance.id, name: entrance.name, lat, lon, stepFree };
      }),
    ),
  };
}

export function hasPosition({ lat, lon }: GtfsStop): boolean {
  return Number.isFinite(lat + lon);
}

function omittedIfEmpty<T>(values: T[]): T[] | undefined {
  return values.length > 0 ? values : undefined;
}

/** Joins stations into complexes, keeping each one's `complex` up to date. */
class Complexes {
  readonly #members: CompiledStation[][];

  constructor(readonly stations: CompiledStation[]) {
    this.#members = stations.map((station) => [station]);
  }

  join(a: number, b: number): void {
    const kept = this.stations[a].complex;
    const merged = this.stations[b].complex;
    if (kept === merged) return;
    for (const station of this.#members[merged].splice(0)) {
      station.complex = kept;
      this.#members[kept].push(station);
    }
  }
}
