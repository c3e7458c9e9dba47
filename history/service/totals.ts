import { type CalendarDay, formatDay, weekdayOf } from "../../domain/calendar-day.ts";
import { Waits } from "../../domain/headways.ts";
import { getOrInsert } from "../../lib/collections.ts";
import type { ServiceHistory } from "../schemas.ts";
import { ASKED, type Slot, USUAL } from "./period.ts";
import { Tally } from "./tally.ts";

export type Grouping = ServiceHistory["by"];
export type GroupKey = string | number;

/** With more of a period's hours lacking their like, its usual is unknown. */
const MOST_UNLIKE_SHARE = 0.2;

/** A question's tallies: for each period, each group in it, and each day. */
export class ServiceTotals {
  readonly periods: readonly Tally[] = [new Tally(), new Tally()];
  readonly groups: readonly Map<GroupKey, Tally>[] = [new Map(), new Map()];
  readonly days = new Map<CalendarDay, Tally>();
  /** Of the covered time that is asked about, how much has no like hours in the usual. */
  unlikeSeconds = 0;

  constructor(readonly by: Grouping, readonly isOneLine: boolean) {}

  /** Its groups come from rows of their own, which span a whole day. */
  get isByPlace(): boolean {
    return this.by === "station" || this.by === "segment";
  }

  get isByDate(): boolean {
    return this.by === "day" || this.by === "week" || this.by === "month";
  }

  group(period: number, key: GroupKey): Tally {
    return getOrInsert(this.groups[period], key, () => new Tally());
  }

  day(day: CalendarDay): Tally {
    return getOrInsert(this.days, day, () => new Tally());
  }

  /** Dates have no twin in the usual period, so that is kept by like hours. */
  groupOf(slot: Slot, lineId: string, like: string): Tally | undefined {
    const { day, hour, period } = slot;
    if (this.isByPlace) return undefined;
    if (!this.isByDate) return this.group(period, this.by === "hour" ? hour : lineId);
    if (period === USUAL) return this.group(period, this.likeHourOf(slot, like));
    if (this.by === "month") return this.group(period, formatDay(day).slice(0, 7));
    return this.group(period, this.by === "week" ? day - weekdayOf(day) : day);
  }

  /** A single weekday is set against its own day of the week. */
  likeHourOf({ day, kind }: Slot, like: string): string {
    return this.by === "day" && kind === "weekday" ? `${weekdayOf(day)} ${like}` : like;
  }

  usualWaitOf(key: GroupKey): number | null {
    if (!this.isByDate) return this.groups[USUAL].get(key)?.headways.actual.mean ?? null;
    const [waits, own] = [new Waits(), this.groups[ASKED].get(key)!];
    let unlike = 0;
    for (const [like, seconds] of own.likeHours) {
      const usual = this.groups[USUAL].get(like);
      if (!usual?.coveredSeconds) unlike += seconds;
      else {
        waits.seconds += usual.headways.actual.seconds * seconds / usual.coveredSeconds;
        waits.squares += usual.headways.actual.squares * seconds / usual.coveredSeconds;
      }
    }
    return unlike > MOST_UNLIKE_SHARE * own.coveredSeconds ? null : waits.mean;
  }

  /** Whether the usual period has days and hours like those that are asked about. */
  get hasUsual(): boolean {
    const { coveredSeconds } = this.periods[ASKED];
    return coveredSeconds > 0 && this.unlikeSeconds <= MOST_UNLIKE_SHARE * coveredSeconds;
  }
}
