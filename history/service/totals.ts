import { type CalendarDay, weekdayOf } from "../../domain/calendar-day.ts";
import { intersectSpans, joinSpans, secondsIn, type TimeSpan } from "../../domain/time-span.ts";
import { HOUR } from "../../lib/clock.ts";
import { firstFrom, getOrInsert } from "../../lib/collections.ts";
import type { ServiceHistory } from "../schemas.ts";
import { ASKED, type Slot } from "./period.ts";
import type { ScopeLine } from "./scope.ts";
import type { LineSummary } from "./summarise.ts";
import { Tally } from "./tally.ts";

export type Grouping = ServiceHistory["by"];
export type GroupKey = string | number;

/** Scheduled hours in which nothing left a station. */
export interface Closure extends TimeSpan {
  lineId: string;
  stationId: string;
}

/** A covered part of a slot, and where it is counted. */
interface Window extends TimeSpan {
  slot: Slot;
  period: Tally;
  day: Tally;
  group: Tally | undefined;
}

/** A question's tallies: for each period, each group in it, and each day. */
export class ServiceTotals {
  readonly periods: readonly Tally[] = [new Tally(), new Tally()];
  readonly groups: readonly Map<GroupKey, Tally>[] = [new Map(), new Map()];
  readonly days = new Map<CalendarDay, Tally>();

  constructor(readonly by: Grouping, readonly isOneLine: boolean) {}

  group(period: number, key: GroupKey): Tally {
    return getOrInsert(this.groups[period], key, () => new Tally());
  }

  day(day: CalendarDay): Tally {
    return getOrInsert(this.days, day, () => new Tally());
  }

  /** A day's usual is that of its day of the week. Stations are told apart by their own rows. */
  groupOf({ day, hour, period }: Slot, lineId: string): Tally | undefined {
    if (this.by === "station") return undefined;
    const key = this.by === "day"
      ? (period === ASKED ? day : weekdayOf(day))
      : this.by === "hour"
      ? hour
      : lineId;
    return this.group(period, key);
  }
}

/** Adds one line's summaries to a question's totals, a day at a time. */
export class LineTotals {
  readonly #windows: Window[] = [];
  readonly #starts: number[];
  readonly #closures: (Closure & { direction: number; isStandIn: boolean })[] = [];
  /** The directions and stations that anything left. */
  readonly #served = new Map<number, Set<string>>();

  constructor(
    private readonly totals: ServiceTotals,
    private readonly line: ScopeLine,
    slots: readonly Slot[],
    readonly covered: readonly TimeSpan[],
  ) {
    for (const slot of slots) {
      const parts = intersectSpans([slot], covered);
      const [period, day, group] = [
        totals.periods[slot.period],
        totals.day(slot.day),
        totals.groupOf(slot, line.id),
      ];
      for (const tally of group ? [period, day, group] : [period, day]) {
        tally.askedSeconds += slot.to - slot.from;
        tally.coveredSeconds += secondsIn(parts);
      }
      for (const { from, to } of parts) this.#windows.push({ from, to, slot, period, day, group });
    }
    this.#starts = this.#windows.map(({ slot }) => slot.from);
  }

  add(summary: LineSummary): void {
    const { origin, end, names, isStandIn, tables: { hours, hourBins, closures } } = summary;
    for (let row = 0; row < hours.from.length; row++) {
      const from = origin + hours.from[row];
      const window = this.#windows[firstFrom(this.#starts, from)];
      if (window?.slot.from !== from || !this.#isAsked(hours.direction[row])) continue;
      window.period.addHeadways(hours, row, hourBins);
      window.day.addHeadways(hours, row);
      window.group?.addHeadways(hours, row, window.slot.period === ASKED ? hourBins : undefined);
    }
    this.#addStations(summary);
    this.#addTrips(summary);
    for (let row = 0; row < closures.from.length; row++) {
      if (!this.#isAsked(closures.direction[row])) continue;
      this.#closures.push({
        lineId: this.line.id,
        stationId: names[closures.station[row]],
        direction: closures.direction[row],
        from: Math.max(origin + closures.from[row], origin),
        to: Math.min(origin + closures.to[row], end),
        isStandIn,
      });
    }
  }

  /** Counts the closures, once every day is in. Gives those of the period that was asked about. */
  finish(): Closure[] {
    // A stand-in timetable may send a line where it never went in those weeks.
    const real = this.#closures.filter(({ isStandIn, direction, stationId }) =>
      !isStandIn || this.#served.get(direction)?.has(stationId)
    );
    const asked = real.filter((closure) => {
      let isAsked = false;
      for (let at = this.#firstWindow(closure.from); this.#windows[at]?.from < closure.to; at++) {
        const { from, to, slot, period, group } = this.#windows[at];
        const seconds = Math.min(to, closure.to) - Math.max(from, closure.from);
        const tally = this.totals.by === "station"
          ? this.totals.group(slot.period, closure.stationId)
          : group;
        period.headways.closedSeconds += seconds;
        if (tally) tally.headways.closedSeconds += seconds;
        isAsked ||= slot.period === ASKED;
      }
      return isAsked;
    });
    return [
      ...Map.groupBy(asked, ({ direction, stationId }) => `${direction} ${stationId}`).values(),
    ]
      .flatMap((days) => joinSpans(days).map((span) => ({ ...days[0], ...span })));
  }

  #isAsked(direction: number): boolean {
    return direction === (this.line.direction ?? direction);
  }

  /** The first that ends after a time. */
  #firstWindow(time: number): number {
    let at = firstFrom(this.#starts, time - 2 * HOUR);
    while (this.#windows[at]?.to <= time) at++;
    return at;
  }

  #addStations({ origin, end, names, tables: { stations, stationBins } }: LineSummary): void {
    const window = this.#windows[this.#firstWindow(origin)];
    const period = this.totals.by === "station" && window?.from < end
      ? window.slot.period
      : undefined;
    for (let row = 0; row < stations.station.length; row++) {
      const [direction, stationId] = [stations.direction[row], names[stations.station[row]]];
      if (stations.trips[row] > 0) {
        getOrInsert(this.#served, direction, () => new Set()).add(stationId);
      }
      if (period === undefined || !this.#isAsked(direction)) continue;
      const tally = this.totals.group(period, stationId);
      tally.addHeadways(stations, row, period === ASKED ? stationBins : undefined);
      tally.addTrips(stations, row);
    }
  }

  #addTrips(summary: LineSummary): void {
    const { names, tables: { trips } } = summary;
    const { isOneLine, by } = this.totals;
    this.#eachTrip(summary, trips, (row, { period, group, slot }) => {
      period.addTrips(trips, row);
      const shown = slot.period === ASKED ? group : undefined;
      shown?.addTrips(trips, row);
      if (trips.ends[row] < 0) return;
      const [direction, ends, seconds] = [
        trips.direction[row],
        names[trips.ends[row]],
        trips.endToEnd[row],
      ];
      if (isOneLine) period.addEndToEnd(direction, ends, seconds);
      if (isOneLine || by === "line") shown?.addEndToEnd(direction, ends, seconds);
    });
  }

  /** A trip counts once, in the first window in which it was taking riders. */
  #eachTrip(
    { origin, end }: LineSummary,
    { direction, first, seconds }: LineSummary["tables"]["scheduledTrips"],
    count: (row: number, window: Window) => void,
  ): void {
    let at = this.#firstWindow(origin + first[0]);
    for (let row = 0; row < first.length; row++) {
      const from = origin + first[row];
      while (this.#windows[at]?.to <= from) at++;
      const window = this.#windows[at];
      if (!window || window.from > from + seconds[row] || !this.#isAsked(direction[row])) continue;
      // One that runs over midnight is in both days' summaries.
      const time = Math.max(from, window.from);
      if (time >= origin && time < end) count(row, window);
    }
  }
}
