import { isTight, type Journey, legOf, transferOf, type TransitLeg } from "./journey.ts";
import type { Preferences } from "./raptor.ts";

/** A search cares only for times, so it may walk to the next stop for a bus that also calls here. */
export function withEasiestChanges(journey: Journey, preferences: Preferences): Journey {
  const legs = [...journey.legs];
  for (let at = 1; at < legs.length; at++) {
    const [before, after] = [legs[at - 1], legs[at]];
    if (after.staysAboard || before.to.station.complex === after.from.station.complex) continue;
    const wasTight = isTight(before, after);
    const easier = changesAtOnePlace(before, after).filter(([one, other]) =>
      canChange(one, other, preferences) && (wasTight || !isTight(one, other))
    );
    const seconds = (change: [TransitLeg, TransitLeg]): number => transferOf(...change)!.seconds;
    const [easiest] = easier.sort((a, b) => seconds(a) - seconds(b));
    if (easiest) legs.splice(at - 1, 2, ...easiest);
  }
  return { ...journey, legs };
}

function changesAtOnePlace(before: TransitLeg, after: TransitLeg): [TransitLeg, TransitLeg][] {
  const onward = after.trip.stopPattern.platforms.slice(0, after.left);
  return before.trip.stopPattern.platforms.flatMap(({ station }, left) =>
    left <= before.boarded
      ? []
      : onward.flatMap((platform, boarded): [TransitLeg, TransitLeg][] =>
        platform.station.complex !== station.complex ? [] : [[
          legOf(before.trip, before.boarded, left, before.staysAboard, before.walks),
          legOf(after.trip, boarded, after.left, false, after.walks),
        ]]
      )
  );
}

function canChange(before: TransitLeg, after: TransitLeg, preferences: Preferences): boolean {
  const { minTransferSeconds = 0, mayUse, mayTransfer } = preferences;
  const [first, second] = [before.trip.stopPattern, after.trip.stopPattern];
  const transfer = transferOf(before, after);
  return transfer !== undefined &&
    after.departure - before.arrival >= Math.max(transfer.seconds, minTransferSeconds) &&
    !first.noDropOff.includes(before.left) && !second.noPickup.includes(after.boarded) &&
    mayUse?.(first, before.to) !== false && mayUse?.(second, after.from) !== false &&
    mayTransfer?.(before.to, after.from) !== false;
}
