import type { CalendarDay } from "../../domain/calendar-day.ts";
import type { Edition } from "../../domain/schedule.ts";
import { TimeZone } from "../../domain/time-zone.ts";

/** The editions of a timetable that an export is set against, each for its own dates. */
export class Timetables {
  readonly zone: TimeZone;
  /** Latest first. */
  readonly editions: readonly Edition[];

  constructor(editions: readonly Edition[]) {
    this.editions = editions.toReversed().sort((a, b) => b.firstDay - a.firstDay);
    this.zone = new TimeZone(this.editions[0].timeZone);
  }

  /** Where several cover a date, the one that began last is in force. */
  on(day: CalendarDay): Edition | undefined {
    return this.editions.find((edition) => edition.covers(day));
  }

  namesOf(routeId: string): readonly string[] {
    return this.editions.find(({ routeNames }) => routeNames.has(routeId))?.routeNames.get(
      routeId,
    ) ?? [];
  }
}
