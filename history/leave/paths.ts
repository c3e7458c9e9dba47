import { HOUR } from "../../lib/clock.ts";
import { unique } from "../../lib/collections.ts";
import { linksAsWalks } from "../../transit/answers/plan/airports.ts";
import type { End, Ends } from "../../transit/answers/plan/ends.ts";
import type { StepFreeRules } from "../../transit/answers/plan/step-free.ts";
import type { QuestionContext } from "../../transit/answers/question-context.ts";
import type { Notice } from "../../transit/realtime/notices.ts";
import { journeysBetweenStations } from "../../transit/routing/between-stations.ts";
import {
  atStations,
  type EndWalk,
  type Journey,
  transferOf,
  type TransitLeg,
} from "../../transit/routing/journey.ts";
import { Router, type Routing } from "../../transit/routing/router.ts";
import { transferBetween } from "../../transit/routing/transfers.ts";
import type {
  Direction,
  Line,
  Network,
  Platform,
  Station,
} from "../../transit/timetable/network.ts";

const MOST_RIDES = 4;
const MOST_STOPS_BACK = 2;
/** The timetable's best way differs from minute to minute, so it is also asked for earlier. */
const EARLIER_SECONDS = [420, 840];
/** A journey that must start longer ahead than this waits out a closed night. */
const LONGEST_JOURNEY_SECONDS = 5 * HOUR;
const NO_NOTICES: readonly Notice[] = [];

export interface PathLeg {
  from: Station;
  to: Station;
  transferSeconds: number;
  /** How the planner made it, unless it is only being tried. */
  planned?: TransitLeg;
}

/** Where to board, change and get off. Which lines to take is left to the record. */
export interface Path {
  access: EndWalk;
  legs: PathLeg[];
  egress: EndWalk;
  /** How long before the deadline the timetable would set out. */
  plannedSeconds: number;
}

/** A platform that vehicles going one way seem to have passed by. */
export interface Unserved {
  platform: Platform;
  direction: Direction | undefined;
}

/** Offers paths between two ends, each once. */
export class PathFinder {
  readonly #router: Router;
  readonly #routing: Routing;
  readonly #network: Network;
  readonly #offered = new Set<string>();

  constructor(
    context: QuestionContext,
    private readonly ends: Ends,
    deadline: number,
    private readonly stepFree?: StepFreeRules,
  ) {
    const { network } = context.directory;
    const links = ends.contexts.filter(({ directory }) => directory.network.dialect.isEstimate);
    const walksOf = ({ walks, airport }: End): EndWalk[] => [
      ...walks.filter(({ station }) => station.network === network),
      ...airport ? linksAsWalks(airport, links, network) : [],
    ];
    this.#network = network;
    this.#router = Router.over([network], ends.walker);
    this.#routing = {
      services: [{ network, feeds: [], notices: NO_NOTICES }],
      access: walksOf(ends.from),
      egress: walksOf(ends.to),
      arriveBy: true,
      time: deadline,
      now: context.now,
      maxRides: MOST_RIDES,
      longestWalkMeters: ends.reach.street,
      ...stepFree?.preferences([...ends.from.stations, ...ends.to.stations], false),
    };
  }

  /** The timetable's best first, then those without each of its lines, and any way without a change. */
  async usual(notices: readonly Notice[]): Promise<Path[]> {
    const paths = await this.#plan({});
    for (const seconds of EARLIER_SECONDS) {
      paths.push(...await this.#plan({ time: this.#routing.time - seconds, isBestOnly: true }));
    }
    if (paths.length === 0) return [];
    const [{ legs, plannedSeconds }] = paths;
    for (const avoided of unique(legs.map(({ planned }) => planned!.trip.stopPattern.line))) {
      paths.push(...await this.#plan({ mayRide: (line) => line !== avoided, isBestOnly: true }));
    }
    if (notices.length > 0) paths.push(...await this.#plan(this.#under(notices)));
    // Only the planner knows whether a way is step-free.
    if (this.stepFree) return paths;
    // A line may have run from one end to the other in a season that this timetable does not know.
    const at = (walks: readonly EndWalk[]): EndWalk[] => walks.filter(({ seconds }) => !seconds);
    const direct = at(this.#routing.access).flatMap((access) =>
      at(this.#routing.egress).map((egress): Path => ({
        access,
        legs: [{ from: access.station, to: egress.station, transferSeconds: 0 }],
        egress,
        plannedSeconds,
      }))
    );
    return [...paths, ...this.#fresh(direct)];
  }

  /** Ways that keep off some platforms, doubling back if need be. */
  async without(unserved: readonly Unserved[]): Promise<Path[]> {
    const mayUse: Routing["mayUse"] = (pattern, platform) =>
      !unserved.some((one) => one.platform === platform && one.direction === pattern.direction) &&
      (this.#routing.mayUse?.(pattern, platform) ?? true);
    const routing = { ...this.#routing, mayUse };
    return this.#pathsOf(await this.#router.journeys(routing), routing.time);
  }

  /**
   * The path with one leg ridden away from its start, or past its end, and then back. The planner
   * cannot offer this where its timetable has the other platform closed.
   */
  doublingBack(path: Path, leg: PathLeg): Path[] {
    if (this.stepFree) return [];
    const { trip, boarded, left } = leg.planned!;
    const { platforms } = trip.stopPattern;
    const turns = [
      ...platforms.slice(Math.max(boarded - MOST_STOPS_BACK, 0), boarded),
      ...platforms.slice(left + 1, left + 1 + MOST_STOPS_BACK),
    ];
    return this.#fresh(turns.flatMap((platform) => {
      const { station } = platform;
      const other = station.platforms.find((one) => one !== platform) ?? platform;
      const transfer = transferBetween({ platform: other }, { platform });
      if (!transfer) return [];
      const halves = [
        { from: leg.from, to: station, transferSeconds: leg.transferSeconds },
        { from: station, to: leg.to, transferSeconds: transfer.seconds },
      ];
      return { ...path, legs: path.legs.flatMap((one) => one === leg ? halves : one) };
    }));
  }

  /** Whether notices stop these lines from making a leg, which the timetable has them make. */
  async isClosed(
    { from, to }: PathLeg,
    mayRide: (line: Line) => boolean,
    notices: readonly Notice[],
    earliest: number,
  ): Promise<boolean> {
    const ends = { access: atStations([from]), egress: atStations([to]) };
    const routing = { ...this.#routing, ...ends, mayRide, earliest, maxRides: 1 };
    return !await this.#router.quickest({ ...routing, ...this.#under(notices) }) &&
      await this.#router.quickest(routing) !== undefined;
  }

  #under(notices: readonly Notice[]): Partial<Routing> {
    return { services: [{ network: this.#network, feeds: [], notices }] };
  }

  async #plan(changes: Partial<Routing>): Promise<Path[]> {
    const routing = { ...this.#routing, ...changes, isSoonOnly: true };
    if (routing.access.length === 0 || routing.egress.length === 0) return [];
    const journeys = this.ends.isWithinOneSystem
      ? await journeysBetweenStations(this.#router, routing)
      : await this.#router.journeys(routing);
    return this.#pathsOf(journeys, routing.time);
  }

  #pathsOf(journeys: readonly Journey[], deadline: number): Path[] {
    const ridden = journeys.filter(({ legs, departure }) =>
      legs.length > 0 && deadline - departure <= LONGEST_JOURNEY_SECONDS
    );
    return this.#fresh(ridden.map(({ access, legs, egress, departure }) => ({
      access: access ?? { station: legs[0].from.station, seconds: 0 },
      legs: legs.map((leg, at) => ({
        from: leg.from.station,
        to: leg.to.station,
        transferSeconds: at === 0 ? 0 : transferOf(legs[at - 1], leg)?.seconds ?? 0,
        planned: leg,
      })),
      egress: egress ?? { station: legs.at(-1)!.to.station, seconds: 0 },
      plannedSeconds: deadline - departure,
    })));
  }

  #fresh(paths: readonly Path[]): Path[] {
    const fresh: Path[] = [];
    for (const path of paths) {
      const key = path.legs.map(legKey).join();
      if (!this.#offered.has(key)) fresh.push(path);
      this.#offered.add(key);
    }
    return fresh;
  }
}

export function legKey({ from, to }: PathLeg): string {
  return `${from.index}-${to.index}`;
}
