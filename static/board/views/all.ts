import type { View } from "../view.ts";
import { busArrivals, trainArrivals } from "./arrivals.tsx";
import { busPositions, busRoutes, busStops } from "./buses.tsx";
import { citiesFound } from "./cities.tsx";
import { incidents, outages } from "./disruptions.tsx";
import { leaveAdvice } from "./history/leave.tsx";
import { serviceHistory } from "./history/service.tsx";
import { journeys } from "./journey/plan.tsx";
import { lineStatus } from "./line-status.tsx";
import { breakdown } from "./otp/breakdown.tsx";
import { briefing } from "./otp/briefing.tsx";
import { byStop } from "./otp/by-stop.tsx";
import { datasets } from "./otp/datasets.tsx";
import { lateTrips, quality } from "./otp/evidence.tsx";
import { ranking } from "./otp/ranking.tsx";
import { summary } from "./otp/summary.tsx";
import { route } from "./route.tsx";
import { allStations, lineStations, nearby, stationSearch } from "./stations.tsx";
import { trainPositions } from "./trains.tsx";
import { transfers } from "./transfers.tsx";
import { tripProgress } from "./trip.tsx";

/** One for each tool. */
export const VIEWS: readonly View[] = [
  trainArrivals,
  stationSearch,
  lineStations,
  allStations,
  transfers,
  incidents,
  outages,
  busArrivals,
  busRoutes,
  busStops,
  busPositions,
  trainPositions,
  route,
  journeys,
  tripProgress,
  nearby,

  lineStatus,

  serviceHistory,
  leaveAdvice,
  citiesFound,

  summary,
  lateTrips,
  quality,
  ranking,
  breakdown,
  byStop,
  briefing,

  datasets,
];
