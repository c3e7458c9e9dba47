import { weekdayOf } from "../../domain/calendar-day.ts";
import { HOUR } from "../../lib/clock.ts";
import { byWeight, firstFrom, runsSameWay, unique } from "../../lib/collections.ts";
import type { Line, Network, Pattern, Station } from "./network.ts";

/** Starts in these hours of an ordinary weekday make a line's regular service. */
const DAYTIME = { from: 6.5 * HOUR, to: 20 * HOUR };
/** A regular station gets at least this share of the daytime trips at the line's busiest one. */
const REGULAR_SHARE = 0.08;
/** A quieter station is regular too with this many daytime trips, if no companion line owns it. */
const QUIET_BRANCH_TRIPS = 4;

/** Where a line goes, read from its trips. */
export interface LineShape {
  /** Its regular stations in running order, each once; a branch's are together. */
  stations: Station[];
  /** Those that it serves only at night, at weekends or on a few trips. */
  occasional: Station[];
  /** Each end-to-end way through the regular stations, in the same order, busiest first. */
  branches: Station[][];
}

type TripCounts = [pattern: Pattern, trips: number][];

/** The stations that each line serves on a weekday. */
export function regularStations(network: Network): Map<Line, Set<Station>> {
  const lines = network.lines.map((line) => {
    const tripCounts = daytimeTrips(network, line);
    const visits = byWeight(
      tripCounts.flatMap(([pattern, trips]) =>
        pattern.stations.map((station): [Station, number] => [station, trips])
      ),
    );
    const busy = visits.filter(([, trips]) => trips >= REGULAR_SHARE * visits[0][1]);
    return { line, visits, busy: new Set(busy.map(([station]) => station)) };
  });
  return new Map(lines.map(({ line, visits, busy }) => {
    // A few trips over a companion line's stations are borrowed; elsewhere they are a quiet branch.
    const isBorrowed = (station: Station): boolean =>
      lines.some((other) => other.busy.has(station) && other.busy.intersection(busy).size > 1);
    const quiet = visits.filter(([station, trips]) =>
      !busy.has(station) && trips >= QUIET_BRANCH_TRIPS && !isBorrowed(station)
    );
    return [
      line,
      new Set([...busy, ...quiet.map(([station]) => station)]),
    ];
  }));
}

export function lineShape(network: Network, line: Line, regular: Set<Station>): LineShape {
  const tripCounts = daytimeTrips(network, line);
  const reference =
    (tripCounts.find(([pattern]) => pattern.direction === 0) ?? tripCounts[0])[0].stations;
  const paths = tripCounts.map(([pattern]) => {
    const path = unique(pattern.stations).filter((station) => regular.has(station));
    return runsSameWay(path.map(complexOf), reference.map(complexOf)) ? path : path.reverse();
  });
  const stations = paths.toSorted((a, b) => b.length - a.length).reduce(merge, []);
  return {
    stations,
    occasional: unique(line.patterns.flatMap((pattern) => pattern.stations))
      .filter((station) => !regular.has(station)),
    branches: branchesOf(paths, stations),
  };
}

/** Patterns by their daytime trips; by all their trips, for a line that has no daytime. */
function daytimeTrips({ calendar }: Network, line: Line): TripCounts {
  const firstMonday = calendar.first - weekdayOf(calendar.first);
  const secondWednesday = firstMonday + 9;
  const running = calendar.servicesOn(calendar.ordinaryDayLike(secondWednesday));
  const daytime = byWeight(line.patterns.map((pattern): [Pattern, number] => {
    const { start, service } = pattern.trips;
    let trips = 0;
    for (let trip = firstFrom(start, DAYTIME.from); start[trip] < DAYTIME.to; trip++) {
      if (running[service[trip]]) trips++;
    }
    return [pattern, trips];
  })).filter(([, trips]) => trips > 0);
  if (daytime.length > 0) return daytime;
  return byWeight(line.patterns.map((pattern) => [pattern, pattern.trips.start.length]));
}

/** Puts a path's new stations just before the next one already placed, or else at the end. */
function merge(order: Station[], path: Station[]): Station[] {
  let unplaced: Station[] = [];
  for (const station of path) {
    const at = order.indexOf(station);
    if (at < 0) unplaced.push(station);
    else {
      order.splice(at, 0, ...unplaced);
      unplaced = [];
    }
  }
  return [...order, ...unplaced];
}

/** Paths with the same ends are one branch, and a short working is part of the longer one. */
function branchesOf(paths: Station[][], order: Station[]): Station[][] {
  const byEnds = Map.groupBy(
    paths.filter((path) => path.length > 1),
    (path) => `${path[0].complex[0].index} ${path.at(-1)!.complex[0].index}`,
  );
  const branches = [...byEnds.values()].map((alike) =>
    order.filter((station) => alike.some((path) => path.includes(station)))
  );
  const endsWithin = (inner: Station[], outer: Station[]): boolean =>
    outer.length > inner.length && outer.includes(inner[0]) && outer.includes(inner.at(-1)!);
  const main = branches.filter((branch) => !branches.some((other) => endsWithin(branch, other)));
  // A skip-stop or short working may call where no full-length trip does.
  const unclaimed = order.filter((station) => !main.some((branch) => branch.includes(station)));
  return main.map((branch) => {
    const parts = branches.filter((part) => endsWithin(part, branch)).flat();
    return order.filter((station) =>
      branch.includes(station) || unclaimed.includes(station) && parts.includes(station)
    );
  });
}

function complexOf(station: Station): Station[] {
  return station.complex;
}
