import { parseDay } from "../../domain/calendar-day.ts";
import { unique } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import type { Directory } from "../places/directory.ts";
import type { Entrance } from "../timetable/format.ts";
import { isOfType } from "../timetable/modes.ts";
import type { Line, Network, Pattern, Platform, Station } from "../timetable/network.ts";
import { NO_TIME, readTime } from "../timetable/service-time.ts";
import { tripsWithId } from "../timetable/trip-index.ts";
import { ACCESSIBILITY, type FeedNotice } from "./alerts.ts";
import { closesWholeTrips, type Closure, isSuspension, signatureOf } from "./closure.ts";
import type { EntitySelector } from "./message-types.ts";
import { given } from "./message.ts";
import { readProse } from "./notice-prose.ts";
import {
  type Barrier,
  CLOSES_NOTHING,
  type Effect,
  type Meaning,
  type Notice,
  type Scope,
} from "./notices.ts";

/** A station, and the platforms of it that a stop id means. An entrance means none. */
interface Place {
  station: Station;
  platforms: Platform[];
  entrance?: Entrance;
}

/** What one selector picks out, with all its fields holding at once. */
interface Selection {
  closure: Closure;
  place: Place | undefined;
  /** Whether it names lines, as against taking all that there are. */
  namesLines: boolean;
  /** It names only an agency that the timetable does not, which may or may not be the same one. */
  isDoubtful: boolean;
}

const placesById = perValue((network: Network) => {
  const entries = network.stations.flatMap((station): [string, Place][] => [
    [station.feedId, { station, platforms: station.platforms }],
    ...(station.entrances ?? []).map((
      entrance,
    ): [string, Place] => [entrance.id, { station, platforms: [], entrance }]),
    ...station.platforms.flatMap((platform) =>
      [platform.feedId, ...platform.boardingAreaIds ?? []].map((id): [string, Place] => [id, {
        station,
        platforms: id === platform.feedId ? [platform] : [],
      }])
    ),
  ]);
  return new Map(entries);
});

/** What an alerts feed speaks of beyond one network. */
export interface FeedReach {
  /** A route or stop that the network lacks is none of its business. */
  coversMore?: boolean;
  /** Other agencies read it too, and their ids may be the same as this one's. */
  isShared?: boolean;
}

/**
 * Puts a notice on a network. Its selectors are alternatives. Undefined when it is only about what the
 * network leaves out.
 */
export function placeNotice(
  { selectors, ...notice }: FeedNotice,
  directory: Directory,
  { coversMore = false, isShared = false }: FeedReach = {},
): Notice | undefined {
  const { network } = directory;
  const own = selectors.filter(({ agencyId }) => !isShared || !isStranger(agencyId, network));
  const selections = own.flatMap((selector) => select(selector, network) ?? []);
  const routeIds = unique(selectors.flatMap(({ routeId, trip }) => routeId || trip?.routeId || []));
  const stopIds = unique(selectors.flatMap(({ stopId }) => stopId || []));
  const unknownRoutes = coversMore ? [] : routeIds.filter((id) => !network.lineOfRoute(id));
  const unknownStops = coversMore ? [] : stopIds.filter((id) => !placesById(network).has(id));
  const namesUnknowns = unknownRoutes.length + unknownStops.length > 0;
  if (selectors.length > 0 && selections.length === 0 && !namesUnknowns) return undefined;

  const linesOf = (some: Selection[]): Line[] =>
    selectors.length === 0 ? network.lines : unique(some.flatMap(({ closure }) => closure.lines));
  const stations = unique(selections.flatMap(({ place }) => place?.station ?? []));
  const meaning = meaningOf({ ...notice, selectors }, selections, directory);
  const scopes = selectors.length === 0 ? [{ lines: network.lines }] : selections.map(
    ({ closure, place }): Scope => ({ ...closure, stations: place && [place.station] }),
  );
  const isJudged = meaning.closures.length > 0 ||
    notice.effect === "suspended" && selectors.length > 0;
  return {
    ...notice,
    effect: isJudged ? effectOf(meaning.closures) : notice.effect,
    lineIds: [
      ...unique(selections.flatMap(({ closure, namesLines }) => namesLines ? closure.lines : []))
        .map(({ id }) => id),
      ...unknownRoutes.map((id) => network.shownId(id)),
    ],
    stationIds: [...stations.map(({ id }) => id), ...unknownStops.map((id) => network.shownId(id))],
    lines: linesOf(selections),
    linesThroughout: linesOf(selections.filter(({ place }) => !place)),
    stations,
    meaning: () => meaning,
    scopes: () => scopes,
    barriers: selections.flatMap(({ place }) => place ? barrierAt(place, notice) : []),
  };
}

/** Selectors cannot tell a cut from stops that are passed, so the words are read too. */
function meaningOf(notice: FeedNotice, selections: Selection[], directory: Directory): Meaning {
  if (notice.type === ACCESSIBILITY) return CLOSES_NOTHING;
  const selected = selections.flatMap(({ closure, isDoubtful }) => isDoubtful ? [] : [closure]);
  const choices = Map.groupBy(
    selected,
    (closure) => signatureOf({ ...closure, platforms: undefined }),
  );
  const worded = readProse(
    notice,
    [...choices.values()].map(([{ platforms: _, ...choice }]) => choice),
    directory,
  );
  if (notice.effect !== "suspended") return worded;

  const isBeyondCut = ({ platforms }: Closure): boolean =>
    platforms
      ? [...platforms].some(({ station }) => !worded.cut.includes(station))
      : worded.cut.length === 0;
  const closures = withSuspensions(selected.filter(isBeyondCut));
  // A notice that selects nothing is shown to everyone, but is too vague to close anything.
  const isVague = notice.selectors.length === 0 || selected.length < selections.length;
  return {
    closures: worded.cut.length > 0 ? [...worded.closures, ...closures] : closures,
    isUnclear: isVague,
  };
}

function barrierAt(
  { station, entrance }: Place,
  { type, effect, headline }: Pick<Notice, "type" | "effect" | "headline">,
): Barrier[] {
  if (entrance && effect === "suspended") return [{ station, entrance, isShut: true }];
  const namesElevator = /\b(elevator|lift)s?\b/i.test(headline);
  const isElevatorOut = type === ACCESSIBILITY
    ? namesElevator || !/escalator/i.test(headline)
    : namesElevator && /closed|out of (service|order)|unavailable|not working/i.test(headline);
  return isElevatorOut ? [{ station, entrance, isShut: false }] : [];
}

function select(selector: EntitySelector, network: Network): Selection | undefined {
  const { agencyId, stopId, trip } = selector;
  const routeId = selector.routeId || trip?.routeId || undefined;
  const routeType = given(selector, "routeType");
  const direction = given(selector, "directionId") ?? given(trip, "directionId");
  const place = stopId ? placesById(network).get(stopId) : undefined;
  if (stopId && !place) return undefined;
  const namesNoPart = !routeId && !stopId && !trip;
  // A live feed may call its agency something else, which matters only where there are several.
  const picksAgency = agencyId !== "" && network.agencyIds.length > 1 &&
    (network.agencyIds.includes(agencyId) || namesNoPart);

  const lines = candidateLines(selector, routeId, place, network).filter((line) =>
    (!picksAgency || line.agencyId === agencyId) &&
    (routeType === undefined || isOfType(line.type, routeType))
  );
  if (lines.length === 0) return undefined;
  const startTime = readTime(trip?.startTime ?? "");
  const namesTrip = trip && (trip.tripId !== "" || startTime !== NO_TIME);
  const closure: Closure = {
    lines,
    routeId: routeId && (network.dialect.lineIds?.get(routeId) ?? routeId),
    direction: direction === 0 || direction === 1 ? direction : undefined,
    trip: namesTrip
      ? {
        id: trip.tripId || undefined,
        day: parseDay(trip.startDate),
        startTime: startTime === NO_TIME ? undefined : startTime,
      }
      : undefined,
    platforms: place && new Set(place.platforms),
  };
  const namesLines = Boolean(routeId || trip) || !place && (picksAgency || routeType !== undefined);
  const isDoubtful = namesNoPart && isStranger(agencyId, network);
  return { closure, place, namesLines, isDoubtful };
}

function isStranger(agencyId: string, { agencyIds }: Network): boolean {
  return agencyId !== "" && agencyIds.length > 0 && !agencyIds.includes(agencyId);
}

/** Selectors that close each of a line's routes, or both its directions, suspend it between them. */
function withSuspensions(closures: Closure[]): Closure[] {
  const parts = closures.filter((closure) =>
    closesWholeTrips(closure) && !closure.trip && !isSuspension(closure)
  );
  const isClosed = ({ line, routeId, direction }: Pattern): boolean =>
    parts.some((part) =>
      part.lines.includes(line) && (part.routeId ?? routeId) === routeId &&
      (part.direction ?? direction) === direction
    );
  const lines = unique(parts.flatMap((part) => part.lines))
    .filter(({ patterns }) => patterns.every(isClosed));
  const rest = closures.filter((closure) =>
    !parts.includes(closure) || closure.lines.some((line) => !lines.includes(line))
  );
  return lines.length > 0 ? [{ lines }, ...rest] : closures;
}

function candidateLines(
  { trip }: EntitySelector,
  routeId: string | undefined,
  place: Place | undefined,
  network: Network,
): readonly Line[] {
  if (routeId) return [network.lineOfRoute(routeId)].filter((line) => line !== undefined);
  if (trip) return unique(tripsWithId(network, trip.tripId).map(({ pattern }) => pattern.line));
  return place ? unique(place.station.calls.map(({ pattern }) => pattern.line)) : network.lines;
}

function effectOf(closures: readonly Closure[]): Effect {
  if (closures.some(isSuspension)) return "suspended";
  return closures.some(({ trip }) => !trip) ? "part_suspended" : "service_change";
}
