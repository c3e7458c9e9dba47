import { z } from "zod";
import { HOUR, MINUTE } from "../domain/clock.ts";
import { unique } from "../domain/collections.ts";
import { ok, type Result } from "../domain/result.ts";
import { counted } from "../domain/wording.ts";
import type { Scene } from "./city.ts";
import { goingToward, type SignedArrival } from "./direction-filter.ts";
import { lineLabelsSchema } from "./line-directory.ts";
import { type Arrival, GRACE_SECONDS, isStillToCome } from "./live-trips.ts";
import { provenanceShape } from "./provenance.ts";
import type { Line, Station } from "./timetable/network.ts";
import { departuresFrom, nextDeparture } from "./timetable/runs.ts";

const TIMETABLE_AHEAD_SECONDS = 2 * HOUR;
const DEFAULT_LIMIT = 3;
/** Keeps the default board of a bus hub under 30,000 characters. */
const MOST_DEFAULT_ROWS = 90;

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
});

export const boardSchema = z.object({
  city: z.string(),
  station: z.string(),
  stationName: z.string(),
  stationIds: z.array(z.string()),
  predictions: z.array(predictionSchema),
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
}

export async function stationBoard(scene: Scene, query: BoardQuery): Promise<Result<Board>> {
  const { city, directory, provenance } = scene;
  const found = directory.findStation(query.stationName, "stationName");
  if (!found.ok) return found;
  const filter = directory.lines.matching(query.line);
  if (!filter.ok) return filter;
  const { station, platformId } = found.value;
  const stations = platformId ? [station] : station.complex;

  const [arrivals, signage] = await Promise.all([
    arrivalsAt(scene, stations, filter.value),
    city.signage(scene),
  ]);
  const here = arrivals.filter((arrival) => isAtPlatform(scene, arrival, platformId))
    .map((arrival): SignedArrival => ({ arrival, sign: signage(arrival) }));
  const going = query.direction?.trim() ? goingToward(scene, here, query.direction) : ok(here);
  if (!going.ok) return going;
  const shown = nextFew(going.value, query.limit);

  if (shown.length === 0) provenance.warn(whyEmpty(scene, stations, filter.value, query.direction));
  for (const { arrival } of shown) if (arrival.caveat) provenance.warn(arrival.caveat);
  const delayed = shown.filter(({ arrival }) => arrival.status === "DELAYED").length;
  if (delayed > 0) {
    provenance.warn(`${counted(delayed, "train")} marked DELAYED may come later than shown.`);
  }
  const predictions = shown.map((row) => toPrediction(scene, row));
  return ok({
    city: city.code,
    station: station.id,
    stationName: station.name,
    stationIds: stations.map(({ id }) => id),
    predictions,
    lineLabels: directory.lines.labels(predictions.map(({ line }) => line)),
    ...provenance.fields,
  });
}

/** Live where a feed can be had, the timetable's for the other lines; soonest first. */
async function arrivalsAt(scene: Scene, stations: Station[], filter?: Line[]): Promise<Arrival[]> {
  const { city, directory, provenance, now } = scene;
  const lines = filter ?? directory.linesCallingAt(stations);
  const arrivals: Arrival[] = [];
  const standIn = (without: readonly Line[], cause: string): void => {
    const scheduled = timetableArrivals(scene, stations, without);
    arrivals.push(...scheduled);
    if (scheduled.length === 0) return;
    provenance.useTimetable(directory.network, now);
    const names = directory.lines.spoken(scheduled.map(({ line }) => line));
    provenance.warn(
      `${cause} Times for ${names} come from the timetable, and may not be what is running.`,
    );
  };

  const failures = new Map<string, Line[]>();
  for (const coverage of await city.arrivals(scene, lines, filter === undefined)) {
    const own = coverage.lines.filter((line) => lines.includes(line));
    if (!coverage.feed.ok) {
      if (own.length > 0) failures.set(coverage.feed.error.message, own);
      continue;
    }
    const boards = coverage.feed.value.value;
    const live = stations.flatMap((station) => boards.at(station))
      .filter((arrival) =>
        isStillToCome(arrival, now) && (!filter || filter.includes(arrival.line))
      );
    if (own.length + live.length > 0) provenance.use(coverage.feed.value);
    arrivals.push(...live);
    for (const omission of stations.flatMap((at) => boards.omissionsAt?.(at) ?? [])) {
      provenance.warn(omission);
    }
    const unreported = boards.unreported.filter((line) => own.includes(line));
    if (unreported.length > 0) standIn(unreported, "The live feed does not report every line.");
  }
  for (const [cause, without] of failures) {
    const before = arrivals.length;
    standIn(without, cause);
    // With nothing else to go on, even an empty board is the timetable's word and not the feed's.
    if (arrivals.length === 0) provenance.useTimetable(directory.network, now);
    if (arrivals.length === before) {
      provenance.warn(
        `${cause} The timetable has no ${directory.lines.spoken(without)} trains here soon.`,
      );
    }
  }
  return arrivals.sort((a, b) =>
    (timeShown(a, now) ?? Infinity) - (timeShown(b, now) ?? Infinity) || 0
  );
}

function timetableArrivals(
  { directory, now }: Scene,
  stations: Station[],
  lines: readonly Line[],
): Arrival[] {
  const span = { from: now, to: now + TIMETABLE_AHEAD_SECONDS };
  return stations.flatMap((station) =>
    departuresFrom(directory.network, station, lines, span).map((
      { run: { pattern }, position, time },
    ) => ({
      line: pattern.line,
      station,
      stopId: pattern.platforms[position].id,
      direction: pattern.direction,
      time,
      destination: pattern.stations.at(-1),
      destinationName: pattern.stations.at(-1)!.name,
      tracked: false,
      cars: null,
      track: null,
    }))
  );
}

/** A train that arrived a while ago and has not left is known by its departure. */
function timeShown({ time, departure }: Arrival, now: number): number | null {
  return time !== null && time < now - GRACE_SECONDS ? departure ?? time : time;
}

/** Where a feed names no platforms, a platform stands for the directions that it serves. */
function isAtPlatform(
  { directory }: Scene,
  arrival: Arrival,
  platformId: string | undefined,
): boolean {
  if (platformId === undefined || arrival.stopId === platformId) return true;
  if (directory.network.platformsById.has(arrival.stopId)) return false;
  return arrival.station.calls.some(({ pattern, position }) =>
    pattern.platforms[position].id === platformId &&
    pattern.direction === (arrival.direction ?? pattern.direction)
  );
}

function nextFew(rows: SignedArrival[], limit: number | undefined): SignedArrival[] {
  const counts = new Map<string, number>();
  const few = rows.filter(({ arrival }) => {
    const key = `${arrival.line.id} ${arrival.direction}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count <= (limit ?? DEFAULT_LIMIT);
  });
  return limit === undefined ? few.slice(0, MOST_DEFAULT_ROWS) : few;
}

function whyEmpty(scene: Scene, stations: Station[], filter?: Line[], direction?: string): string {
  const { directory: { network, lines }, directory, now } = scene;
  const calling = directory.linesCallingAt(stations);
  const wanted = calling.filter((line) => !filter || filter.includes(line));
  if (wanted.length === 0 && filter) {
    const regular = unique(stations.flatMap((station) => directory.regularLines(station)));
    return `The ${lines.spoken(filter)} does not normally stop at ${stations[0].name}, ` +
      `which is served by ${lines.spoken(regular)}.`;
  }
  const none = `No ${filter ? `${lines.spoken(filter)} ` : ""}trains are listed at ${
    stations[0].name
  }`;
  if (direction) return `${none} for the direction '${direction}'. Check get_incidents.`;
  const next = nextDeparture(network, stations, wanted, now);
  if (!next) return `${none}, and the timetable has none in the coming week.`;
  const { line, stations: calls } = next.run.pattern;
  const train = `the ${lines.nameOf(line)} to ${calls.at(-1)!.name}`;
  return `${none}. The timetable's next is ${train} at ${network.zone.format(next.time)}; ` +
    "check get_incidents before counting on it.";
}

function toPrediction({ directory, now }: Scene, { arrival, sign }: SignedArrival): Prediction {
  const time = timeShown(arrival, now);
  const minutesAway = time === null
    ? null
    : arrival.minutes ?? Math.max(0, Math.floor((time - now) / MINUTE));
  return {
    line: arrival.line.id,
    destination: arrival.destinationName,
    minutesAway,
    arrivalTime: time === null ? null : directory.network.zone.format(time),
    arrivalStatus: arrival.status ?? (minutesAway === 0 ? "ARRIVING" : "SCHEDULED"),
    cars: arrival.cars,
    direction: sign.direction,
    track: arrival.track,
    stopId: arrival.stopId,
    directionLabel: sign.label,
    tracked: arrival.tracked,
  };
}
