import type { Dialect } from "../timetable/dialect.ts";

const LINE_CODES: Readonly<Record<string, string>> = {
  RED: "RD",
  BLUE: "BL",
  ORANGE: "OR",
  SILVER: "SV",
  GREEN: "GR",
  YELLOW: "YL",
};

/** WMATA's GTFS in the codes of its other APIs: `PF_C01_C` is a platform of station C01. */
export const dcDialect: Dialect = {
  lineId: (routeId) => LINE_CODES[routeId] ?? routeId,
  stationId: (platformId) => /^[A-Z]+_([A-Z]\d\d)(_|$)/.exec(platformId)?.[1],
  // The Farragut crossing is a free transfer along the street, which no feed lists.
  walks: [{ between: ["A02", "C03"], seconds: 300 }],
};
