import { byWeight } from "../../lib/collections.ts";
import { perPair } from "../../lib/memo.ts";
import type { Arrival } from "../realtime/arrivals.ts";
import type { Direction, Line, Pattern, Station } from "../timetable/network.ts";

export interface Sign {
  direction: string | null;
  label: string | null;
  /** Understood, but not shown. */
  localWord?: string;
}

/** How an agency names the way that a vehicle is going. */
export type Signage = (
  arrival: Pick<Arrival, "line" | "station" | "direction" | "destination">,
) => Sign;

/** By direction, for lines that bend too much to have one compass point. */
export const PAIRED_HEADINGS = ["Northbound/Eastbound", "Southbound/Westbound"] as const;

/** Where most of these patterns' trips end, in one direction. */
export function mainTerminal(
  patterns: readonly Pattern[],
  direction: Direction,
): Station | undefined {
  const going = patterns.filter((pattern) => pattern.direction === direction);
  return byWeight(going.map(({ stations, trips }) => [stations.at(-1)!, trips.start.length])).at(0)
    ?.[0];
}

/** For an agency whose data has no platform labels: "toward Harbour". */
export function timetableSignage(
  heading: (line: Line, direction: Direction) => string | null,
): Signage {
  const signs = perPair((line: Line, station: Station) =>
    ([0, 1] as const).map((direction) => {
      const terminal = mainTerminal(
        line.patterns.filter(({ stations }) => stations.includes(station)),
        direction,
      ) ?? mainTerminal(line.patterns, direction);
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
  const to = mainTerminal(line.patterns, direction);
  const from = mainTerminal(line.patterns, direction ? 0 : 1);
  if (!to || !from || to === from) return null;
  const north = to.lat - from.lat;
  const east = (to.lon - from.lon) * Math.cos(to.lat * Math.PI / 180);
  if (Math.abs(north) >= Math.abs(east)) return north > 0 ? "NORTH" : "SOUTH";
  return east > 0 ? "EAST" : "WEST";
}
