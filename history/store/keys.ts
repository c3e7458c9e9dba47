import { type CalendarDay, formatDay, parseDay } from "../../domain/calendar-day.ts";

export const FORMAT_VERSION = "v1";

export type FileKind = "visits" | "coverage";

const EXTENSIONS: Readonly<Record<FileKind, string>> = { visits: "parquet", coverage: "json" };
const NAME = /\/(\d{4}-\d\d-\d\d)\.(\d{13})-[0-9a-f]{8}\.(\w+)$/;

/** `v1/CITY/KIND/DAY.STAMP-RANDOM.EXTENSION`. Of a day's files, the later stamp wins. */
export interface DayFile {
  key: string;
  day: CalendarDay;
  stamp: number;
}

export function folderOf(city: string, kind: FileKind): string {
  return `${FORMAT_VERSION}/${city}/${kind}`;
}

export function newKey(city: string, kind: FileKind, day: CalendarDay, stamp: number): string {
  const name = `${formatDay(day)}.${stamp}-${crypto.randomUUID().slice(0, 8)}`;
  return `${folderOf(city, kind)}/${name}.${EXTENSIONS[kind]}`;
}

/** Days in order, and each day's files from the oldest. Other files are passed over. */
export function filesByDay(keys: readonly string[], kind: FileKind): Map<CalendarDay, DayFile[]> {
  const files = keys.toSorted().flatMap((key) => {
    const [, date = "", stamp, extension] = NAME.exec(key) ?? [];
    const day = parseDay(date);
    return day !== undefined && extension === EXTENSIONS[kind] ? [{ key, day, stamp: +stamp }] : [];
  });
  return Map.groupBy(files, ({ day }) => day);
}
