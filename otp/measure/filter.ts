import type { Engine } from "../../db/engine.ts";
import { type CalendarDay, parseDay } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { argumentWords, dayArgumentWords, dayWords, say } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { parseClock } from "../../domain/spoken-time.ts";
import type { Work } from "../../domain/work.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import { type Dataset, type Facet, FACETS, type Named, type TripEvent } from "../store/dataset.ts";
import { quote } from "../wording.ts";
import { findNamed } from "./find-named.ts";
import {
  DEFAULT_EARLY_MINUTES,
  DEFAULT_LATE_MINUTES,
  DEFAULT_THRESHOLD_MINUTES,
} from "./schemas/parts.ts";
import { type DateRange, type OpenDataset, type Scope, Selection } from "./selection.ts";

/** A question's arguments, as they were typed. */
export interface Filter extends Partial<Record<Facet, string>> {
  routes?: string[];
  from?: string;
  to?: string;
  days?: "weekday" | "weekend";
  exclude_dates?: string[];
  from_time?: string;
  to_time?: string;
  measure_on?: TripEvent;
  late_threshold_min?: number;
  window_early_min?: number;
  window_late_min?: number;
}

type Argument = [name: string, text: string | undefined];

/** What a question leaves unsaid is the contract's, and then the usual. */
export function readFilter(dataset: Dataset, asked: Filter): Result<Scope> {
  const stated = Object.entries(asked).filter(([, value]) => value !== undefined);
  const filter: Filter = { ...dataset.contract, ...Object.fromEntries(stated) };
  const period = readDateRange(dataset, ["from", filter.from], ["to", filter.to]);
  if (!period.ok) return period;
  const excluded = readDays(
    dataset,
    (filter.exclude_dates ?? []).map((text) => ["exclude_dates", text]),
  );
  if (!excluded.ok) return excluded;
  if (filter.days && !dataset.days) {
    return invalid(say`The export has no dates, so leave out ${argumentWords("days")}.`);
  }
  const times = readTimes(filter);
  if (!times.ok) return times;
  const names = readNames(dataset, filter);
  if (!names.ok) return names;
  const measuredOn = filter.measure_on ?? dataset.measuredOn;
  if (!dataset.comparedColumns[measuredOn]) {
    return invalid(
      say`The export has no scheduled and actual ${measuredOn} to compare, so leave out ${
        argumentWords("measure_on")
      }.`,
    );
  }
  return ok({
    ...period.value,
    names: names.value,
    days: filter.days,
    excludedDays: excluded.value.filter((day) => day !== undefined),
    times: times.value,
    measuredOn,
    thresholdMinutes: filter.late_threshold_min ?? DEFAULT_THRESHOLD_MINUTES,
    earlyMinutes: filter.window_early_min ?? DEFAULT_EARLY_MINUTES,
    lateMinutes: filter.window_late_min ?? DEFAULT_LATE_MINUTES,
  });
}

export function readDateRange(dataset: Dataset, start: Argument, end: Argument): Result<DateRange> {
  const days = readDays(dataset, [start, end]);
  if (!days.ok) return days;
  const [from, to] = days.value;
  if (from === undefined || to === undefined || from <= to) return ok({ from, to });
  return invalid(
    say`${dayArgumentWords(start[0])} (${dayWords(from)}) is after ${dayArgumentWords(end[0])} (${
      dayWords(to)
    }). Swap them.`,
  );
}

function readDays(dataset: Dataset, given: Argument[]): Result<(CalendarDay | undefined)[]> {
  const days: (CalendarDay | undefined)[] = [];
  for (const [name, typed] of given) {
    const text = typed?.trim();
    const day = text ? parseDay(text.replace(/[T ]\d\d:\d\d.*/, "")) : undefined;
    if (text && day === undefined) {
      return invalid(
        say`${dayArgumentWords(name)} is ${
          quote(text)
        }, which is no date. Write it like 2026-06-15.`,
      );
    }
    if (text && !dataset.days) {
      return invalid(say`The export has no dates, so leave out ${dayArgumentWords(name)}.`);
    }
    days.push(day);
  }
  return ok(days);
}

function readTimes(filter: Filter): Result<Scope["times"]> {
  const seconds: (number | undefined)[] = [];
  for (const name of ["from_time", "to_time"] as const) {
    const text = filter[name]?.trim();
    const time = text ? parseClock(text) : undefined;
    if (text && time === undefined) {
      return invalid(
        say`${argumentWords(name)} is ${
          quote(text)
        }, which is no time of day. Write it like 07:30.`,
      );
    }
    seconds.push(time);
  }
  const [from, to] = seconds;
  if (from === undefined && to === undefined) return ok(undefined);
  const before = to === undefined || to === DAY ? DAY : to % DAY + MINUTE;
  return ok({ from: (from ?? 0) % DAY, before });
}

function readNames(dataset: Dataset, filter: Filter): Result<Scope["names"]> {
  const names: Scope["names"] = {};
  for (const facet of FACETS) {
    const queries = [filter[facet], ...facet === "route" ? filter.routes ?? [] : []];
    const found = new Set<Named>();
    for (const query of queries) {
      if (!query?.trim()) continue;
      const named = findNamed(dataset.names[facet], query.trim(), facet);
      if (!named.ok) return named;
      found.add(named.value);
    }
    if (found.size > 0) names[facet] = [...found];
  }
  return ok(names);
}

/** Answers from the trips that `filter` selects. */
export async function ask<Answer>(
  engine: Engine,
  dataset: OpenDataset,
  filter: Filter,
  work: Work,
  answer: (selection: Selection) => Promise<Result<Answer>>,
): Promise<Result<Answer>> {
  const scope = readFilter(dataset, filter);
  if (!scope.ok) return scope;
  return await engine.useInTurn(
    (database) => answer(new Selection(database, dataset, scope.value)),
    work.signal,
  );
}
