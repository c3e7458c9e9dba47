import { type CalendarDay, weekdayOf } from "../../domain/calendar-day.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { ServiceHistory } from "../schemas.ts";
import { ASKED, type Slot } from "./period.ts";
import type { ServiceSums, Window } from "./service-query.ts";
import { Tally } from "./tally.ts";

export type Grouping = ServiceHistory["by"];

/** A question's tallies: for each period, each group in it, and each day. */
export class ServiceTotals {
  readonly periods: readonly Tally[] = [new Tally(), new Tally()];
  readonly groups: readonly Map<number, Tally>[] = [new Map(), new Map()];
  readonly days = new Map<CalendarDay, Tally>();

  constructor(readonly by: Grouping) {}

  /** A day's usual is that of its day of the week. Stations are told apart later. */
  groupOf({ day, hour, period }: Slot, line: number): number {
    return { line, hour, day: period === ASKED ? day : weekdayOf(day), station: 0 }[this.by];
  }

  /** The group of the usual period that a group is compared with. */
  usualGroupOf(group: number): number {
    return this.by === "day" ? weekdayOf(group) : group;
  }

  /** Every tally that counts what happened in a window, at a station. */
  talliesOf(
    { period, group, day }: Pick<Window, "period" | "group" | "day">,
    station: number,
  ): Tally[] {
    const ofGroup = this.#group(period, this.by === "station" ? station : group);
    return [this.periods[period], ofGroup, this.#day(day)];
  }

  addSums({ bins, unknownBins, days, trips }: ServiceSums): void {
    for (const { period, count } of unknownBins) this.periods[period].unknownGaps += count;
    for (const bin of bins) {
      this.periods[bin.period].addBin(bin);
      this.#group(bin.period, bin.group).addBin(bin);
    }
    for (const { day, seconds, squares } of days) this.#day(day).actual.add(seconds, squares);
    for (const counts of trips) {
      const { period, group } = counts;
      (group === null ? this.periods[period] : this.#group(period, group)).addTrips(counts);
    }
  }

  addCoverage(slot: Slot, line: number, coveredSeconds: number): void {
    const tallies = [this.periods[slot.period], this.#day(slot.day)];
    if (this.by !== "station") tallies.push(this.#group(slot.period, this.groupOf(slot, line)));
    for (const tally of tallies) {
      tally.askedSeconds += slot.to - slot.from;
      tally.coveredSeconds += coveredSeconds;
    }
  }

  #group(period: number, group: number): Tally {
    return getOrInsert(this.groups[period], group, () => new Tally());
  }

  #day(day: CalendarDay): Tally {
    return getOrInsert(this.days, day, () => new Tally());
  }
}
