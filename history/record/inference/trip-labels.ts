import type { CalendarDay } from "../../../domain/calendar-day.ts";
import { getOrInsert } from "../../../lib/collections.ts";
import type { LiveTrip } from "../../../transit/realtime/live-trips.ts";
import type { Network } from "../../../transit/timetable/network.ts";
import { headwayOf, type Run, tripIdOf } from "../../../transit/timetable/dated-trips.ts";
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
  run: Run | undefined;
}

/** Gives each trip a name that is its own within its day, and each run to one trip. */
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

    const inForce = runInForce(trip, network);
    const run = inForce && !taken.has(keyOf(inForce)) ? inForce : undefined;
    if (run) taken.add(keyOf(run));
    const direction = trip.direction === undefined ? null : `${trip.direction}`;
    return { day, name, routeId: trip.line.id, direction, isAdded: trip.isAdded ?? false, run };
  }

  /** For a trip that was lost on its way, and may yet come back. */
  release({ day, name, run }: TripLabel): void {
    this.#taken.get(day)?.delete(name);
    if (run) this.#taken.get(day)?.delete(keyOf(run));
  }
}

function plainName({ id, run, vehicleId, line }: LiveTrip, network: Network): string {
  const name = id || (run && tripIdOf(run)) || vehicleId || line.id;
  if (!run || tripsWithId(network, name).length < 2) return name;
  // `frequencies.txt` gives all of a day's runs one id.
  return `${name}@${run.start - network.zone.serviceDayStart(run.day)}`;
}

/** A run that was picked for being near in time would make every trip look punctual. */
function runInForce({ run, isLooseMatch }: LiveTrip, network: Network): Run | undefined {
  const isExact = run && !isLooseMatch && headwayOf(run) === undefined;
  return isExact && network.calendar.covers(run.day) ? run : undefined;
}

function keyOf(run: Run): string {
  return `\n${tripIdOf(run)} ${run.pattern.line.id} ${run.pattern.direction} ${run.start}`;
}
