import pLimit from "p-limit";
import { type Coverage, coveredSpans } from "../../domain/coverage.ts";
import { ok, type Result } from "../../domain/result.ts";
import { intersectSpans, joinSpans, type TimeSpan } from "../../domain/time-span.ts";
import { unlessCancelled } from "../../domain/work.ts";
import { unique } from "../../lib/collections.ts";
import { mapInTurns } from "../../lib/turns.ts";
import type { Line, Station } from "../../transit/timetable/network.ts";
import type { HistoryContext } from "../history-context.ts";
import type { TripTimes } from "./departures.ts";
import { type Closure, LineTotals } from "./line-totals.ts";
import type { LineService } from "./measure-line.ts";
import type { Period, Slot } from "./period.ts";
import type { Scope, ScopeLine } from "./scope.ts";
import { atStation, ServiceReader } from "./service-reader.ts";
import { eachSummary } from "./summaries.ts";
import { summarise } from "./summarise.ts";
import { type Grouping, ServiceTotals } from "./totals.ts";

/** Each holds three days of its lines in memory. */
const readingVisits = pLimit(2);

export interface AddedUp {
  totals: ServiceTotals;
  /** At a station: all its lines as if they were one. */
  anyLine: ServiceTotals | undefined;
  closures: Closure[];
}

/** From the days' summaries where they can answer, and else from the visits. */
export async function addUp(
  context: HistoryContext,
  { lines, station }: Scope,
  { slots, isHourly, isAllDay }: Period,
  by: Grouping,
  coverage: readonly Coverage[],
): Promise<Result<AddedUp>> {
  const { zone } = context.directory.network;
  const totals = new ServiceTotals(by, lines.length === 1);
  const adding = new Map(
    await mapInTurns(lines, (line) =>
      [
        line.id,
        new LineTotals(totals, line, slots, coveredSpans(coverage, line.routeIds)),
      ] as const),
  );
  const covered = [...adding.values()].map((line) => line.covered);
  const recorded = joinSpans(covered.flat());

  const together = station && lines.length > 1
    ? new LineTotals(
      new ServiceTotals(by, false),
      { id: "" },
      slots,
      covered.reduce(intersectSpans),
    )
    : undefined;

  const isSummarised = lines.every(({ isAsked }) => !isAsked) &&
    (totals.isByPlace ? isAllDay : isHourly) &&
    // A summary knows nothing of a clock that has been set back to the middle of its day.
    !recorded.some(({ from, to }) =>
      slots.at(-1)!.to === context.now && from < context.now && to > context.now
    );
  const withRecord = intersectSpans(slots, recorded);
  const done = isSummarised
    ? await eachSummary(context, unique(withRecord.map(({ from }) => zone.dayOf(from))), [
      ...adding.keys(),
    ], (summaries) => {
      for (const [id, summary] of summaries) adding.get(id)?.add(summary);
    })
    : await eachService(context, lines, slots, recorded, async (services) => {
      const asked = lines.flatMap((line) => {
        const service = services.get(line.id);
        return service
          ? { line, service: { ...station ? atStation(service) : service, isAsked: line.isAsked } }
          : [];
      });
      await mapInTurns(asked, ({ line, service }) => adding.get(line.id)!.add(summarise(service)));
      if (together && asked.length > 0) {
        together.add(summarise(asOneLine(asked, station!, together.covered)));
      }
    });
  if (!done.ok) return done;
  const closures = [...adding.values()].flatMap((line) => line.finish());
  return ok({ totals, anyLine: station && (together?.totals ?? totals), closures });
}

function eachService(
  context: HistoryContext,
  lines: readonly ScopeLine[],
  slots: readonly Slot[],
  recorded: readonly TimeSpan[],
  take: (services: Map<string, LineService>) => Promise<void>,
): Promise<Result<void>> {
  const { store, id, work } = context;
  const days = [...Map.groupBy(slots, ({ day }) => day)].filter(([, windows]) =>
    intersectSpans(windows, recorded).length > 0
  );
  const total = days.length;
  const reading = readingVisits(() =>
    store.withEngine(id, async (files, database) => {
      const reader = new ServiceReader(
        files,
        database,
        context,
        lines.flatMap(({ routeIds }) => routeIds),
      );
      // A day leaves the list once it is done, since all this runs again if a file goes from under it.
      for (; days.length > 0; days.shift()) {
        work.onProgress?.({ done: total - days.length, total, message: "Reading days" });
        await take(await reader.around(...days[0]));
      }
      return ok(undefined);
    }, work.signal)
  );
  return unlessCancelled(reading, work.signal);
}

/** Each route numbers its own directions, so they are lined up by the way that they leave the station. */
function asOneLine(
  lines: readonly { line: ScopeLine; service: LineService }[],
  station: Station,
  covered: readonly TimeSpan[],
): LineService {
  const headings = lines.map(({ line }) => headingOf(line.line, station));
  const turned = (kind: "ran" | "scheduled"): TripTimes[] =>
    lines.flatMap(({ service }, at) => {
      const isOpposite = headings[at][0] * headings[0][0] + headings[at][1] * headings[0][1] < 0;
      return service[kind].map((trip) => ({
        ...trip,
        direction: isOpposite && trip.direction >= 0 ? 1 - trip.direction : trip.direction,
        noPickup: trip.stationIds.flatMap((id, position) =>
          trip.noPickup.includes(position) || !service.isAsked!(trip.direction, id) ? position : []
        ),
      }));
    });
  return {
    ...lines[0].service,
    covered,
    ran: turned("ran"),
    scheduled: turned("scheduled"),
    isAsked: undefined,
  };
}

/** North and east, of direction 0. Zero for a line that the timetable does not send there. */
function headingOf(line: Line | undefined, { complex }: Station): [number, number] {
  const call = complex.flatMap(({ calls }) => calls).find(({ pattern }) => pattern.line === line);
  if (!call) return [0, 0];
  const { pattern: { stations, direction }, position } = call;
  const [from, to] = [
    stations[position - 1] ?? stations[position],
    stations[position + 1] ?? stations[position],
  ];
  const sign = direction === 0 ? 1 : -1;
  return [sign * (to.lat - from.lat), sign * (to.lon - from.lon)];
}
