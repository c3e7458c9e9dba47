import { MINUTE } from "../../../lib/clock.ts";
import type { TimedTrip } from "../../realtime/live-trips.ts";
import { instanceOfLiveTrip, timekeepingOf } from "../../realtime/trip-instances.ts";
import type { Vehicle } from "../../realtime/vehicles.ts";
import type { Line } from "../../timetable/network.ts";
import { locationInWords } from "../train-positions.ts";
import { LATE_SECONDS } from "./thresholds.ts";

/** A line's vehicles in passenger service. */
export interface Fleet {
  running: number;
  /** Those that have stood still for longer than the agency's data makes normal. */
  stalled: { seconds: number; place: string }[];
  /** Latest first. Absent where riders know no timetable. */
  late?: { seconds: number; trainNumber: string | undefined; destination: string }[];
}

export function fleetOfTrips(trips: readonly TimedTrip[], line: Line, now: number): Fleet {
  const running = trips.filter(({ tracked, calls, stalledSeconds }) =>
    tracked && (stalledSeconds || calls.at(-1)!.arrival >= now - MINUTE)
  );
  return {
    running: running.length,
    stalled: running.flatMap(({ stalledSeconds: seconds, calls }) =>
      seconds ? [{ seconds, place: `near ${calls[0].station.name}` }] : []
    ),
    late: line.network.dialect.isTurnUpAndGo ? undefined : running.flatMap((trip) => {
      const next = trip.calls.findIndex(({ departure }) => departure >= now);
      const { delaySeconds: seconds = 0, trainNumber } = timekeepingOf(
        instanceOfLiveTrip(trip),
        next < 0 ? trip.calls.length - 1 : next,
      );
      return seconds >= LATE_SECONDS
        ? [{ seconds, trainNumber, destination: trip.destination.name }]
        : [];
    }).sort((a, b) => b.seconds - a.seconds),
  };
}

export function fleetOfVehicles(
  vehicles: readonly Vehicle[],
  line: Line,
  stalledAfterSeconds: number,
): Fleet {
  const running = vehicles.filter((one) => one.lineId === line.id && one.carriesPassengers);
  const stalled = running.flatMap((vehicle) => {
    const seconds = vehicle.secondsAtLocation ?? 0;
    const place = locationInWords(vehicle);
    const isStalled = seconds > stalledAfterSeconds && !isOnLayover(vehicle, line);
    return isStalled && place ? [{ seconds, place }] : [];
  });
  return { running: running.length, stalled };
}

function isOnLayover({ behind, ahead, destinationId }: Vehicle, line: Line): boolean {
  return [behind, ahead].some((side) =>
    !side || side.id === destinationId || line.patterns.some(({ stations }) => stations[0] === side)
  );
}
