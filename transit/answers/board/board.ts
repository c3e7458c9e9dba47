import { z } from "zod";
import { ok, type Result } from "../../../domain/result.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { getOrInsert, unique } from "../../../lib/collections.ts";
import type { Sign } from "../../city/signage.ts";
import type { Arrival } from "../../realtime/arrivals.ts";
import { closuresDuring } from "../../realtime/closures-in-force.ts";
import type { Line } from "../../timetable/network.ts";
import { linesInCity, type StationInCity, stationInCity } from "../agencies/find-in-city.ts";
import { withAmendments } from "../agencies/load-agencies.ts";
import { incidentSchema, toIncident } from "../incident.ts";
import { lineLabelsSchema } from "../line-labels.ts";
import { warnOfUnknownWork } from "../live/feed-limits.ts";
import { noticesDuring, quoted, unclearWarning } from "../live/relevant-notices.ts";
import { onDemandNotes, warnOfCaveats } from "../live/ride-caveats.ts";
import { provenanceShape } from "../provenance.ts";
import type { QuestionContext } from "../question-context.ts";
import { readAskedTime } from "../time-arguments.ts";
import { countedVehicles, vehicleSchema } from "../vehicle-words.ts";
import { type Arrivals, arrivalsAt, type BoardScope, spanOfBoard, timeShown } from "./arrivals.ts";
import { noticesClosing, obeyClosures } from "./closures-here.ts";
import { goingToward } from "./direction-filter.ts";
import { whyEmpty } from "./why-empty.ts";

const UNKNOWN_DIRECTION = 2;
const DEFAULT_LIMIT = 3;
/** Keeps the default board of a bus hub under 30,000 characters. */
const MOST_DEFAULT_ROWS = 80;
const MOST_ROWS = 500;
const MOST_INCIDENTS = 4;
/** A board for a time this close to now is the live one. */
const NOW_SECONDS = 2 * MINUTE;

const predictionSchema = z.object({
  line: z.string(),
  destination: z.string(),
  minutesAway: z.int().nullable(),
  arrivalTime: z.string().nullable(),
  arrivalStatus: z.enum(["ARRIVING", "BOARDING", "DELAYED", "SCHEDULED"])
    .describe("SCHEDULED is any wait in minutes; see tracked for whether it is live"),
  cars: z.string().nullable(),
  direction: z.string().nullable(),
  track: z.string().nullable(),
  stopId: z.string(),
  directionLabel: z.string().nullable(),
  tracked: z.boolean().describe("False for a train not yet under way, or from the timetable"),
  headsign: z.string().nullable().describe(
    "What the vehicle's sign says, where the agency gives it",
  ),
  agencyStatus: z.string().nullable().describe(
    "The agency's own word, such as Late, where it gives one",
  ),
  vehicle: vehicleSchema,
  agency: z.string(),
});

export const boardSchema = z.object({
  city: z.string(),
  station: z.string(),
  stationName: z.string(),
  stationIds: z.array(z.string()),
  predictions: z.array(predictionSchema),
  incidents: z.array(incidentSchema).describe(
    "Notices that close or skip this station, or suspend its lines",
  ),
  lineLabels: lineLabelsSchema,
  ...provenanceShape,
});

export type Board = z.infer<typeof boardSchema>;
type Prediction = z.infer<typeof predictionSchema>;

export interface BoardQuery {
  stationName: string;
  line?: string;
  direction?: string;
  limit?: number;
  at?: string;
}

export async function stationBoard(
  inCity: QuestionContext,
  query: BoardQuery,
): Promise<Result<Board>> {
  const { city, provenance, now } = inCity;
  const time = readAskedTime(inCity, query.at, "at");
  if (!time.ok) return time;
  const found = await findBoard(withAmendments(inCity, time.value), query);
  if (!found.ok) return found;
  const { context, station, platformId, isByCode, lines: asked } = found.value;
  const { agency, directory } = context;
  const stations = platformId || isByCode ? [station] : station.complex;
  const scope: BoardScope = {
    stations,
    lines: asked ?? directory.linesCallingAt(stations),
    isFiltered: asked !== undefined,
    at: Math.abs(time.value - now) > NOW_SECONDS ? time.value : undefined,
  };

  const [due, signage, read] = await Promise.all([
    arrivalsAt(context, scope),
    agency.signage(context),
    agency.notices(context),
  ]);
  const notices = read.ok ? read.value.value : [];
  const span = spanOfBoard(time.value);
  const closures = closuresDuring(notices, span, now);
  const here = obeyClosures(
    due.arrivals.filter((arrival) => isAtPlatform(arrival, platformId)),
    closures,
  );
  const linesHere = scope.lines.filter((line) =>
    !asked || directory.linesCallingAt(stations).includes(line)
  );
  const closing = unique([
    ...noticesClosing(stations, linesHere, closures, time.value),
    ...here.causes,
  ]);
  for (const notice of closing.slice(0, MOST_INCIDENTS)) {
    provenance.warn(`The agency says: ${quoted(notice)}`);
  }
  const going = query.direction?.trim()
    ? goingToward(context, signage, here.arrivals, query.direction, closing)
    : ok(here.arrivals);
  if (!going.ok) return going;
  const shown = nextFew(context, going.value, query.limit);

  const unclear = noticesDuring(unique(linesHere.flatMap(closures.unclearOn)), {
    ...span,
    to: span.from,
  }, now);
  for (const { notice } of unclear.slice(0, MOST_INCIDENTS)) {
    provenance.warn(unclearWarning(notice));
  }
  if (read.ok && closing.length > 0) provenance.use(read.value);
  if (!read.ok && read.error.kind === "unavailable") {
    provenance.lacks("notices", `Closures could not be checked. ${read.error.message}`);
  }
  if (shown.length === 0) {
    provenance.warn(whyEmpty(context, scope, query.direction, closing.length > 0));
  }
  warnOfUnknownWork(context, time.value);
  warnOfSources(context, scope, due, shown);
  warnOfRows(context, scope, shown);

  const predictions = shown.map((arrival) => toPrediction(context, arrival, signage(arrival)));
  const incidents = noticesDuring(closing, span, now).slice(0, MOST_INCIDENTS)
    .map((dated) => toIncident(provenance.zone, dated));
  const named = [
    ...predictions.map(({ line }) => line),
    ...incidents.flatMap((one) => one.linesAffected),
  ];
  return ok({
    city: city.code,
    station: station.id,
    stationName: station.name,
    stationIds: stations.map(({ id }) => id),
    predictions,
    incidents,
    lineLabels: directory.lines.labels(named),
    ...provenance.fields,
  });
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

function nextFew(
  { provenance }: QuestionContext,
  arrivals: Arrival[],
  limit: number | undefined,
): Arrival[] {
  const counts = new Map<Line, number[]>();
  const few: Arrival[] = [];
  for (const arrival of arrivals) {
    const { line, direction = UNKNOWN_DIRECTION } = arrival;
    const byDirection = getOrInsert(counts, line, () => [0, 0, 0]);
    byDirection[direction]++;
    if (byDirection[direction] <= (limit ?? DEFAULT_LIMIT)) few.push(arrival);
  }
  const most = limit === undefined ? MOST_DEFAULT_ROWS : MOST_ROWS;
  if (few.length > most) provenance.warn(`These are the first ${most}; name a line for the rest.`);
  return few.slice(0, most);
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
    provenance.warn("That time is in the past; this is what the timetable planned, not what ran.");
  }
  for (const [cause, rows] of Map.groupBy(scheduled, ({ line }) => causes.get(line))) {
    if (!cause) continue;
    const names = directory.lines.spoken(rows.map(({ line }) => line));
    const isMixed = shown.some((row) => !row.isTimetabled && causes.get(row.line) === cause);
    provenance.warn(
      `${cause} ${
        isMixed ? "Some times" : "Times"
      } for the ${names} come from the timetable, and may not be what is running.`,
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
  for (const note of onDemandNotes(directory, stations, "pickupBy", lines)) provenance.warn(note);
  if (shown.some(({ isSignedLast }) => isSignedLast)) {
    provenance.warn(
      `${agency.name} signs some trains only as the last train, with no destination; check the platform.`,
    );
  }
  const delayed = shown.filter(({ status }) => status === "DELAYED").map(({ line }) => line);
  if (delayed.length > 0) {
    provenance.warn(
      `${countedVehicles(delayed.length, delayed)} marked DELAYED may come later than shown.`,
    );
  }
}

function toPrediction(
  { agency, now }: QuestionContext,
  arrival: Arrival,
  sign: Sign,
): Prediction {
  const time = timeShown(arrival, now);
  const minutesAway = time === null
    ? null
    : arrival.minutes ?? Math.max(0, Math.floor((time - now) / MINUTE));
  return {
    line: arrival.line.id,
    destination: arrival.destinationName,
    minutesAway,
    arrivalTime: time === null ? null : arrival.station.zone.format(time),
    arrivalStatus: arrival.status ?? (minutesAway === 0 ? "ARRIVING" : "SCHEDULED"),
    cars: arrival.cars,
    direction: sign.direction,
    track: arrival.track,
    stopId: arrival.stopId,
    directionLabel: sign.label,
    tracked: arrival.tracked,
    headsign: arrival.headsign ?? null,
    agencyStatus: arrival.agencyStatus ?? null,
    vehicle: arrival.line.mode,
    agency: agency.code,
  };
}

interface FoundBoard extends StationInCity {
  lines: Line[] | undefined;
}

/** A station and a line, in one agency. Another agency's line means that agency's station of the name. */
async function findBoard(
  context: QuestionContext,
  { stationName, line }: { stationName: string; line?: string },
): Promise<Result<FoundBoard>> {
  const station = await stationInCity(context, stationName, "stationName");
  const own = station.ok ? station.value.context : context;
  const filter = own.directory.lines.matching(line);
  if (filter.ok) return station.ok ? ok({ ...station.value, lines: filter.value }) : station;
  const elsewhere = await linesInCity(context, line);
  if (!elsewhere.ok) return station.ok ? filter : station;
  const found = elsewhere.value.context.directory.findStation(stationName, "stationName");
  return found.ok ? ok({ ...found.value, ...elsewhere.value }) : found;
}
