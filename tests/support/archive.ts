import { createTar } from "nanotar";
import { csv } from "./agency/gtfs.ts";

export const needsXz = {
  ignore: await new Deno.Command("sh", { args: ["-c", "command -v xz"] }).output()
    .then(({ success }) => !success),
};

export async function xz(bytes) {
  const child = new Deno.Command("xz", { args: ["-0"], stdin: "piped", stdout: "piped" }).spawn();
  const [, { stdout }] = await Promise.all([
    new Blob([bytes]).stream().pipeTo(child.stdin),
    child.output(),
  ]);
  return stdout;
}

/**
 * A day in subwaydata.nyc's form. A train is `{ id, route, start, vehicle, calls }`, and a call
 * `{ stop, time }`, which leaves the feed as it falls due unless `seen` and `missed` say otherwise.
 */
export function archiveFile(date, trains) {
  const trips = trains.map(({ id, route, start, vehicle = id, calls }) => ({
    trip_uid: `${start}${id.slice(6)}`,
    trip_id: id,
    route_id: route,
    direction_id: id.includes(".N") ? 0 : 1,
    start_time: start,
    vehicle_id: vehicle,
    last_observed: calls.at(-1).seen ?? calls.at(-1).time,
  }));
  const stopTimes = trains.flatMap(({ calls }, at) =>
    calls.map(({ stop, time, seen = time, missed = seen + 5 }) => ({
      trip_uid: trips[at].trip_uid,
      stop_id: stop,
      track: "",
      arrival_time: time,
      departure_time: time,
      last_observed: seen,
      marked_past: missed,
    }))
  );
  return xz(createTar([
    { name: `subwaydatanyc_${date}_trips.csv`, data: csv(trips) },
    { name: `subwaydatanyc_${date}_stop_times.csv`, data: csv(stopTimes) },
  ]));
}

/** A southbound L every ten minutes, from 04:00 to 04:00, over three stops two minutes apart. */
export function regularTrains(date) {
  const midnight = Date.parse(`${date}T00:00:00-04:00`) / 1000;
  return Array.from({ length: 144 }, (_, at) => {
    const minutes = 240 + 10 * at;
    const start = midnight + 60 * minutes;
    return {
      id: `${`${minutes * 100}`.padStart(6, "0")}_L..S`,
      route: "L",
      start,
      calls: ["L01S", "L02S", "L03S"].map((stop, place) => ({ stop, time: start + 120 * place })),
    };
  });
}
