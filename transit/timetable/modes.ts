export const MODES = ["subway", "rail", "tram", "bus", "ferry", "cable", "other"] as const;

/** The kind of vehicle that runs a line. */
export type Mode = typeof MODES[number];

const BASIC_TYPES: Readonly<Record<number, Mode>> = {
  0: "tram",
  1: "subway",
  2: "rail",
  3: "bus",
  4: "ferry",
  5: "cable",
  6: "cable",
  7: "cable",
  11: "bus",
  12: "subway",
};

/** The basic route type for each hundred of the extended ones. */
const EXTENDED_TYPES: Readonly<Record<number, number>> = {
  1: 2,
  2: 3,
  3: 2,
  4: 1,
  5: 1,
  6: 1,
  7: 3,
  8: 11,
  9: 0,
  10: 4,
  12: 4,
  13: 6,
  14: 7,
};

export function modeOf(routeType: number): Mode {
  return BASIC_TYPES[basicType(routeType)] ?? "other";
}

/** An extended type, such as 700, is also of its basic type, 3. */
export function isOfType(routeType: number, wanted: number): boolean {
  return routeType === wanted || basicType(routeType) === wanted;
}

export function basicType(routeType: number): number {
  return EXTENDED_TYPES[Math.floor(routeType / 100)] ?? routeType;
}
