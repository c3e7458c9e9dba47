import { intersectSpans, joinSpans, secondsIn, type TimeSpan } from "../../domain/time-span.ts";
import { HOUR } from "../../lib/clock.ts";
import { firstFrom, getOrInsert } from "../../lib/collections.ts";
import { sum } from "../../lib/statistics.ts";
import { noTrips, type TripCounts } from "./measure-line.ts";
import { ASKED, type Slot, USUAL } from "./period.ts";
import type { ScopeLine } from "./scope.ts";
import type { LineSummary } from "./summarise.ts";
import type { Tally } from "./tally.ts";
import type { ServiceTotals } from "./totals.ts";

/** Scheduled hours in which nothing left a station. */
export interface Closure extends TimeSpan {
  lineId: string;
  stationId: string;
}

/** A covered part of a slot, and where it is counted. */
interface Window extends TimeSpan {
  slot: Slot;
  /** Makes the usual period's kinds of day and hours weigh as the asked period's do. */
  weight: number;
  period: Tally;
  day: Tally;
  group: Tally | undefined;
  counts: TripCounts;
  scheduledTrips: number;
}

/** The hours that a slot is compared with. A day of rest with none of its kind takes the nearest. */
function likeOf(recorded: readonly Slot[]): (slot: Slot) => string {
  const kinds = new Set(recorded.filter(({ period }) => period === USUAL).map(({ kind }) => kind));
  const restDay = (["sunday", "saturday"] as const).find((kind) => kinds.has(kind));
  return ({ kind, hour }) => `${kind === "weekday" || kinds.has(kind) ? kind : restDay} ${hour}`;
}

/** Adds one line's summaries to a question's totals, a day at a time. */
export class LineTotals {
  readonly #windows: Window[] = [];
  readonly #starts: number[];
  readonly #closures: (Closure & { direction: number; isStandIn: boolean })[] = [];
  /** The directions and stations that anything left. */
  readonly #served = new Map<number, Set<string>>();
  /** The trips that were scheduled, and those that ran. */
  readonly #promised = new Map<Tally, [scheduled: number, ran: number]>();

  constructor(
    readonly totals: ServiceTotals,
    private readonly line: Pick<ScopeLine, "id" | "direction">,
    slots: readonly Slot[],
    readonly covered: readonly TimeSpan[],
  ) {
    let at = 0;
    const parts = Map.groupBy(intersectSpans(slots, covered), ({ from }) => {
      while (slots[at].to <= from) at++;
      return slots[at];
    });
    const likeTo = likeOf([...parts.keys()]);
    const likeSeconds = [new Map<string, number>(), new Map<string, number>()];
    for (const slot of slots) {
      const [own, like] = [parts.get(slot) ?? [], likeTo(slot)];
      const [period, day, group] = [
        totals.periods[slot.period],
        totals.day(slot.day),
        totals.groupOf(slot, line.id, like),
      ];
      const seconds = secondsIn(own);
      for (const tally of group ? [period, day, group] : [period, day]) {
        tally.askedSeconds += slot.to - slot.from;
        tally.coveredSeconds += seconds;
      }
      if (seconds === 0) continue;
      addTo(likeSeconds[slot.period], like, seconds);
      if (totals.isByDate && slot.period === ASKED) {
        addTo(group!.likeHours, totals.likeHourOf(slot, like), seconds);
      }
      for (const { from, to } of own) {
        this.#windows.push({
          from,
          to,
          slot,
          weight: 1,
          period,
          day,
          group,
          counts: noTrips(),
          scheduledTrips: 0,
        });
      }
    }
    for (const window of this.#windows) {
      const like = likeTo(window.slot);
      if (window.slot.period === USUAL) {
        window.weight = (likeSeconds[ASKED].get(like) ?? 0) / likeSeconds[USUAL].get(like)!;
      } else if (!likeSeconds[USUAL].has(like)) totals.unlikeSeconds += window.to - window.from;
    }
    this.#starts = this.#windows.map(({ slot }) => slot.from);
  }

  add(summary: LineSummary): void {
    const { origin, end, names, isStandIn, tables: { hours, hourBins, closures } } = summary;
    const windows = this.#windows.slice(this.#firstWindow(origin), firstFrom(this.#starts, end));
    if (windows.length === 0) return;
    for (let row = 0, at = 0; row < hours.from.length; row++) {
      const from = origin + hours.from[row];
      while (windows[at]?.slot.from < from) at++;
      if (windows[at]?.slot.from !== from || !this.#isAsked(hours.direction[row])) continue;
      const { slot, weight, period, day, group } = windows[at];
      period.addHeadways(hours, row, weight, hourBins);
      day.addHeadways(hours, row, 1);
      group?.addHeadways(
        hours,
        row,
        this.totals.isByDate ? 1 : weight,
        slot.period === ASKED ? hourBins : undefined,
      );
    }
    for (const { weight, period, group } of isStandIn ? windows : []) {
      if (weight > 0) period.hasStandIn = true;
      if (group) group.hasStandIn = true;
    }
    const weight = sum(windows.map((one) => one.weight * (one.to - one.from))) / secondsIn(windows);
    if (this.totals.by === "station") this.#addStations(summary, windows[0].slot.period, weight);
    if (this.totals.by === "segment") this.#addSegments(summary, windows[0].slot.period, weight);
    this.#addTrips(summary);
    this.#addPredictions(summary, windows);
    this.#noteServed(summary);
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

  /** Counts the trips and closures, once every day is in. Gives the closures of the period that was asked about. */
  finish(): Closure[] {
    for (const { weight, period, group, counts, scheduledTrips } of this.#windows) {
      for (const tally of weight === 0 ? [] : group ? [period, group] : [period]) {
        tally.addTrips(counts, weight);
        this.#promise(tally, scheduledTrips, counts.trips);
      }
    }
    for (const [tally, [scheduled, ran]] of this.#promised) tally.addScheduled(scheduled, ran);
    // A stand-in timetable may send a line where it never went in those weeks.
    const real = this.#closures.filter(({ isStandIn, direction, stationId }) =>
      !isStandIn || this.#served.get(direction)?.has(stationId)
    );
    const asked = real.filter((closure) => this.#addClosure(closure));
    return [
      ...Map.groupBy(asked, ({ direction, stationId }) => `${direction} ${stationId}`).values(),
    ]
      .flatMap((days) => joinSpans(days).map((span) => ({ ...days[0], ...span })));
  }

  /** Whether any of it is in the period that was asked about. */
  #addClosure(closure: Closure): boolean {
    let isAsked = false;
    for (let at = this.#firstWindow(closure.from); this.#windows[at]?.from < closure.to; at++) {
      const { from, to, slot, weight, period, group } = this.#windows[at];
      const seconds = weight * (Math.min(to, closure.to) - Math.max(from, closure.from));
      const tally = this.totals.by === "station"
        ? this.totals.group(slot.period, closure.stationId)
        : group;
      period.headways.closedSeconds += seconds;
      if (tally) tally.headways.closedSeconds += seconds;
      isAsked ||= slot.period === ASKED;
    }
    return isAsked;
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

  #promise(tally: Tally, scheduled: number, ran: number): void {
    const counts = getOrInsert(this.#promised, tally, (): [number, number] => [0, 0]);
    counts[0] += scheduled;
    counts[1] += ran;
  }

  #noteServed({ names, tables: { stations: { direction, station, trips } } }: LineSummary): void {
    for (let row = 0; row < station.length; row++) {
      if (trips[row] > 0) {
        getOrInsert(this.#served, direction[row], () => new Set()).add(names[station[row]]);
      }
    }
  }

  #addStations(
    { names, isStandIn, tables: { stations, stationBins } }: LineSummary,
    period: number,
    weight: number,
  ): void {
    for (let row = 0; row < stations.station.length; row++) {
      if (!this.#isAsked(stations.direction[row])) continue;
      const tally = this.totals.group(period, names[stations.station[row]]);
      tally.addHeadways(stations, row, weight, period === ASKED ? stationBins : undefined);
      if (period !== ASKED) continue;
      addRow(tally.counts, stations, row);
      tally.hasStandIn ||= isStandIn;
      this.#promise(tally, stations.scheduledTrips[row], stations.trips[row]);
    }
  }

  #addSegments(
    { names, tables: { segments, runs } }: LineSummary,
    period: number,
    weight: number,
  ): void {
    for (let row = 0; row < segments.from.length && weight > 0; row++) {
      if (!this.#isAsked(segments.direction[row])) continue;
      const tally = this.totals.group(
        period,
        `${names[segments.from[row]]}\n${names[segments.to[row]]}`,
      );
      for (let at = row > 0 ? segments.runsEnd[row - 1] : 0; at < segments.runsEnd[row]; at++) {
        tally.runs[runs.units[at]] = (tally.runs[runs.units[at]] ?? 0) + weight * runs.count[at];
        tally.counts.trips += runs.count[at];
      }
    }
  }

  #addPredictions(
    { origin, names, tables: { predictions } }: LineSummary,
    windows: Window[],
  ): void {
    const { direction, station, from, bucket, kept, right } = predictions;
    if (from.length === 0) return;
    const byStart = new Map(windows.map((window) => [window.slot.from - origin, window]));
    for (let row = 0; row < from.length; row++) {
      const window = byStart.get(from[row]);
      if (!window || !this.#isAsked(direction[row])) continue;
      const { slot, weight, period } = window;
      const group = this.totals.by === "station"
        ? this.totals.group(slot.period, names[station[row]])
        : window.group;
      for (const tally of [period, group]) {
        tally?.predictions.add(bucket[row], weight * kept[row], weight * right[row]);
      }
    }
  }

  #addTrips(summary: LineSummary): void {
    const { names, tables: { trips, scheduledTrips } } = summary;
    const { isOneLine, by } = this.totals;
    if (!summary.isStandIn) {
      this.#eachTrip(summary, scheduledTrips, (_, window) => window.scheduledTrips++);
    }
    this.#eachTrip(summary, trips, (row, { slot, weight, period, group, counts }) => {
      addRow(counts, trips, row);
      const shown = slot.period === ASKED && (isOneLine || by === "line") ? group : undefined;
      if (trips.ends[row] < 0 || !(shown || isOneLine && weight > 0)) return;
      const [direction, ends, seconds] = [
        trips.direction[row],
        names[trips.ends[row]],
        trips.endToEnd[row],
      ];
      if (isOneLine) period.addEndToEnd(direction, ends, seconds);
      shown?.addEndToEnd(direction, ends, seconds);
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

function addRow(
  counts: TripCounts,
  table: Record<keyof TripCounts, ArrayLike<number>>,
  row: number,
): void {
  counts.trips += table.trips[row];
  counts.matchable += table.matchable[row];
  counts.matched += table.matched[row];
  counts.judged += table.judged[row];
  counts.onTime += table.onTime[row];
}

function addTo(totals: Map<string, number>, key: string, amount: number): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}
