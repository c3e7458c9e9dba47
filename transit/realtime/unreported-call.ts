import { arrivalAt, type DatedTrip, departureAt } from "../timetable/dated-trips.ts";
import type { Direction, Platform, Station } from "../timetable/network.ts";
import type { LiveCall, TimeBasis, TimedCall } from "./live-trips.ts";

/**
 * A call that a feed does not mention, as it is behind the vehicle or only inherits a delay. Most of
 * a city's calls are such, so all but their times is read from the timetable. Copy one with `copyOf`.
 */
export class UnreportedCall implements LiveCall {
  readonly #datedTrip: DatedTrip;

  constructor(
    datedTrip: DatedTrip,
    readonly position: number,
    public arrival: number | undefined,
    public departure: number | undefined,
  ) {
    this.#datedTrip = datedTrip;
  }

  get platform(): Platform {
    return this.#datedTrip.pattern.platforms[this.position];
  }

  get station(): Station {
    return this.platform.station;
  }

  get stopId(): string {
    return this.platform.id;
  }

  get direction(): Direction {
    return this.#datedTrip.pattern.direction;
  }

  get arrivalBasis(): TimeBasis {
    return this.arrival === undefined ? "unknown" : "carried";
  }

  get departureBasis(): TimeBasis {
    return this.arrivalBasis;
  }

  get scheduledArrival(): number {
    return arrivalAt(this.#datedTrip, this.position);
  }

  get scheduledDeparture(): number {
    return departureAt(this.#datedTrip, this.position);
  }

  get isSkipped(): boolean {
    return false;
  }

  get track(): string | null {
    return this.platform.track ?? null;
  }

  get pickup(): boolean {
    return !this.#datedTrip.pattern.noPickup.includes(this.position);
  }

  get dropOff(): boolean {
    return !this.#datedTrip.pattern.noDropOff.includes(this.position);
  }
}

/** Spreading a call would lose whatever it reads from the timetable. */
export function copyOf(call: LiveCall, arrival: number, departure: number): TimedCall {
  return {
    station: call.station,
    platform: call.platform,
    stopId: call.stopId,
    direction: call.direction,
    position: call.position,
    arrival,
    arrivalBasis: call.arrivalBasis,
    departure,
    departureBasis: call.departureBasis,
    scheduledArrival: call.scheduledArrival,
    scheduledDeparture: call.scheduledDeparture,
    headsign: call.headsign,
    status: call.status,
    isSkipped: call.isSkipped,
    track: call.track,
    pickup: call.pickup,
    dropOff: call.dropOff,
  };
}
