import { followedBy } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { nameKey } from "../../../domain/words/words.ts";
import { unique } from "../../../lib/collections.ts";
import { isWithin } from "../../../lib/geography.ts";
import { stationsWithin } from "../../places/spatial-index.ts";
import type { Line, Station } from "../../timetable/network.ts";
import {
  askWhich,
  linesInCity,
  type StationInCity,
  stationsInCity,
} from "../agencies/find-in-city.ts";
import { agenciesRunning } from "../agencies/for-modes.ts";
import { loadAgencies } from "../agencies/load-agencies.ts";
import type { QuestionContext } from "../question-context.ts";
import { namesPlace, placesMeant } from "./direction-filter.ts";

/** Two agencies' stops of one name are one stop when they are this close. */
const SAME_STOP_METERS = 60;

export interface BoardQuery {
  stationName: string;
  line?: string;
  direction?: string;
  limit?: number;
  at?: string;
}
export interface FoundBoard extends StationInCity {
  lines: Line[] | undefined;
}

/** The station that is meant, then other agencies' records of the same stop. */
export async function findBoards(
  context: QuestionContext,
  query: BoardQuery,
): Promise<Result<FoundBoard[]>> {
  const found = await findBoard(context, query);
  if (!found.ok) {
    const candidates = found.error.kind === "ambiguous" ? found.error.candidates : [];
    return followedBy(found.error, ...besideNotes(context, candidates.map(({ id }) => id)));
  }
  const { station, platformId, isByCode } = found.value;
  const { city, provenance } = context;
  if (city.agencies.length === 1 || platformId || isByCode) return ok([found.value]);
  if (!context.directory.network.dialect.hasCompleteTransfers) {
    return ok([found.value, ...await sameStops(context, found.value, query.line)]);
  }
  // A metro's station is a place of its own, whatever stands beside it.
  if (!query.line && !query.direction) {
    for (const note of besideNotes(context, station.complex.map(({ id }) => id))) {
      provenance.warn("question", note);
    }
  }
  return ok([found.value]);
}

function besideNotes({ city }: QuestionContext, stationIds: string[]): string[] {
  return city.agencies.flatMap(({ name, meets }) => {
    const beside = stationIds.map((id) => meets?.get(id)).find(Boolean);
    return beside ? [`For trains of ${name} there, ask for '${beside}, ${name}'.`] : [];
  });
}

/** A station and a line, in one agency. Another agency's line means that agency's station of the name. */
async function findBoard(context: QuestionContext, query: BoardQuery): Promise<Result<FoundBoard>> {
  const { stationName, line, direction } = query;
  const named = await stationsInCity(context, stationName, "stationName");
  const owners = named.ok ? unique(named.value.map((one) => one.context)) : [context];
  const filters = owners.map((own) => own.directory.lines.matching(line));
  if (filters.some((filter) => filter.ok)) {
    if (!named.ok) return named;
    const fits = named.value.flatMap((one) => {
      const filter = filters[owners.indexOf(one.context)];
      return filter.ok ? [{ ...one, lines: filter.value }] : [];
    });
    const mayBeElsewhere = direction && !line && !context.directory.byId(stationName) &&
      namesPlace(owners[0].directory, direction) && !fits.some((one) =>
        leadsToward(one, direction)
      );
    const elsewhere = mayBeElsewhere
      ? await namesakesToward(context, owners, stationName, direction)
      : [];
    return settle(elsewhere.length > 0 ? elsewhere : fits, query);
  }
  const other = await linesInCity(context, line);
  if (!other.ok) return named.ok ? other : named;
  const found = other.value.context.directory.findStations(stationName, "stationName");
  return found.ok ? settle(found.value.map((one) => ({ ...one, ...other.value })), query) : found;
}

/** Of the stations that a name fits, the one that the line and the direction leave. */
function settle(all: FoundBoard[], { stationName, direction }: BoardQuery): Result<FoundBoard> {
  const narrowed = (some: FoundBoard[], test: (one: FoundBoard) => boolean): FoundBoard[] =>
    some.some(test) ? some.filter(test) : some;
  const isOnLine = ({ station, lines, context: { directory } }: FoundBoard): boolean =>
    !lines ||
    station.complex.some((one) => directory.regularLines(one).some((line) => lines.includes(line)));
  let fits = all.some(isOnLine) ? all.filter(isOnLine) : namedOnLine(all, stationName);
  if (direction) fits = narrowed(fits, (one) => leadsToward(one, direction));
  // Two feeds' records of one stop are no doubt.
  const isOneStop = fits.every((one) =>
    one === fits[0] || one.context !== fits[0].context && isSameStop(fits[0].station, one.station)
  );
  return isOneStop ? ok(fits[0]) : askWhich(fits, stationName, "stationName");
}

/** A name that is some station's in full still means that one, though the line does not go there. */
function namedOnLine(all: FoundBoard[], text: string): FoundBoard[] {
  const [{ context, lines = [], station }] = all;
  const isCertain = all.length === 1 &&
    (context.directory.byId(text) || nameKey(station.name) === nameKey(text));
  const served = unique(
    lines.flatMap(({ patterns }) => patterns.flatMap(({ stations }) => stations)),
  );
  const onLine = isCertain ? [] : context.directory.namedAmong(text, served);
  const complexes = [...Map.groupBy(onLine, ({ complex }) => complex).values()];
  return complexes.length > 0 ? complexes.map(([station]) => ({ context, lines, station })) : all;
}

function leadsToward(
  { station, lines, context: { directory } }: FoundBoard,
  direction: string,
): boolean {
  const targets = placesMeant(directory, direction);
  return station.complex.flatMap(({ calls }) => calls).some(({ pattern, position }) =>
    (lines?.includes(pattern.line) ?? true) &&
    pattern.stations.slice(position + 1).some(({ complex }) => targets.includes(complex))
  );
}

async function namesakesToward(
  context: QuestionContext,
  tried: QuestionContext[],
  stationName: string,
  direction: string,
): Promise<FoundBoard[]> {
  const { loaded } = await loadAgencies(context, undefined, "left out");
  return loaded.filter(({ agency, directory }) =>
    tried.every((own) => own.agency !== agency) && directory.knowsAsWritten(stationName) &&
    directory.knowsAsWritten(direction)
  ).flatMap((own) => {
    const found = own.directory.findStations(stationName, "stationName");
    return found.ok ? found.value.map((one) => ({ ...one, context: own, lines: undefined })) : [];
  }).filter((one) => leadsToward(one, direction));
}

async function sameStops(
  inCity: QuestionContext,
  { context, station }: FoundBoard,
  line: string | undefined,
): Promise<FoundBoard[]> {
  const all = await agenciesRunning(
    inCity,
    undefined,
    context.agency.isLoadedLast ? "optional" : "left out",
  );
  return (all.ok ? all.value : []).filter(({ agency }) => agency !== context.agency).flatMap(
    (own) => {
      const filter = own.directory.lines.matching(line);
      const twin = station.complex.flatMap((record) =>
        stationsWithin([own.directory.network], record, SAME_STOP_METERS)
      )
        .find((near) => isSameStop(station, near.station));
      return twin && filter.ok
        ? [{ context: own, station: twin.station, lines: filter.value }]
        : [];
    },
  );
}

function isSameStop({ complex }: Station, other: Station): boolean {
  return complex.some((one) =>
    nameKey(one.name) === nameKey(other.name) && isWithin(one, other, SAME_STOP_METERS)
  );
}
