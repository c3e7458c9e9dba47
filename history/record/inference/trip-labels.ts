import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import type { LiveTrip } from "../../../transit/realtime/live-trips.ts";
import { type DatedTrip, headwayOf, tripIdOf } from "../../../transit/timetable/dated-trips.ts";
import type { Network } from "../../../transit/timetable/network.ts";
import { tripsWithId } from "../../../transit/timetable/trip-index.ts";

const DAYS_KEPT = 2;

/** What a trip is recorded as. It never changes, so that a later report revises an earlier one. */
export interface TripLabel {
  day: CalendarDay;
  name: string;
  routeId: string;
  direction: string | null;
  isAdded: boolean;
  /** Only from a timetable that was in force on the day. */
  datedTrip: DatedTrip | undefined;
}

/** Gives each trip a name that is its own within its day, and each dated trip to one trip. */
export class TripLabels {
  readonly #taken = new Map<CalendarDay, Set<string>>();

  /** The name comes from the feed alone where it can, so that a restart arrives at the same one. */
  take(trip: LiveTrip, hasNamesake: boolean, network: Network, now: number): TripLabel {
    const today = network.zone.dayOf(now);
    const day = trip.serviceDay ?? today;
    for (const old of this.#taken.keys()) if (old < today - DAYS_KEPT) this.#taken.delete(old);
    const taken = getOrInsert(this.#taken, day, () => new Set());

    const plain = plainName(trip, network);
    const withVehicle = trip.vehicleId ? `${plain}#${trip.vehicleId}` : plain;
    let name = (hasNamesake && plain === trip.id) || taken.has(plain) ? withVehicle : plain;
    for (let count = 2; taken.has(name); count++) name = `${withVehicle}#${count}`;
    taken.add(name);

    const inForce = tripInForce(trip, network);
    const datedTrip = inForce && !taken.has(keyOf(inForce)) ? inForce : undefined;
    if (datedTrip) taken.add(keyOf(datedTrip));
    const direction = trip.direction === undefined ? null : `${trip.direction}`;
    return {
      day,
      name,
      routeId: trip.line.feedId,
      direction,
      isAdded: trip.isAdded ?? false,
      datedTrip,
    };
  }

  /** For a trip that was lost on its way, and may yet come back. */
  release({ day, name, datedTrip }: TripLabel): void {
    this.#taken.get(day)?.delete(name);
    if (datedTrip) this.#taken.get(day)?.delete(keyOf(datedTrip));
  }
}

function plainName({ id, datedTrip, vehicleId, line }: LiveTrip, network: Network): string {
  const name = id || (datedTrip && tripIdOf(datedTrip)) || vehicleId || line.id;
  if (!datedTrip || tripsWithId(network, name).length < 2) return name;
  // `frequencies.txt` gives all of a day's runs one id.
  return `${name}@${datedTrip.start - network.zone.serviceDayStart(datedTrip.day)}`;
}

/** A dated trip that was picked for being near in time would make every trip look punctual. */
function tripInForce(
  { datedTrip, isLooseMatch }: LiveTrip,
  network: Network,
): DatedTrip | undefined {
  const isExact = datedTrip && !isLooseMatch && headwayOf(datedTrip) === undefined;
  return isExact && network.calendar.covers(datedTrip.day) ? datedTrip : undefined;
}

function keyOf(datedTrip: DatedTrip): string {
  return `\n${
    tripIdOf(datedTrip)
  } ${datedTrip.pattern.line.id} ${datedTrip.pattern.direction} ${datedTrip.start}`;
}
