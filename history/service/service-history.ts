import { formatDay, WEEKDAY_NAMES, weekdayOf } from "../../domain/calendar-day.ts";
import { type Coverage, coveredSpans } from "../../domain/coverage.ts";
import { ok, type Result } from "../../domain/result.ts";
import { intersectSpans, joinSpans, subtractSpans, type TimeSpan } from "../../domain/time-span.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { page, type PageRequest } from "../../lib/page.ts";
import { toMinutes } from "../../lib/statistics.ts";
import { mapInTurns } from "../../lib/turns.ts";
import { toPlace } from "../../transit/answers/plan/legs.ts";
import { type HistoryContext, recordedDays, stationName } from "../history-context.ts";
import type { ServiceHistory } from "../schemas.ts";
import { ASKED, type Period, type PeriodQuery, readPeriod, USUAL, USUAL_DAYS } from "./period.ts";
import { readScope, type Scope, type ScopeQuery } from "./scope.ts";
import { atStation, ServiceReader } from "./service-reader.ts";
import { summarise } from "./summarise.ts";
import { type Closure, type Grouping, type GroupKey, LineTotals, ServiceTotals } from "./totals.ts";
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
  const period = readPeriod(query, directory.network.zone, now);
  if (!period.ok) return period;
  const { from, to } = period.value;
  const coverage = await store.coverage(city.code, { from: from - USUAL_DAYS - 1, to: to + 1 });
  if (!coverage.ok) return coverage;
  const totals = new ServiceTotals(by, lines.length === 1);
  const closures = await fill(context, totals, scope.value, period.value, coverage.value);
  if (!closures.ok) return closures;

  const asked = totals.periods[ASKED];
  const usual = totals.periods[USUAL];
  const groups = groupsOf(context, totals, scope.value);
  const { rows, nextOffset } = page(groups, query, DEFAULT_LIMIT);
  const lineIds = lines.map(({ line }) => line.id);
  const answer = {
    city: city.code,
    period: { from: formatDay(from), to: formatDay(to) },
    lines: lineIds,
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
    lineLabels: directory.lines.labels(lineIds),
  };
  const facts = {
    held: held.value,
    period: period.value,
    coverage: coverage.value,
    closures: closures.value,
    unknownHeadways: asked.headways.unknown,
    usualRecordedPct: usual.recordedPct,
  };
  return ok({ ...answer, warnings: historyWarnings(context, answer, facts) });
}

/** Tallies the record and the timetable. Gives the closures that were found. */
function fill(
  { store, city, directory, work }: HistoryContext,
  totals: ServiceTotals,
  { lines, station }: Scope,
  { slots }: Period,
  coverage: readonly Coverage[],
): Promise<Result<Closure[]>> {
  const adding = lines.map((line) =>
    new LineTotals(totals, line, slots, coveredSpans(coverage, line.routeIds))
  );
  const recorded = joinSpans(adding.flatMap(({ covered }) => covered));
  const days = [...Map.groupBy(slots, ({ day }) => day)].filter(([, windows]) =>
    intersectSpans(windows, recorded).length > 0
  );
  return store.withEngine(city.code, async (files, database) => {
    const reader = new ServiceReader(
      files,
      database,
      directory,
      lines.flatMap(({ routeIds }) => routeIds),
    );
    while (days.length > 0) {
      const services = await reader.around(...days[0]);
      // Only now, since all this runs again if a file goes from under it.
      days.shift();
      await mapInTurns(lines.entries(), ([at, { id, isAsked }]) => {
        const service = services.get(id);
        if (service) {
          adding[at].add(summarise({ ...station ? atStation(service) : service, isAsked }));
        }
      });
    }
    return ok(adding.flatMap((line) => line.finish()));
  }, work.signal);
}

function groupsOf(
  { directory }: HistoryContext,
  totals: ServiceTotals,
  { lines }: Scope,
): ServiceHistory["groups"] {
  const names: Record<Grouping, (group: GroupKey) => { key: string; name: string }> = {
    line(id) {
      const { line } = lines.find((one) => one.id === id)!;
      return { key: line.id, name: directory.lines.nameOf(line) };
    },
    day: (day) => ({ key: formatDay(+day), name: WEEKDAY_NAMES[weekdayOf(+day)] }),
    hour: (hour) => ({ key: clockOf(+hour), name: `${clockOf(+hour)} to ${clockOf(+hour + 1)}` }),
    station: (id) => ({
      key: directory.network.shownId(`${id}`),
      name: stationName(directory, `${id}`),
    }),
  };
  const isByStation = totals.by === "station";
  const overall = totals.periods[ASKED];
  const { endToEndMinutes } = overall.service;
  const groups = [...totals.groups[ASKED]].map(([group, tally]) => ({
    ...names[totals.by](group),
    ...tally.service,
    ...isByStation && { endToEndMinutes },
    recordedPct: (isByStation ? overall : tally).recordedPct,
    usualMeanWaitMinutes: toMinutes(
      totals.groups[USUAL].get(totals.by === "day" ? weekdayOf(+group) : group)?.headways.actual
        .mean ?? null,
    ),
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
  const gaps = new Map<string, TimeSpan & { ids: string[] }>();
  for (const { line, routeIds } of lines) {
    for (const gap of subtractSpans(asked, coveredSpans(coverage, routeIds))) {
      getOrInsert(gaps, `${gap.from} ${gap.to}`, () => ({ ...gap, ids: [] })).ids.push(line.id);
    }
  }
  return [...gaps.values()].sort((a, b) => (b.to - b.from) - (a.to - a.from)).slice(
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
