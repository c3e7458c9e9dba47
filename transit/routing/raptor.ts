import type { StopPattern, TripInstance } from "../realtime/trip-instances.ts";
import type { Line, Platform } from "../timetable/network.ts";
import {
  type EndWalk,
  isSameTrip,
  type Journey,
  legOf,
  secondsInHand,
  type TransitLeg,
} from "./journey.ts";
import { MAY_BOARD, MAY_LEAVE, NEVER, type RaptorRoute, toRaptorRoutes } from "./raptor-routes.ts";
import { TRANSFER_FIELDS } from "./region.ts";
import type { RoutingTable } from "./routing-table.ts";
import type { StreetWalks } from "./transfers.ts";

/** What a rider will and will not do. */
export interface Preferences {
  maxRides: number;
  minTransferSeconds?: number;
  /** In hand at every change, beyond the time that it takes. */
  spareSeconds?: number;
  longestWalkMeters?: number;
  /** How long after the search's time the rider may still set out. For a search forwards. */
  leavesWithinSeconds?: number;
  mayRide?(line: Line): boolean;
  /** Whether they can get on or off this stop pattern's vehicles at a platform. */
  mayUse?(stopPattern: StopPattern, platform: Platform): boolean;
  mayTransfer?(from: Platform, to: Platform): boolean;
}

/** A rider who is on a vehicle already, and can first get off at this position. */
export interface Aboard {
  trip: TripInstance;
  position: number;
}

/** On a mirrored table, the search starts at the journey's end and `limit` is the earlier time. */
export interface Query {
  starts: readonly EndWalk[];
  goals: readonly EndWalk[];
  time: number;
  limit: number;
  preferences: Preferences;
  /** From a search the other way between the same ends: nowhere beyond its reach can be of use. */
  opposite?: Found;
  /** In place of `starts`, for a search forwards. */
  aboard?: Aboard;
}

export interface Found {
  /** The best for each number of rides that beats all with fewer, fewest rides first. */
  journeys: Journey[];
  /** By node, the table's earliest time at which a vehicle can be boarded there. */
  readyAt: Int32Array;
}

/** How a node was reached: a leg, and the leg before it. */
interface Label {
  route: RaptorRoute;
  row: number;
  boarded: number;
  left: number;
  before: Label | undefined;
  /** Whether the rider came onto this ride by staying aboard from the one before. */
  isThrough: boolean;
}

/** An end's walk, and the time to allow for it at one platform. */
interface Reach {
  walk: EndWalk;
  seconds: number;
}

/** RAPTOR (Delling, Pajor and Werneck, 2012): round n finds the earliest arrivals with n rides. */
export function search(table: RoutingTable, query: Query): Found {
  return new Raptor(table, query).run();
}

class Raptor {
  readonly #table: RoutingTable;
  readonly #query: Query;
  readonly #ridden: RaptorRoute | undefined;
  readonly #starts: Map<number, Reach>;
  readonly #goals: Map<number, Reach>;
  readonly #arrivedAt: Int32Array;
  readonly #readyAt: Int32Array;
  readonly #readyAfter: (Label | undefined)[];
  /** The nodes that this round's rides reached sooner than any before. */
  #reached: number[] = [];
  readonly #reachedBy: (Label | undefined)[];
  /** By node, the round in which it was last marked. */
  readonly #markedIn: Uint8Array;
  readonly #isGoal: Uint8Array;
  /** The time at the goal that a journey must beat to be of any use. */
  #toBeat: number;
  #best: Label | undefined;

  constructor(table: RoutingTable, query: Query) {
    // Its times may be later than the table's, so the vehicle gets a route of its own.
    [this.#ridden] = toRaptorRoutes(
      query.aboard ? [query.aboard.trip] : [],
      table.base,
      (trip) => table.nodes.along(trip),
    );
    const count = table.nodes.stops.length;
    this.#table = table;
    this.#query = query;
    this.#starts = this.#byNode(query.aboard ? [] : query.starts, table.sign === 1);
    this.#goals = this.#byNode(query.goals, table.sign === -1);
    this.#arrivedAt = new Int32Array(count).fill(NEVER);
    this.#readyAt = new Int32Array(count).fill(NEVER);
    this.#readyAfter = new Array(count);
    this.#reachedBy = new Array(count);
    this.#markedIn = new Uint8Array(count);
    this.#isGoal = new Uint8Array(count);
    for (const node of this.#goals.keys()) this.#isGoal[node] = 1;
    this.#toBeat = table.sign * (query.limit - table.base) + 1;
  }

  run(): Found {
    const { sign, base, routes } = this.#table;
    const { maxRides, mayRide } = this.#query.preferences;
    const journeys: Journey[] = [];
    // Round 0: the rider is ready at every node that an access walk leads to.
    for (const [node, { seconds }] of this.#starts) {
      this.#readyAt[node] = sign * (this.#query.time - base) + seconds;
    }
    let marked = [...this.#starts.keys()];
    const scanFrom = new Int32Array(routes.length).fill(NEVER);
    if (this.#ridden) this.#rideOn(this.#ridden, this.#query.aboard!.position);
    for (let round = 0; round < maxRides && (round === 0 || marked.length > 0); round++) {
      for (const index of this.#queue(marked, scanFrom)) {
        if (!mayRide || mayRide(routes[index].stopPattern.line)) {
          this.#scan(routes[index], scanFrom[index]);
        }
        scanFrom[index] = NEVER;
      }
      if (this.#best) journeys.push(this.#toJourney(this.#best));
      this.#best = undefined;
      marked = round + 1 < maxRides ? this.#transfer(round + 1) : [];
    }
    return { journeys, readyAt: this.#readyAt };
  }

  /** The first round, for a rider who is aboard: every stop ahead is reached with no boarding. */
  #rideOn(route: RaptorRoute, boarded: number): void {
    const ride = { route, row: 0, boarded, before: undefined, isThrough: false };
    const last = route.stops.length - 1;
    for (let left = boarded; left <= last; left++) {
      if (this.#isWorthLeaving(route, left, route.times[2 * left])) this.#leave({ ...ride, left });
    }
    const listed = [...this.#table.through.keys()].find((trip) => isSameTrip(trip, route.trips[0]));
    if (listed) this.#stayAboard({ ...ride, left: last }, listed);
  }

  /** Step 1: each route through a node that the last round improved, from the first such node. */
  #queue(marked: number[], scanFrom: Int32Array): number[] {
    const { calls, firstCall } = this.#table;
    const queued: number[] = [];
    for (const node of marked) {
      for (let at = firstCall[node], end = firstCall[node + 1]; at < end; at += 2) {
        if (scanFrom[calls[at]] === NEVER) queued.push(calls[at]);
        if (calls[at + 1] < scanFrom[calls[at]]) scanFrom[calls[at]] = calls[at + 1];
      }
    }
    return queued;
  }

  /** Step 2: rides a route to its end, aboard the earliest vehicle that can be caught so far. */
  #scan(route: RaptorRoute, from: number): void {
    const { stops, rights, times } = route;
    const readyAt = this.#readyAt;
    const width = 2 * stops.length;
    let row = route.trips.length;
    let boarded = -1;
    for (let position = from; position < stops.length; position++) {
      const node = stops[position];
      if (
        boarded >= 0 && this.#isWorthLeaving(route, position, times[row * width + 2 * position])
      ) {
        const before = this.#readyAfter[stops[boarded]];
        this.#leave({ route, row, boarded, left: position, before, isThrough: false });
      }
      // Move to an earlier vehicle, if the last round had the rider here in time for one.
      if (readyAt[node] >= this.#toBeat || !(rights[position] & MAY_BOARD)) continue;
      const earlier = firstLeaving(times, width, 2 * position + 1, readyAt[node], row);
      if (earlier < row && this.#mayBoard(route, node, times[earlier * width + 2 * position + 1])) {
        row = earlier;
        boarded = position;
      }
    }
    if (boarded < 0 || this.#table.through.size === 0) return;
    const before = this.#readyAfter[stops[boarded]];
    const left = (this.#table.sign === 1 ? stops.length : route.trips[row].timing.length / 2) - 1;
    if (boarded < left) this.#stayAboard({ route, row, boarded, left, before, isThrough: false });
  }

  /** Step 2, continued: a vehicle that goes on as another trip costs no round. */
  #stayAboard(before: Label, trip = before.route.trips[before.row]): void {
    for (const { route, row } of this.#table.through.get(trip) ?? []) {
      const { stops, times, trips, stopPattern } = route;
      const calls = trips[row].timing.length / 2;
      const boarded = this.#table.sign === 1 ? stops.length - calls : 0;
      const timeAt = (position: number): number => times[2 * (row * stops.length + position)];
      if (timeAt(boarded + 1) >= this.#toBeat) continue;
      if (this.#query.preferences.mayRide?.(stopPattern.line) === false) continue;
      const last = boarded + calls - 1;
      for (let left = boarded + 1; left <= last; left++) {
        if (this.#isWorthLeaving(route, left, timeAt(left))) {
          this.#leave({ route, row, boarded, left, before, isThrough: true });
        }
      }
      if (timeAt(last) > timeAt(boarded)) {
        this.#stayAboard({ route, row, boarded, left: last, before, isThrough: true });
      }
    }
  }

  /** Only if that is sooner than any earlier way here, and could still beat the best journey. */
  #isWorthLeaving(route: RaptorRoute, position: number, time: number): boolean {
    const node = route.stops[position];
    if (time >= this.#arrivedAt[node] || time >= this.#toBeat) return false;
    const { opposite } = this.#query;
    if (opposite && opposite.readyAt[node] > -time) return false;
    return (route.rights[position] & MAY_LEAVE) !== 0 && this.#mayUse(route, node);
  }

  #leave(label: Label): void {
    const { route: { stops, times }, row, left } = label;
    const node = stops[left];
    const time = times[2 * (row * stops.length + left)];
    this.#arrivedAt[node] = time;
    if (!this.#reachedBy[node]) this.#reached.push(node);
    this.#reachedBy[node] = label;
    const egress = this.#isGoal[node] ? this.#goals.get(node) : undefined;
    if (!egress || time + egress.seconds >= this.#toBeat) return;
    this.#toBeat = time + egress.seconds;
    this.#best = label;
  }

  /** Step 3: marks each node where this round's arrivals make the rider ready sooner. */
  #transfer(round: number): number[] {
    const { nodes, sign } = this.#table;
    const { minTransferSeconds = 0, spareSeconds = 0, longestWalkMeters = NEVER, mayTransfer } =
      this.#query.preferences;
    const readyAt = this.#readyAt;
    const marked: number[] = [];
    const { fields, first } = nodes.usualTransfers(sign);
    for (const node of this.#reached) {
      const label = this.#reachedBy[node];
      this.#reachedBy[node] = undefined;
      const arrived = this.#arrivedAt[node];
      if (arrived >= this.#toBeat) continue;
      const ruled = nodes.ruledTransfers(node, sign);
      const list = ruled ?? fields;
      const end = ruled ? ruled.length : first[node + 1];
      for (let at = ruled ? 0 : first[node]; at < end; at += TRANSFER_FIELDS) {
        const to = list[at];
        const ready = arrived + Math.max(list[at + 1] + spareSeconds, minTransferSeconds);
        if (ready >= readyAt[to] || ready >= this.#toBeat || list[at + 2] > longestWalkMeters) {
          continue;
        }
        if (mayTransfer && !this.#mayTransfer(node, to)) continue;
        readyAt[to] = ready;
        this.#readyAfter[to] = label;
        if (this.#markedIn[to] !== round) marked.push(to);
        this.#markedIn[to] = round;
      }
    }
    this.#reached = [];
    return marked;
  }

  #mayBoard(route: RaptorRoute, node: number, time: number): boolean {
    const { leavesWithinSeconds = NEVER } = this.#query.preferences;
    const isTooLate = time - this.#readyAt[node] > leavesWithinSeconds && !this.#readyAfter[node];
    return !isTooLate && this.#mayUse(route, node);
  }

  #mayUse({ stopPattern }: RaptorRoute, node: number): boolean {
    const { mayUse } = this.#query.preferences;
    return !mayUse || mayUse(stopPattern, this.#table.nodes.stops[node].platform);
  }

  #mayTransfer(node: number, to: number): boolean {
    const { sign, nodes: { stops } } = this.#table;
    const from = sign === 1 ? node : to;
    const onto = sign === 1 ? to : node;
    return this.#query.preferences.mayTransfer!(stops[from].platform, stops[onto].platform);
  }

  #byNode(walks: readonly EndWalk[], isAccess: boolean): Map<number, Reach> {
    const { nodes } = this.#table;
    const shortest = new Map<number, Reach>();
    for (const walk of walks) {
      for (const node of nodes.at(walk.station)) {
        const seconds = walk.seconds +
          (isAccess ? secondsInHand(walk, nodes.stops[node].platform) : 0);
        if (seconds < (shortest.get(node)?.seconds ?? Infinity)) {
          shortest.set(node, { walk, seconds });
        }
      }
    }
    return shortest;
  }

  /** Follows the labels back from the goal, and puts the legs in the order that they are ridden. */
  #toJourney(last: Label): Journey {
    const isForward = this.#table.sign === 1;
    const { walks } = this.#table.nodes;
    const labels = [last];
    while (labels.at(-1)!.before) labels.push(labels.at(-1)!.before!);
    const first = labels.at(-1)!;
    const start = this.#starts.get(first.route.stops[first.boarded]);
    const goal = this.#goals.get(last.route.stops[last.left])!;
    const legs = isForward
      ? labels.toReversed().map((label) => toLeg(label, true, label.isThrough, walks))
      : labels.map((label, index) =>
        toLeg(label, false, labels[index - 1]?.isThrough ?? false, walks)
      );
    const access = isForward ? start : goal;
    const egress = isForward ? goal : start;
    // A rider who gets off at the next stop does not wait for the vehicle to leave it.
    legs[0].departure = Math.min(legs[0].departure, legs[0].arrival);
    const departure = legs[0].departure - (access?.seconds ?? 0);
    const arrival = legs.at(-1)!.arrival + egress!.seconds;
    return { access: access?.walk, legs, egress: egress!.walk, departure, arrival };
  }
}

function toLeg(
  label: Label,
  isForward: boolean,
  staysAboard: boolean,
  walks: StreetWalks | undefined,
): TransitLeg {
  const trip = label.route.trips[label.row];
  const { length } = trip.stopPattern.platforms;
  // A route and its trips end together, though a trip may start later.
  const gone = label.route.stops.length - length;
  const boarded = isForward ? label.boarded - gone : length - 1 - label.left;
  const left = isForward ? label.left - gone : length - 1 - label.boarded;
  return legOf(trip, boarded, left, staysAboard, walks);
}

/** The first of the rows before `end` that leaves at or after `ready`; `end` if none does. */
function firstLeaving(
  times: Int32Array,
  width: number,
  slot: number,
  ready: number,
  end: number,
): number {
  if (end === 0 || times[(end - 1) * width + slot] < ready) return end;
  let low = 0;
  let high = end - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle * width + slot] < ready) low = middle + 1;
    else high = middle;
  }
  return low;
}
