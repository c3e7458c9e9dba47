import { HOUR, MINUTE } from "../../lib/clock.ts";
import { isWithin } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import { patternPosition, type TripInstance } from "../realtime/trip-instances.ts";
import { type DatedTrip, tripIdOf } from "../timetable/dated-trips.ts";
import type { Network, Platform } from "../timetable/network.ts";

/** Through a longer wait between two trips of a block, riders are not left aboard. */
const LONGEST_BLOCK_WAIT_SECONDS = 20 * MINUTE;
const LONGEST_LISTED_WAIT_SECONDS = 6 * HOUR;
/** A vehicle may set down at one bay and start its next trip from another. */
const ONE_PLACE_METERS = 100;

/** By the id of the first trip. */
export const linksOf = perValue(({ transferRules }: Network) =>
  Map.groupBy(
    transferRules.filter(({ kind }) => kind === "stay_aboard" || kind === "get_off"),
    ({ fromTrip }) => fromTrip,
  )
);

/** For each trip that its vehicle follows with another, the trips that a rider may stay aboard for. */
export function throughTrips(
  network: Network,
  trips: readonly TripInstance[],
): Map<TripInstance, TripInstance[]> {
  const links = linksOf(network);
  const through = new Map<TripInstance, TripInstance[]>();
  const listed = trips.filter(({ datedTrip }) =>
    datedTrip && (links.size > 0 || blockOf(datedTrip) >= 0)
  );
  const idOf = ({ datedTrip }: TripInstance): string | undefined => tripIdOf(datedTrip!);
  const inOrder = listed.sort((a, b) => departs(a) - departs(b));

  const byId = Map.groupBy(links.size > 0 ? inOrder : [], idOf);
  for (const trip of links.size > 0 ? inOrder : []) {
    const nexts = (links.get(idOf(trip)) ?? []).filter(({ kind }) => kind === "stay_aboard")
      .flatMap((
        { toTrip },
      ) =>
        byId.get(toTrip)?.find((next) => follows(next, trip, LONGEST_LISTED_WAIT_SECONDS)) ?? []
      );
    if (nexts.length > 0) through.set(trip, nexts);
  }

  // A block may run on past midnight with the next service day's trips.
  const blocks = Map.groupBy(inOrder, ({ datedTrip }) => blockOf(datedTrip!));
  blocks.delete(-1);
  for (const block of blocks.values()) {
    block.slice(1).forEach((next, index) => {
      const trip = block[index];
      // Where transfers.txt links a trip to others, or says to get off, it overrules the block.
      if (links.has(idOf(trip))) return;
      if (follows(next, trip, LONGEST_BLOCK_WAIT_SECONDS) && goesOn(trip, next)) {
        through.set(trip, [next]);
      }
    });
  }
  return through;
}

export function blockOf({ pattern, trip }: DatedTrip): number {
  return pattern.trips.block?.[trip] ?? -1;
}

function departs({ start, timing }: TripInstance): number {
  return start + timing[1];
}

function follows(next: TripInstance, trip: TripInstance, longestWait: number): boolean {
  const wait = departs(next) - (trip.start + trip.timing.at(-2)!);
  const reachesItsEnd =
    trip.stopPattern.platforms.at(-1)!.station === trip.datedTrip!.pattern.stations.at(-1);
  return wait >= 0 && wait <= longestWait && reachesItsEnd && !patternPosition(next, 0);
}

/** From the same place, and not straight back the way that it came. */
function goesOn(
  { stopPattern: { platforms } }: TripInstance,
  { stopPattern: { platforms: next } }: TripInstance,
): boolean {
  return isOnePlace(platforms.at(-1)!, next[0]) && !isOnePlace(platforms.at(-2)!, next[1]);
}

function isOnePlace({ station: a }: Platform, { station: b }: Platform): boolean {
  return a.complex === b.complex || isWithin(a, b, ONE_PLACE_METERS);
}
