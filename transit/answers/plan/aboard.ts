import { followedBy, notFound } from "../../../domain/errors.ts";
import { forModel, say } from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import { nextCall } from "../../realtime/progress.ts";
import type { Aboard } from "../../routing/raptor.ts";
import type { QuestionContext } from "../question-context.ts";
import { type FollowedRun, runOfRef } from "../trip/find-trip.ts";
import { nextStopOf, pieceAhead } from "../trip/way-ahead.ts";
import { vehicleWords } from "../vehicle-words.ts";
import type { NamedEnd } from "./named-end.ts";

const FROM_A_STATION = say`Plan from a station${forModel(", with from in place of aboard")}.`;

/** The start of a journey for a rider who is on a vehicle now. */
export interface OnVehicle extends Aboard {
  /** Its next stop. */
  end: NamedEnd;
  run: FollowedRun;
}

export async function readAboard(
  inCity: QuestionContext,
  tripRef: string,
): Promise<Result<OnVehicle>> {
  const found = await runOfRef(inCity, tripRef, "aboard");
  if (!found.ok) return found;
  const run = found.value;
  const { context, context: { agency, now }, line, status, trip, feed } = run;
  const { one } = vehicleWords([line]);
  // The timetable may place a vehicle that a working feed has never listed, but not one that an outage hides.
  const isUnlisted = status === "unknown" && !trip?.live;
  if (isUnlisted && feed && !feed.ok) {
    return followedBy(feed.error, say`So where that ${one} is cannot be told. ${FROM_A_STATION}`);
  }
  const first = nextStopOf(run);
  const next = isUnlisted && first !== undefined ? nextCall(trip!, now) : first;
  if (next === undefined || next === trip!.stopPattern.platforms.length) {
    const why = { ended: "has ended its trip", cancelled: "is cancelled" }[status as string] ??
      "is not in the live feed, so where it is cannot be told";
    return notFound(
      say`That ${one} ${why}. ${FROM_A_STATION}`,
    );
  }
  const notices = await agency.notices(context);
  const span = { from: now, to: now + line.network.longestTripSeconds };
  const piece = pieceAhead(
    closuresDuring(notices.ok ? notices.value.value : [], span, now),
    trip!,
    next,
  );
  const position = next - piece.offset;
  // A stalled vehicle's times freeze, so it is as late for every stop as it is for the next.
  const overdue = piece.live?.stalledSeconds
    ? Math.max(now - (piece.start + piece.timing[2 * position + 1]), 0)
    : 0;
  const timing = Array.from(piece.timing, (time) => Math.max(time + overdue, now - piece.start));
  const { station } = piece.stopPattern.platforms[position];
  const { id, name, lat, lon } = station;
  const end = { text: name, id, name, lat, lon, found: [{ station, context }], usualStations: [] };
  return ok({ trip: { ...piece, timing }, position, end, run });
}
