import local from "../../../data/agencies/wmata.json" with { type: "json" };
import type { Dialect } from "../../timetable/dialect.ts";
import { DEFAULT_TRANSFER_SECONDS } from "../../timetable/network.ts";

/** WMATA's GTFS in the codes of its other APIs: `PF_C01_C` is a platform of station C01. */
export const wmataDialect: Dialect = {
  hasCompleteTransfers: true,
  samePlatformSeconds: DEFAULT_TRANSFER_SECONDS,
  keepsNamesakeRoutes: true,
  lineIds: new Map(Object.entries(local.lineIds)),
  stationInPlatformId: /^[A-Z]+_([A-Z]\d\d)(?:_|$)/,
  walks: local.walks.map(({ between: [from, to], seconds }) => ({ between: [from, to], seconds })),
};
