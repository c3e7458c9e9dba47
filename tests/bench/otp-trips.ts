const HEADER = "trip_id,service_date,route_id,route_label,vehicle_plate,device_id," +
  "scheduled_departure,actual_departure,scheduled_arrival,actual_arrival,booked_seats,capacity\n";
const FIRST_DAY = Date.UTC(2026, 0, 1) / 1000;
const [DAYS, ROUTES, VEHICLES] = [365, 60, 600];

/** A year of invented trips in the default layout, in no order, 1% faulty and 0.1% repeated. */
export async function writeTrips(path: string, trips: number): Promise<void> {
  let seed = 1;
  const below = (limit: number): number => (seed = seed * 48_271 % 2_147_483_647) % limit;
  const iso = (wall: number): string => `${new Date(wall * 1000).toISOString().slice(0, 19)}+05:30`;

  function row(number: number): string {
    const [route, vehicle] = [below(ROUTES) + 1, below(VEHICLES)];
    const due = FIRST_DAY + below(DAYS) * 86_400 + 6 * 3600 + below(200) * 300;
    const dueIn = due + (40 + route) * 60;
    const leftLate = below(360) - 90;
    const late = leftLate + below(500) - 200 + (below(100) < route / 3 ? below(2400) : 0);
    const times = [due, due + leftLate, dueIn, dueIn + late].map(iso);
    const fault = below(300);
    if (fault === 0) times[2] = "";
    if (fault === 1) times[3] = times[3].replace("+05:30", "+00:00");
    if (fault === 2) times[3] = iso(due - 600);
    return `TRIP_${String(number).padStart(7, "0")},${times[0].slice(0, 10)},R-${route},` +
      `Route ${route},MH-04-${1000 + vehicle},D-${vehicle},${times.join(",")},${
        10 + below(30)
      },40\n`;
  }

  await Deno.writeTextFile(path, HEADER);
  for (let done = 0; done < trips; done += 10_000) {
    const rows = Array.from({ length: Math.min(10_000, trips - done) }, (_, at) => row(done + at));
    for (let at = 999; at < rows.length; at += 1000) rows[at] = rows[at - 500];
    await Deno.writeTextFile(path, rows.join(""), { append: true });
  }
}
