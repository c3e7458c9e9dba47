import { strToU8, zipSync } from "fflate";

/** Tuesday 08:30 in New York: the instant that the generated feeds describe. */
export const NOW = "2026-09-15T12:30:00Z";
export const NOW_SECONDS = Date.parse(NOW) / 1000;
export const MIDNIGHT = Date.parse("2026-09-15T00:00:00-04:00") / 1000;

export function csv(rows) {
  const names = new Set();
  for (const row of rows) for (const name in row) names.add(name);
  const headers = [...names];
  const cell = (value = "") => /[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
  return [headers, ...rows.map((row) => headers.map((header) => cell(row[header])))].join("\n");
}

/** A zip of tables, each a list of rows or finished text, by file name without `.txt`. */
export function gtfsZip(tables, folder = "") {
  const files = Object.entries(tables).filter(([, rows]) => rows)
    .map((
      [name, rows],
    ) => [`${folder}${name}.txt`, strToU8(typeof rows === "string" ? rows : csv(rows))]);
  return zipSync(Object.fromEntries(files), { level: 1 });
}

export function clockTime(seconds) {
  return [seconds / 3600, seconds / 60 % 60, seconds % 60].map((part) =>
    `${Math.floor(part)}`.padStart(2, "0")
  ).join(":");
}

/** Trips both ways along `stops`, three minutes apart, from 05:00 to past midnight. */
export function shuttleTrips({ route, stops, everyMinutes, firstMinute = 0 }) {
  return [stops, stops.toReversed()].flatMap((way, direction) =>
    Array.from({ length: Math.floor(19.5 * 60 / everyMinutes) }, (_, index) => {
      const start = (300 + firstMinute + index * everyMinutes) * 60;
      const id = `${route}-${direction}-${clockTime(start).slice(0, 5)}`;
      return {
        id,
        route,
        direction,
        calls: way.map((stop, at) => ({ stop, seconds: start + at * 180 })),
      };
    })
  );
}

export function tripTables(trips, service = "daily") {
  return {
    trips: trips.map((trip) => ({
      route_id: trip.route,
      service_id: trip.service ?? service,
      trip_id: trip.id,
      direction_id: trip.direction,
    })),
    stop_times: trips.flatMap(({ id, calls }) =>
      calls.map(({ stop, seconds, leaves = seconds }, at) => ({
        trip_id: id,
        stop_id: stop,
        stop_sequence: at + 1,
        arrival_time: clockTime(seconds),
        departure_time: clockTime(leaves),
      }))
    ),
  };
}

export const DAILY = {
  service_id: "daily",
  ...{ monday: 1, tuesday: 1, wednesday: 1, thursday: 1, friday: 1, saturday: 1, sunday: 1 },
  start_date: 20260101,
  end_date: 20261231,
};

/** The trips under way at `NOW` or starting within the hour, with the calls they have left. */
export function runningNow(trips) {
  return trips.filter(({ calls }) => MIDNIGHT + calls[0].seconds <= NOW_SECONDS + 3600).map((
    trip,
  ) => ({
    ...trip,
    hasStarted: MIDNIGHT + trip.calls[0].seconds <= NOW_SECONDS,
    calls: trip.calls.map(({ stop, seconds }) => ({ stop, time: MIDNIGHT + seconds })).filter((
      { time },
    ) => time >= NOW_SECONDS),
  })).filter(({ calls }) => calls.length > 0);
}
