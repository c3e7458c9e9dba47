import { MINUTE } from "../../../lib/clock.ts";
import type { LiveTrip } from "../../../transit/realtime/live-trips.ts";
import { EARLIEST_DROP_SECONDS, LONGEST_FORECAST_SECONDS } from "./limits.ts";
import { type Moment, StopList } from "./stop-list.ts";
import type { TripLabel } from "./trip-labels.ts";

/** A train is often assigned only once it has left its first stop. */
const ASSIGNED_WITHIN_SECONDS = 2 * MINUTE;

/** One vehicle's way along its line, under whatever ids the feed gives it. */
export class FollowedTrip {
  readonly list = new StopList();
  listing: LiveTrip;
  /** When it was last listed, other than as a leftover. */
  seenAt: number;
  vehicleId: string | undefined;
  /** Given once it is under way or cancelled. Until then it is only an announcement. */
  label?: TripLabel;

  constructor(listing: LiveTrip, now: number) {
    this.listing = listing;
    this.seenAt = now;
  }

  get hasEnded(): boolean {
    return this.list.last?.wasMade ?? false;
  }

  hear(listing: LiveTrip, moment: Moment): void {
    // With no calls left, a listing names no dated trip or direction.
    if (listing.calls.length > 0) this.listing = listing;
    this.vehicleId = listing.vehicleId ?? this.vehicleId;
    if (!listing.isLeftOver) this.seenAt = moment.now;
    this.list.update(withoutStrayVehicle(listing, moment.now), moment);
  }

  /** An announced trip goes down its line by the clock, with or without a train. */
  start(label: TripLabel, now: number): void {
    const { stops } = this.list;
    const firstReal = stops.findIndex(({ passedAt = now }) =>
      passedAt >= now - ASSIGNED_WITHIN_SECONDS
    );
    stops.splice(0, firstReal < 0 ? stops.length : firstReal);
    this.label = label;
  }

  /** Feeds drop a trip just short of its last stop. One that vanishes sooner got no further. */
  vanish(): void {
    const { stops, last } = this.list;
    const due = last?.prediction?.arrival ?? Infinity;
    const hasLeft = this.list.reached >= 0 || !stops[0]?.isOrigin;
    if (due > this.seenAt + LONGEST_FORECAST_SECONDS || !hasLeft) return;
    for (const stop of stops) stop.passedAt ??= this.seenAt + LONGEST_FORECAST_SECONDS;
  }
}

/** A position beyond a stop that the same feed puts minutes ahead is some other vehicle's. */
function withoutStrayVehicle(listing: LiveTrip, now: number): LiveTrip {
  const { calls, vehicle } = listing;
  const at = calls.findIndex(({ station }) => station === vehicle?.station);
  const isStray = calls.slice(0, Math.max(at, 0)).some(({ arrival, arrivalBasis }) =>
    arrivalBasis === "reported" && arrival! > now + EARLIEST_DROP_SECONDS
  );
  return isStray ? { ...listing, vehicle: undefined } : listing;
}
