import { byWeight } from "../domain/collections.ts";
import { perPair } from "../domain/memo.ts";
import type { Signage } from "./city.ts";
import type { Direction, Line, Station } from "./timetable/network.ts";

/** Where most of a line's trains end in one direction; from one station, if given. */
export function mainTerminal(
  line: Line,
  direction: Direction,
  from?: Station,
): Station | undefined {
  const going = line.patterns.filter((pattern) => pattern.direction === direction);
  const calling = going.filter((pattern) => from && pattern.stations.includes(from));
  return byWeight(
    (calling.length ? calling : going).map((
      pattern,
    ): [Station, number] => [pattern.stations.at(-1)!, pattern.trips.start.length]),
  )[0]?.[0];
}

/** For a city whose data has no platform signs: "toward Glenmont". */
export function timetableSignage(
  heading: (line: Line, direction: Direction) => string | null,
): Signage {
  const signs = perPair((line: Line, station: Station) =>
    ([0, 1] as const).map((direction) => {
      const terminal = mainTerminal(line, direction, station);
      return {
        direction: heading(line, direction),
        label: terminal ? `toward ${terminal.name}` : null,
      };
    })
  );
  return ({ line, station, direction }) =>
    direction === undefined ? { direction: null, label: null } : signs(line, station)[direction];
}

/** The way that a line runs on the whole, end to end. */
export function compassHeading(line: Line, direction: Direction): string | null {
  const [to, from] = [mainTerminal(line, direction), mainTerminal(line, direction ? 0 : 1)];
  if (!to || !from || to === from) return null;
  const north = to.lat - from.lat;
  const east = (to.lon - from.lon) * Math.cos(to.lat * Math.PI / 180);
  if (Math.abs(north) >= Math.abs(east)) return north > 0 ? "NORTH" : "SOUTH";
  return east > 0 ? "EAST" : "WEST";
}
