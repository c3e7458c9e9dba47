import { unique } from "../../lib/collections.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Lane } from "./service-query.ts";
import type { FoundStation } from "../../transit/places/directory.ts";
import type { Arrival } from "../../transit/realtime/arrivals.ts";
import { allowsBoarding, type Line, type Station } from "../../transit/timetable/network.ts";
import { goingToward } from "../../transit/answers/board/direction-filter.ts";
import type { QuestionContext } from "../../transit/answers/question-context.ts";

export interface ScopeQuery {
  line?: string;
  station?: string;
  direction?: string;
}

/** Where a question looks. A lane's line is an index into `lines`, and its station one of the network's. */
export interface Scope {
  /** An express counts with its line, so none is listed. */
  lines: Line[];
  station: Station | undefined;
  stations: readonly Station[];
  /** Where the question is about only some directions. */
  lanes: Lane[] | undefined;
}

export async function readScope(
  context: QuestionContext,
  query: ScopeQuery,
): Promise<Result<Scope>> {
  const { directory } = context;
  const named = directory.lines.matching(query.line);
  if (!named.ok) return named;
  const found = query.station?.trim()
    ? findOnLines(context, query.station, named.value)
    : ok(undefined);
  if (!found.ok) return found;
  const { station, platformId, isByCode } = found.value ?? {};
  const here = station && (platformId || isByCode ? [station] : station.complex);
  const calling = here && directory.linesCallingAt(here);
  const lines = unique(
    (named.value ?? directory.lines.inService.filter((line) => calling?.includes(line) ?? true))
      .map((line) => directory.lines.base(line)),
  );
  const scope = { lines, station, stations: here ?? directory.network.stations, lanes: undefined };
  const direction = query.direction?.trim();
  if (!direction && !platformId) return ok(scope);
  if (!named.value && !station) return invalid("direction needs a line or a station as well.");

  const listed = timetabledCalls(context, scope)
    .filter(({ stopId }) => !platformId || stopId === platformId);
  const going = direction
    ? goingToward(context, await context.agency.signage(context), listed, direction, [])
    : ok(listed);
  if (!going.ok) return going;
  const lanes = lines.flatMap((line, index) => {
    const own = going.value.filter((call) => directory.lines.base(call.line) === line);
    // A line that was only diverted here went the way that the platform's own lines do.
    const isDiverted = calling && !calling.some((other) => directory.lines.base(other) === line);
    const calls = isDiverted ? going.value : own;
    const ways = unique(calls.map((call) => call.direction!));
    // "Toward the centre" is one direction on one side of it, and the other beyond.
    const places = ways.length === 1 && !station
      ? scope.stations.map((each) => ({ station: each, direction: ways[0] }))
      : calls;
    return places.map((at) => ({
      line: index,
      direction: at.direction!,
      station: at.station.index,
    }));
  });
  const used = unique(lanes.map(({ line }) => line));
  if (used.length === 0) return invalid(`Nothing that was asked about leaves '${query.station}'.`);
  return ok({
    ...scope,
    lines: used.map((index) => lines[index]),
    lanes: lanes.map((lane) => ({ ...lane, line: used.indexOf(lane.line) })),
  });
}

/** Of several namesakes, the line tells which is meant. */
function findOnLines(
  { directory }: QuestionContext,
  text: string,
  lines: readonly Line[] | undefined,
): Result<FoundStation> {
  const all = directory.findStations(text, "station");
  if (!all.ok) return all;
  const onLines = all.value.filter(({ station }) =>
    station.complex.some((record) => directory.regularLines(record).some((l) => lines?.includes(l)))
  );
  return onLines.length === 1 ? ok(onLines[0]) : directory.findStation(text, "station");
}

/** Each way that a vehicle can be boarded: of the lines asked about, or of any at a named station. */
function timetabledCalls({ directory }: QuestionContext, scope: Scope): Arrival[] {
  const calls = scope.stations.flatMap((station) =>
    station.calls.filter(({ pattern, position }) => allowsBoarding(pattern, position))
      .map(({ pattern, position }): Arrival => ({
        line: pattern.line,
        station,
        stopId: pattern.platforms[position].id,
        direction: pattern.direction,
        time: null,
        destination: pattern.stations.at(-1),
        destinationName: pattern.stations.at(-1)!.name,
        tracked: false,
        cars: null,
        track: null,
      }))
  );
  const own = calls.filter(({ line }) => scope.lines.includes(directory.lines.base(line)));
  return own.length > 0 ? own : calls;
}
