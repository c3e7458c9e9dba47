import { invalid, notFound } from "../../../domain/errors.ts";
import {
  argumentWords,
  either,
  forModel,
  say,
  sentences,
  withId,
} from "../../../domain/message.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { unique } from "../../../lib/collections.ts";
import { metersBetween, nearestFirst, type Point } from "../../../lib/geography.ts";
import { distance } from "../../../lib/wording.ts";
import { stationsWithin } from "../../places/spatial-index.ts";
import { listedWalksFrom, listedWalksInto } from "../../routing/between-stations.ts";
import { atStations, type EndWalk } from "../../routing/journey.ts";
import { joinsOnFoot } from "../../routing/transfers.ts";
import { type Reach, usualReach, type Walk, type Walker } from "../../streets/walker.ts";
import type { Mode } from "../../timetable/modes.ts";
import type { Station } from "../../timetable/network.ts";
import { ONE_PLACE_METERS } from "../agencies/find-in-city.ts";
import { agenciesRunning, howToCover, isServedBy } from "../agencies/for-modes.ts";
import type { QuestionContext } from "../question-context.ts";
import { walkerFor } from "../walks.ts";
import type { OnVehicle } from "./aboard.ts";
import { linksTo, stationsAtTerminals } from "./airports.ts";
import { type NamedEnd, nameEnd, onAgencyOf, onePlaceNamed } from "./named-end.ts";

const DEFAULT_WALK_METERS = 1000;
/** Unless the rider sets a limit, a landmark is walked to from its usual station up to this far. */
const LANDMARK_WALK_METERS = 2000;

export interface EndsQuery {
  from?: string;
  to: string;
  via?: string;
  modes?: Mode[];
  maxWalkMeters?: number;
  stepFree?: boolean;

  /** Whether a closure lets a named station be walked from or to, with any agency ridden. */
  isRoundClosure?: boolean;
}

export interface End extends NamedEnd {
  /** The records that are the place itself, and need no walk. */
  stations: Station[];
  /** To every station that a journey may use at this end. */
  walks: EndWalk[];
}

export interface Ends {
  /** One for each agency that is planned over. */
  contexts: QuestionContext[];
  from: End;
  to: End;
  via: Station[] | undefined;
  reach: Reach;
  /** Undefined within one system, where no walk is worked out. */
  walker: Walker | undefined;

  /** Between two stations of an agency whose own transfers are complete: no other walks are taken. */
  isWithinOneSystem: boolean;
  /** The walk all the way, if that may be taken. */
  onFoot: Walk | undefined;
}

export async function readEnds(
  context: QuestionContext,
  query: EndsQuery,
  aboard?: OnVehicle,
): Promise<Result<Ends>> {
  const { modes } = query;
  const [start, finish] = [
    aboard ? ok(aboard.end) : await nameEnd(context, query.from!, "from", modes),
    await nameEnd(context, query.to, "to", modes),
  ];
  const from = aboard ? start : onAgencyOf(finish, query.from!, start);
  if (!from.ok) return from;
  const to = onAgencyOf(start, query.to, finish);
  if (!to.ok) return to;
  const via = query.via?.trim() ? await onePlaceNamed(context, query.via, "via", modes) : ok([]);
  if (!via.ok) return via;
  const complexesOf = ({ found }: NamedEnd): Station[][] =>
    found.map(({ station }) => station.complex);
  if (
    !aboard && complexesOf(from.value).some((complex) => complexesOf(to.value).includes(complex))
  ) {
    return invalid(
      sentences(
        `'${query.from}' and '${query.to}' are the same station, ${from.value.name}.`,
        forModel("For the walk between its platforms, use get_station_transfers."),
      ),
    );
  }

  const named = [...from.value.found, ...to.value.found, ...via.value];
  const staysWithFirst = !modes && !query.isRoundClosure &&
    context.directory.network.dialect.hasCompleteTransfers && from.value.found.length > 0 &&
    to.value.found.length > 0 &&
    named.every((one) => one.context.agency === context.city.agencies[0]);
  const [running, walker] = staysWithFirst
    ? [ok([context]), undefined]
    : await Promise.all([agenciesRunning(context, modes), walkerFor(context, query.stepFree)]);
  if (!running.ok) return running;
  const ridden = aboard?.run.context;
  if (ridden && running.value.every(({ agency }) => agency !== ridden.agency)) {
    running.value.push(ridden);
  }
  const airports = [from.value.airport ?? [], to.value.airport ?? []].flat();
  // A timetable may have been renewed since the names were found in it.
  const contexts = running.value.map((own) =>
    named.find((one) => one.context.agency === own.agency)?.context ?? own
  ).concat(await linksTo(context, airports, running.value));
  const [{ directory: { network } }] = contexts;
  const isWithinOneSystem = contexts.length === 1 && !query.isRoundClosure &&
    network.dialect.hasCompleteTransfers === true &&
    [from.value, to.value].every(({ found }) =>
      found.length > 0 && found[0].station.network === network
    );

  const origin = aboard
    ? { ...from.value, stations: [], walks: atStations([from.value.found[0].station]) }
    : withWalks(
      from.value,
      contexts,
      query,
      isWithinOneSystem ? undefined : walker,
      listedWalksFrom,
    );
  const destination = withWalks(
    to.value,
    contexts,
    query,
    isWithinOneSystem ? undefined : walker,
    listedWalksInto,
  );
  const reach = reachOf(query, DEFAULT_WALK_METERS);
  const mayWalk = !aboard && via.value.length === 0 && !isWithinOneSystem && airports.length === 0;
  const onFoot = mayWalk
    ? walker?.walksTo(spotOf(origin), [spotOf(destination)], reach)[0]
    : undefined;
  const stranded = [origin, destination].find(({ walks }) => walks.length === 0);
  if (stranded && !onFoot) return notCovered(contexts, stranded, query);
  const endStations = [...origin.stations, ...destination.stations];
  const viaStations = via.value.flatMap(({ station }) => station.complex);
  if (viaStations.some((station) => endStations.includes(station))) {
    return invalid(
      say`${argumentWords("via")} '${query
        .via!}' is an end of the journey. Leave it out, or name a station on the way.`,
    );
  }
  if (
    viaStations.some((station) =>
      !contexts.some(({ directory }) => directory.network === station.network)
    )
  ) {
    return invalid(
      say`${argumentWords("via")} '${query.via!}' is not served by the ${
        either("modes", "vehicles")
      } asked for.`,
    );
  }
  return ok({
    contexts,
    from: origin,
    to: destination,
    via: viaStations.length > 0 ? viaStations : undefined,
    reach,
    walker: isWithinOneSystem ? undefined : walker,
    isWithinOneSystem,
    onFoot,
  });
}

/** In a leg, a landmark is a point of its own and not its station. */
export function spotOf(end: NamedEnd): Station | Point & { id: string; name: string } {
  return end.found.at(0)?.station ??
    { id: `${end.lat},${end.lon}`, name: end.name, lat: end.lat, lon: end.lon };
}

function reachOf({ maxWalkMeters }: EndsQuery, usual: number): Reach {
  return maxWalkMeters === undefined
    ? usualReach(usual)
    : { street: maxWalkMeters, straight: maxWalkMeters };
}

/** With no `walker`, the end is its stations alone. */
function withWalks(
  end: NamedEnd,
  contexts: readonly QuestionContext[],
  query: EndsQuery,
  walker: Walker | undefined,
  listedWalks: (stations: readonly Station[]) => EndWalk[],
): End {
  const networks = contexts.map(({ directory }) => directory.network);
  const isPlanned = ({ network }: Station): boolean => networks.includes(network);
  const stations = end.airport
    ? stationsAtTerminals(end.airport, networks)
    : stationsAt(end, contexts, !walker).filter(isPlanned);
  // An airport with several terminals has no one point to walk from.
  const isLinked = end.airport &&
    stations.some(({ network }) => network.dialect.isEstimate || end.airport!.terminals.length > 1);
  if (!walker || isLinked) return { ...end, stations, walks: atStations(stations) };
  const own = end.found.at(0)?.station;
  const walkable = networks.filter((network) =>
    !own || query.isRoundClosure || joinsOnFoot(own.network, network)
  );
  const usual = end.usualStations.filter(isPlanned);
  const listed = own && isPlanned(own) ? listedWalks(own.complex) : [];
  const walked = (among: Station[], reach: Reach): EndWalk[] => {
    const wanted = among.filter((station) =>
      !stations.includes(station) && !listed.some((walk) => walk.station === station) &&
      isServedBy(station, query.modes)
    );
    return walker.walksTo(spotOf(end), wanted, reach).flatMap((walk, at) =>
      walk ? [{ ...walk, station: wanted[at] }] : []
    );
  };
  const reach = reachOf(query, DEFAULT_WALK_METERS);
  const near = walked(
    stationsWithin(walkable, end, walker.map ? reach.street : reach.straight).map(({ station }) =>
      station
    ),
    reach,
  );
  const further = usual.filter((station) => !near.some((walk) => walk.station === station));
  const walks = [
    ...atStations(stations),
    ...listed,
    ...near,
    ...walked(further, reachOf(query, LANDMARK_WALK_METERS)),
  ];
  if (walks.length > 0 || usual.length === 0) return { ...end, stations, walks };
  contexts[0].provenance.warn(
    "question",
    `${end.name} is about ${roughly(end, usual[0])} m from ${usual[0].name} in a straight line; ` +
      "the times do not include that.",
  );
  return { ...end, stations: usual, walks: atStations(usual) };
}

/** Another agency's station of the same name, at the same place, is meant just as much. */
function stationsAt(
  end: NamedEnd,
  contexts: readonly QuestionContext[],
  isWithinOneSystem: boolean,
): Station[] {
  const others = isWithinOneSystem || end.found.length === 0
    ? []
    : contexts.flatMap(({ agency, directory }) => {
      const isOwn = end.found.some(({ context }) => context.agency === agency);
      const namesake =
        isOwn || stationsWithin([directory.network], end, ONE_PLACE_METERS).length === 0
          ? undefined
          : directory.named(end.text);
      return namesake && metersBetween(end, namesake) <= ONE_PLACE_METERS ? [namesake] : [];
    });
  return unique(
    [...end.found.map(({ station }) => station), ...others].flatMap(({ complex }) => complex),
  );
}

function notCovered(
  contexts: readonly QuestionContext[],
  end: End,
  query: EndsQuery,
): Result<never> {
  const stations = contexts.flatMap(({ directory }) => directory.network.stations)
    .filter((station) => isServedBy(station, query.modes));
  const [{ place, meters }] = nearestFirst(end, stations);
  const which = query.modes ? either(" for those modes", " for those vehicles") : "";
  return notFound(sentences(
    say`${end.name} is not covered: no agency that is loaded${which} has a stop within ${
      query.maxWalkMeters ?? DEFAULT_WALK_METERS
    } m.`,
    say`The nearest is ${withId(place.name, place.id)}, ${
      distance(meters)
    } away; plan from there, or ${either("raise maxWalkMeters", "allow a longer walk")}.`,
    howToCover(contexts[0]),
  ));
}

function roughly(a: Point, b: Point): number {
  return Math.round(metersBetween(a, b) / 100) * 100;
}
