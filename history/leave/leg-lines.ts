import { MINUTE } from "../../lib/clock.ts";
import { median } from "../../lib/statistics.ts";
import type { Directory } from "../../transit/places/directory.ts";
import type { Line } from "../../transit/timetable/network.ts";
import type { PathLeg } from "./paths.ts";
import type { RecordedRides } from "./recorded-rides.ts";

/** A line that made a leg on fewer of the days than this was only diverted. */
const LEAST_SHARE_OF_DAYS = 1 / 3;
/** A line that is slower by less than this is never worth letting go by. */
const SAME_SPEED_SECONDS = 2 * MINUTE;

/** Some lines that a rider might take the first of, and their rides in order. */
export interface LineChoice {
  lines: Line[];
  departures: number[];
  arrivals: number[];
}

/** All the lines that really made a leg, then ever fewer, leaving out the slowest. */
export function lineChoices(
  directory: Directory,
  leg: PathLeg,
  recorded: readonly RecordedRides[],
  dayOf: (time: number) => number,
): LineChoice[] {
  const rides = recorded.flatMap(({ routeId, departures, arrivals }) => {
    const own = directory.network.lineOfRoute(routeId);
    if (!own || !boardsAsPlanned(own, leg)) return [];
    const line = directory.lines.base(own);
    return departures.map((leaves, at) => ({ line, leaves, arrives: arrivals[at] }));
  }).sort((a, b) => a.leaves - b.leaves || a.arrives - b.arrives);
  const seen = [...Map.groupBy(rides, ({ line }) => line)].map(([line, own]) => ({
    line,
    days: new Set(own.map(({ leaves }) => dayOf(leaves))).size,
    seconds: median(own.map(({ leaves, arrives }) => arrives - leaves))!,
  }));
  const mostDays = Math.max(...seen.map(({ days }) => days));
  const regular = seen.filter(({ days }) => days >= LEAST_SHARE_OF_DAYS * mostDays)
    .sort((a, b) => a.seconds - b.seconds);
  return regular.flatMap(({ seconds }, at) => {
    if (regular[at + 1]?.seconds - seconds < SAME_SPEED_SECONDS) return [];
    const lines = regular.slice(0, at + 1).map(({ line }) => line);
    const taken = rides.filter(({ line }) => lines.includes(line));
    return {
      lines: directory.network.lines.filter((line) => lines.includes(line)),
      departures: taken.map(({ leaves }) => leaves),
      arrivals: taken.map(({ arrives }) => arrives),
    };
  }).reverse();
}

/** A rider can wait on only one platform, so a line that the timetable puts on another is no use. */
function boardsAsPlanned(line: Line, { from, to, planned }: PathLeg): boolean {
  const platforms = from.calls
    .filter(({ pattern, position }) =>
      pattern.line === line && pattern.stations.includes(to, position + 1)
    )
    .map(({ pattern, position }) => pattern.platforms[position]);
  return !planned || platforms.length === 0 || platforms.includes(planned.from);
}
