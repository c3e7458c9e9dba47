const MEGABYTE = 1024 * 1024;

/** What fits in a 512 MB instance. Past any of these, an export is refused with the limit named. */
export const LIMITS = {
  trips: 1_500_000,
  bytes: 500 * MEGABYTE,
  files: 2000,
  cellCharacters: 10_000,
  /** Distinct routes, vehicles or devices, each. */
  names: 100_000,
  /** Trips in one file of stop visits, whose ends are held as text until the file ends. */
  stopLevelTrips: 200_000,
  /** A workbook cannot be streamed, so it is unpacked whole. */
  unpackedWorkbookBytes: 25 * MEGABYTE,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MEGABYTE)} MB`;
}
