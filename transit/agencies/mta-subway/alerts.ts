import { HOUR } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import { once } from "../../../lib/memo.ts";
import type { Directory } from "../../places/directory.ts";
import { platformNamed } from "../../realtime/find-trip.ts";
import { plainLines } from "../../realtime/notice-text.ts";
import { CLOSES_NOTHING, type Meaning, type Notice } from "../../realtime/notices.ts";
import type { Direction, Line, Station } from "../../timetable/network.ts";
import type { MercuryNotice } from "../mta/mercury.ts";
import { LineMap } from "./headlines/line-map.ts";
import { readHeadline } from "./headlines/read-headline.ts";
import { timetableLineId } from "./lines.ts";

/** A period shorter than this is one night's, or one rush hour's. */
const PART_OF_A_DAY_SECONDS = 12 * HOUR;

/** "Uptown", or the place in "Manhattan-bound". */
const BOUND =
  /\b([Uu]ptown|[Dd]owntown|(?:[Nn]orth|[Ss]outh)bound)\b|((?:[A-Z\d]\w*[ /-])*[A-Z\d]\w*)-bound\b(?! (?:platform|track|side))/g;

/** The subway's stop selectors say where on its routes a notice applies; they are no alternatives. */
export function placeSubwayNotice(
  { selectors, markedHeadline, ...notice }: MercuryNotice,
  directory: Directory,
): Notice {
  const { network } = directory;
  const lineIds = unique(
    selectors.flatMap(({ routeId, trip }) => routeId || trip?.routeId || []).map(timetableLineId),
  );
  const stopIds = selectors.flatMap(({ stopId }) => stopId || []);
  const stations = unique(stopIds.flatMap((id) => platformNamed(id, network)?.station ?? []));
  const named = lineIds.flatMap((id) => network.linesById.get(id) ?? []);
  const unnamed = stopIds.length > 0
    ? stations.flatMap((one) => directory.regularLines(one))
    : network.lines;
  const lines = unique(
    lineIds.length > 0 ? named.flatMap((line) => directory.lines.withVariants(line)) : unnamed,
  );
  // Delays travel along a line; a change at stations that the notice names stays there.
  const travels = lineIds.length > 0 &&
    (notice.effect === "delays" || notice.effect === "suspended");
  return {
    ...notice,
    lineIds,
    stationIds: unique(stopIds.map((id) => platformNamed(id, network)?.station.id ?? id)),
    lines,
    linesThroughout: stopIds.length === 0 || travels ? lines : [],
    stations,
    meaning: once(() =>
      meaningOf({ ...notice, markedHeadline }, lineIds.length > 0 ? lines : [], directory)
    ),
    scopes: once(() =>
      lines.map((line) => ({
        lines: [line],
        direction: directionIn(notice.headline, new LineMap(directory, [line]), stations),
        stations: stations.length === 0 || travels ? undefined : stations,
      }))
    ),
  };
}

/** The one way that a headline speaks of, where it speaks of one. */
function directionIn(headline: string, map: LineMap, stations: Station[]): Direction | undefined {
  if (/both directions|either direction/i.test(headline)) return undefined;
  const here = stations.filter((station) => map.stations.includes(station));
  const directions = [...headline.matchAll(BOUND)].map(([, word, place]) =>
    map.direction(word?.toLowerCase() ?? place, here)
  );
  return unique(directions).length === 1 ? directions[0] : undefined;
}

function meaningOf(
  { markedHeadline, type, effect, periods }: Omit<MercuryNotice, "selectors">,
  lines: Line[],
  directory: Directory,
): Meaning {
  if (/extra service/i.test(type)) return CLOSES_NOTHING;
  const read = readHeadline({
    lines: plainLines(markedHeadline),
    about: lines,
    isChange: effect !== "none" && effect !== "delays",
    isTimed: periods.every(({ start, end }) =>
      (end ?? Infinity) - (start ?? 0) < PART_OF_A_DAY_SECONDS
    ),
  }, directory);
  // The type alone says that the lines stop, unless the headline speaks of some part of them.
  const isWholly = effect === "suspended" && read.closures.length === 0 && lines.length > 0 &&
    !/\b(between|at|from)\b|bound\b/i.test(markedHeadline);
  return isWholly ? { closures: [{ lines }], isUnclear: false } : read;
}
