import { gtfsZip, NOW_SECONDS, runningNow, shuttleTrips, tripTables } from "./gtfs.ts";
import { realtimeFeed, tripUpdate } from "./realtime.ts";

export const WMATA_KEY = "pretend-wmata-key";

/** A few of Washington's stations at rough positions, on lines cut short. */
const STATIONS = [
  ["A15", "Shady Grove", 39.12, -77.165],
  ["A09", "Bethesda", 38.984, -77.094],
  ["A03", "Dupont Circle", 38.91, -77.043],
  ["A02", "Farragut North", 38.903, -77.04],
  ["A01_C01", "Metro Center", 38.898, -77.028],
  ["B03", "Union Station", 38.898, -77.007],
  ["B11", "Glenmont", 39.062, -77.053],
  ["J03", "Franconia-Springfield", 38.766, -77.168],
  ["C10", "Ronald Reagan Washington National Airport", 38.853, -77.044],
  ["C07", "Pentagon", 38.869, -77.054],
  ["C05", "Rosslyn", 38.896, -77.071],
  ["C03", "Farragut West", 38.901, -77.041],
  ["D08", "Stadium-Armory", 38.886, -76.977],
  ["G05", "Downtown Largo", 38.901, -76.845],
  ["K08", "Vienna", 38.878, -77.272],
  ["K01", "Court House", 38.891, -77.085],
  ["D13", "New Carrollton", 38.948, -76.872],
];
const LINES = [
  {
    route: "RED",
    code: "RD",
    color: "C80F2D",
    everyMinutes: 6,
    codes: "A15 A09 A03 A02 A01 B03 B11",
  },
  {
    route: "BLUE",
    code: "BL",
    color: "009CDE",
    everyMinutes: 10,
    firstMinute: 1,
    codes: "J03 C10 C07 C05 C03 C01 D08 G05",
  },
  {
    route: "ORANGE",
    code: "OR",
    color: "ED8B00",
    everyMinutes: 10,
    firstMinute: 9,
    codes: "K08 K01 C05 C03 C01 D08 D13",
  },
].map((line) => ({ ...line, stops: line.codes.split(" ").map((code) => `PF_${code}_C`) }));
const TRIPS = LINES.flatMap(shuttleTrips);

export const WMATA = {
  timetable: "/wmata/gtfs/rail-gtfs-static.zip",
  tripUpdates: "/wmata/gtfs/rail-gtfsrt-tripupdates.pb",
  predictions: "/wmata/StationPrediction.svc/json/GetPrediction/All",
  incidents: "/wmata/Incidents.svc/json/Incidents",
  busIncidents: "/wmata/Incidents.svc/json/BusIncidents",
  elevators: "/wmata/Incidents.svc/json/ElevatorIncidents",
  trains: "/wmata/TrainPositions/TrainPositions",
  tracks: "/wmata/TrainPositions/StandardRoutes",
  stations: "/wmata/Rail.svc/json/jStations",
  fares: "/wmata/Rail.svc/json/jSrcStationToDstStationInfo",
  busRoutes: "/wmata/Bus.svc/json/jRoutes",
  busStops: "/wmata/Bus.svc/json/jStops",
  busPositions: "/wmata/Bus.svc/json/jBusPositions",
  busPredictions: "/wmata/NextBusService.svc/json/jPredictions",
};

const codeOf = (platform) => platform.slice(3, 6);
const lineOf = (route) => LINES.find((line) => line.route === route);
const CODES = STATIONS.flatMap(([codes, name]) => codes.split("_").map((code) => ({ code, name })));
const circuitAt = (code) => 10 * CODES.findIndex((one) => one.code === code) + 10;

export function wmataTables() {
  const days = Array.from(
    { length: 60 },
    (_, day) => new Date(Date.UTC(2026, 8, 1 + day)).toISOString().slice(0, 10),
  );
  return {
    agency: [{ agency_timezone: "America/New_York" }],
    routes: LINES.map(({ route, color }) => ({
      route_id: route,
      route_short_name: route[0],
      route_long_name: route[0] + route.slice(1).toLowerCase(),
      route_type: 1,
      route_color: color,
    })),
    stops: STATIONS.flatMap(([codes, stop_name, stop_lat, stop_lon]) => {
      const place = { stop_name, stop_lat, stop_lon, wheelchair_boarding: 1 };
      const parent_station = `STN_${codes}`;
      return [
        { stop_id: parent_station, location_type: 1, ...place },
        { stop_id: `ENT_${codes}_N`, location_type: 2, parent_station, ...place },
        ...codes.split("_").map((code) => ({
          stop_id: `PF_${code}_C`,
          location_type: 0,
          parent_station,
          ...place,
        })),
      ];
    }),
    calendar_dates: days.map((day) => ({
      service_id: "daily",
      date: day.replaceAll("-", ""),
      exception_type: 1,
    })),
    ...tripTables(TRIPS),
  };
}

export function wmataSign(LocationCode, Line, DestinationName, Min, rest = {}) {
  return {
    LocationCode,
    Line,
    DestinationName,
    Destination: DestinationName,
    DestinationCode: null,
    Min,
    Car: "8",
    Group: "1",
    ...rest,
  };
}

export function wmataOutage(UnitName, UnitType, LocationDescription, rest = {}) {
  const StationCode = UnitName.slice(0, 3);
  return {
    UnitName,
    UnitType,
    StationCode,
    StationName: CODES.find(({ code }) => code === StationCode)?.name ?? null,
    LocationDescription,
    SymptomDescription: "Service Call",
    DateOutOfServ: "2026-09-14T18:22:00",
    DateUpdated: "2026-09-15T07:00:00",
    EstimatedReturnToService: "2026-09-18T23:59:59",
    ...rest,
  };
}

/** The live rail endpoints, for trains that keep to the timetable. */
export function wmataTrains(keep = (_trip) => true) {
  const running = runningNow(TRIPS).filter(keep);
  const visits = running.flatMap((trip) =>
    trip.calls.slice(0, -1).map((call) => ({ ...call, trip }))
  ).sort((a, b) => a.time - b.time);
  const signs = Object.values(Object.groupBy(visits, ({ stop, trip }) => stop + trip.direction))
    .flatMap((track) =>
      track.slice(0, 3).map(({ stop, time, trip }) => {
        const end = CODES.find(({ code }) => code === codeOf(trip.calls.at(-1).stop));
        const minutes = `${(time - NOW_SECONDS) / 60 || "BRD"}`;
        return wmataSign(codeOf(stop), lineOf(trip.route).code, end.name, minutes, {
          DestinationCode: end.code,
          Group: `${trip.direction + 1}`,
        });
      })
    );
  const trains = running.filter(({ hasStarted }) => hasStarted).map((
    { route, direction, calls },
    index,
  ) => ({
    TrainId: `${100 + index}`,
    TrainNumber: `${300 + index}`,
    CarCount: 8,
    DirectionNum: direction + 1,
    CircuitId: circuitAt(codeOf(calls[0].stop)) +
      (calls[0].time === NOW_SECONDS || direction ? 0 : -1),
    DestinationStationCode: codeOf(calls.at(-1).stop),
    LineCode: lineOf(route).code,
    SecondsAtLocation: 12,
    ServiceType: "Normal",
  }));
  return {
    [WMATA.predictions]: JSON.stringify({ Trains: signs }),
    [WMATA.trains]: JSON.stringify({ TrainPositions: trains }),
    [WMATA.tripUpdates]: realtimeFeed(running.map(tripUpdate)),
  };
}

export function wmataFiles() {
  const stop = (StopID, Name, Lat, Lon, ...Routes) => ({ StopID, Name, Lat, Lon, Routes });
  const bus = (VehicleID, RouteID, Lat, Lon, Deviation, DirectionText, TripHeadsign) => (
    {
      VehicleID,
      RouteID,
      Lat,
      Lon,
      Deviation,
      DirectionText,
      TripHeadsign,
      DateTime: "2026-09-15T08:29:45",
    }
  );
  const json = {
    [WMATA.stations]: {
      Stations: CODES.map(({ code, name }, index) => ({
        Code: code,
        Name: code === "K08" ? "Vienna/Fairfax-GMU" : name,
        LineCode1: "YL",
        Address: {
          Street: `${index + 1} Example Ave`,
          City: "Washington",
          State: "DC",
          Zip: "20001",
        },
      })),
    },
    [WMATA.tracks]: {
      StandardRoutes: LINES.map(({ codes }) => ({
        TrackCircuits: codes.split(" ").flatMap((code, at) => [
          { SeqNum: 2 * at + 5, CircuitId: circuitAt(code) - 1, StationCode: null },
          { SeqNum: 2 * at + 6, CircuitId: circuitAt(code), StationCode: code },
        ]),
      })),
    },
    [WMATA.fares]: {
      StationToStationInfos: CODES.flatMap((from) =>
        CODES.filter(({ name }) => name !== from.name).map((to) => (
          {
            SourceStation: from.code,
            DestinationStation: to.code,
            RailFare: { PeakTime: 3.15, OffPeakTime: 2.5 },
          }
        ))
      ),
    },
    [WMATA.incidents]: {
      Incidents: [{
        IncidentID: "INC-1",
        IncidentType: "Delay",
        LinesAffected: "BL; OR;",
        Description: "Trains share one track at Stadium-Armory.\r\nExpect delays.",
        DateUpdated: "2026-09-15T08:10:00",
      }],
    },
    [WMATA.busIncidents]: {
      BusIncidents: [
        {
          IncidentID: "BUS-1",
          IncidentType: "Alert",
          RoutesAffected: ["D72"],
          Description: "Detour at Q St.",
          DateUpdated: "2026-09-15T08:00:00",
        },
      ],
    },
    [WMATA.elevators]: {
      ElevatorIncidents: [
        wmataOutage("A01W01", "ESCALATOR", "Escalator between street and mezzanine"),
        wmataOutage("C05E03", "ELEVATOR", "Elevator between street and platform"),
        wmataOutage("K08X03", "ELEVATOR", "Garage"),
      ],
    },
    [WMATA.busRoutes]: {
      Routes: [
        {
          RouteID: "D72",
          Name: "D72 - MT PLEASANT - DOWNTOWN",
          LineDescription: "Connecticut Av Line",
        },
        {
          RouteID: "D72*1",
          Name: "D72 - MT PLEASANT - DUPONT",
          LineDescription: "Connecticut Av Line",
        },
        { RouteID: "D4X", Name: "D4X - SILVER SPRING - ARCHIVES", LineDescription: null },
        { RouteID: "C75", Name: "C75 - CROSSTOWN", LineDescription: "Crosstown Line" },
      ],
    },
    [WMATA.busStops]: {
      Stops: [
        stop("1000002", "P ST + 20TH ST", 38.9096, -77.0452, "C75"),
        stop("1000001", "CONNECTICUT AV + Q ST", 38.9108, -77.0436, "D72", "D72*1"),
        stop("0", "ANNOUNCEMENT POINT", 38.91, -77.043),
        stop("1000003", "7TH ST + H ST", 38.9, -77.022, "D4X"),
      ],
    },
    [WMATA.busPositions]: {
      BusPositions: [
        bus("7001", "D72", 38.915, -77.046, 4, "SOUTH", "DOWNTOWN"),
        bus("7002", "D72", 38.903, -77.039, -1, "NORTH", "MT PLEASANT"),
        bus("7003", "D72", 38.927, -77.039, 0, "SOUTH", "DOWNTOWN"),
        bus("7004", "D4X", 38.94, -77.025, 9, "CLOCKWIS", "ARCHIVES"),
      ],
    },
  };
  const predictions = [3, 15].map((Minutes, index) => (
    {
      RouteID: "D72",
      DirectionText: "South to Downtown",
      Minutes,
      VehicleID: `${7001 + 2 * index}`,
      TripID: `${900 + index}`,
    }
  ));
  return {
    [WMATA.timetable]: gtfsZip(wmataTables()),
    ...wmataTrains(),
    ...Object.fromEntries(Object.entries(json).map(([path, body]) => [path, JSON.stringify(body)])),
    [`${WMATA.busPredictions}?StopID=1000001`]: JSON.stringify({
      StopName: "Connecticut Av + Q St",
      Predictions: predictions,
    }),
    [`${WMATA.busPredictions}?StopID=1000002`]: JSON.stringify({
      StopName: "P St + 20th St",
      Predictions: [],
    }),
  };
}
