import { TRIP_FEEDS } from "../../../transit/agencies/mta-subway/lines.ts";
import { departureAt, tripsDuring } from "../../../transit/timetable/dated-trips.ts";
import { bundledNyc } from "../bundled-nyc.ts";
import { csv, NOW_SECONDS } from "./gtfs.ts";
import { english, extension, realtimeFeed } from "./realtime.ts";

const { network } = await bundledNyc();

export const mtaPath = (name) => `/mta/${name === "subway-alerts" ? "camsys" : "nyct"}%2F${name}`;

/** A trip update and its vehicle. `stops` maps platform ids to seconds from `NOW`, or to a whole update. */
export function mtaTrain(
  routeId,
  stops,
  { assigned = true, standing = 0, tripId = `000000_${routeId}..N`, trainId = "" } = {},
) {
  const trip = { tripId, routeId, ...extension({ 1: trainId, 2: assigned }) };
  const stopTimeUpdate = Object.entries(stops).map(([stopId, wait]) => {
    const time = { time: NOW_SECONDS + wait };
    return {
      stopId,
      ...typeof wait === "number" ? { arrival: time, departure: time } : wait,
      ...extension({ 1: "1" }),
    };
  });
  return [{ tripUpdate: { trip, stopTimeUpdate } }, {
    vehicle: { trip, timestamp: NOW_SECONDS - standing },
  }];
}

/** Every train that the bundled timetable has at `NOW`, on time: `{ line, stops, assigned, tripId }`. */
export function punctualTrains() {
  return tripsDuring(network, network.patterns, { from: NOW_SECONDS, to: NOW_SECONDS + 3600 }).map((
    run,
    index,
  ) => ({
    line: run.pattern.line.id,
    tripId: `${index}`,
    assigned: run.start <= NOW_SECONDS,
    stops: Object.fromEntries(
      run.pattern.platforms.map(({ id }, at) => [id, departureAt(run, at) - NOW_SECONDS]).filter((
        [, wait],
      ) => wait >= 0),
    ),
  }));
}

/** The eight feeds, by path. */
export function mtaTripFeeds(trains) {
  return Object.fromEntries(TRIP_FEEDS.map(({ path, lineIds }) => [
    mtaPath(path),
    realtimeFeed(
      trains.filter(({ line }) => lineIds.includes(line)).flatMap((train) =>
        mtaTrain(train.line, train.stops, train)
      ),
    ),
  ]));
}

/** `periods` are pairs of seconds from `NOW`; a missing end is open. */
export function mtaAlert(
  id,
  type,
  text,
  { routes = [], stops = [], rank = 1, periods = [[-600]] } = {},
) {
  return {
    id,
    alert: {
      activePeriod: periods.map(([start, end]) => ({
        start: NOW_SECONDS + start,
        ...end && { end: NOW_SECONDS + end },
      })),
      informedEntity: [
        ...routes.map((routeId) => ({
          routeId,
          ...extension({ 1: `MTASBWY:${routeId}:${rank}` }),
        })),
        ...stops.map((stopId) => ({ stopId })),
      ],
      headerText: english(text),
      ...extension({ 2: NOW_SECONDS - 300, 3: type }),
    },
  };
}

export function mtaOutage(equipment, station, serving, rest = {}) {
  return {
    equipment,
    equipmenttype: equipment.slice(0, 2),
    station,
    serving,
    ADA: equipment.startsWith("EL") ? "Y" : "N",
    reason: "Repair",
    outagedate: "09/14/2026 06:22:00 PM",
    estimatedreturntoservice: "09/16/2026 12:00:00 PM",
    isupcomingoutage: "N",
    ...rest,
  };
}

const SATURDAY = 3.7 * 86_400;
/** Invented access data: only these records are step-free, and 633 only southbound. */
const STEP_FREE = [
  "127",
  "725",
  "902",
  "R16",
  "A27",
  "631",
  "723",
  "640",
  "L03",
  "R20",
  "123",
  "120",
  "137",
  "A32",
  "D20",
  "235",
  "R31",
  "D24",
];

export function mtaFiles() {
  const unit = (equipmentno, elevatorsgtfsstopid, linesservedbyelevator) => (
    { equipmentno, elevatorsgtfsstopid, linesservedbyelevator, redundant: 0 }
  );
  return {
    ...mtaTripFeeds(punctualTrains()),
    [mtaPath("subway-alerts")]: realtimeFeed([
      mtaAlert("lmm:planned_work:2", "Planned - Stops Skipped", "Uptown [6] skips Astor Pl", {
        routes: ["6"],
        rank: 16,
        periods: [[SATURDAY, SATURDAY + 2 * 86_400]],
      }),
      mtaAlert("lmm:alert:3", "Express to Local", "[D] trains are running local in Brooklyn.", {
        routes: ["D"],
        rank: 25,
      }),
      mtaAlert("lmm:alert:1", "Delays", "[N][Q] trains are delayed while crews mend a signal.", {
        routes: ["N", "Q"],
        rank: 26,
      }),
      {
        id: "123N#EL901",
        alert: { informedEntity: [{ stopId: "123N" }], headerText: english("Elevator outage") },
      },
    ]),
    [mtaPath("nyct_ene.json")]: JSON.stringify([
      mtaOutage("EL901", "72 St", "Street to uptown platform"),
      mtaOutage("ES902", "Times Sq-42 St", "Mezzanine to 7 platform"),
      mtaOutage("EL903", "Chambers St", "Street to mezzanine", {
        outagedate: "09/19/2026 10:00:00 PM",
        estimatedreturntoservice: "09/20/2026 06:00:00 AM",
        isupcomingoutage: "Y",
      }),
    ]),
    [mtaPath("nyct_ene_equipments.json")]: JSON.stringify([
      unit("EL901", "123", "1/2/3"),
      unit("ES902", "127/725/902/A27/R16", "7"),
      unit("EL903", "137", "1/2/3"),
      unit("EL904", "116", "1"),
      unit("EL905", "A15", "A/B/C/D"),
    ]),
    "/mta/Stations.csv": csv(network.stations.map(({ id }) => ({
      "GTFS Stop ID": id,
      "North Direction Label": id[0] === "M" ? "Outbound" : id[0] === "7" ? "Queens" : "Uptown",
      "South Direction Label": id[0] === "M"
        ? "Manhattan"
        : id[0] === "7"
        ? "Hudson Yards"
        : "Downtown",
      "ADA": STEP_FREE.includes(id) ? 1 : id === "633" ? 2 : 0,
      "ADA Northbound": +STEP_FREE.includes(id),
      "ADA Southbound": +(STEP_FREE.includes(id) || id === "633"),
    }))),
  };
}
