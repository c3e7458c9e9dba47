import { getOrInsert } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import type { Network, Pattern } from "./network.ts";

/** A timetable's trip, on no particular date. */
export interface ListedTrip {
  pattern: Pattern;
  trip: number;
}

const indexes = perValue((network: Network) => {
  const byId = new Map<string, Pattern>();
  for (const pattern of network.patterns) {
    for (const id of pattern.trips.id ?? []) byId.set(id, pattern);
  }
  return byId;
});

const shortNames = perValue((network: Network) => {
  const byName = new Map<string, ListedTrip[]>();
  for (const pattern of network.patterns) {
    pattern.trips.shortName?.forEach((name, trip) => {
      if (name) getOrInsert(byName, name, () => []).push({ pattern, trip });
    });
  }
  return byName;
});

/** Several share an id when `frequencies.txt` repeats a trip. */
export function tripsWithId(network: Network, id: string): ListedTrip[] {
  const pattern = indexes(network).get(id);
  if (!pattern) return [];
  const ids = pattern.trips.id!;
  const trips: ListedTrip[] = [];
  for (let trip = ids.indexOf(id); trip >= 0; trip = ids.indexOf(id, trip + 1)) {
    trips.push({ pattern, trip });
  }
  return trips;
}

export function tripsWithShortName(network: Network, name: string): ListedTrip[] {
  return shortNames(network).get(name) ?? [];
}
