import { z } from "zod";
import { type CalendarDay, WEEKDAY_NAMES, weekdayOf } from "../../domain/calendar-day.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { TimeSpan } from "../../domain/time-span.ts";
import { warningsSchema } from "../../domain/warning.ts";
import { HOUR } from "../../lib/clock.ts";
import { byWeight, runsSameWay, unique } from "../../lib/collections.ts";
import { metersBetween } from "../../lib/geography.ts";
import { percentile, toMinutes } from "../../lib/statistics.ts";
import { listed } from "../../lib/wording.ts";
import { type DatedTrip, departuresByStation, tripsDuring } from "../timetable/dated-trips.ts";
import type { Line, Network, Pattern, Station } from "../timetable/network.ts";
import { lineInCity } from "./agencies/find-in-city.ts";
import { calendarWarnings } from "./provenance.ts";
import type { QuestionContext } from "./question-context.ts";

const WEDNESDAY = 2;
const SATURDAY = 5;
const DAY_PARTS = [
  { period: "weekday rush", weekday: WEDNESDAY, from: 7, to: 9.5 },
  { period: "midday", weekday: WEDNESDAY, from: 11, to: 14 },
  { period: "evening", weekday: WEDNESDAY, from: 20, to: 22 },
  { period: "late night", weekday: WEDNESDAY, from: 2, to: 4 },
  { period: "weekend", weekday: SATURDAY, from: 11, to: 17 },
];
/** A line that is still running at this hour runs all night. */
const NIGHT_ENDS_SECONDS = 4 * HOUR;
/** Ends that fewer of a period's trips use than this are not its terminals. */
const TERMINAL_SHARE = 0.15;
/** A stopping service on the same tracks is at most this much longer than the straight line. */
const SAME_TRACK_DETOUR = 1.35;

const serviceSchema = z.object({
  period: z.string(),
  hours: z.string().describe("The day and hours measured"),
  runs: z.boolean(),
  headwayMinutes: z.number().nullable().describe(
    "Between trains where the line is busiest; branches see fewer",
  ),
  terminals: z.array(z.string()),
  expressSections: z.array(z.string()).describe(
    "Stretches where it passes stations without stopping",
  ),
});

export const routeInfoSchema = z.object({
  city: z.string(),
  routeId: z.string(),
  shortName: z.string(),
  longName: z.string(),
  description: z.string(),
  color: z.string().nullable(),
  terminals: z.array(z.string()),
  branches: z.array(z.object({ name: z.string(), stations: z.array(z.string()) })),
  service: z.array(serviceSchema),
  warnings: warningsSchema,
});

export type RouteInfo = z.infer<typeof routeInfoSchema>;
type DayPartService = z.infer<typeof serviceSchema>;

export async function routeInfo(
  inCity: QuestionContext,
  routeId: string,
): Promise<Result<RouteInfo>> {
  const found = await lineInCity(inCity, routeId);
  if (!found.ok) return found;
  const { line, context: { city, agency, directory, now } } = found.value;
  const { network } = directory;
  const { branches, stations } = directory.shape(line);
  const today = network.zone.dayOf(now);
  const service = DAY_PARTS.map((part) => serviceIn(network, line, stations, today, part));
  const [starts, ends] = [0, -1].map((end) =>
    unique(branches.map((branch) => branch.at(end)!.name))
  );
  const idle = service.filter(({ runs }) => !runs).map(({ period, hours }) =>
    `${period} (${hours})`
  );
  const loopStart = startOfLoop(line);
  const isLoop = loopStart !== undefined;
  const course = isLoop
    ? `in a loop from ${loopStart.name}`
    : `between ${listed(starts, "or")} and ${listed(ends, "or")}`;
  const description = [
    `The ${directory.lines.nameOf(line)} runs ${course},`,
    `with ${stations.length} stations.`,
    ...idle.length > 0 ? [`No trips run in these periods: ${listed(idle)}.`] : [],
    ...lastTrips(line, today),
  ].join(" ");
  return ok({
    city: city.code,
    routeId: line.id,
    shortName: directory.lines.nameOf(line),
    longName: line.longName || line.shortName,
    description,
    color: line.color,
    terminals: isLoop ? [loopStart.name] : unique([...starts, ...ends]),
    branches: branches.map((branch) => ({
      name: isLoop ? `Loop from ${loopStart.name}` : `${branch[0].name} to ${branch.at(-1)!.name}`,
      stations: branch.map(({ name }) => name),
    })),
    service,
    warnings: calendarWarnings(network, now, agency.name),
  });
}

/** A loop's short workings, to and from its depot, do not make it a line with two ends. */
function startOfLoop({ patterns }: Line): Station | undefined {
  const ends = byWeight(patterns.map(({ stations, trips }): [Station | undefined, number] => [
    stations[0].complex === stations.at(-1)!.complex ? stations[0].complex[0] : undefined,
    trips.start.length,
  ]));
  return ends[0][0];
}

/** A line that stops for the night may still run well past midnight. */
function lastTrips({ network, patterns }: Line, today: CalendarDay): string[] {
  const nights = [WEDNESDAY, SATURDAY].flatMap((weekday) => {
    const midnight = network.zone.serviceDayStart(ordinaryDay(network, today, weekday) + 1);
    const night = { from: midnight, to: midnight + NIGHT_ENDS_SECONDS };
    const runs = tripsDuring(network, patterns, night);
    const end = runs.reduce(
      (latest, { start, timing }) => Math.max(latest, start + timing.at(-1)!),
      0,
    );
    if (runs.length === 0 || end >= night.to) return [];
    return [`${network.zone.format(end).slice(11, 16)} on ${WEEKDAY_NAMES[weekday]} night`];
  });
  return nights.length > 0 ? [`It runs past midnight, until ${listed(nights)}.`] : [];
}

function ordinaryDay({ calendar }: Network, today: CalendarDay, weekday: number): CalendarDay {
  return calendar.ordinaryDayLike(today + (weekday - weekdayOf(today) + 7) % 7);
}

function serviceIn(
  network: Network,
  line: Line,
  order: Station[],
  today: CalendarDay,
  { period, weekday, from, to }: typeof DAY_PARTS[number],
): DayPartService {
  const day = ordinaryDay(network, today, weekday);
  const dayStart = network.zone.serviceDayStart(day);
  const span = { from: dayStart + from * HOUR, to: dayStart + to * HOUR };
  // A trip belongs to the period that its middle falls in.
  const underWay = tripsDuring(network, line.patterns, span);
  const runs = underWay.filter(({ start, timing }) => {
    const middle = start + timing.at(-1)! / 2;
    return middle >= span.from && middle < span.to;
  });
  const patterns = byWeight(runs.map((datedTrip): [Pattern, number] => [datedTrip.pattern, 1]));
  const terminals = byWeight(
    runs.flatMap(({ pattern }) =>
      [0, -1].map((end): [string, number] => [pattern.stations.at(end)!.name, 1])
    ),
  ).filter(([, trips]) => trips >= TERMINAL_SHARE * runs.length).map(([name]) => name);
  const clock = (hours: number): string => `${Math.floor(hours)}:${hours % 1 ? "30" : "00"}`;
  return {
    period,
    hours: `${weekday === SATURDAY ? "Saturday" : "Wednesday"} ${clock(from)} to ${clock(to)}`,
    runs: runs.length > 0,
    headwayMinutes: runs.length > 0 ? toMinutes(headway(underWay, span)) : null,
    terminals,
    expressSections: expressSections(patterns.map(([pattern]) => pattern), order),
  };
}

/** The mean gap on the trunk, taken as the best-served quarter of stations, in the busier direction. */
function headway(runs: DatedTrip[], span: TimeSpan): number | null {
  const byDirection = [0, 1].flatMap((direction) => {
    const going = runs.filter((datedTrip) => datedTrip.pattern.direction === direction);
    // A stop that a trip passes twice sees two vehicles, but only one for any place ahead.
    const passedTwice = new Set(
      unique(going.map(({ pattern }) => pattern)).flatMap(({ stations }) =>
        stations.slice(0, -1).filter((station, position) => stations.indexOf(station) < position)
      ),
    );
    const gaps = [...departuresByStation(going, span)].filter(([station, times]) =>
      times.length > 1 && !passedTwice.has(station)
    )
      .map(([, times]) => (times.at(-1)! - times[0]) / (times.length - 1));
    return percentile(gaps.sort((a, b) => a - b), 0.25) ?? [];
  });
  return byDirection.length > 0 ? Math.min(...byDirection) : null;
}

/** Of the commonest pattern in each direction; a stretch that only one has says which. */
function expressSections(patterns: Pattern[], order: Station[]): string[] {
  const main = [0, 1].flatMap((direction) =>
    patterns.find((pattern) => pattern.direction === direction) ?? []
  );
  const sections = main.map(({ stations }) => {
    const stretches = skippingStretches(stations);
    const ordered = runsSameWay(stations, order)
      ? stretches
      : stretches.map((ends) => ends.reverse()).reverse();
    return ordered.map(([from, to]) => `${from.name} to ${to.name}`);
  });
  return unique(
    sections.flatMap((own, index) =>
      own.map((section) =>
        sections.every((other) => other.includes(section))
          ? section
          : `${section}, toward ${main[index].stations.at(-1)!.name} only`
      )
    ),
  );
}

function skippingStretches(stations: Station[]): Station[][] {
  const stretches: Station[][] = [];
  for (const [index, to] of stations.slice(1).entries()) {
    const from = stations[index];
    if (!passesStations(from, to)) continue;
    const last = stretches.at(-1);
    if (last?.[1] === from) last[1] = to;
    else stretches.push([from, to]);
  }
  return stretches;
}

/** Whether some other train goes from one to the other along the same way, stopping between. */
function passesStations(from: Station, to: Station): boolean {
  return from.calls.some(({ pattern, position }) => {
    const way = pattern.stations.slice(position, pattern.stations.indexOf(to, position) + 1);
    if (way.length < 3) return false;
    const length = way.slice(1).reduce(
      (sum, next, index) => sum + metersBetween(way[index], next),
      0,
    );
    return length <= SAME_TRACK_DETOUR * metersBetween(from, to);
  });
}
