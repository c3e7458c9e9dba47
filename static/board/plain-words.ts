import { capitalised, momentOf } from "./wording.ts";

/** What a reader calls each tool. */
export const TOOL_WORDS: Readonly<Record<string, string>> = {
  get_station_predictions: "the station's departures",
  search_stations: "a station search",
  get_stations_by_line: "the line's stations",
  get_all_stations: "the list of stations",
  get_station_transfers: "the station's list of transfers",
  get_incidents: "the list of service notices",
  get_elevator_incidents: "the list of outages",
  get_bus_predictions: "the stop's departures",
  get_bus_routes: "the list of bus routes",
  get_bus_stops: "the list of bus stops",
  get_bus_positions: "the map of buses",
  get_train_positions: "the list of trains",
  get_route_info: "the line's description",
  get_trip: "the train's progress",
  plan_trip: "the trip planner",
  find_nearby: "a search for stations nearby",
  get_line_status: "the line's status",
  route_otp_summary: "the on-time summary",
  list_late_trips: "the list of late trips",
  data_quality_report: "the data quality report",
  rank_routes: "the ranking of routes",
  otp_breakdown: "the on-time breakdown",
  otp_by_stop: "the stop-by-stop report",
  otp_briefing: "the briefing",
  find_city: "a search for cities",
  list_datasets: "the list of datasets",
  get_service_history: "the service history",
  when_to_leave: "the advice on when to leave",
};

const CODE_WORDS: Readonly<Record<string, string>> = {
  ...TOOL_WORDS,
  departAt: "a time to leave",
  arriveBy: "a time to arrive",
  stationName: "the station's name",
  passenger_late_pct: "the share of passengers",
  late_trip_ids: "the list of a vehicle's late trips",
};
const CODES = new RegExp(`(^|[.!?] )?\\b(${Object.keys(CODE_WORDS).join("|")})\\b`, "g");

/** Each applies in turn. An empty replacement drops what only the model can act on. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/ \(id [^()]+\)/g, ""],
  [/^\w+ holds [\d,]+ of [\d,]+\. Pass nextOffset for more\.$/, ""],
  [/^groups holds /, "The chart holds "],
  [/ Pass offset 0 [^.]*\./, ""],
  [/ Ask which is meant, then call again with .*/, ""],
  [
    /^Ignored, because \w+ has no such argument:/,
    "Part of the question was not understood, and was ignored:",
  ],
  [/^Invalid arguments for \w+\./, "The question was not understood."],
  [/With maxTransfers (\d+),/, "Allowing $1,"],
  [/; raise limit for more/, "; ask for more to see the rest"],
  [/; give modes to search the others/, "; ask for trains, buses or ferries to search the others"],
  [/ Leave out mode\.| with modes(?=\.)/g, ""],
  [/ If that may not be its id, check/, " To be sure of the route, check"],
  [/'s feed for the [A-Z\d]{1,2}((, | and )[A-Z\d]{1,2})*\b/g, "'s live feed"],
  [/(?<=The lines are .*)[^ ]+ \(([^()]+)\)/g, "$1"],
  [/\bmarked DELAYED\b/, "marked as delayed"],
];

/** Not in quotes, where it is what someone typed. */
const MOMENT = /(?<=^|[ (])\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d[+-]\d\d:\d\d)?(?=[ ,;:)]|\.( |$)|$)/g;

/** The server words warnings and errors for a model, with tools' names, ids and ISO 8601. */
export function inPlainWords(text: string): string {
  return REWORDINGS.reduce((words, [pattern, plain]) => words.replace(pattern, plain), text)
    .replace(
      CODES,
      (_, start: string | undefined, code: string) =>
        start === undefined ? CODE_WORDS[code] : start + capitalised(CODE_WORDS[code]),
    )
    .replace(MOMENT, momentOf);
}
