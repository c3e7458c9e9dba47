import local from "../../../data/agencies/mta-subway.json" with { type: "json" };
import type { Dialect } from "../../timetable/dialect.ts";
import { DEFAULT_TRANSFER_SECONDS } from "../../timetable/network.ts";

export const subwayDialect: Dialect = {
  // The Staten Island Railway is typed as rail, but is run and ridden as part of the subway.
  mode: "subway",
  hasCompleteTransfers: true,
  isTurnUpAndGo: true,
  samePlatformSeconds: DEFAULT_TRANSFER_SECONDS,
  crossPlatformSeconds: 120,
  // Three shuttles are each called S.
  keepsNamesakeRoutes: true,
  streetTransferStations: local.streetTransferStations,
  walks: local.walks.map(({ between: [from, to], seconds }) => ({ between: [from, to], seconds })),
};
