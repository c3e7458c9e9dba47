import type { Dialect } from "../timetable/dialect.ts";

/** `transfers.txt` links these to their neighbours, but the walk is along the street. */
const STREET_TRANSFER_STATIONS = ["B08", "254"];

export const nycDialect: Dialect = {
  linksComplex: (...ids) => !ids.some((id) => STREET_TRANSFER_STATIONS.includes(id)),
  // South Ferry and Whitehall St are one complex that transfers.txt forgets.
  walks: [{ between: ["142", "R27"], seconds: 180 }],
  dropTripIds: true,
};
