import { MINUTE } from "../../lib/clock.ts";
import type { Network } from "../timetable/network.ts";
import { platformNamed } from "./find-trip.ts";
import type { LiveTrip, VehicleStatus } from "./live-trips.ts";
import type { VehicleReport } from "./vehicle-reports.ts";

/** A vehicle that has been silent for longer may be anywhere. */
const OLDEST_REPORT_SECONDS = 5 * MINUTE;
/** Positions are a feed of their own, so they may be a little newer than the trips. */
const NEWEST_REPORT_SECONDS = MINUTE;

/** Gives each trip the status of the vehicle that is on it, and not of one that is to run it next. */
export function withVehicles(
  trips: readonly LiveTrip[],
  reports: readonly VehicleReport[],
  network: Network,
  now: number,
): LiveTrip[] {
  const current = reports.filter(({ tripId, time = now }) =>
    tripId && time >= now - OLDEST_REPORT_SECONDS && time <= now + NEWEST_REPORT_SECONDS
  );
  const byTrip = Map.groupBy(current, ({ tripId }) => tripId);
  const namesakes = Map.groupBy(trips, ({ id }) => id);
  return trips.map((trip) => {
    const onTrip = byTrip.get(trip.id) ?? [];
    const isOnlyPair = onTrip.length === 1 && namesakes.get(trip.id)!.length === 1;
    const report = isOnlyPair
      ? onTrip[0]
      : onTrip.find(({ vehicleId }) => vehicleId && vehicleId === trip.vehicleId);
    return report ? { ...trip, vehicle: statusOf(report, trip, network, now) } : trip;
  });
}

function statusOf(
  { stopId, sequence, isStopped, time }: VehicleReport,
  { datedTrip }: LiveTrip,
  network: Network,
  now: number,
): VehicleStatus | undefined {
  const position = datedTrip?.pattern.sequences?.indexOf(sequence ?? -1) ?? -1;
  const bySequence = datedTrip?.pattern.stations[position];
  const station = stopId === undefined ? bySequence : platformNamed(stopId, network)?.station;
  if (!station) return undefined;
  return {
    station,
    position: station === bySequence ? position : undefined,
    isStopped,
    time: time ?? now,
  };
}
