import { z } from "zod";
import { boardSchema, stationBoard } from "../../transit/answers/board/board.ts";
import { routeInfo, routeInfoSchema } from "../../transit/answers/route-info.ts";
import {
  allStations,
  allStationsSchema,
  lineStationsSchema,
  searchStations,
  stationsByLine,
  stationSearchSchema,
} from "../../transit/answers/stations.ts";
import { stationTransfers, transfersSchema } from "../../transit/answers/transfers.ts";
import { city, limit, line, modes, paging, station, text } from "../arguments.ts";
import { cityTool } from "./transit-tool.ts";

export const getStationPredictions = cityTool({
  name: "get_station_predictions",
  title: "Next trains and buses",
  description:
    'Use for "when is the next train?" or bus, or boat: what is due at a whole station, ' +
    "soonest first. It takes the name directly, so do not search first; add the agency for " +
    "another's station (Jamaica LIRR). To follow one of them, use get_trip.",
  input: z.object({
    city,
    stationName: station("The station (a platform id such as 127N narrows it to that platform)"),
    line: line.optional(),
    direction: text(
      "NORTH or SOUTH, a platform sign such as uptown, or a station that the train goes to",
    ).optional(),
    at: text("A later local time, such as 2026-09-15T18:00, for a board from the timetable")
      .optional(),
    limit: limit("Trains for each line and direction; 3 by default", 50),
  }),
  output: boardSchema,
  answer: stationBoard,
});

export const searchStationsTool = cityTool({
  name: "search_stations",
  title: "Search stations",
  description:
    "Use to look up a station's id, lines or position from a name, part of one, a former name " +
    "or a landmark. Best match first. Other tools take names directly; for what is near a " +
    "place, use find_nearby.",
  input: z.object({
    city,
    query: text("What the user called it"),
    limit: limit("Records to return; about 10 by default"),
    modes,
  }),
  output: stationSearchSchema,
  answer: searchStations,
});

export const getStationsByLine = cityTool({
  name: "get_stations_by_line",
  title: "Stations on a line",
  description:
    'Use for "where does this line stop?": its regular stations in running order, and its ' +
    "branches. For how often it runs, use get_route_info.",
  input: z.object({ city, lineCode: line }),
  output: lineStationsSchema,
  answer: (context, { lineCode }) => stationsByLine(context, lineCode),
});

export const getAllStations = cityTool({
  name: "get_all_stations",
  title: "All stations",
  description:
    "Use only when the whole network is needed, as for a map: the answer is long, and paged " +
    "past 500 stations. To find one, use search_stations.",
  input: z.object({ city, modes, ...paging }),
  output: allStationsSchema,
  answer: allStations,
});

export const getStationTransfers = cityTool({
  name: "get_station_transfers",
  title: "Transfers at a station",
  description:
    "Use for walking times between the parts of one station, and its free transfers along the " +
    "street. A complex has a record for each set of platforms (Times Sq is 127, 725, 902, " +
    "A27 and R16), and this lists the walks from one to the others. For the changes on a " +
    "journey, use plan_trip.",
  input: z.object({ city, stationId: station("The record to walk from") }),
  output: transfersSchema,
  answer: (context, { stationId }) => stationTransfers(context, stationId),
});

export const getRouteInfo = cityTool({
  name: "get_route_info",
  title: "About a line",
  description:
    "Use for how a line normally runs, by its timetable: its terminals, how often it comes at " +
    "each time of day, and where it is express. For how it is running now, use " +
    "get_line_status.",
  input: z.object({ city, routeId: line }),
  output: routeInfoSchema,
  answer: (context, { routeId }) => routeInfo(context, routeId),
});
