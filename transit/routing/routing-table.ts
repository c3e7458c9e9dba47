import { getOrInsert, unique } from "../../lib/collections.ts";
import { mapInTurns } from "../../lib/turns.ts";
import { closuresDuring } from "../realtime/closures-in-force.ts";
import type { Ride } from "../realtime/trip-instances.ts";
import type { Line } from "../timetable/network.ts";
import { tripIdOf } from "../timetable/dated-trips.ts";
import { isRuledTrip } from "./transfers.ts";
import { type Lane, MAY_BOARD, mirrored, toLanes } from "./raptor-routes.ts";
import { Nodes } from "./nodes.ts";
import type { Region } from "./region.ts";
import { ridesOfLine, type RideWindow, type Service } from "./available-trips.ts";
import { throughRides } from "./through-trips.ts";

export interface Seat {
  lane: Lane;
  row: number;
}

/** Rides laid out for one direction of search. */
export interface RoutingTable {
  /** -1 when time runs backwards, which makes "arrive by" the same search as "leave at". */
  sign: 1 | -1;
  base: number;
  nodes: Nodes;
  lanes: Lane[];
  /** By node: a lane's index, then the node's position in it, for each call that can be boarded. */
  callsAt: (number[] | undefined)[];
  /** Where a rider who stays aboard at a ride's end finds themselves. */
  through: Map<Ride, Seat[]>;
}

export interface Tables {
  forward: RoutingTable;
  backward: RoutingTable;
  /** The number of times that each holds. */
  size: number;
}

/** Built a line at a time, so that other requests are served meanwhile. */
export async function buildTables(
  region: Region,
  services: readonly Service[],
  window: RideWindow,
): Promise<Tables> {
  const base = window.span.from;
  const nodes = new Nodes(region);
  const links: [Ride, Ride][] = [];
  let lanes: Lane[] = [];
  for (const service of services) {
    const closures = closuresDuring(service.notices, window.span, window.now);
    const byLine = await mapInTurns(
      linesOf(service),
      (line) => ridesOfLine(line, service, window).flatMap((ride) => closures.openPieces(ride)),
    );
    const through = throughRides(service.network, byLine.flat());
    const own = [...through].flatMap(([ride, nexts]) =>
      nexts.map((next): [Ride, Ride] => [ride, next])
    );
    for (const link of own) links.push(link);
    const kindOf = rideKinds(own);
    const laneLists = await mapInTurns(
      byLine,
      (rides) =>
        [...Map.groupBy(rides, kindOf).values()].flatMap((alike) =>
          toLanes(alike, base, (ride) => nodes.along(ride))
        ),
    );
    lanes = lanes.concat(laneLists.flat());
  }
  const backLinks = links.map(([ride, next]): [Ride, Ride] => [next, ride]);
  return {
    forward: await toTable(1, base, nodes, lanes, links),
    backward: await toTable(-1, base, nodes, await mapInTurns(lanes, mirrored), backLinks),
    size: lanes.reduce((size, { times }) => size + times.length, 0),
  };
}

/** A feed may hold trips of a line that the timetable lacks. */
function linesOf({ network, feeds }: Service): Line[] {
  return unique([
    ...network.lines,
    ...feeds.flatMap(({ trips }) => trips.trips.map(({ line }) => line)),
  ]);
}

/** The earliest ride of a lane stands for the rest, so they must share their rules and where they go on to. */
function rideKinds(links: [Ride, Ride][]): (ride: Ride) => string {
  const linked = new Map<Ride, string>();
  for (const [ride, next] of links) {
    linked.set(
      ride,
      `${linked.get(ride) ?? ""}>${next.course.platforms.at(-1)!.index} ${next.course.line.id}`,
    );
    linked.set(
      next,
      `${linked.get(next) ?? ""}<${ride.run!.pattern.platforms[0].index} ${ride.course.line.id}`,
    );
  }
  return (ride) => {
    const { run, course: { line } } = ride;
    const tripId = run && tripIdOf(run);
    if (isRuledTrip(line.network, tripId)) return `trip ${tripId}`;
    const routeId = run?.pattern.routeId ?? line.feedId;
    return linked.has(ride) ? `route ${routeId}${linked.get(ride)}` : routeId;
  };
}

async function toTable(
  sign: 1 | -1,
  base: number,
  nodes: Nodes,
  lanes: Lane[],
  links: [Ride, Ride][],
): Promise<RoutingTable> {
  const callsAt = new Array<number[] | undefined>(nodes.stops.length);
  const targets = new Set(links.map(([, next]) => next));
  const seats = new Map<Ride, Seat>();
  await mapInTurns(lanes.entries(), ([index, lane]) => {
    lane.stops.forEach((node, position) => {
      if (!(lane.rights[position] & MAY_BOARD)) return;
      callsAt[node] = callsAt[node]?.concat(index, position) ?? [index, position];
    });
    lane.rides.forEach((ride, row) => {
      if (targets.has(ride)) seats.set(ride, { lane, row });
    });
  });
  const through = new Map<Ride, Seat[]>();
  for (const [ride, next] of links) getOrInsert(through, ride, () => []).push(seats.get(next)!);
  return { sign, base, nodes, lanes, callsAt, through };
}
