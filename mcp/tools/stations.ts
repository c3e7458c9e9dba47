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
  title: "Next trains",
  description:
    'Use for "when is the next train?". Lists the trains, buses or boats due at a whole station, soonest first, live where ' +
    "the agency's feed can be had and otherwise from the timetable, labelled. It takes the station's name " +
    "directly, so there is no need to search first; add the agency for another's station (Jamaica LIRR).",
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
    "Use to look up a station's id, lines or position from a name, part of one, a former name or a " +
    "landmark. Best match first; the records of one complex come together.",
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
    'Use for "where does this line stop?". Lists its regular stations in running order, and its branches.',
  input: z.object({ city, lineCode: line }),
  output: lineStationsSchema,
  answer: (context, { lineCode }) => stationsByLine(context, lineCode),
});

export const getAllStations = cityTool({
  name: "get_all_stations",
  title: "All stations",
  description:
    "Use only when the whole network is needed, as for a map: the answer is long (496 records for New " +
    "York), and paged past 500. To find one station, use search_stations.",
  input: z.object({ city, modes, ...paging }),
  output: allStationsSchema,
  answer: allStations,
});

export const getStationTransfers = cityTool({
  name: "get_station_transfers",
  title: "Transfers at a station",
  description:
    "Use for walking times between the parts of a station, and free transfers along the street. A " +
    "complex has a record for each set of platforms (Times Sq is 127, 725, 902, A27 and R16), and this lists " +
    "the walks from one record to the others. A New York platform id is its record's id plus N or S for the " +
    "direction, such as 127N.",
  input: z.object({ city, stationId: station("The record to walk from") }),
  output: transfersSchema,
  answer: (context, { stationId }) => stationTransfers(context, stationId),
});

export const getRouteInfo = cityTool({
  name: "get_route_info",
  title: "About a line",
  description:
    "Use for how a rail line normally runs: its terminals, how often it comes at each time of day, and " +
    "where it is express rather than local. This is the timetable; for how it is running now, use get_line_status.",
  input: z.object({ city, routeId: line }),
  output: routeInfoSchema,
  answer: (context, { routeId }) => routeInfo(context, routeId),
});
