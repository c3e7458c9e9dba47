/** A trip's status. It counts once, as the last of these that fits. */
export const VALID = 0;
export const QUARANTINED = 1;
export const CANCELLED = 2;
export const DUPLICATE = 3;
/** A stop's row with no trip id. It is no trip, and is stored as one only to hold its visit. */
export const LONE_STOP = 4;

/** In a batch's integer column, a value that the export does not give. */
export const UNKNOWN = -0x4000_0000;

/** The code of a cell with no name in it. */
export const UNNAMED = 0;

/** The route of trips whose export names none. */
export const NO_ROUTE = "(no route)";

export function knownOr(value: number): number {
  return Number.isNaN(value) ? UNKNOWN : value;
}

export function unlessUnknown(value: number): number {
  return value === UNKNOWN ? NaN : value;
}

/** A timetable's editions are numbered as sheets, after any file's. */
export const FIRST_EDITION = 2_000_000_000;
