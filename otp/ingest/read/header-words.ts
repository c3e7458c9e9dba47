import { looseKey } from "../../wording.ts";
import type { Profile, ProfileField } from "../profile.ts";

/** `status` is a column that may say "cancelled" among much else. */
export type Field = ProfileField | "trip_type" | "status";
export type NamedColumns = Partial<Record<Field, string | string[]>>;

const NUMBER = "(id|no|nr|num|number|code|ref)";
const SCHEDULED = "(scheduled?|sched|sch|planned|plan|aimed|timetabled?|booked|due|soll)";
const ACTUAL = "(actual|act|real|observed|recorded|ist)";
const DEPARTURE = "(departure|departs?|departed|dept?|start|out|abfahrts?|ab)";
const ARRIVAL = "(arrival|arrives?|arrived|arr|end|finish|in|ankunfts?|an)";
const FILLER = "(trip|date(?=time)|timestamp|time|at|of|local|zeit)*";
const SECONDS = "(s|secs?|seconds)";
const MINUTES = "(m|mins?|minutes)";
const UNIT = `(in)?(${SECONDS}|${MINUTES})`;

/** Two words in either order, with filler around them. */
function pair(first: string, second: string): string {
  return `${FILLER}(${first}${FILLER}${second}|${second}${FILLER}${first})${FILLER}`;
}

/** Each field's usual headers, best first, as patterns for a header's `looseKey`. */
const USUAL: Readonly<Record<Field, readonly string[]>> = {
  trip_id: [
    "tripidperformed",
    "tripid",
    `trip${NUMBER}?`,
    `(journey|fahrt)${NUMBER}?`,
    `(train|flight)${NUMBER}?`,
  ],
  service_date: [
    "servicedate",
    "(service|operating|operation|operational|trip|run|scheduled?|transit)(date|day)|betriebstag",
    "date|datum|fecha",
  ],
  route_id: [
    "routeid",
    "route",
    `route(${NUMBER}|shortname|abbr)`,
    `(line|linie|ligne|línea|linea)${NUMBER}?`,
    "(route|line)name",
  ],
  route_label: ["routelabel", "routelongname"],
  vehicle: [
    "vehicleplate",
    "vehicleseries",
    "vehicleid",
    "vehicle",
    `(vehicle|bus|fleet|tail|fahrzeug)${NUMBER}|bus|plate|fahrzeug`,
  ],
  device: ["deviceid", "device"],
  scheduled_departure: ["scheduleddeparture", pair(SCHEDULED, DEPARTURE), "std"],
  actual_departure: ["actualdeparture", pair(ACTUAL, DEPARTURE), "atd"],
  scheduled_arrival: ["scheduledarrival", pair(SCHEDULED, ARRIVAL), "sta"],
  actual_arrival: ["actualarrival", pair(ACTUAL, ARRIVAL), "ata"],
  departure_delay: [`${pair(DEPARTURE, "delay")}(${UNIT})?`],
  arrival_delay: [
    `${pair(ARRIVAL, "delay")}(${UNIT})?`,
    `(delay|lateness)(${UNIT})?|late${UNIT}|${UNIT}(late|delay)`,
  ],
  scheduled_runtime_min: ["scheduledruntimemin", `${SCHEDULED}(runtime|runningtime)${MINUTES}`],
  utc_offset: ["tzoffset", "utcoffset"],
  cancelled: [
    "(trip)?(is|was)?(cancell?ed|cancell?ation|cancel|skipped)(trip|flag|yn)?|" +
    "schedulerelationship|faelltaustf|ausfall",
  ],
  status: ["(trip|journey|service)?status"],
  stop: [
    "(stop|station|timepoint)name",
    "stop|station|halt|haltestelle",
    `(stop|station|timepoint)(${NUMBER}|abbr)`,
  ],
  stop_sequence: ["(trip)?stopsequence", `stop(seq|sequence|order|index)${NUMBER}?`],
  timepoint: ["(is)?(timepoint|timingpoint)"],
  direction: ["(route)?direction(name)?", "directionid|dir|richtung"],
  depot: ["(depot|garage|division)(name)?", `(depot|garage)${NUMBER}`],
  driver: [`driver${NUMBER}?`, "drivername", "operatorid"],
  passengers: ["passengers|passengercount|pax|riders|ridership", "boardings?1?|ons", "bookedseats"],
  trip_type: ["triptype"],
  event: ["isarrival|isarr|event(type|kind)?|arrdep|arrivaldeparture|arrivalordeparture"],
  time: [
    "(event|vehicle|gps|position|location|report|ping|fix)(time(stamp)?|datetime)|recordedat(time)?",
    "timestamp|datetime|time|ts|feedtimestamp",
  ],
  latitude: ["(vehicle|position|gps)?lat(itude)?"],
  longitude: ["(vehicle|position|gps)?(lon|lng|long|longitude)"],
};

export const FIELDS = Object.keys(USUAL) as Field[];

const PATTERNS = new Map<string, RegExp>();

/** The headers that a pattern fits whole. */
function matching(headers: readonly string[], pattern: string): string[] {
  if (!PATTERNS.has(pattern)) PATTERNS.set(pattern, new RegExp(`^(${pattern})$`));
  return headers.filter((header) =>
    header.length <= 60 && PATTERNS.get(pattern)!.test(looseKey(header))
  );
}

function first(headers: readonly string[], ...patterns: readonly string[]): string | undefined {
  return patterns.flatMap((pattern) => matching(headers, pattern))[0];
}

export function unitIn(header: string): Profile["delay_unit"] {
  const says = (unit: string): boolean =>
    new RegExp(`(^|[^a-z])${unit}([^a-z]|$)`).test(
      header.replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase(),
    );
  if (says(SECONDS)) return "seconds";
  return says(MINUTES) ? "minutes" : undefined;
}

/** The columns whose headers leave no doubt of what they hold. */
export function recognise(
  headers: readonly string[],
  profile: Profile,
  stop?: string,
): NamedColumns {
  const columns: NamedColumns = {};
  for (const field of FIELDS) columns[field] = first(headers, ...USUAL[field]);
  columns.stop ??= stop;
  if (columns.timepoint === columns.stop) columns.timepoint = undefined;
  const shortName = first(headers, "routeshortname");
  if (shortName && shortName !== columns.route_id) {
    columns.route_label = [shortName, columns.route_label ?? []].flat();
  }
  columns.cancelled = matching(headers, USUAL.cancelled[0]);
  columns.service_date ??= dateParts(headers);
  if (columns.stop) columns.stop_sequence ??= first(headers, `(seq|sequence|order)${NUMBER}?`);
  for (const field of ["departure_delay", "arrival_delay"] as const) {
    if (!profile.delay_unit && !unitIn(String(columns[field]))) columns[field] = undefined;
  }
  const scheduled = first(headers, `${FILLER}${SCHEDULED}${FILLER}`);
  const actual = first(headers, `${FILLER}${ACTUAL}${FILLER}`);
  shareLoneTimes(columns, scheduled, actual);
  const hasOutcome = columns.actual_arrival ?? columns.actual_departure ?? columns.arrival_delay ??
    columns.departure_delay;
  if (hasOutcome || !columns.latitude || !columns.longitude || !columns.time) {
    // An event tells of a row's one time. Beside a time for each, it is something else.
    const event = actual && columns.actual_arrival === columns.actual_departure
      ? columns.event
      : undefined;
    return { ...columns, event, time: undefined, latitude: undefined, longitude: undefined };
  }
  const { route_id, route_label, vehicle, device, depot, driver, time, latitude, longitude } =
    columns;
  return {
    route_id,
    route_label,
    vehicle,
    device,
    depot,
    driver,
    time,
    latitude,
    longitude,
    trip_id: first(headers, "tripidscheduled") ?? columns.trip_id,
    service_date: columns.service_date ?? first(headers, "(trip)?startdate"),
  };
}

/** A time headed only "scheduled" or "actual" belongs with whichever events the file has. */
function shareLoneTimes(columns: NamedColumns, scheduled?: string, actual?: string): void {
  const has = (event: "arrival" | "departure"): boolean =>
    Boolean(
      columns[`scheduled_${event}`] ?? columns[`actual_${event}`] ?? columns[`${event}_delay`],
    );
  const isStopLevel = Boolean(
    columns.stop ?? columns.stop_sequence ?? (columns.trip_id && columns.event),
  );
  const named = (["departure", "arrival"] as const).filter(has);
  // In a whole trip's row, one time cannot stand for both of its ends.
  if (named.length === 2 && !isStopLevel) return;
  const unnamed = isStopLevel ? ["departure", "arrival"] as const : ["arrival"] as const;
  for (const event of named.length > 0 ? named : unnamed) {
    columns[`scheduled_${event}`] ??= scheduled;
    columns[`actual_${event}`] ??= actual;
  }
}

function dateParts(headers: readonly string[]): string[] | undefined {
  const parts = ["year", "month", "day|dayofmonth"].flatMap((part) => first(headers, part) ?? []);
  return parts.length === 3 ? parts : undefined;
}

/** A header that may well be a stop's, though it may as well be a whole trip's origin. */
export function placeHeader(headers: readonly string[]): string | undefined {
  return first(
    headers,
    `(location|place|point|timepoint|timingpoint|platform|node|site|arr[eê]t|parada|fermata)(${NUMBER}|name)?`,
  );
}

/** Looser words, only for a draft that someone checks: no file is read on a guess. */
export function guess(headers: readonly string[], stop = placeHeader(headers)): NamedColumns {
  const columns = recognise(headers, { delay_unit: "minutes" }, stop);
  const like = (...patterns: string[]): string | undefined => {
    const taken = Object.values(columns).flat();
    const free = headers.filter((header) => !taken.includes(header));
    return first(free, ...patterns.map((pattern) => `.*(${pattern}).*`));
  };
  const events = { departure: "dep|start|abfahrt|^ab", arrival: "arr|end|ankunft|^an" };
  for (const event of ["departure", "arrival"] as const) {
    const about = (words: string): string => `^(?=.*(${words}))(?=.*(${events[event]}))`;
    const notATime = "^(?!.*(delay|status|airport|stop|station|date$))";
    const plain = first(headers, `${FILLER}${event === "arrival" ? ARRIVAL : DEPARTURE}${FILLER}`);
    columns[`scheduled_${event}`] ??= like(notATime + about("sched|plan|aimed|soll|crs|prévu"));
    columns[`actual_${event}`] ??= like(
      notATime + about("act|real|réel|observed|ist$"),
      notATime + about("prognose|estimated|expected"),
    );
    if (columns[`actual_${event}`]) columns[`scheduled_${event}`] ??= plain;
    else if (columns[`scheduled_${event}`]) columns[`actual_${event}`] = plain;
    if (columns[`actual_${event}`]) columns[`${event}_delay`] = undefined;
  }
  if (!columns.actual_arrival && !columns.actual_departure && !columns.departure_delay) {
    columns.arrival_delay ??= like("delay|deviation|adherence|lateness|verspätung|retard");
  }
  columns.route_id = like("linientext") ?? columns.route_id ?? like("route|line|linie|carrier");
  columns.cancelled = [columns.cancelled ?? [], matching(headers, "diverted")].flat();
  columns.trip_id ??= like("trip|journey|fahrt|flight|train|^run");
  columns.service_date ??= like("date|datum|^tag$|^day$");
  columns.stop ??= like("^(stop|station|haltestelle).*name", "^(stop|station|halt)(?!.*seq)");
  columns.stop_sequence ??= like("sequence|seq$");
  return { ...columns, trip_type: undefined, status: undefined };
}
