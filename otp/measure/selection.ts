import type { Database, Parameter, Parameters } from "../../db/database.ts";
import { type CalendarDay, isWeekend } from "../../domain/calendar-day.ts";
import { MINUTE } from "../../lib/clock.ts";
import {
  type Dataset,
  DEFAULT_WINDOW,
  type Facet,
  FACETS,
  type Named,
  type TripEvent,
} from "../store/dataset.ts";
import { relationsOf } from "../store/relations.ts";

/** Service dates, inclusive; an absent end is open. */
export interface DateRange {
  from?: CalendarDay;
  to?: CalendarDay;
}

/** A filter, understood. */
export interface Scope extends DateRange {
  /** A trip must have one of each facet's names. */
  names: Partial<Record<Facet, Named[]>>;
  days?: "weekday" | "weekend";
  excludedDays: CalendarDay[];
  /** Seconds of the day at which a trip was due to begin. A band may span midnight. */
  times?: { from: number; before: number };
  measuredOn: TripEvent;
  thresholdMinutes: number;
  earlyMinutes: number;
  lateMinutes: number;
}

export type OpenDataset = Dataset & { id: string };

/** Monday is 0. */
export const WEEKDAY = "((day + 3) % 7 + 7) % 7";

/** The trips that a question is about, as SQL to select from. */
export class Selection {
  readonly trips: string;
  readonly visits: string;
  readonly timepoints: string;
  /** Absent without a timetable, and for a question about some vehicles, drivers or depots, which it does not name. */
  readonly scheduled: string | undefined;
  /** The dataset's trips, whatever the filter. */
  readonly allTrips: string;
  /** True for a trip or visit that the filter keeps. */
  readonly condition: string;
  readonly #parameters: Parameters;

  constructor(readonly database: Database, readonly dataset: OpenDataset, readonly scope: Scope) {
    const isDefaultWindow = wholeSeconds(scope.earlyMinutes) === DEFAULT_WINDOW.early &&
      wholeSeconds(scope.lateMinutes) === DEFAULT_WINDOW.late;
    const relations = relationsOf(dataset, scope.measuredOn, isDefaultWindow);
    const { conditions, values } = conditionsOf(scope);
    this.condition = conditions.join(" AND ") || "true";
    this.allTrips = relations.trips;
    this.trips = `(FROM ${relations.trips} WHERE ${this.condition})`;
    this.visits = `(FROM ${relations.visits} WHERE ${this.condition})`;
    this.timepoints = `(FROM ${relations.timepoints} WHERE ${this.condition})`;
    const { vehicle, driver, depot } = scope.names;
    const isKnown = dataset.files.scheduled.length > 0 && !(vehicle ?? driver ?? depot);
    this.scheduled = isKnown ? `(FROM ${relations.scheduled} WHERE ${this.condition})` : undefined;
    this.#parameters = {
      ...relations.parameters,
      ...values,
      threshold: wholeSeconds(scope.thresholdMinutes),
      earliest: -wholeSeconds(scope.earlyMinutes),
      latest: wholeSeconds(scope.lateMinutes),
    };
  }

  /** The route, when the question is about just one. */
  get route(): Named | undefined {
    const { route } = this.scope.names;
    return route?.length === 1 ? route[0] : undefined;
  }

  with(changes: Partial<Scope>): Selection {
    return new Selection(this.database, this.dataset, { ...this.scope, ...changes });
  }

  /** The statement may use `$threshold`, and the window's `$earliest` and `$latest`. */
  rows<Row>(sql: string, parameters: Parameters = {}): Promise<Row[]> {
    return this.database.rows(sql, { ...this.#parameters, ...parameters });
  }

  async row<Row>(sql: string, parameters: Parameters = {}): Promise<Row> {
    return (await this.rows<Row>(sql, parameters))[0];
  }

  run(sql: string, parameters: Parameters = {}): Promise<void> {
    return this.database.run(sql, { ...this.#parameters, ...parameters });
  }

  batches<Row extends unknown[]>(sql: string): AsyncGenerator<Row[]> {
    return this.database.batches(sql, this.#parameters);
  }
}

/** Delays are whole seconds. It is rounded first, since 4.1 × 60 comes out just under 246. */
export function wholeSeconds(minutes: number): number {
  return Math.floor(Math.round(minutes * MINUTE * 1000) / 1000);
}

function conditionsOf(scope: Scope): { conditions: string[]; values: Parameters } {
  const { from, to, days, excludedDays, times } = scope;
  const values: Record<string, Parameter | undefined> = {
    from,
    to,
    excludedDays,
    fromTime: times?.from,
    beforeTime: times?.before,
  };
  const conditions = [
    from !== undefined && "day >= $from",
    to !== undefined && "day <= $to",
    days === "weekday" && `${WEEKDAY} < 5`,
    days === "weekend" && `${WEEKDAY} >= 5`,
    excludedDays.length > 0 && "NOT list_contains($excludedDays, day)",
    times !== undefined &&
    `(start >= $fromTime ${times.from < times.before ? "AND" : "OR"} start < $beforeTime)`,
  ].filter((condition) => condition !== false);
  for (const facet of FACETS) {
    const ids = scope.names[facet]?.map(({ id }) => id);
    if (!ids) continue;
    // A plain comparison lets the engine pass over the parts of a file that lack the name.
    conditions.push(
      ids.length === 1 ? `${facet} = $${facet}` : `list_contains($${facet}, ${facet})`,
    );
    values[facet] = ids.length === 1 ? ids[0] : ids;
  }
  return { conditions, values };
}

/** Whether a date passes the filters of days, whatever the period. */
export function isDayAsked({ days, excludedDays }: Scope, day: CalendarDay): boolean {
  return !excludedDays.includes(day) && (!days || isWeekend(day) === (days === "weekend"));
}
