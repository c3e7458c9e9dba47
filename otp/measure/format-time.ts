import { DAY } from "../../lib/clock.ts";
import { formatOffset, TimeZone } from "../../domain/time-zone.ts";
import type { Dataset } from "../store/dataset.ts";

/** What a stored time is counted from. */
export interface TimeBase {
  day: number | null;
  utc_offset: number | null;
}

export type TimeFormat = (base: TimeBase, seconds: number | null) => string | null;

/** Writes ISO 8601, without whatever the export does not give: no date or offset is made up. */
export function timeFormatFor({ timezone }: Dataset): TimeFormat {
  const zone = timezone ? new TimeZone(timezone) : undefined;
  return ({ day, utc_offset: offset }, seconds) => {
    if (seconds === null) return null;
    const instant = (day ?? 0) * DAY + seconds;
    if (zone && day !== null) return zone.format(instant);
    const wall = new Date((instant + (offset ?? 0)) * 1000).toISOString();
    return wall.slice(day === null ? 11 : 0, 19) + (offset === null ? "" : formatOffset(offset));
  };
}
