import { LRUCache } from "lru-cache";
import { type CalendarDay, weekdayOf } from "../../domain/calendar-day.ts";
import { getOrInsert } from "../../lib/collections.ts";
import { median, sum } from "../../lib/statistics.ts";
import type { Service } from "./format.ts";

/** How far to look for a date that can stand in for another. */
const SEARCH_WEEKS = 26;
/** An ordinary date's trip count is within this share of its weekday's median. */
const ORDINARY_SPREAD = 0.05;
/** A date with less than this share of an average day's trips is thin. */
const THIN_SHARE = 0.25;
/** With less than this, its trips are strays. */
const STRAY_SHARE = 0.02;
const WEEK = 7;

/** Which services run on a date. Outside the calendar, the nearest ordinary date stands in. */
export class Calendar {
  /** The first and last dates that the feed describes in full. */
  readonly first: CalendarDay;
  readonly last: CalendarDay;
  readonly #exceptions = new Map<CalendarDay, Map<number, boolean>>();
  readonly #running = new LRUCache<CalendarDay, boolean[]>({ max: 1000 });
  readonly #ordinary = new LRUCache<CalendarDay, CalendarDay>({ max: 1000 });

  constructor(readonly services: Service[], readonly tripCounts: number[]) {
    services.forEach(({ added, removed }, service) => {
      const exceptionsOn = (day: CalendarDay): Map<number, boolean> =>
        getOrInsert(this.#exceptions, day, () => new Map());
      for (const day of added) exceptionsOn(day).set(service, true);
      for (const day of removed) exceptionsOn(day).set(service, false);
    });
    const edges = services.flatMap(({ weekdays, start, end, added }) =>
      weekdays ? [start, end, ...added] : added
    ).sort((a, b) => a - b);
    this.first = edges[0] ?? 0;
    this.last = this.#lastWholeDay(edges.at(-1) ?? 0);
  }

  covers(day: CalendarDay): boolean {
    return day >= this.first && day <= this.last;
  }

  /** By service index. */
  servicesOn(day: CalendarDay): boolean[] {
    return this.#listedServicesOn(this.covers(day) ? day : this.ordinaryDayLike(day));
  }

  /** The nearest date of the same weekday that is no holiday and has its usual service. */
  ordinaryDayLike(day: CalendarDay): CalendarDay {
    return getOrInsert(this.#ordinary, day, () => {
      const inside = Math.min(Math.max(day, this.first), this.last);
      const centre = inside + weekdayOf(day) - weekdayOf(inside);
      const days = Array.from(
        { length: 2 * SEARCH_WEEKS + 1 },
        (_, week) => centre + 7 * (week - SEARCH_WEEKS),
      )
        .filter((other) => this.covers(other))
        .sort((a, b) => Math.abs(a - day) - Math.abs(b - day));
      const usual = median(days.map((other) => this.#tripsOn(other))) ?? 0;
      const hasUsualService = (other: CalendarDay): boolean =>
        Math.abs(this.#tripsOn(other) - usual) <= usual * ORDINARY_SPREAD;
      const nonHolidays = days.filter((other) => !this.#removesAService(other));
      return nonHolidays.find(hasUsualService) ?? nonHolidays[0] ?? days[0] ?? day;
    });
  }

  #removesAService(day: CalendarDay): boolean {
    return [...this.#exceptions.get(day)?.values() ?? []].includes(false);
  }

  /**
   * A feed may list a few trips for months after its timetable ends: a stray one whose dates were
   * never cut back, or weekend shuttles announced far ahead. A thin season is not such a remnant.
   */
  #lastWholeDay(lastListed: CalendarDay): CalendarDay {
    const tripsADay = sum(this.#tripsFrom(this.first, WEEK)) / WEEK;
    const isFull = (day: CalendarDay): boolean => this.#tripsOn(day) >= THIN_SHARE * tripsADay;
    let last = lastListed;
    while (last > lastListed - 365 && last > this.first && !isFull(last)) last--;
    if (!isFull(last)) return lastListed;
    // A weekend that is always quiet still belongs to the last week.
    while (last < lastListed && !isFull(last + 1 - WEEK)) last++;
    const tail = this.#tripsFrom(last + 1, lastListed - last);
    if (tail.length <= WEEK || sum(tail) === 0) return lastListed;
    const isStray = Math.max(...tail) < STRAY_SHARE * tripsADay;
    const followsABreak = tail.findIndex((trips) => trips > 0) >= WEEK &&
      tail.filter((trips) => trips > 0).length < tail.length / 3;
    return isStray || followsABreak ? last : lastListed;
  }

  #tripsFrom(first: CalendarDay, days: number): number[] {
    return Array.from({ length: days }, (_, day) => this.#tripsOn(first + day));
  }

  #tripsOn(day: CalendarDay): number {
    return this.#listedServicesOn(day).reduce(
      (trips, runs, service) => runs ? trips + this.tripCounts[service] : trips,
      0,
    );
  }

  #listedServicesOn(day: CalendarDay): boolean[] {
    return getOrInsert(
      this.#running,
      day,
      () =>
        this.services.map(({ weekdays, start, end }, service) =>
          this.#exceptions.get(day)?.get(service) ??
            (day >= start && day <= end && (weekdays >> weekdayOf(day) & 1) === 1)
        ),
    );
  }
}
