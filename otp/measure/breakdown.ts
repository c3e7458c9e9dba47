import { formatDay, WEEKDAY_NAMES } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { either, forModel, say, sentences } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { type Warning, warning } from "../../domain/warning.ts";
import { HOUR, MINUTE } from "../../lib/clock.ts";
import { page, type PageRequest } from "../../lib/page.ts";
import { toMinutes, wilsonInterval } from "../../lib/statistics.ts";
import { type Facet, FACETS } from "../store/dataset.ts";
import { naturalOrder } from "../wording.ts";
import { compare } from "./comparison.ts";
import { readDateRange } from "./filter.ts";
import { headerOf, inUtc, unscored } from "./header.ts";
import { cutShort, fitting } from "./listing.ts";
import { countOverlapping, overlapWarning } from "./overlaps.ts";
import type { Breakdown, Grouping } from "./schemas/answers.ts";
import { lateShare, score } from "./score.ts";
import { type Selection, WEEKDAY } from "./selection.ts";
import { isScored, type Key, type Tally, tallyBy } from "./tally.ts";

const MOST_GROUPS = 100;
const GROUP_CHARACTERS = 21_000;
const EARLY_DEPARTURE = -MINUTE;

/** Each grouping in time: SQL for a number, and that number's name. */
const IN_TIME: Record<Exclude<Grouping, Facet>, { sql: string; name(key: number): string }> = {
  day: { sql: "day", name: formatDay },
  week: { sql: `day - ${WEEKDAY}`, name: formatDay },
  weekday: { sql: WEEKDAY, name: (key) => WEEKDAY_NAMES[key] },
  hour: { sql: `start // ${HOUR}`, name: (key) => `${String(key).padStart(2, "0")}:00` },
  month: {
    sql: "day - dayofmonth(DATE '1970-01-01' + day) + 1",
    name: (key) => formatDay(key).slice(0, 7),
  },
};

export interface BreakdownRequest extends PageRequest {
  by: Grouping;
  compare_from?: string;
  compare_to?: string;
}

interface Group {
  id: Key;
  key: string;
  tally: Tally;
}

function isFacet(by: Grouping): by is Facet {
  return FACETS.some((facet) => facet === by);
}

export async function breakDown(
  selection: Selection,
  request: BreakdownRequest,
): Promise<Result<Breakdown>> {
  const { dataset, scope } = selection;
  const { by, compare_from, compare_to } = request;
  const period = readDateRange(dataset, ["compare_from", compare_from], ["compare_to", compare_to]);
  if (!period.ok) return period;
  if (isFacet(by) && by !== "vehicle" && dataset.names[by].length === 0) {
    return invalid(
      `The export names no ${by}s. If it has such a column, name it as ${by} in the profile.`,
    );
  }
  const key = isFacet(by) ? by : IN_TIME[by].sql;
  const { all, groups: tallies } = await tallyBy(selection, key);
  const runs = await runningTimes(selection, key);
  const named = inKeyOrder(tallies, by);
  const scored = named.filter(({ tally }) => isScored(tally));
  const { groups, nextOffset, cut } = chooseGroups(scored, runs, request);
  const compared = (period.value.from ?? period.value.to) === undefined
    ? undefined
    : await compare(selection, all, selection.with(period.value));
  const goesByClock = by === "hour" || (!isFacet(by) && !dataset.columns.service_date);
  return ok({
    route_id: selection.route?.id ?? null,
    by,
    ...score(all),
    groups,
    nextOffset,
    cause: await causeOf(selection),
    comparison: compared?.comparison ?? null,
    ...headerOf(selection, all, [
      cut,
      all.valid > 0 &&
      unscored(named.filter(({ tally }) => !isScored(tally)).map(({ key }) => key)),
      by === "vehicle" && overlapWarning(await countOverlapping(selection)),
      goesByClock && !scope.days && !scope.times && inUtc(selection),
      ...compared?.warnings ?? [],
    ]),
  });
}

/** Trips with no date or hour are in no group of time. */
function inKeyOrder(tallies: Map<Key, Tally>, by: Grouping): Group[] {
  const known = [...tallies].filter(([key]) => key !== null);
  if (!isFacet(by)) {
    return known.sort(([a], [b]) => +a! - +b!).map(([key, tally]) => ({
      id: key,
      key: IN_TIME[by].name(+key!),
      tally,
    }));
  }
  const order = naturalOrder();
  const groups = known.map(([key, tally]) => ({ id: key, key: String(key), tally })).sort((a, b) =>
    order(a.key, b.key)
  );
  const unnamed = tallies.get(null);
  return unnamed ? [...groups, { id: null, key: `(no ${by})`, tally: unnamed }] : groups;
}

type Chosen = Pick<Breakdown, "groups" | "nextOffset"> & { cut: Warning | false };

/** Unless paged, and where not all fit: the worst names, or the latest dates, still in key order. */
function chooseGroups(
  all: Group[],
  runs: Map<Key, RunningTimes>,
  { by, limit, offset }: BreakdownRequest,
): Chosen {
  const describe = ({ id, key, tally }: Group): Breakdown["groups"][number] => ({
    key,
    ...score(tally),
    scheduled_run_min: toMinutes(runs.get(id)?.scheduled ?? null),
    median_run_min: toMinutes(runs.get(id)?.actual[0] ?? null),
    p85_run_min: toMinutes(runs.get(id)?.actual[1] ?? null),
  });
  if ((limit ?? offset) !== undefined) {
    const start = offset ?? 0;
    const candidates = all.slice(start, start + (limit ?? MOST_GROUPS)).map(describe);
    const { rows } = page(candidates, { limit }, MOST_GROUPS);
    const nextOffset = start + rows.length < all.length ? start + rows.length : null;
    const cut = nextOffset !== null &&
      cutShort("groups", rows.length, all.length, "Pass nextOffset for more.");
    return { groups: rows, nextOffset, cut };
  }
  const first = all.map((group, at) => ({
    group,
    at,
    weight: isFacet(by) ? wilsonInterval(lateShare(group.tally))[0] || 0 : at,
  })).sort((a, b) => b.weight - a.weight).slice(0, MOST_GROUPS);
  const { length } = fitting(first.map(({ group }) => describe(group)), GROUP_CHARACTERS);
  const groups = first.slice(0, length).sort((a, b) => a.at - b.at).map(({ group }) =>
    describe(group)
  );
  const said = sentences(
    say`${either("groups", "The chart")} holds the ${
      isFacet(by) ? "worst" : "last"
    } ${length} of ${all.length}; the other figures cover them all.`,
    forModel("Pass offset 0 to page through every group in order."),
  );
  return {
    groups,
    nextOffset: null,
    cut: length < all.length &&
      warning("cut", said, { cut: { list: "groups", total: all.length } }),
  };
}

interface RunningTimes {
  scheduled: number;
  /** The median and the 85th percentile. */
  actual: number[];
}

async function runningTimes(selection: Selection, key: string): Promise<Map<Key, RunningTimes>> {
  const rows = await selection.rows<RunningTimes & { key: Key }>(`
    SELECT key, quantile_cont(planned, 0.5) AS scheduled, quantile_cont(taken, [0.5, 0.85]) AS actual FROM (
      SELECT ${key} AS key, scheduled_arrival - scheduled_departure AS planned, planned + arrival_delay - departure_delay AS taken
      FROM ${selection.trips} WHERE delay IS NOT NULL
    ) WHERE planned > 0 AND taken IS NOT NULL GROUP BY key`);
  return new Map(rows.map((row) => [row.key, row]));
}

async function causeOf(selection: Selection): Promise<Breakdown["cause"]> {
  const loss = "arrival_delay - departure_delay";
  const row = await selection.row<Record<string, number | null>>(
    `SELECT quantile_cont(departure_delay, 0.5) AS leaving, quantile_cont(${loss}, 0.5) AS running,
      sum((departure_delay < ${EARLY_DEPARTURE})::INTEGER) AS early,
      quantile_cont(departure_delay, 0.5) FILTER (delay > $threshold) AS lateLeaving,
      quantile_cont(${loss}, 0.5) FILTER (delay > $threshold) AS lateRunning
    FROM ${selection.trips} WHERE delay IS NOT NULL`,
  );
  return {
    median_departure_delay_min: toMinutes(row.leaving),
    median_en_route_loss_min: toMinutes(row.running),
    early_departures: row.early,
    late_trips_departure_delay_min: toMinutes(row.lateLeaving),
    late_trips_en_route_loss_min: toMinutes(row.lateRunning),
  };
}
