import { DAILY, gtfsZip, NOW_SECONDS, runningNow, shuttleTrips, tripTables } from "./gtfs.ts";
import { english, realtimeFeed, tripUpdate } from "./realtime.ts";

// An invented city that publishes plain GTFS: two lines that cross at Town Hall.

export const RIVERTON = {
  timetable: "/riverton/gtfs.zip",
  tripUpdates: "/riverton/trips.pb",
  alerts: "/riverton/alerts.pb",
};

const STOPS = [
  ["NGT", "Northgate", 0.02, 0],
  ["MLN", "Mill Lane North", 0.005, 0],
  ["TH1", "Town Hall", 0, 0],
  ["HAR", "Harbour", -0.02, 0],
  ["WST", "Westfield", 0, -0.03],
  ["MLW", "Mill Lane West", 0, -0.015],
  ["TH2", "Town Hall", 0, 0.0005],
  ["ZOO", "Zoo", 0, 0.02],
];

export const RIVERTON_TRIPS = [
  ...shuttleTrips({
    route: "1",
    stops: ["NGT", "MLN", "TH1", "HAR"],
    everyMinutes: 10,
    firstMinute: 8,
  }),
  ...shuttleTrips({
    route: "2",
    stops: ["WST", "MLW", "TH2", "ZOO"],
    everyMinutes: 10,
    firstMinute: 5,
  }),
];

export function rivertonTables() {
  return {
    agency: [{ agency_timezone: "America/New_York" }],
    routes: [
      {
        route_id: "1",
        route_short_name: "Amber",
        route_long_name: "Northgate to Harbour",
        route_type: 1,
        route_color: "FFBF00",
      },
      {
        route_id: "2",
        route_short_name: "Teal",
        route_long_name: "Westfield to Zoo",
        route_type: 0,
        route_color: "008080",
      },
    ],
    stops: STOPS.map(([stop_id, stop_name, north, east]) => (
      {
        stop_id,
        stop_name,
        stop_lat: 42 + north,
        stop_lon: -72 + east,
        wheelchair_boarding: stop_id === "MLN" ? 2 : 1,
      }
    )),
    calendar: [DAILY],
    ...tripTables(RIVERTON_TRIPS),
  };
}

export function rivertonFiles() {
  return {
    [RIVERTON.timetable]: gtfsZip(rivertonTables()),
    [RIVERTON.tripUpdates]: realtimeFeed(runningNow(RIVERTON_TRIPS).map(tripUpdate)),
    [RIVERTON.alerts]: realtimeFeed([{
      id: "signals",
      alert: {
        effect: 3,
        activePeriod: [{ start: NOW_SECONDS - 600 }],
        informedEntity: [{ routeId: "2" }],
        headerText: english("Teal trams are delayed by a signal fault."),
      },
    }]),
  };
}
