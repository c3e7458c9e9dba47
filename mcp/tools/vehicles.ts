import { z } from "zod";
import { askBuses } from "../../transit/answers/buses/bus-context.ts";
import { busPositions } from "../../transit/answers/buses/positions.ts";
import { busPredictions } from "../../transit/answers/buses/predictions.ts";
import { busRoutes } from "../../transit/answers/buses/routes.ts";
import {
  busPositionsSchema,
  busPredictionsSchema,
  busRoutesSchema,
  busStopsSchema,
} from "../../transit/answers/buses/schemas.ts";
import { busStops } from "../../transit/answers/buses/stops.ts";
import { trainPositions, trainPositionsSchema } from "../../transit/answers/train-positions.ts";
import { latitude, line, longitude, paging, radius, station, text } from "../arguments.ts";
import { toolsUsing } from "../tool.ts";
import type { TransitContext } from "./transit-tool.ts";

const tool = toolsUsing<TransitContext>();

export const getBusPredictions = tool({
  name: "get_bus_predictions",
  title: "Next buses in Washington",
  description:
    "Use for the next buses at a Washington Metrobus stop, by the id on its sign or from " +
    "get_bus_stops. For any other city's buses, use get_station_predictions.",
  openWorld: true,
  input: z.object({ stopId: text("The 7-digit number on the stop's sign") }),
  output: busPredictionsSchema,
  run: ({ stopId }, { transit }, work) =>
    askBuses(transit, work, (context) => busPredictions(context, stopId)),
});

export const getBusRoutes = tool({
  name: "get_bus_routes",
  title: "Bus routes in Washington",
  description:
    "Use to find a Washington Metrobus route by its id, street or destination, or to list " +
    "them all. For a route's stops, in any city, use get_stations_by_line.",
  openWorld: true,
  input: z.object({
    query: text("Words in the route's id, name or description").optional(),
    ...paging,
  }),
  output: busRoutesSchema,
  run: (args, { transit }, work) => askBuses(transit, work, (context) => busRoutes(context, args)),
});

export const getBusStops = tool({
  name: "get_bus_stops",
  title: "Bus stops in Washington",
  description:
    'Use for "which buses stop near here?" in Washington: Metrobus stops with their ids and ' +
    "routes, nearest first. In any other city, use find_nearby with modes.",
  openWorld: true,
  input: z.object({
    latitude: latitude.optional(),
    longitude: longitude.optional(),
    radius: radius("In metres; 500 by default"),
    near: station("A rail station or landmark to search around").optional(),
    ...paging,
  }),
  output: busStopsSchema,
  run: (args, { transit }, work) => askBuses(transit, work, (context) => busStops(context, args)),
});

export const getBusPositions = tool({
  name: "get_bus_positions",
  title: "Where Washington's buses are",
  description:
    "Use for where a Washington Metrobus route's buses are now, and how late each is. For " +
    "when one reaches a stop, use get_bus_predictions.",
  openWorld: true,
  input: z.object({
    routeId: text("A route such as D40; every bus by default").optional(),
    ...paging,
  }),
  output: busPositionsSchema,
  run: (args, { transit }, work) =>
    askBuses(transit, work, (context) => busPositions(context, args)),
});

export const getTrainPositions = tool({
  name: "get_train_positions",
  title: "Where Washington's trains are",
  description:
    "Use for where Washington's Metrorail trains are now, in words. For when one reaches a station, " +
    "use get_station_predictions.",
  openWorld: true,
  input: z.object({ line: line.optional(), ...paging }),
  output: trainPositionsSchema,
  run: (args, { transit }, work) => trainPositions(transit, args, work),
});
