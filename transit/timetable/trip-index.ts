import { firstFrom, getOrInsert } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import { sum } from "../../lib/statistics.ts";
import type { Network, Pattern } from "./network.ts";

/** A timetable's trip, on no particular date. */
export interface ListedTrip {
  pattern: Pattern;
  trip: number;
}

/** More than a feed can have. With a hash of 30 bits, it still fits in a double. */
const MOST_PATTERNS = 2 ** 22;

/** For each trip: its id's hash, then its pattern's index. A map of the ids would take ten times the memory. */
const hashesOf = perValue(({ patterns }: Network) => {
  const hashes = new Float64Array(sum(patterns.map(({ trips }) => trips.id?.length ?? 0)));
  let count = 0;
  patterns.forEach(({ trips: { id } }, index) => {
    for (let trip = 0; id && trip < id.length; trip++) {
      hashes[count++] = keyOf(id.at(trip)!) + index;
    }
  });
  return hashes.sort();
});

/** FNV-1a. */
function keyOf(id: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  return (hash >>> 2) * MOST_PATTERNS;
}

/** "007" is train 7. */
export function shortNameKey(name: string): string {
  return name.toUpperCase().replace(/^0+(?=.)/, "");
}

const shortNames = perValue((network: Network) => {
  const byName = new Map<string, ListedTrip[]>();
  for (const pattern of network.patterns) {
    const { shortName } = pattern.trips;
    for (let trip = 0; shortName && trip < shortName.length; trip++) {
      const name = shortName.at(trip);
      if (name) getOrInsert(byName, shortNameKey(name), () => []).push({ pattern, trip });
    }
  }
  return byName;
});

/** Several share an id when `frequencies.txt` repeats a trip. */
export function tripsWithId(network: Network, id: string): ListedTrip[] {
  const hashes = hashesOf(network);
  const key = keyOf(id);
  const trips: ListedTrip[] = [];
  for (let at = firstFrom(hashes, key); hashes[at] < key + MOST_PATTERNS; at++) {
    if (at > 0 && hashes[at] === hashes[at - 1]) continue;
    const pattern = network.patterns[hashes[at] - key];
    const ids = pattern.trips.id!;
    for (let trip = 0; trip < ids.length; trip++) {
      if (ids.at(trip) === id) trips.push({ pattern, trip });
    }
  }
  return trips;
}

export function tripsWithShortName(network: Network, name: string): ListedTrip[] {
  return shortNames(network).get(shortNameKey(name)) ?? [];
}
