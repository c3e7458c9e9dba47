import { type DayRange, formatDay } from "../../domain/calendar-day.ts";
import { type Coverage, coveredSpans } from "../../domain/coverage.ts";
import { ok, type Result } from "../../domain/result.ts";
import { joinSpans, subtractSpans, type TimeSpan } from "../../domain/time-span.ts";
import { getOrInsert, unique } from "../../lib/collections.ts";
import { page, type PageRequest } from "../../lib/page.ts";
import { toMinutes } from "../../lib/statistics.ts";
import { toPlace } from "../../transit/answers/plan/legs.ts";
import type { Directory } from "../../transit/places/directory.ts";
import { type HistoryContext, recordedDays } from "../history-context.ts";
import type { Service, ServiceHistory } from "../schemas.ts";
import type { AgencyFiles } from "../store/agency-files.ts";
import { addUp } from "./add-up.ts";
import { groupsOf } from "./groups.ts";
import { ASKED, type Period, type PeriodQuery, readPeriod, USUAL } from "./period.ts";
import { readScope, type Scope, type ScopeLine, type ScopeQuery } from "./scope.ts";
import type { Grouping } from "./totals.ts";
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
  const { city, id, directory, store, provenance } = context;
  const named = await readScope(context, query);
  if (!named.ok) return named;
  const period = readPeriod(context, query);
  if (!period.ok) return period;
  const held = await recordedDays(context);
  if (!held.ok) return held;
  const { from, to, usual: usualDays } = period.value;
  const record = await store.withFiles(id, async (files) => {
    const ranges = [usualDays, period.value].map((days) =>
      files.coverage({ from: days.from, to: days.to + 1 })
    );
    const coverage = (await Promise.all(ranges)).flat();
    const gone = named.value.isWholeNetwork
      ? await formerLines(files, directory, period.value)
      : [];
    return ok({ coverage, gone, damaged: files.damaged });
  });
  if (!record.ok) return record;
  const { coverage, gone, damaged } = record.value;
  const scope = { ...named.value, lines: [...named.value.lines, ...gone] };
  const by = query.by ?? (scope.lines.length > 1 ? "line" : "day");
  const added = await addUp(context, scope, period.value, by, coverage);
  if (!added.ok) return added;

  const { totals, anyLine, closures } = added.value;
  const serviceIn = (at: number): Service => ({
    ...totals.periods[at].service,
    anyLineWaitMinutes: toMinutes(anyLine?.periods[at].headways.actual.mean ?? null),
  });
  const groups = groupsOf(directory, added.value);
  const { rows, nextOffset } = page(groups, query, DEFAULT_LIMIT);
  const lineIds = scope.lines.map(({ id }) => directory.network.shownId(id));
  const answer = {
    city: city.code,
    period: { from: formatDay(from), to: formatDay(to) },
    usualPeriod: { from: formatDay(usualDays.from), to: formatDay(usualDays.to) },
    isUsualChosen: period.value.isUsualChosen,
    lines: lineIds,
    station: scope.station ? toPlace(scope.station) : null,
    coverage: {
      recordedPct: totals.periods[ASKED].recordedPct,
      gaps: coverageGapsOf(context, scope, period.value, coverage),
    },
    overall: serviceIn(ASKED),
    by,
    groups: rows,
    totalGroups: groups.length,
    nextOffset,
    usual: totals.hasUsual ? serviceIn(USUAL) : null,
    ...verdictOf(totals, period.value),
    lineLabels: directory.lines.labels(lineIds),
  };
  const facts = { held: held.value, period: period.value, coverage, closures, totals, damaged };
  provenance.add(...historyWarnings(context, answer, facts));
  return ok({ ...answer, ...provenance.notes });
}

/** Lines that ran then and have left the timetable since, going by the period's first and last schedules. */
async function formerLines(
  files: AgencyFiles,
  { network }: Directory,
  { from, to }: DayRange,
): Promise<ScopeLine[]> {
  const days = [...(await files.list("schedule")).keys()].filter((day) => day >= from && day <= to);
  const schedules = await Promise.all(
    unique([...days.slice(0, 1), ...days.slice(-1)]).map((day) => files.schedule(day)),
  );
  const gone = schedules.flatMap((schedule) => schedule?.patterns ?? []).filter(({ lineId }) =>
    !network.linesById.has(lineId)
  );
  return [...Map.groupBy(gone, ({ lineId }) => lineId)].map(([id, patterns]) => (
    { id, line: undefined, routeIds: unique(patterns.map(({ routeId }) => routeId)) }
  ));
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
  for (const { id, routeIds } of lines) {
    for (const gap of subtractSpans(asked, coveredSpans(coverage, routeIds))) {
      getOrInsert(gaps, `${gap.from} ${gap.to}`, () => ({ ...gap, ids: [] })).ids.push(
        context.directory.network.shownId(id),
      );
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
