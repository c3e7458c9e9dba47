/** What a person calls the tools' arguments, in an error, on the Board and in the form of /try. */
const LABELS: Readonly<Record<string, string | undefined>> = {
  aboard: "Vehicle",
  arriveBy: "Arrive by",
  at: "When",
  avoidLines: "Lines to avoid",
  by: "Group by",
  compareFrom: "Compare with, from",
  compareTo: "Compare with, to",
  compare_from: "Compare with, from",
  compare_to: "Compare with, to",
  confidence: "How sure",
  departAt: "Leave at",
  exclude_dates: "Leaving out",
  fromTime: "Each day from",
  from_time: "Each day from",
  gtfs: "Timetable",
  last: "Last of the day",
  late_threshold_min: "Late after, in minutes",
  limit: "How many",
  lineCode: "Line",
  maxTransfers: "Most changes",
  maxWalkMeters: "Most metres on foot",
  measure_on: "Measured on",
  minChangeMinutes: "Minutes to change",
  min_trips: "Fewest trips",
  mode: "Trains or buses",
  modes: "Kind of vehicle",
  offset: "Rows to skip",
  query: "Search",
  radius: "Within metres",
  radiusMeters: "Within metres",
  routeId: "Route",
  stationId: "Station",
  stationName: "Station",
  stepFree: "Step-free",
  stopId: "Stop",
  toTime: "Each day until",
  to_time: "Each day until",
  tripRef: "Vehicle",
  unitType: "Only",
  window_early_min: "On time from, minutes early",
  window_late_min: "On time until, minutes late",
};

/** In a journey, these two are places. */
const DAY_LABELS = new Map([["from", "First day"], ["to", "Last day"]]);

/** For a question about a period. */
export function dayLabelOf(argument: string): string {
  return DAY_LABELS.get(argument) ?? labelOf(argument);
}

export function labelOf(argument: string): string {
  const words = argument.replace(/[A-Z]/g, " $&").replaceAll("_", " ").toLowerCase();
  return Object.hasOwn(LABELS, argument)
    ? LABELS[argument]!
    : words.charAt(0).toUpperCase() + words.slice(1);
}
