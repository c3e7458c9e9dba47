import { isTimed, type LiveCall, type LiveTrip } from "../../../transit/realtime/live-trips.ts";
import { FollowedStop } from "./followed-stop.ts";
import { ARRIVED_AFTER_SECONDS, LONGEST_SILENCE_SECONDS, PASSED_AFTER_SECONDS } from "./limits.ts";

/** When a trip was listed, and what had been missed before that. */
export interface Moment {
  now: number;
  /** The feed has only just been read, for the first time or after a coverage gap. */
  isAfterGap: boolean;
}

/** The stops of one trip in order, those passed and those to come. */
export class StopList {
  readonly stops: FollowedStop[] = [];
  /** The stop at which the trip was last said to end. */
  last?: FollowedStop;
  #heardAt?: number;
  #lastSilence = 0;
  /** Where the vehicle already stood when first seen, so that its visit may be on record already. */
  #foundAt?: string;

  /** The furthest stop that was made, or -1. Those before it are closed to revision. */
  get reached(): number {
    return this.stops.findLastIndex((stop) => stop.wasMade);
  }

  update(trip: LiveTrip, moment: Moment): void {
    const { now, isAfterGap } = moment;
    const { calls, vehicle, endsAt } = trip;
    const reached = this.reached;
    const stops = this.#align(trip, moment, reached);
    const atVehicle = this.#stopOfVehicle(trip, reached);
    const closed = new Set(this.stops.slice(0, Math.max(reached, 0)).filter((one) => one.wasMade));
    const open = stops.map((stop) => stop && !closed.has(stop) ? stop : undefined);
    const ahead = hearCalls(trip, open, atVehicle, now);

    const wasSilent = now - (this.#heardAt ?? now) > LONGEST_SILENCE_SECONDS;
    for (const stop of this.stops) {
      if (ahead.has(stop)) stop.reopen();
      else stop.pass(now, wasSilent);
    }
    if (vehicle && atVehicle) {
      for (const stop of ahead) stop.notBefore = vehicle.time;
      if (vehicle.isStopped) atVehicle.stand(vehicle.time, isAfterGap);
    }
    if (wasSilent) this.#lastSilence = now;
    if (this.reached > reached + 1) this.#restoreStale(reached);
    // A feed that leaves out the last stop gives no arrival at it.
    const isEndListed = !endsAt || endsAt === calls.at(-1)?.station;
    this.last = isEndListed ? stops.at(-1) ?? this.last : undefined;
    this.#heardAt = now;
  }

  /** Stops that are really not made leave the feed together, out of order, or at a trip's end. */
  #restoreStale(lastMade: number): void {
    const between = this.stops.slice(lastMade + 1, this.reached);
    const [after, before] = [
      this.stops[lastMade]?.passedAt ?? Infinity,
      this.stops[this.reached].passedAt ?? Infinity,
    ];
    for (const stop of between) {
      const { passedAt = Infinity, wasMade, isSkipped, prediction } = stop;
      const isAlone = this.stops.every((other) => other === stop || other.passedAt !== passedAt);
      const isInOrder = Math.max(after, this.#lastSilence) < passedAt && passedAt < before;
      if (!wasMade && !isSkipped && prediction && isAlone && isInOrder) stop.isStale = true;
    }
  }

  /** The stop that each call is, adding those that are new and still to come. */
  #align(trip: LiveTrip, moment: Moment, reached: number): (FollowedStop | undefined)[] {
    const { calls, vehicle } = trip;
    const isFirstSight = this.#heardAt === undefined;
    const vehicleIndex = calls.findIndex((call) => isAt(call.station.id, call.position, trip));
    const firstListed = firstListedCall(trip, vehicleIndex);
    const standsAt = vehicle?.isStopped ? vehicle.station.id : undefined;
    if (isFirstSight && wasAlreadyStanding(trip, moment)) this.#foundAt = standsAt;
    else if (vehicle && vehicle.station.id !== this.#foundAt) this.#foundAt = undefined;

    let next = 0;
    return calls.map((call, index) => {
      const known = this.#indexOf(call, next, reached);
      if (known >= 0) {
        next = Math.max(next, known + 1);
        return this.stops[known];
      }
      if (index < Math.max(firstListed, vehicleIndex)) return undefined;
      const isOrigin = isFirstSight && index === 0 && startsHere(trip, call);
      const isToCome = index === vehicleIndex
        ? isOrigin || this.#foundAt !== call.station.id
        : vehicleIndex >= 0 || (call.departure ?? Infinity) >= moment.now;
      if (!isToCome) return undefined;
      const stop = new FollowedStop(call, isOrigin);
      next = Math.max(next, reached + 1);
      this.stops.splice(next++, 0, stop);
      return stop;
    });
  }

  /** A loop has two stops at a station, so order and time tell which one a call is. */
  #indexOf({ station, position, arrival }: LiveCall, from: number, reached: number): number {
    let best = -1;
    const distance = (index: number): number =>
      Math.abs((this.stops[index].prediction?.arrival ?? 0) - (arrival ?? 0));
    for (let index = from; index < this.stops.length; index++) {
      const stop = this.stops[index];
      const fits = stop.stationId === station.id &&
        (stop.position ?? position) === (position ?? stop.position);
      if (!fits) continue;
      // Only the stop last reached can still be listed in rivalry with a later one.
      const isBetter = best < 0 || best < reached ||
        (best === reached && distance(index) < distance(best));
      if (isBetter) best = index;
    }
    return best;
  }

  #stopOfVehicle(trip: LiveTrip, reached: number): FollowedStop | undefined {
    return this.stops.find((stop, index) =>
      index >= reached && isAt(stop.stationId, stop.position, trip)
    );
  }
}

/** Tells each call's stop what the feed now says of it. Gives those that the vehicle has yet to leave. */
function hearCalls(
  trip: LiveTrip,
  stops: readonly (FollowedStop | undefined)[],
  atVehicle: FollowedStop | undefined,
  now: number,
): Set<FollowedStop> {
  const { calls, vehicle, isCancelled } = trip;
  const vehicleIndex = atVehicle ? stops.indexOf(atVehicle) : -1;
  const ahead = new Set<FollowedStop>();
  for (let index = firstListedCall(trip, vehicleIndex); index < calls.length; index++) {
    const [call, stop] = [calls[index], stops[index]];
    if (!stop) continue;
    // A delay that is carried back over the stops behind says nothing of them.
    const isReported = call.arrivalBasis === "reported" || call.departureBasis === "reported";
    if (!isReported && stop.passedAt && stop.wasMade && stop !== atVehicle) continue;
    const isPassed = vehicle ? index < vehicleIndex : isPassedByClock(trip, call, now);
    // Some feeds put the real time on a stop once it is passed.
    const isLastWord = stop.passedAt === undefined && isReported && call.arrival! <= now;
    if (!isPassed || isLastWord) stop.hear(call, now, trip.tracked);
    if (isPassed) continue;
    ahead.add(stop);
    stop.hasArrived = !vehicle && !stop.isOrigin && hasArrivedByClock(trip, call, now);
    if (isCancelled) stop.isSkipped = true;
  }
  return ahead;
}

function isAt(stationId: string, position: number | undefined, { vehicle }: LiveTrip): boolean {
  return vehicle?.station.id === stationId &&
    (vehicle.position ?? position) === (position ?? vehicle.position);
}

/** A trip of the timetable keeps the calls that its feed has dropped, without their times. */
function firstListedCall({ calls, isCancelled }: LiveTrip, vehicleIndex: number): number {
  const first = calls.findIndex((call, index) =>
    isCancelled || call.position === undefined || isTimed(call) || index === vehicleIndex ||
    call.isSkipped
  );
  return first < 0 ? calls.length : first;
}

function isPassedByClock({ stalledSeconds }: LiveTrip, call: LiveCall, now: number): boolean {
  return stalledSeconds === undefined && (call.departure ?? now) < now - PASSED_AFTER_SECONDS;
}

function hasArrivedByClock({ stalledSeconds }: LiveTrip, call: LiveCall, now: number): boolean {
  return stalledSeconds === undefined && (call.arrival ?? now) < now - ARRIVED_AFTER_SECONDS;
}

function startsHere({ tracked, datedTrip }: LiveTrip, call: LiveCall): boolean {
  const { station, position, arrivalBasis, departureBasis } = call;
  if (position !== undefined) return position === 0;
  if (!tracked || datedTrip?.pattern.stations[0] === station) return true;
  const onlyDeparts = arrivalBasis === "carried" && departureBasis === "reported";
  return onlyDeparts && station.calls.some((planned) => planned.position === 0);
}

function wasAlreadyStanding({ vehicle, calls }: LiveTrip, { now, isAfterGap }: Moment): boolean {
  return isAfterGap || calls.length < 2 || now - (vehicle?.time ?? now) > LONGEST_SILENCE_SECONDS;
}
