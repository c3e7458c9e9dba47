import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { unique } from "../../lib/collections.ts";
import { goingToward } from "../../transit/answers/board/direction-filter.ts";
import type { QuestionContext } from "../../transit/answers/question-context.ts";
import type { FoundStation } from "../../transit/places/directory.ts";
import type { Arrival } from "../../transit/realtime/arrivals.ts";
import { allowsBoarding, type Line, type Station } from "../../transit/timetable/network.ts";
import { routeIdsOf } from "../history-context.ts";

export interface ScopeQuery {
  line?: string;
  station?: string;
  direction?: string;
}

/** A line that is asked about. An express counts with its line. Ids are the feed's. */
export interface ScopeLine {
  id: string;
  /** Undefined for one that has left the timetable since. */
  line: Line | undefined;
  routeIds: string[];
  /** Where only this direction is asked about, all along the line. */
  direction?: number;
  /** Where only some stations, or some directions at each, are asked about. */
  isAsked?(direction: number, stationId: string): boolean;
}

/** Where a question looks. */
export interface Scope {
  lines: ScopeLine[];
  station: Station | undefined;
  /** No line or station is named. */
  isWholeNetwork?: boolean;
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
  const whole = (line: Line): ScopeLine => ({
    id: line.feedId,
    line,
    routeIds: routeIdsOf(context, line),
  });
  const direction = query.direction?.trim();
  if (!direction && !platformId) {
    const isAsked: ScopeLine["isAsked"] = here &&
      ((_, id) => here.some(({ feedId }) => feedId === id));
    return ok({
      station,
      isWholeNetwork: !named.value && !station,
      lines: lines.map((line) => ({ ...whole(line), isAsked })),
    });
  }
  if (!named.value && !station) return invalid("direction needs a line or a station as well.");

  const listed = timetabledCalls(context, lines, here ?? directory.network.stations)
    .filter(({ stopId }) => !platformId || stopId === platformId);
  const going = direction
    ? goingToward(context, await context.agency.signage(context), listed, direction, [])
    : ok(listed);
  if (!going.ok) return going;
  const asked = lines.flatMap((line): ScopeLine[] => {
    const own = going.value.filter((call) => directory.lines.base(call.line) === line);
    // A line that was only diverted here went the way that the platform's own lines do.
    const isDiverted = calling && !calling.some((other) => directory.lines.base(other) === line);
    const calls = isDiverted ? going.value : own;
    const directions = unique(calls.map((call) => call.direction!));
    if (directions.length === 0) return [];
    // "Toward the centre" is one direction on one side of it, and the other beyond.
    if (directions.length === 1 && !station) return [{ ...whole(line), direction: directions[0] }];
    const stops = new Set(calls.map((call) => `${call.direction} ${call.station.feedId}`));
    return [{ ...whole(line), isAsked: (way, stationId) => stops.has(`${way} ${stationId}`) }];
  });
  if (asked.length === 0) return invalid(`Nothing that was asked about leaves '${query.station}'.`);
  return ok({ lines: asked, station });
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
function timetabledCalls(
  { directory }: QuestionContext,
  lines: readonly Line[],
  stations: readonly Station[],
): Arrival[] {
  const calls = stations.flatMap((station) =>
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
  const own = calls.filter(({ line }) => lines.includes(directory.lines.base(line)));
  return own.length > 0 ? own : calls;
}
