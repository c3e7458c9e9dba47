import { MINUTE } from "../../../lib/clock.ts";
import { getOrInsert, unique } from "../../../lib/collections.ts";
import { perValue } from "../../../lib/memo.ts";
import { mapInTurns } from "../../../lib/turns.ts";
import { platformNamed } from "../../realtime/find-trip.ts";
import type { TimedCall, TimedTrip } from "../../realtime/live-trips.ts";
import { instanceOfDatedTrip, instanceOfLiveTrip } from "../../realtime/trip-instances.ts";
import { copyOf, UnreportedCall } from "../../realtime/unreported-call.ts";
import { stopOfTrip } from "../../routing/nodes.ts";
import { blockOf, linksOf, throughTrips } from "../../routing/through-trips.ts";
import { transferBetween } from "../../routing/transfers.ts";
import {
  arrivalAt,
  type DatedTrip,
  datedTripOn,
  type DatedTripSet,
  departureAt,
  departuresFrom,
  isSameDatedTrip,
  tripIdOf,
} from "../../timetable/dated-trips.ts";
import type { Network, Station } from "../../timetable/network.ts";
import { type ListedTrip, tripsWithId } from "../../timetable/trip-index.ts";

/** A connection is not counted on to wait longer than this. */
const LONGEST_HOLD_SECONDS = 10 * MINUTE;

/** A trip that cannot leave one of its stops before some time. */
interface Hold {
  datedTrip: DatedTrip;
  station: Station;
  until: number;
  cause: NonNullable<TimedTrip["heldFor"]>;
}

/** Puts back the trips that late ones go on as, or that wait for them. Those are added to `spokenFor`. */
export async function withKnockOnDelays(
  listed: readonly TimedTrip[],
  spokenFor: DatedTripSet,
  now: number,
): Promise<TimedTrip[]> {
  const trips = [...listed];
  const holds =
    (await mapInTurns(listed, (trip) => [...onwardHolds(trip), ...connectionHolds(trip, now)]))
      .flat();
  for (const hold of holds) {
    const index = !spokenFor.has(hold.datedTrip)
      ? trips.length
      : trips.findIndex(({ datedTrip }) => isSameDatedTrip(datedTrip, hold.datedTrip));
    const held = index < 0
      ? undefined
      : heldBack(trips[index] ?? asTimetabled(hold.datedTrip), hold, now);
    if (!held) continue;
    trips[index] = held;
    spokenFor.add(hold.datedTrip);
    holds.push(...onwardHolds(held));
  }
  return trips;
}

const tripsInBlock = perValue(({ patterns }: Network) => {
  const blocks = new Map<number, ListedTrip[]>();
  for (const pattern of patterns) {
    pattern.trips.block?.forEach((block, trip) => {
      if (block >= 0) getOrInsert(blocks, block, () => []).push({ pattern, trip });
    });
  }
  return blocks;
});

function onwardHolds({ datedTrip, calls, line: { network } }: TimedTrip): Hold[] {
  const { arrival, station } = calls.at(-1)!;
  if (!datedTrip || station !== datedTrip.pattern.stations.at(-1)) return [];
  const due = datedTrip.start + datedTrip.timing.at(-2)!;
  if (arrival <= due) return [];
  const overrun = [
    ...tripsInBlock(network).get(blockOf(datedTrip)) ?? [],
    ...(linksOf(network).get(tripIdOf(datedTrip)) ?? []).flatMap(({ toTrip }) =>
      tripsWithId(network, toTrip!)
    ),
  ].flatMap(({ pattern, trip }) =>
    [datedTrip.day, datedTrip.day + 1].filter((day) =>
      network.calendar.servicesOn(day)[pattern.trips.service[trip]]
    )
      .map((day) => datedTripOn(network, pattern, trip, day))
  ).filter(({ start }) => start >= due && start < arrival);
  if (overrun.length === 0) return [];
  const own = instanceOfDatedTrip(datedTrip);
  const onward = throughTrips(network, [own, ...overrun.map(instanceOfDatedTrip)]).get(own) ?? [];
  return onward.map((next) => ({
    datedTrip: next.datedTrip!,
    station: next.stopPattern.platforms[0].station,
    until: arrival,
    cause: "vehicle",
  }));
}

const timedRulesFrom = perValue(({ transferRules }: Network) =>
  Map.groupBy(transferRules.filter(({ kind }) => kind === "timed"), ({ fromStop }) => fromStop)
);

function connectionHolds(trip: TimedTrip, now: number): Hold[] {
  const { network } = trip.line;
  const rules = timedRulesFrom(network);
  if (rules.size === 0) return [];
  return trip.calls.flatMap(({ platform, arrival, scheduledArrival: due = arrival, dropOff }) => {
    if (arrival <= due || arrival < now - LONGEST_HOLD_SECONDS || !dropOff) return [];
    const stops = [platform.feedId, platform.station.feedId].flatMap((id) => rules.get(id) ?? []);
    const stations = unique(
      stops.flatMap(({ toStop }) => platformNamed(toStop, network)?.station ?? []),
    );
    const span = { from: due, to: arrival + LONGEST_HOLD_SECONDS };
    return stations.flatMap((station) =>
      departuresFrom(network, station, network.lines, span).flatMap(
        ({ datedTrip, position, time }): Hold[] => {
          const from = stopOfTrip(instanceOfLiveTrip(trip), platform);
          const to = stopOfTrip(
            instanceOfDatedTrip(datedTrip),
            datedTrip.pattern.platforms[position],
          );
          const change = transferBetween(from, to);
          // A rule for a whole stop does not make a line's next vehicle wait for the one before.
          const isOwnLine = datedTrip.pattern.line === trip.line && to.tripId === undefined;
          if (!change?.isTimed || isOwnLine || time < due + change.seconds) return [];
          const until = arrival + change.seconds;
          return until - time > LONGEST_HOLD_SECONDS
            ? []
            : [{ datedTrip, station, until, cause: "connection" }];
        },
      )
    );
  });
}

/** Undefined when it leaves late enough as it is, or is seen to have left. */
function heldBack(
  trip: TimedTrip,
  { station, until, cause }: Hold,
  now: number,
): TimedTrip | undefined {
  const first = trip.calls.findIndex((call) => call.station === station);
  const { departure } = trip.calls[first] ?? {};
  if (first < 0 || departure >= until || trip.tracked && departure < now) return undefined;
  let delay = 0;
  const calls = trip.calls.map((call, position): TimedCall => {
    if (position < first) return call;
    const arrival = position === 0 ? until : call.arrival + delay;
    const leaves = Math.max(call.departure, arrival, until);
    delay = leaves - call.departure;
    return { ...copyOf(call, arrival, leaves), arrivalBasis: "carried", departureBasis: "carried" };
  });
  return { ...trip, calls, heldFor: cause };
}

function asTimetabled(datedTrip: DatedTrip): TimedTrip {
  const { pattern: { line, direction, stations }, day } = datedTrip;
  return {
    id: tripIdOf(datedTrip) ?? "",
    serviceDay: day,
    vehicleId: undefined,
    datedTrip,
    line,
    direction,
    isCancelled: false,
    isLeftOver: false,
    tracked: false,
    stalledSeconds: undefined,
    calls: stations.map((_, position) =>
      copyOf(
        new UnreportedCall(datedTrip, position, undefined, undefined),
        arrivalAt(datedTrip, position),
        departureAt(datedTrip, position),
      )
    ),
    endsAt: undefined,
    destination: stations.at(-1)!,
  };
}
