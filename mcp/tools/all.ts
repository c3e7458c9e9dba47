import type { Services } from "../services.ts";
import type { Tool } from "../tool.ts";
import { findCityTool } from "./cities.ts";
import { getElevatorIncidents, getIncidents } from "./disruptions.ts";
import { getServiceHistory, whenToLeaveTool } from "./history.ts";
import { findNearbyTool, getLineStatus, getTripTool, planTripTool } from "./journeys.ts";
import { otpTools } from "./otp.ts";
import {
  getAllStations,
  getRouteInfo,
  getStationPredictions,
  getStationsByLine,
  getStationTransfers,
  searchStationsTool,
} from "./stations.ts";
import {
  getBusPositions,
  getBusPredictions,
  getBusRoutes,
  getBusStops,
  getTrainPositions,
} from "./vehicles.ts";

/** The one list behind HTTP, stdio, `call`, `/info` and the tool reference. */
export const TOOLS: readonly Tool<Services>[] = [
  getStationPredictions,
  searchStationsTool,
  getStationsByLine,
  getAllStations,
  getStationTransfers,
  getIncidents,
  getElevatorIncidents,
  getBusPredictions,
  getBusRoutes,
  getBusStops,
  getBusPositions,
  getTrainPositions,
  getRouteInfo,
  planTripTool,
  findNearbyTool,
  getLineStatus,
  getServiceHistory,
  whenToLeaveTool,
  findCityTool,
  getTripTool,
  ...otpTools,
];

export function toolNamed(name: unknown): Tool<Services> | undefined {
  return TOOLS.find((tool) => tool.name === name);
}
