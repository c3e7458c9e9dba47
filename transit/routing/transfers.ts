import { getOrInsert, unique } from "../../lib/collections.ts";
import { metersIfPlaced } from "../../lib/geography.ts";
import { perValue } from "../../lib/memo.ts";
import { stationsWithin } from "../places/spatial-index.ts";
import { usualReach, type Walk, Walker } from "../streets/walker.ts";
import type { TransferRule } from "../timetable/format.ts";
import {
  DEFAULT_TRANSFER_SECONDS,
  type Network,
  type Platform,
  type Station,
} from "../timetable/network.ts";

/** To get off one vehicle and onto the next at the same stop. No walk between two is quicker. */
const SAME_STOP_SECONDS = 60;
const LONGEST_STREET_TRANSFER_METERS = 400;

/** A platform, as some trip uses it. The route and trip are given only where a rule names them. */
export interface Stop {
  platform: Platform;
  routeId?: string;
  tripId?: string;
}

export interface Transfer {
  seconds: number;
  /** The length of a walk that is worked out from the map; 0 for one that the agency lists. */
  meters: number;
  /** Whether the second vehicle waits for the first. */
  isTimed?: boolean;
  isEstimated?: boolean;
}

/** The walk between two stations that no agency lists. Undefined when it is too long, or there is no way. */
export type StreetWalks = (from: Station, to: Station) => Walk | undefined;

const TRANSFER_REACH = usualReach(LONGEST_STREET_TRANSFER_METERS);
const inStraightLines = walksBetween([], new Walker());

/** On a map, each station's are found by one search, when the first is wanted. */
export function walksBetween(networks: readonly Network[], walker: Walker): StreetWalks {
  if (!walker.map) return (from, to) => walker.walksTo(from, [to], TRANSFER_REACH)[0];
  const walksFrom = perValue((station: Station) => {
    const stations = neighboursOnFoot(station, networks);
    return {
      stations,
      walks: walker.walksTo(station, stations, TRANSFER_REACH),
    };
  });
  return (from, to) => {
    const { stations, walks } = walksFrom(from);
    return walks[stations.indexOf(to)];
  };
}

const rulesOf = perValue(({ transferRules }: Network) => {
  const rules = transferRules.filter(({ kind }) => kind !== "stay_aboard" && kind !== "get_off");
  const named = (
    pick: (rule: TransferRule) => (string | undefined)[][],
  ): Map<string, Set<string>> => {
    const stops = new Map<string, Set<string>>();
    for (const [id, stop] of rules.flatMap(pick)) {
      if (id) getOrInsert(stops, id, () => new Set()).add(stop!);
    }
    return stops;
  };
  return {
    all: rules,
    byOrigin: Map.groupBy(rules, ({ fromStop, fromTrip = "" }) => `${fromStop}\n${fromTrip}`),
    stopsByTrip: named((rule) => [[rule.fromTrip, rule.fromStop], [rule.toTrip, rule.toStop]]),
    stopsByRoute: named((rule) => [[rule.fromRoute, rule.fromStop], [rule.toRoute, rule.toStop]]),
  };
});

export function isRuledTrip(network: Network, tripId: string | undefined): tripId is string {
  return tripId !== undefined && rulesOf(network).stopsByTrip.has(tripId);
}

/** Keeps only as much of a trip's identity as the rules at this platform can tell apart. */
export function stopOf(
  platform: Platform,
  routeId: string | undefined,
  tripId: string | undefined,
): Stop {
  const { stopsByTrip, stopsByRoute } = rulesOf(platform.station.network);
  const isHere = (stops: Set<string> | undefined): boolean =>
    stops !== undefined && (stops.has(platform.feedId) || stops.has(platform.station.feedId));
  if (tripId !== undefined && isHere(stopsByTrip.get(tripId))) return { platform, routeId, tripId };
  return routeId !== undefined && isHere(stopsByRoute.get(routeId))
    ? { platform, routeId }
    : { platform };
}

/** Undefined when the change cannot be made. */
export function transferBetween(
  from: Stop,
  to: Stop,
  walks = inStraightLines,
): Transfer | undefined {
  const here = from.platform.station;
  const there = to.platform.station;
  const rule = here.network === there.network ? ruleFor(from, to) : undefined;
  if (!rule) return usualTransfer(from.platform, to.platform, walks);
  if (rule.kind === "forbidden") return undefined;
  const isTimed = rule.kind === "timed";
  const onFoot = Math.round(metersIfPlaced(here, there));
  if (isTimed || rule.seconds !== undefined) {
    return { seconds: rule.seconds ?? onFoot, meters: 0, isTimed };
  }
  return usualTransfer(from.platform, to.platform, walks) ??
    { seconds: Math.max(DEFAULT_TRANSFER_SECONDS, onFoot), meters: 0 };
}

const listedNeighbours = perValue((network: Network) => {
  const stationOf = (id = ""): Station | undefined =>
    network.platformsById.get(id)?.station ?? network.stationsById.get(id);
  const pairs = [
    ...network.stations.flatMap((from) => from.walks.map(({ to }) => [from, to])),
    ...rulesOf(network).all.map(({ fromStop, toStop }) => [stationOf(fromStop), stationOf(toStop)]),
  ];
  const neighbours = new Map<Station, Set<Station>>();
  for (const [a, b] of pairs) {
    if (!a || !b) continue;
    getOrInsert(neighbours, a, () => new Set()).add(b);
    getOrInsert(neighbours, b, () => new Set()).add(a);
  }
  return neighbours;
});

/** Every station that a change might lead to from this one, or from to this one; itself included. */
export function neighboursOf(station: Station, networks: readonly Network[]): Station[] {
  return unique([
    station,
    ...listedNeighbours(station.network).get(station) ?? [],
    ...neighboursOnFoot(station, networks),
  ]);
}

function neighboursOnFoot(station: Station, networks: readonly Network[]): Station[] {
  const onFoot = networks.filter((network) => joinsOnFoot(station.network, network));
  return stationsWithin(onFoot, station, LONGEST_STREET_TRANSFER_METERS).map((near) =>
    near.station
  );
}

export function joinsOnFoot(a: Network, b: Network): boolean {
  return a !== b || !a.dialect.hasCompleteTransfers;
}

function usualTransfer(from: Platform, to: Platform, walks: StreetWalks): Transfer | undefined {
  const here = from.station;
  const there = to.station;
  if (here === there) {
    const seconds = secondsWithin(from, to);
    return seconds === Infinity ? undefined : { seconds, meters: 0 };
  }
  const listed = here.walks.find((walk) => walk.to === there);
  if (listed) return { seconds: listed.seconds, meters: 0 };
  if (here.barred.includes(there) || !joinsOnFoot(here.network, there.network)) return undefined;
  const walk = walks(here, there);
  return walk && { ...walk, seconds: Math.max(SAME_STOP_SECONDS, walk.seconds) };
}

function secondsWithin(from: Platform, to: Platform): number {
  const { transferSeconds, network } = from.station;
  const { samePlatformSeconds = SAME_STOP_SECONDS, crossPlatformSeconds = 0 } = network.dialect;
  if (from === to) return transferSeconds ?? samePlatformSeconds;
  const byPathways = transferSeconds === undefined ? from.secondsTo?.get(to) : undefined;
  if (byPathways !== undefined) return Math.max(byPathways, samePlatformSeconds);
  const isForOnePlatform = transferSeconds === undefined || transferSeconds < crossPlatformSeconds;
  return isForOnePlatform ? DEFAULT_TRANSFER_SECONDS : transferSeconds;
}

function ruleFor(from: Stop, to: Stop): TransferRule | undefined {
  const { byOrigin } = rulesOf(from.platform.station.network);
  if (byOrigin.size === 0) return undefined;
  const idsOf = ({ platform }: Stop): string[] =>
    unique([platform.feedId, platform.station.feedId]);
  const targets = idsOf(to);
  const fitting = idsOf(from)
    .flatMap((stop) =>
      unique(["", from.tripId ?? ""]).flatMap((trip) => byOrigin.get(`${stop}\n${trip}`) ?? [])
    )
    .filter((rule) =>
      targets.includes(rule.toStop!) && (rule.toTrip ?? to.tripId) === to.tripId &&
      (rule.fromTrip !== undefined || (rule.fromRoute ?? from.routeId) === from.routeId) &&
      (rule.toTrip !== undefined || (rule.toRoute ?? to.routeId) === to.routeId)
    );
  // The GTFS reference ranks trips over routes. Between equals, a platform beats its station.
  const specificity = (rule: TransferRule): number =>
    sideRank(rule.fromTrip, rule.fromRoute) + sideRank(rule.toTrip, rule.toRoute) +
    Number(rule.fromStop === from.platform.feedId) + Number(rule.toStop === to.platform.feedId);
  return fitting.sort((a, b) => specificity(b) - specificity(a)).at(0);
}

function sideRank(trip: string | undefined, route: string | undefined): number {
  if (trip !== undefined) return 9;
  return route === undefined ? 0 : 3;
}
