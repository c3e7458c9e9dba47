import { either, say } from "../../../domain/message.ts";
import { nameKey } from "../../../domain/words/words.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { unique } from "../../../lib/collections.ts";
import type { Signage } from "../../city/signage.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import type { Notice } from "../../realtime/notices.ts";
import type { Station } from "../../timetable/network.ts";
import { warnOfUnknownWork } from "../live/feed-limits.ts";
import { isAboutLines, noticesDuring, quoted, unclearWarning } from "../live/relevant-notices.ts";
import { onDemandNotes, warnOfCaveats, warnOfHeadways } from "../live/ride-caveats.ts";
import type { QuestionContext } from "../question-context.ts";
import { countedVehicles } from "../vehicle-words.ts";
import { type Arrivals, arrivalsAt, type BoardScope, spanOfBoard } from "./arrivals.ts";
import { noticesClosing, obeyClosures } from "./closures-here.ts";
import type { FoundBoard } from "./find-board.ts";

export const MOST_INCIDENTS = 4;
/** A board for a time this close to now is the live one. */
const NOW_SECONDS = 2 * MINUTE;

/** One agency's part of a board. */
export interface AgencyBoard {
  context: QuestionContext;
  scope: BoardScope;
  due: Arrivals;
  signage: Signage;
  /** What will stop here, soonest first. */
  arrivals: Arrival[];
  /** The notices that close something here, then the others that are about this station. */
  closing: Notice[];
  posted: Notice[];
}

export async function agencyBoard(
  { context, station, platformId, isByCode, lines: asked }: FoundBoard,
  time: number,
): Promise<AgencyBoard> {
  const { agency, directory, provenance, now } = context;
  const stations = platformId || isByCode ? [station] : station.complex;
  const scope: BoardScope = {
    stations,
    lines: asked ?? directory.linesCallingAt(stations),
    isFiltered: asked !== undefined,
    at: Math.abs(time - now) > NOW_SECONDS ? time : undefined,
  };
  const [due, signage, read] = await Promise.all([
    arrivalsAt(context, scope),
    agency.signage(context),
    agency.notices(context),
  ]);
  const notices = read.ok ? read.value.value : [];
  const closures = closuresDuring(notices, spanOfBoard(time), now);
  const here = obeyClosures(
    due.arrivals.filter((arrival) => isAtPlatform(arrival, platformId)),
    closures,
  );
  const linesHere = scope.lines.filter((line) =>
    !asked || directory.linesCallingAt(stations).includes(line)
  );
  const inEffect = (some: Notice[]): Notice[] =>
    noticesDuring(some, { from: time, to: time }, now).map(({ notice }) => notice);

  const closing = unique([...noticesClosing(stations, linesHere, closures, time), ...here.causes]);
  const unclear = inEffect(unique(linesHere.flatMap(closures.unclearOn)));
  const posted = inEffect(notices.filter((notice) => isAboutLines(notice, linesHere)))
    .filter((notice) =>
      !closing.includes(notice) && !unclear.includes(notice) &&
      stations.some((one) => namesStation(notice, one))
    );
  for (const notice of [...closing, ...posted].slice(0, MOST_INCIDENTS)) {
    provenance.warn("service", `The agency says: ${quoted(notice)}`, { noticeId: notice.id });
  }
  for (const notice of unclear.slice(0, MOST_INCIDENTS)) {
    provenance.warn("service", unclearWarning(notice));
  }
  if (read.ok && closing.length > 0) provenance.use(read.value);
  if (!read.ok && read.error.kind === "unavailable") {
    provenance.lacks("notices", say`Closures could not be checked. ${read.error}`);
  }
  warnOfUnknownWork(context, time);
  return { context, scope, due, signage, arrivals: here.arrivals, closing, posted };
}

/** In a selector of a notice that is not for whole lines, or in its headline as more than a direction. */
function namesStation(notice: Notice, station: Station): boolean {
  if (notice.stations.length > 0) {
    return notice.stations.includes(station) && notice.linesThroughout.length === 0;
  }
  const [, after] = ` ${nameKey(notice.headline)} `.split(` ${nameKey(station.name)} `);
  return after !== undefined && !after.startsWith("bound");
}

/** Where a feed names no platforms, a platform stands for the directions that it serves. */
function isAtPlatform(
  { stopId, station, direction }: Arrival,
  platformId: string | undefined,
): boolean {
  if (platformId === undefined || stopId === platformId) return true;
  if (station.platforms.some(({ id }) => id === stopId)) return false;
  return station.calls.some(({ pattern, position }) =>
    pattern.platforms[position].id === platformId &&
    pattern.direction === (direction ?? pattern.direction)
  );
}

/** Says what the rows that are shown rest on. */
export function warnOfShown({ context, scope, due }: AgencyBoard, shown: Arrival[]): void {
  warnOfSources(context, scope, due, shown);
  warnOfRows(context, scope, shown);
}

function warnOfSources(
  { agency, directory, provenance, now }: QuestionContext,
  { at }: BoardScope,
  { causes, hasFailedFeed }: Arrivals,
  shown: Arrival[],
): void {
  const scheduled = shown.filter(({ isTimetabled }) => isTimetabled);
  // With a feed down, even an empty board is only the timetable's word.
  if (scheduled.length > 0 || shown.length === 0 && (hasFailedFeed || at !== undefined)) {
    provenance.useTimetable(directory.network, at ?? now, agency.name);
  }
  if (at !== undefined && at < now) {
    provenance.warn(
      "timetable",
      "That time is in the past; this is what the timetable planned, not what ran.",
    );
  }
  const byCause = Map.groupBy(
    scheduled.filter(({ line }) => causes.has(line)),
    ({ line }) => causes.get(line)!,
  );
  const spoken = (rows: Arrival[]): string => directory.lines.spoken(rows.map(({ line }) => line));
  // On a phone, a warning for each failed feed would push the departures off the screen.
  const inAll = byCause.size > 1 &&
    `There are no live times for the ${spoken([...byCause.values()].flat())}. ` +
      "Those shown come from the timetable, and may not be what is running.";
  for (const [cause, rows] of byCause) {
    const isMixed = shown.some((row) => !row.isTimetabled && causes.get(row.line) === cause);
    const message = `${cause} ${isMixed ? "Some times" : "Times"} for the ${
      spoken(rows)
    } come from the timetable, and may not be what is running.`;
    provenance.warn(
      hasFailedFeed && agency.listing.isLive ? "source" : "timetable",
      inAll ? either(message, inAll) : message,
    );
  }
}

function warnOfRows(
  context: QuestionContext,
  { stations, lines }: BoardScope,
  shown: Arrival[],
): void {
  const { agency, directory, provenance } = context;
  for (const { call } of shown) if (call) warnOfCaveats(context, call.trip, call.position);
  warnOfHeadways(context, shown.flatMap(({ call }) => call ?? []));
  for (const note of onDemandNotes(directory, stations, "pickupBy", lines)) {
    provenance.warn("service", note);
  }
  if (shown.some(({ isSignedLast }) => isSignedLast)) {
    provenance.warn(
      "service",
      `${agency.name} signs some trains only as the last train, with no destination; check the platform.`,
    );
  }
  const delayed = shown.filter(({ status }) => status === "DELAYED").map(({ line }) => line);
  if (delayed.length > 0) {
    provenance.warn(
      "service",
      say`${countedVehicles(delayed.length, delayed)} marked ${
        either("DELAYED", "as delayed")
      } may come later than shown.`,
    );
  }
}
