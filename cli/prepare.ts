import { formatDay } from "../domain/calendar-day.ts";
import { unavailable } from "../domain/errors.ts";
import { ok, type Result } from "../domain/result.ts";
import type { Work } from "../domain/work.ts";
import { counted } from "../lib/wording.ts";
import type { Cities } from "../transit/city/cities.ts";
import type { Network } from "../transit/timetable/network.ts";

/** Downloads and compiles each city's timetables and streets. Only a city's main agency must succeed. */
export async function prepareCities(
  cities: Cities,
  names: string[],
  work: Work,
): Promise<Result<string>> {
  const lines: string[] = [];
  let isReady = true;
  for (const name of names) {
    const found = await cities.city(name, work);
    if (!found.ok) {
      isReady = false;
      lines.push(found.error.message);
      continue;
    }
    const city = found.value;
    lines.push(`${city.name} (${city.code})`);
    for (const agency of city.agencies) {
      const network = await agency.currentTimetable(work);
      const [cache] = agency.caches;
      const { failure } = cache.state;
      if (!network.ok && agency === city.agencies[0]) isReady = false;
      lines.push(
        `  ${
          network.ok
            ? `${agency.name}: ${described(network.value)}${
              failure ? ` It could not be renewed: ${failure}.` : ""
            }`
            : network.error.message
        }`,
      );
      cache.putDown();
    }
    const map = await city.streets?.current(work);
    if (map) {
      lines.push(
        `  ${
          map.ok ? `Streets: ${counted(map.value.columns.lat.length, "node")}.` : map.error.message
        }`,
      );
    }
    city.putDown();
  }
  return isReady ? ok(lines.join("\n")) : unavailable(lines.join("\n"));
}

function described({ stations, lines, calendar }: Network): string {
  return `${counted(stations.length, "station")} and ${counted(lines.length, "line")}, until ${
    formatDay(calendar.last)
  }.`;
}
