import { HOUR, MINUTE } from "../../lib/clock.ts";
import { metersBetween } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import { patternPosition, type Ride } from "../realtime/trip-instances.ts";
import type { Network, Platform } from "../timetable/network.ts";
import { tripIdOf } from "../timetable/dated-trips.ts";

/** Through a longer wait between two trips of a block, riders are not left aboard. */
const LONGEST_BLOCK_WAIT_SECONDS = 20 * MINUTE;
const LONGEST_LISTED_WAIT_SECONDS = 6 * HOUR;
/** A vehicle may set down at one bay and start its next trip from another. */
const ONE_PLACE_METERS = 100;

const linksOf = perValue(({ transferRules }: Network) =>
  Map.groupBy(
    transferRules.filter(({ kind }) => kind === "stay_aboard" || kind === "get_off"),
    ({ fromTrip }) => fromTrip,
  )
);

/** For each ride that its vehicle follows with another, the rides that a rider may stay aboard for. */
export function throughRides(network: Network, rides: readonly Ride[]): Map<Ride, Ride[]> {
  const links = linksOf(network);
  const through = new Map<Ride, Ride[]>();
  const listed = rides.filter(({ run }) => run && (links.size > 0 || blockOf(run) >= 0));
  const idOf = ({ run }: Ride): string | undefined => tripIdOf(run!);
  const inOrder = listed.sort((a, b) => departs(a) - departs(b));

  const byId = Map.groupBy(links.size > 0 ? inOrder : [], idOf);
  for (const ride of links.size > 0 ? inOrder : []) {
    const nexts = (links.get(idOf(ride)) ?? []).filter(({ kind }) => kind === "stay_aboard")
      .flatMap((
        { toTrip },
      ) =>
        byId.get(toTrip)?.find((next) => follows(next, ride, LONGEST_LISTED_WAIT_SECONDS)) ?? []
      );
    if (nexts.length > 0) through.set(ride, nexts);
  }

  // A block may run on past midnight with the next service day's trips.
  const blocks = Map.groupBy(inOrder, ({ run }) => blockOf(run!));
  blocks.delete(-1);
  for (const block of blocks.values()) {
    block.slice(1).forEach((next, index) => {
      const ride = block[index];
      // Where transfers.txt links a trip to others, or says to get off, it overrules the block.
      if (links.has(idOf(ride))) return;
      if (follows(next, ride, LONGEST_BLOCK_WAIT_SECONDS) && goesOn(ride, next)) {
        through.set(ride, [next]);
      }
    });
  }
  return through;
}

function blockOf({ pattern, trip }: NonNullable<Ride["run"]>): number {
  return pattern.trips.block?.[trip] ?? -1;
}

function departs({ start, timing }: Ride): number {
  return start + timing[1];
}

function follows(next: Ride, ride: Ride, longestWait: number): boolean {
  const wait = departs(next) - (ride.start + ride.timing.at(-2)!);
  const reachesItsEnd = ride.course.platforms.at(-1)!.station === ride.run!.pattern.stations.at(-1);
  return wait >= 0 && wait <= longestWait && reachesItsEnd && !patternPosition(next, 0);
}

/** From the same place, and not straight back the way that it came. */
function goesOn({ course: { platforms } }: Ride, { course: { platforms: next } }: Ride): boolean {
  return isOnePlace(platforms.at(-1)!, next[0]) && !isOnePlace(platforms.at(-2)!, next[1]);
}

function isOnePlace({ station: a }: Platform, { station: b }: Platform): boolean {
  return a.complex === b.complex || metersBetween(a, b) <= ONE_PLACE_METERS;
}
