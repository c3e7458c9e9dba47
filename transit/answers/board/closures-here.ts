import { unique } from "../../../lib/collections.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import { closesWholeTrips, type Closure } from "../../realtime/closure.ts";
import { type ClosuresInForce, holdsAt } from "../../realtime/closures-in-force.ts";
import type { Notice } from "../../realtime/notices.ts";
import type { Line, Station } from "../../timetable/network.ts";
import { toArrival } from "../live/arrival-boards.ts";

export interface Obeyed {
  arrivals: Arrival[];
  /** The notices that took something off the board. */
  causes: Notice[];
}

/** Leaves out what will not stop here, and gives what is cut short its new end. */
export function obeyClosures(arrivals: readonly Arrival[], closures: ClosuresInForce): Obeyed {
  const obeyed: Obeyed = { arrivals: [], causes: [] };
  for (const arrival of arrivals) {
    const { call } = arrival;
    const pieces = call ? closures.openPieces(call.trip) : [];
    if (!call || pieces[0] === call.trip) {
      obeyed.arrivals.push(arrival);
      continue;
    }
    const piece = pieces.findLast(({ offset }) => offset <= call.position);
    const position = call.position - (piece?.offset ?? 0);
    if (
      piece && position < piece.stopPattern.platforms.length - 1 &&
      !piece.stopPattern.noPickup.includes(position)
    ) {
      obeyed.arrivals.push(toArrival(piece, position));
    } else {
      const next = Math.min(call.position + 1, call.trip.stopPattern.platforms.length - 1);
      obeyed.causes.push(...closures.blocking(call.trip, call.position, next));
    }
  }
  return { ...obeyed, causes: unique(obeyed.causes) };
}

/** The notices that close or skip these stations at a time, or suspend their lines. */
export function noticesClosing(
  stations: readonly Station[],
  lines: readonly Line[],
  closures: ClosuresInForce,
  time: number,
): Notice[] {
  const isHere = (closure: Closure): boolean =>
    closesWholeTrips(closure)
      ? !closure.trip
      : stations.some((station) =>
        closure.stretch?.has(station) ||
        station.platforms.some((platform) => closure.platforms?.has(platform))
      );
  return unique(
    lines.flatMap((line) =>
      closures.onLine(line).filter((one) => isHere(one.closure) && holdsAt(one, line, time)).map((
        { notice },
      ) => notice)
    ),
  );
}
