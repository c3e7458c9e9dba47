const [nyc, dc] = [{ city: "nyc" }, { city: "dc" }];

/** For each tool: arguments, and words that its view must then show. */
export const CASES = {
  get_station_predictions: [{ ...nyc, stationName: "Times Sq" }, "Uptown 3 Harlem-148 St 8:30 AM"],
  search_stations: [{ ...dc, query: "rosslyn" }, "Rosslyn Blue Orange"],
  get_stations_by_line: [{ ...nyc, lineCode: "A" }, "Far Rockaway-Mott Av , end of the line"],
  get_all_stations: [dc, "Union Station Red Vienna Orange"],
  get_station_transfers: [{ ...dc, stationId: "A02" }, "Farragut West · along the street 5 min"],
  get_incidents: [{ ...nyc, when: "all" }, "N Q Delays Major N/Q trains", "Astor Pl Not until Sat"],
  get_elevator_incidents: [dc, "Since Mon, Sep 14, 6:22 PM · Expected back Fri, Sep 18 Vienna"],
  get_bus_predictions: [{ stopId: "1000001" }, "D72 South to Downtown then 15 min 3 min"],
  get_bus_routes: [{ query: "crosstown" }, "C75 - CROSSTOWN Crosstown Line"],
  get_bus_stops: [{ near: "Dupont Circle" }, "CONNECTICUT AV + Q ST Stop 1000001 · 103 m D72"],
  get_bus_positions: [{ routeId: "D72" }, "MT PLEASANT 1 min early Bus 7002"],
  get_train_positions: [{ line: "Blue" }, "At Rosslyn To Downtown Largo · 8 cars"],
  get_route_info: [{ ...dc, routeId: "Red" }, "Weekday rush 6 min", "Late night No service"],
  plan_trip: [
    { ...dc, from: "Bethesda", to: "Rosslyn" },
    "1 notice 1 outage",
    "$3.15 peak",
    "8:33 AM Bethesda Red to Glenmont",
    "Trains share one track",
  ],
  get_trip: [
    { ...nyc, trainNumber: "106", agency: "mnr" },
    "Metro-North 106 to White Plains",
    "2 min late",
    "8:34 AM due 8:32 AM",
  ],
  find_nearby: [{ ...nyc, place: "Times Sq" }, "274 m · Not step-free 5 min"],
  get_line_status: [nyc, "Delays N Q Service change D Good service"],
  route_otp_summary: [{ route: "12" }, "75% late 6 of 8", "40.9% to 92.9%", "Sample data"],
  list_late_trips: [
    {},
    "TRIP_072 R-41 · MH-47-3306 Wed, Jun 17 trips.csv, line 73 +33 min 4:07 PM, due 3:34 PM",
  ],
  data_quality_report: [{}, "Valid 136 Quarantined 4", "MH-12-7781 Open question"],
  rank_routes: [{}, "1. R-12 75% 6 of 8", "Too few trips to rank R-41"],
  otp_breakdown: [
    { by: "hour", from: "2026-06-18", compare_from: "2026-06-15", compare_to: "2026-06-17" },
    "Could be chance +0.3 points",
    "08:00 50% 1 of 2",
  ],
  otp_by_stop: [
    { dataset: "sample-stops", route: "12" },
    "from Old Market to Rail Bridge",
    "Direction: Outbound",
    "Rail Bridge +7.4 min to get here +7.8",
  ],
  otp_briefing: [{ dataset: "sample-stops" }, "Trips promised"],
  find_city: [{ query: "New York" }, "The MTA Live times", "Bronx buses Timetable only"],
  get_service_history: [
    { city: "riverton", line: "Amber" },
    "Waits were as usual",
    "5 min mean wait",
  ],
  when_to_leave: [
    { city: "riverton", from: "Northgate", to: "Zoo", arriveBy: "2026-09-15T09:30" },
    "Be on the platform by",
    "Teal Town Hall to Zoo",
  ],
  list_datasets: [{}, "Each stop · Ask for “sample-stops”"],
};
