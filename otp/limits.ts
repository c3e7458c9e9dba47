const MEGABYTE = 1024 * 1024;

/** What fits in a 512 MB instance. Past any but the last, an export is refused by that limit. */
export const LIMITS = {
  trips: 1_200_000,
  bytes: 500 * MEGABYTE,
  files: 2000,
  cellCharacters: 10_000,
  /** Distinct routes, vehicles or devices, each. */
  names: 100_000,
  /** Trips in one file of stop visits, whose ends are held as text until the file ends. */
  stopLevelTrips: 200_000,
  /** A workbook cannot be streamed, so it is unpacked whole. */
  unpackedWorkbookBytes: 25 * MEGABYTE,
  /** Rows times columns of a workbook's sheets, empty cells included. */
  workbookCells: 3_000_000,
  /** Quarantined rows whose cells are quoted; later ones keep only their reasons and line. */
  details: 100_000,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MEGABYTE)} MB`;
}
