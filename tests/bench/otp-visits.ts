import { strToU8, zipSync } from "fflate";

const HEADER = "service_date,route_id,trip_id,direction,vehicle_id,stop_sequence,stop_id," +
  "scheduled_arrival,scheduled_departure,actual_arrival,actual_departure\n";
const ROUTES = 50;
const STOPS = 40;
const TRIPS_A_DAY = 5000;

/** Invented stop visits, 200,000 a day, of which 1% were not observed. */
export async function writeVisits(path: string, visits: number): Promise<void> {
  let seed = 1;
  function below(limit: number): number {
    seed = seed * 48_271 % 2_147_483_647;
    return seed % limit;
  }
  const clocks = Array.from(
    { length: 86_400 },
    (_, at) => new Date(at * 1000).toISOString().slice(11, 19),
  );

  function trip(number: number): string {
    const date = new Date(Date.UTC(2026, 0, 1 + Math.floor(number / TRIPS_A_DAY))).toISOString()
      .slice(0, 10);
    const ofDay = number % TRIPS_A_DAY;
    const { route, way, start } = tripOf(ofDay);
    let late = below(120);
    let rows = "";
    for (let stop = 0; stop < STOPS; stop++) {
      const due = start + stop * 120;
      late += below(70) - 28;
      const seen = below(100) ? `${clocks[due + late - 15]},${clocks[due + late]}` : ",";
      rows += `${date},R-${route},T${ofDay},${way},V${ofDay % 900},${stop + 1},` +
        `S${route}-${way ? STOPS - 1 - stop : stop},${clocks[due]},${clocks[due]},${seen}\n`;
    }
    return rows;
  }

  await Deno.writeTextFile(path, HEADER);
  const trips = visits / STOPS;
  for (let done = 0; done < trips; done += 1000) {
    const rows = Array.from({ length: Math.min(1000, trips - done) }, (_, at) => trip(done + at));
    await Deno.writeTextFile(path, rows.join(""), { append: true });
  }
}

const placeOf = (route: number, stops: number): string =>
  `${(40 + stops * 0.005).toFixed(6)},${(-90 + route * 0.02).toFixed(6)}`;

/** The timetable of those visits, as a GTFS zip. */
export async function writeTimetable(path: string): Promise<void> {
  const clock = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 19);
  const upTo = (length: number): number[] => Array.from({ length }, (_, at) => at);
  const trips = upTo(TRIPS_A_DAY).map(tripOf);
  const tables = {
    agency: ["agency_timezone", "UTC"],
    calendar: [
      "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date",
      "all,1,1,1,1,1,1,1,20260101,20261231",
    ],
    routes: ["route_id,route_type", ...upTo(ROUTES).map((at) => `R-${at + 1},3`)],
    stops: [
      "stop_id,stop_name,stop_lat,stop_lon",
      ...upTo(ROUTES).flatMap((at) =>
        upTo(STOPS).map((stop) => `S${at + 1}-${stop},S${at + 1}-${stop},${placeOf(at + 1, stop)}`)
      ),
    ],
    trips: [
      "trip_id,route_id,service_id,direction_id",
      ...trips.map(({ route, way }, at) => `T${at},R-${route},all,${way}`),
    ],
    stop_times: [
      "trip_id,stop_sequence,stop_id,arrival_time,departure_time",
      ...trips.flatMap(({ route, way, start }, at) =>
        upTo(STOPS).map((stop) =>
          `T${at},${stop + 1},S${route}-${way ? STOPS - 1 - stop : stop},${
            clock(start + stop * 120)
          },${clock(start + stop * 120)}`
        )
      ),
    ],
  };
  const files = Object.entries(tables).map((
    [name, rows],
  ) => [`${name}.txt`, strToU8(rows.join("\n"))]);
  await Deno.writeFile(path, zipSync(Object.fromEntries(files)));
}

/** Those trips' positions every 30 seconds, each trip a minute late. */
export async function writePings(path: string, pings: number): Promise<void> {
  const ofATrip = 4 * STOPS;
  await Deno.writeTextFile(path, "event_timestamp,trip_id,latitude,longitude\n");
  for (let first = 0; first < pings / ofATrip; first += 250) {
    let rows = "";
    for (let number = first; number < first + 250; number++) {
      const { route, way, start } = tripOf(number % TRIPS_A_DAY);
      const leaves = Date.UTC(2026, 0, 1 + Math.floor(number / TRIPS_A_DAY)) / 1000 + start + 60;
      for (let ping = -1; ping < ofATrip - 1; ping++) {
        const stops = Math.min(Math.max(ping / 4, 0), STOPS - 1);
        rows += `${leaves + 30 * ping},T${number % TRIPS_A_DAY},${
          placeOf(route, way ? STOPS - 1 - stops : stops)
        }\n`;
      }
    }
    await Deno.writeTextFile(path, rows, { append: true });
  }
}

function tripOf(ofDay: number): { route: number; way: number; start: number } {
  const round = Math.floor(ofDay / ROUTES);
  return {
    route: ofDay % ROUTES + 1,
    way: round % 2,
    start: 6 * 3600 + Math.floor(round / 2) * 900,
  };
}
