import type { Station } from "../timetable/network.ts";
import { atStations, isSameTrip, type Journey, rideCount, transferOf } from "./journey.ts";
import type { Router, Routing } from "./router.ts";

/** A change that cannot be made is tried again with the next vehicle, this many times. */
const MOST_TRIES = 6;

/** Journeys that call at one of some stations: the best to there, joined to the best from there. */
export async function journeysVia(
  router: Router,
  routing: Routing,
  via: readonly Station[],
): Promise<Journey[]> {
  const { arriveBy, maxRides } = routing;
  const middle = atStations(via);
  const near = { ...routing, ...arriveBy ? { access: middle } : { egress: middle } };
  const joined: Journey[] = [];
  for (const half of await router.journeys(near)) {
    const far = {
      ...routing,
      aboard: undefined,
      ...arriveBy ? { egress: middle } : { access: middle },
      // Passing through on one vehicle counts in both halves.
      maxRides: maxRides - rideCount(half) + 1,
    };
    joined.push(...await completions(router, far, half));
  }
  const ranked = joined.filter((journey) => rideCount(journey) <= maxRides).sort((a, b) =>
    (arriveBy ? b.departure - a.departure : a.arrival - b.arrival) || rideCount(a) - rideCount(b)
  );
  return ranked.filter((journey, index) =>
    ranked.slice(0, index).every((one) => rideCount(one) > rideCount(journey))
  );
}

async function completions(router: Router, far: Routing, half: Journey): Promise<Journey[]> {
  const { arriveBy } = far;
  const found: Journey[] = [];
  let time = arriveBy ? half.departure : half.arrival;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const others = await router.journeys({ ...far, time });
    const wholes = others.map((other) =>
      arriveBy ? join(other, half, far) : join(half, other, far)
    );
    found.push(...wholes.filter((whole) => whole !== undefined));
    if (others.length === 0 || wholes[0]) break;
    time = arriveBy ? others[0].arrival - 1 : others[0].departure + 1;
  }
  return found;
}

/** Undefined when the change between the halves cannot be made. */
function join(
  first: Journey,
  second: Journey,
  { minTransferSeconds = 0, spareSeconds = 0, mayTransfer }: Routing,
): Journey | undefined {
  const before = first.legs.at(-1)!;
  const after = second.legs[0];
  const whole = {
    access: first.access,
    egress: second.egress,
    departure: first.departure,
    arrival: second.arrival,
  };
  if (before.left === after.boarded && isSameTrip(before.trip, after.trip)) {
    const through = { ...before, to: after.to, left: after.left, arrival: after.arrival };
    return { ...whole, legs: [...first.legs.slice(0, -1), through, ...second.legs.slice(1)] };
  }
  const transfer = transferOf(before, after);
  const isInTime = transfer &&
    after.departure - before.arrival >=
      Math.max(transfer.seconds + spareSeconds, minTransferSeconds);
  if (!isInTime || mayTransfer?.(before.to, after.from) === false) return undefined;
  return { ...whole, legs: [...first.legs, ...second.legs] };
}
