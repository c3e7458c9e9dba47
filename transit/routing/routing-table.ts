import { getOrInsert, unique } from "../../lib/collections.ts";
import { mapInTurns } from "../../lib/turns.ts";
import { closuresDuring } from "../realtime/closures-in-force.ts";
import type { TripInstance } from "../realtime/trip-instances.ts";
import { tripIdOf } from "../timetable/dated-trips.ts";
import type { Line } from "../timetable/network.ts";
import { type Service, tripsOfLine, type TripWindow } from "./available-trips.ts";
import { Nodes } from "./nodes.ts";
import { MAY_BOARD, mirrored, type RaptorRoute, toRaptorRoutes } from "./raptor-routes.ts";
import type { Region } from "./region.ts";
import { throughTrips } from "./through-trips.ts";
import { isRuledTrip } from "./transfers.ts";

export interface Seat {
  route: RaptorRoute;
  row: number;
}

/** Trips laid out for one direction of search. */
export interface RoutingTable {
  /** -1 when time runs backwards, which makes "arrive by" the same search as "leave at". */
  sign: 1 | -1;
  base: number;
  nodes: Nodes;
  routes: RaptorRoute[];
  /** A route's index, then a node's position in it, for each call that can be boarded. */
  calls: Int32Array;
  /** By node, where its calls begin. They end where the next node's do. */
  firstCall: Int32Array;
  /** Where a rider who stays aboard at a trip's end finds themselves. */
  through: Map<TripInstance, Seat[]>;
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
  window: TripWindow,
): Promise<Tables> {
  const base = window.span.from;
  const nodes = new Nodes(region);
  const links: [TripInstance, TripInstance][] = [];
  let routes: RaptorRoute[] = [];
  for (const service of services) {
    const closures = closuresDuring(service.notices, window.span, window.now);
    const byLine = await mapInTurns(
      linesOf(service),
      (line) => tripsOfLine(line, service, window).flatMap((trip) => closures.openPieces(trip)),
    );
    const through = throughTrips(service.network, byLine.flat());
    const own = [...through].flatMap(([trip, nexts]) =>
      nexts.map((next): [TripInstance, TripInstance] => [trip, next])
    );
    for (const link of own) links.push(link);
    const kindOf = tripKinds(own);
    const routeLists = await mapInTurns(
      byLine,
      (trips) =>
        [...Map.groupBy(trips, kindOf).values()].flatMap((alike) =>
          toRaptorRoutes(alike, base, (trip) => nodes.along(trip))
        ),
    );
    routes = routes.concat(routeLists.flat());
  }
  const backLinks = links.map(([trip, next]): [TripInstance, TripInstance] => [next, trip]);
  return {
    forward: await toTable(1, base, nodes, routes, links),
    backward: await toTable(-1, base, nodes, await mapInTurns(routes, mirrored), backLinks),
    size: routes.reduce((size, { times }) => size + times.length, 0),
  };
}

/** A feed may hold trips of a line that the timetable lacks. */
function linesOf({ network, feeds }: Service): Line[] {
  return unique([
    ...network.lines,
    ...feeds.flatMap(({ trips }) => trips.trips.map(({ line }) => line)),
  ]);
}

/** The earliest trip of a route stands for the rest, so they must share their rules and where they go on to. */
function tripKinds(links: [TripInstance, TripInstance][]): (trip: TripInstance) => string {
  const linked = new Map<TripInstance, string>();
  for (const [trip, next] of links) {
    linked.set(
      trip,
      `${linked.get(trip) ?? ""}>${
        next.stopPattern.platforms.at(-1)!.index
      } ${next.stopPattern.line.id}`,
    );
    linked.set(
      next,
      `${linked.get(next) ?? ""}<${
        trip.datedTrip!.pattern.platforms[0].index
      } ${trip.stopPattern.line.id}`,
    );
  }
  return (trip) => {
    const { datedTrip, stopPattern: { line } } = trip;
    const tripId = datedTrip && tripIdOf(datedTrip);
    if (isRuledTrip(line.network, tripId)) return `trip ${tripId}`;
    const routeId = datedTrip?.pattern.routeId ?? line.feedId;
    return linked.has(trip) ? `route ${routeId}${linked.get(trip)}` : routeId;
  };
}

async function toTable(
  sign: 1 | -1,
  base: number,
  nodes: Nodes,
  routes: RaptorRoute[],
  links: [TripInstance, TripInstance][],
): Promise<RoutingTable> {
  const firstCall = new Int32Array(nodes.stops.length + 1);
  for (const { stops, rights } of routes) {
    for (let at = 0; at < stops.length; at++) {
      if (rights[at] & MAY_BOARD) firstCall[stops[at] + 1] += 2;
    }
  }
  for (let node = 1; node < firstCall.length; node++) firstCall[node] += firstCall[node - 1];
  const calls = new Int32Array(firstCall.at(-1)!);
  const next = firstCall.slice();

  const targets = new Set(links.map(([, next]) => next));
  const seats = new Map<TripInstance, Seat>();
  await mapInTurns(routes.entries(), ([index, route]) => {
    route.stops.forEach((node, position) => {
      if (!(route.rights[position] & MAY_BOARD)) return;
      calls[next[node]++] = index;
      calls[next[node]++] = position;
    });
    route.trips.forEach((trip, row) => {
      if (targets.has(trip)) seats.set(trip, { route, row });
    });
  });
  const through = new Map<TripInstance, Seat[]>();
  for (const [trip, next] of links) getOrInsert(through, trip, () => []).push(seats.get(next)!);
  return { sign, base, nodes, routes, calls, firstCall, through };
}
