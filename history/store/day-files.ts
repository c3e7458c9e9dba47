import { type CalendarDay, formatDay, parseDay } from "../../domain/calendar-day.ts";

export type FileKind = "visits" | "coverage" | "schedule" | "summary" | "forecast";

export const EXTENSIONS = { visits: "parquet", coverage: "json", schedule: "json.gz" } as const;
/** A schedule that only stands in says so in its name, so that none need be opened to tell. */
export const STAND_IN = "stand-in.json.gz";
const NAME = /\/(\d{4}-\d\d-\d\d)\.(\d{13})-[0-9a-f]{8}\.([\w.-]+)$/;

/** `v1/AGENCY/KIND/DAY.STAMP-RANDOM.EXTENSION`. Of a day's files, the later stamp wins. */
export interface DayFile {
  key: string;
  day: CalendarDay;
  stamp: number;
  extension: string;
}

/** Days in order, and each day's files from the oldest. */
export type Listing = Map<CalendarDay, DayFile[]>;

/** Windows allows no colon in a name. */
export function folderOf(id: string, kind: FileKind): string {
  return `v1/${id.replace(":", ".")}/${kind}`;
}

export function newKey(folder: string, day: CalendarDay, stamp: number, extension: string): string {
  return `${folder}/${formatDay(day)}.${stamp}-${crypto.randomUUID().slice(0, 8)}.${extension}`;
}

/** Other files are passed over. */
export function filesByDay(keys: readonly string[], kind: keyof typeof EXTENSIONS): Listing {
  const files = keys.toSorted().flatMap((key) => {
    const [, date = "", stamp, extension] = NAME.exec(key) ?? [];
    const day = parseDay(date);
    const isOfKind = extension === EXTENSIONS[kind] ||
      kind === "schedule" && extension === STAND_IN;
    return day !== undefined && isOfKind ? [{ key, day, stamp: +stamp, extension }] : [];
  });
  return Map.groupBy(files, ({ day }) => day);
}
