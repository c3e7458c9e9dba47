import { say } from "../../../domain/message.ts";
import { duration } from "../../../lib/wording.ts";
import type { ClosuresInForce } from "../../realtime/closures-in-force.ts";
import type { Notice } from "../../realtime/notices.ts";
import { nextCall } from "../../realtime/progress.ts";
import type { TripInstance } from "../../realtime/trip-instances.ts";
import type { QuestionContext } from "../question-context.ts";
import { vehicleWords } from "../vehicle-words.ts";
import { type FollowedRun, mayBeLateBy } from "./find-trip.ts";

// What following a vehicle and planning from aboard it have in common.

/** The first that it may not have passed. Undefined when it has no stops to make, or nothing tells which. */
export function nextStopOf(
  { context: { now }, status, trip, feed }: FollowedRun,
): number | undefined {
  if (!trip || status === "ended" || status === "cancelled") return undefined;
  // What a complete feed leaves out is not running as timetabled.
  if (status === "unknown" && !trip.live && feed?.ok && feed.value.value.isComplete) {
    return undefined;
  }
  const late = status === "unknown" && !trip.live ? mayBeLateBy(feed) : 0;
  return Math.min(nextCall(trip, now - late), trip.stopPattern.platforms.length - 1);
}

/** As much of a trip as can still be ridden from its next stop: at the least, that stop. */
export function pieceAhead(
  closures: ClosuresInForce,
  trip: TripInstance,
  next: number,
): TripInstance {
  const { stopPattern, timing } = trip;
  return closures.openPieces(trip).find(({ offset, stopPattern: { platforms } }) =>
    next >= offset && next < offset + platforms.length
  ) ?? {
    ...trip,
    stopPattern: {
      ...stopPattern,
      platforms: [stopPattern.platforms[next]],
      noPickup: [],
      noDropOff: [],
    },
    timing: timing.slice(2 * next, 2 * next + 2),
    offset: next,
    isCutShort: true,
  };
}

export async function noticesFor(context: QuestionContext): Promise<readonly Notice[]> {
  const read = await context.agency.notices(context);
  if (read.ok) return read.value.value;
  if (read.error.kind === "unavailable") {
    context.provenance.lacks("notices", say`Closures could not be checked. ${read.error}`);
  }
  return [];
}

/** Says what the run's times rest on. */
export function noteRun({ context, line, status, trip, listing, feed }: FollowedRun): void {
  const { agency, directory, provenance, now } = context;
  const { one } = vehicleWords([line]);
  if (feed?.ok) provenance.use(feed.value);
  if (trip?.live?.stalledSeconds) {
    provenance.warn(
      "service",
      `This ${one} has not moved for ${
        duration(trip.live.stalledSeconds)
      }, and may be later than shown.`,
    );
  }
  if (trip?.live || listing) return;
  provenance.useTimetable(directory.network, trip?.start ?? now, agency.name);
  if (status === "ended") return;
  if (!feed) {
    provenance.lacks(
      "predictions",
      `${agency.name} has no live feed here, so these times are the timetable's.`,
    );
  } else if (!feed.ok) {
    provenance.lacks(
      "predictions",
      say`${feed.error} Whether this ${one} is on time is not known.`,
    );
  } else if (status === "unknown") {
    provenance.warn(
      "source",
      `The live feed does not list this ${one}. It may have ended, been cancelled, or lost its signal.`,
    );
  }
}
