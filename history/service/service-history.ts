import { formatDay, WEEKDAY_NAMES, weekdayOf } from "../../domain/calendar-day.ts";
import { type Coverage, coveredSpans } from "../../domain/coverage.ts";
import { ok, type Result } from "../../domain/result.ts";
import { joinSpans, subtractSpans, type TimeSpan } from "../../domain/time-span.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { page, type PageRequest } from "../../lib/page.ts";
import { yieldToRequests } from "../../lib/turns.ts";
import { toPlace } from "../../transit/answers/plan/legs.ts";
import { type HistoryContext, recordedDays, routeIdsOf } from "../history-context.ts";
import type { ServiceHistory } from "../schemas.ts";
import { type Closed, LineRecord, SURE_WAIT_SECONDS } from "./line-record.ts";
import { ASKED, type Period, type PeriodQuery, readPeriod, USUAL, USUAL_DAYS } from "./period.ts";
import { laneKey } from "./scheduled-departures.ts";
import { readScope, type Scope, type ScopeQuery } from "./scope.ts";
import type { ServiceQuery } from "./service-query.ts";
import { serviceSums } from "./service-sums.ts";
import { type Grouping, ServiceTotals } from "./totals.ts";
import { verdictOf } from "./verdict.ts";
import { historyWarnings } from "./warnings.ts";

const DEFAULT_LIMIT = 50;
const MOST_COVERAGE_GAPS = 20;

export interface ServiceHistoryQuery extends ScopeQuery, PeriodQuery, PageRequest {
  by?: Grouping;
}

export async function serviceHistory(
  context: HistoryContext,
  query: ServiceHistoryQuery,
): Promise<Result<ServiceHistory>> {
  const { city, directory, now, store } = context;
  const held = await recordedDays(context);
  if (!held.ok) return held;
  const scope = await readScope(context, query);
  if (!scope.ok) return scope;
  const { lines, station } = scope.value;
  const by = query.by ?? (lines.length > 1 ? "line" : "day");
  const period = readPeriod(query, directory.network.zone, now, by === "hour");
  if (!period.ok) return period;
  const { from, to } = period.value;
  const coverage = await store.coverage(city.code, { from: from - USUAL_DAYS - 1, to: to + 1 });
  if (!coverage.ok) return coverage;
  const totals = new ServiceTotals(by);
  const closures = await fill(context, totals, scope.value, period.value, coverage.value);
  if (!closures.ok) return closures;

  const asked = totals.periods[ASKED];
  const usual = totals.periods[USUAL];
  const groups = groupsOf(context, totals, scope.value);
  const { rows, nextOffset } = page(groups, query, DEFAULT_LIMIT);
  const answer = {
    city: city.code,
    period: { from: formatDay(from), to: formatDay(to) },
    lines: lines.map(({ id }) => id),
    station: station ? toPlace(station) : null,
    coverage: {
      recordedPct: asked.recordedPct,
      gaps: coverageGapsOf(context, scope.value, period.value, coverage.value),
    },
    overall: asked.service,
    by,
    groups: rows,
    totalGroups: groups.length,
    nextOffset,
    usual: usual.coveredSeconds > 0 ? usual.service : null,
    verdict: verdictOf(totals, from),
    lineLabels: directory.lines.labels(lines.map(({ id }) => id)),
  };
  const facts = {
    held: held.value,
    period: period.value,
    coverage: coverage.value,
    closures: closures.value,
    unknownGaps: asked.unknownGaps,
    usualRecordedPct: usual.recordedPct,
  };
  return ok({ ...answer, warnings: historyWarnings(context, answer, facts) });
}

/** Tallies the record and the timetable. Gives the closures that were found. */
async function fill(
  context: HistoryContext,
  totals: ServiceTotals,
  scope: Scope,
  { slots }: Period,
  coverage: readonly Coverage[],
): Promise<Result<Closed[]>> {
  const routes = scope.lines.map((line) => routeIdsOf(context, line));
  const stations = new Set(scope.stations.map(({ index }) => index));
  const records = scope.lines.map((line, index) => {
    const lanes = scope.lanes && new Set(scope.lanes.filter((l) => l.line === index).map(laneKey));
    return new LineRecord(
      {
        index,
        lines: context.directory.lines.withVariants(line),
        covered: coveredSpans(coverage, routes[index]),
        isAsked: (lane) => lanes?.has(laneKey(lane)) ?? stations.has(lane.station),
        isAtStation: scope.station !== undefined,
      },
      totals,
      slots,
    );
  });
  // A day's small hours may be filed under the service day before it, or after.
  const { zone } = context.directory.network;
  const first = zone.dayOf(slots[0].from) - 2;
  const last = zone.dayOf(slots.at(-1)!.to) + 2;
  const days = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const query: ServiceQuery = {
    lines: routes,
    stations: new Map(
      scope.stations.flatMap(({ platforms, feedId, index }) =>
        [feedId, ...platforms.map((platform) => platform.feedId)].map((id) => [id, index])
      ),
    ),
    lanes: scope.lanes,
    windows: records.flatMap(({ windows }) => windows),
    isByStation: totals.by === "station",
    longestSummedSeconds: SURE_WAIT_SECONDS,
  };
  const summing = context.store.query(
    context.city.code,
    days,
    (database, paths) => serviceSums(database, paths, query),
    context.work.signal,
  );
  const [sums] = await Promise.all([summing, inTurns(records, (one) => one.addTimetable())]);
  if (!sums.ok) return sums;
  totals.addSums(sums.value);
  const silences = Map.groupBy(sums.value.silences, ({ line }) => line);
  await inTurns(records, (one, index) => one.addSilences(silences.get(index) ?? []));
  return ok(records.flatMap(({ closures }) => closures));
}

async function inTurns<T>(
  items: readonly T[],
  each: (item: T, index: number) => void,
): Promise<void> {
  for (const [index, item] of items.entries()) {
    await yieldToRequests();
    each(item, index);
  }
}

function groupsOf(
  { directory }: HistoryContext,
  totals: ServiceTotals,
  { lines }: Scope,
): ServiceHistory["groups"] {
  const names: Record<Grouping, (group: number) => { key: string; name: string }> = {
    line: (index) => ({ key: lines[index].id, name: directory.lines.nameOf(lines[index]) }),
    day: (day) => ({ key: formatDay(day), name: WEEKDAY_NAMES[weekdayOf(day)] }),
    hour: (hour) => ({ key: clockOf(hour), name: `${clockOf(hour)} to ${clockOf(hour + 1)}` }),
    station: (index) => {
      const { id, name } = directory.network.stations[index];
      return { key: id, name };
    },
  };
  const isByStation = totals.by === "station";
  const groups = [...totals.groups[ASKED]].map(([group, tally]) => ({
    ...names[totals.by](group),
    ...tally.service,
    recordedPct: (isByStation ? totals.periods[ASKED] : tally).recordedPct,
    usualMeanWaitMinutes:
      totals.groups[USUAL].get(totals.usualGroupOf(group))?.service.meanWaitMinutes ?? null,
  })).filter(({ recordedPct }) => recordedPct > 0);
  if (!isByStation) return groups;
  return groups.filter(({ trips, closedPct }) => trips > 0 || closedPct)
    .sort((a, b) =>
      (b.meanWaitMinutes ?? 1e9) - (a.meanWaitMinutes ?? 1e9) || (a.key < b.key ? -1 : 1)
    );
}

function clockOf(hour: number): string {
  return `${String(hour).padStart(2, "0")}:00`;
}

function coverageGapsOf(
  context: HistoryContext,
  { lines }: Scope,
  { slots }: Period,
  coverage: readonly Coverage[],
): ServiceHistory["coverage"]["gaps"] {
  const { zone } = context.directory.network;
  const asked = joinSpans(slots.filter(({ period }) => period === ASKED));
  const coverageGaps = new Map<string, TimeSpan & { ids: string[] }>();
  for (const line of lines) {
    for (const gap of subtractSpans(asked, coveredSpans(coverage, routeIdsOf(context, line)))) {
      getOrInsert(coverageGaps, `${gap.from} ${gap.to}`, () => ({ ...gap, ids: [] })).ids.push(
        line.id,
      );
    }
  }
  return [...coverageGaps.values()].sort((a, b) => (b.to - b.from) - (a.to - a.from)).slice(
    0,
    MOST_COVERAGE_GAPS,
  )
    .sort((a, b) => a.from - b.from)
    .map(({ from, to, ids }) => ({
      from: zone.format(from),
      to: zone.format(to),
      lines: ids.length === lines.length ? null : ids,
    }));
}
