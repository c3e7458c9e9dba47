import { formatDay } from "../../../domain/calendar-day.ts";
import { timingOf } from "../../../transit/timetable/network.ts";
import { clockTime, gtfsZip } from "./gtfs.ts";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/** A network written back out as a GTFS zip, to give the compiler a full-size feed with no recording. */
export function networkAsGtfs(network) {
  const date = (day) => formatDay(day).replaceAll("-", "");
  const trips = network.patterns.flatMap((pattern, at) =>
    Array.from(pattern.trips.start, (start, trip) => ({
      pattern,
      start,
      trip,
      id: `generated-${at}-${trip}-${start}`,
    }))
  );
  const stopTimes = trips.map(({ pattern, start, trip, id }) => {
    const timing = timingOf(pattern, trip);
    return pattern.platforms.map((platform, at) =>
      `${id},${platform.id},${clockTime(start + timing[2 * at])},${
        clockTime(start + timing[2 * at + 1])
      },${at + 1}`
    ).join("\n");
  });
  const place = ({ name, lat, lon }) => ({ stop_name: name, stop_lat: lat, stop_lon: lon });
  const { services } = network.calendar;
  return gtfsZip({
    agency: [{ agency_timezone: network.zone.name }],
    routes: network.lines.map((line) => ({
      route_id: line.id,
      route_short_name: line.shortName,
      route_long_name: line.longName,
      route_type: line.type,
      route_color: line.color.slice(1),
    })),
    stops: [
      ...network.stations.map((station) => ({
        stop_id: station.id,
        location_type: 1,
        ...place(station),
      })),
      ...[...network.platformsById.values()].map(({ id, station }) => ({
        stop_id: id,
        parent_station: station.id,
        ...place(station),
      })),
    ],
    transfers: network.stations.flatMap((from) =>
      [{ to: from, seconds: from.transferSeconds }, ...from.walks].map(({ to, seconds }) => (
        { from_stop_id: from.id, to_stop_id: to.id, transfer_type: 2, min_transfer_time: seconds }
      ))
    ),
    calendar: services.map(({ weekdays, start, end }, service_id) => ({
      service_id,
      ...Object.fromEntries(WEEKDAYS.map((name, bit) => [name, weekdays >> bit & 1])),
      start_date: date(start),
      end_date: date(end),
    })),
    calendar_dates: services.flatMap(({ added, removed }, service_id) =>
      [added, removed].flatMap((days, kind) =>
        days.map((day) => ({ service_id, date: date(day), exception_type: kind + 1 }))
      )
    ),
    trips: trips.map(({ pattern, trip, id }) => (
      {
        route_id: pattern.line.id,
        trip_id: id,
        service_id: pattern.trips.service[trip],
        direction_id: pattern.direction,
      }
    )),
    stop_times: ["trip_id,stop_id,arrival_time,departure_time,stop_sequence", ...stopTimes].join(
      "\n",
    ),
  });
}
