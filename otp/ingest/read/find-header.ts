import { invalid } from "../../../domain/errors.ts";
import { type Err, ok, type Result } from "../../../domain/result.ts";
import { clip } from "../../../lib/wording.ts";
import { looseKey, quote, some } from "../../wording.ts";
import type { Profile } from "../profile.ts";
import { type Column, textOf } from "./cells.ts";
import { guess, type NamedColumns, placeHeader, unitIn } from "./header-words.ts";
import { GIVE_TIMETABLE, type Layout, layoutOf } from "./layout.ts";
import type { Sheet } from "./sheet.ts";

/** How far down a file its header may be. */
export const HEADER_SEARCH_ROWS = 100;

const DATE_OR_TIME = /\d:\d\d|^\d{4}-\d\d-\d\d|^\d\d?[./]\d\d?[./]\d\d/;
const HOW_TO_GIVE = "Pass it as the profile argument, or save it as a JSON file: the one that " +
  "OTP_PROFILE names, or NAME.profile.json beside an export in OTP_DATASETS.";

/** The first candidate row that is a header, or an error that says how to describe the file. */
export function findHeader<Candidate extends { cells: string[] }>(
  candidates: Iterable<Candidate>,
  profile: Profile,
): Result<Candidate & { layout: Layout }> {
  let likeliest: string[] = [];
  for (const candidate of candidates) {
    const cells = candidate.cells.map((cell) => cell.trim());
    const layout = layoutOf(cells, profile);
    if (!layout.ok) return layout;
    if (layout.value) return ok({ ...candidate, layout: layout.value });
    if (cells.some((cell) => DATE_OR_TIME.test(cell))) continue;
    const words = cells.filter((cell) => /^\P{N}/u.test(cell));
    if (words.length > likeliest.length) likeliest = words;
  }
  return invalid(explainUnknown(likeliest, profile));
}

function explainUnknown(headers: string[], { columns }: Profile): string {
  if (headers.length === 0) {
    return "it has no header row. Add a first line that names each column, such as " +
      "trip_id,service_date,route_id,scheduled_arrival,actual_arrival, or export it with headers.";
  }
  if (/^<(!doctype|html|\?xml)/i.test(headers[0])) {
    return "it is a web page or XML, not a table. Point OTP_TRIPS_CSV at the CSV itself.";
  }
  const found = `Headers found: ${some(headers.map((header) => clip(header, 40)), 60)}.`;
  if (columns) {
    const keys = headers.map(looseKey);
    const absent = Object.values(columns).flat().filter((name) => !keys.includes(looseKey(name)));
    return `the profile names ${some([...new Set(absent)].map(quote), 10)}, which it lacks. ` +
      `${found} Correct the profile's columns.`;
  }
  const guessed = guess(headers);
  const draft = draftFrom(guessed);
  const unknown = `its columns are not a layout that Headway knows. ${found}`;
  const tried = layoutOf(headers, draft);
  if (!tried.ok || !tried.value) {
    return `${unknown} ${whatIsLacking(guessed)} If the schedule and the actual times are in ` +
      "separate files, join them by trip, date and stop into one. Otherwise name the columns in " +
      `a profile. ${HOW_TO_GIVE} Its form: ${JSON.stringify(withPlaceholders(draft))}`;
  }
  const check = draft.delay_unit
    ? "its delay_unit, and add late_is_negative if a late vehicle has a minus"
    : "that each column is what its name says";
  return `${unknown} Here is a profile that reads it; check ${check}. ${HOW_TO_GIVE} ` +
    JSON.stringify(draft);
}

/** So many of a sheet's first rows repeat a trip's id and date, if they are really its stops. */
const MOSTLY = 0.5;

/** A question, where rows that would each count as a trip look like one trip's stops. */
export function doubtOfTrips({ layout, sample }: Sheet, profile: Profile): Err | undefined {
  const { headers, columns, isStopLevel } = layout;
  if (isStopLevel || profile.rows_are_trips || columns.trip_id.length === 0) return undefined;
  const due = columns.scheduled_arrival.length
    ? columns.scheduled_arrival
    : columns.scheduled_departure;
  const keyOf = (cells: string[]): string =>
    [columns.trip_id, columns.service_date, columns.route_id].map((column) => textOf(cells, column))
      .join("\n");
  const differIn = (rows: string[][], column: Column): boolean =>
    rows.every((cells, at) => textOf(cells, column) !== textOf(rows[at - 1] ?? [], column));
  const trips = [
    ...Map.groupBy(sample.filter((cells) => textOf(cells, columns.trip_id)), keyOf).values(),
  ]
    .filter((rows) => rows.length > 1 && differIn(rows, due));
  if (trips.flat().length < Math.max(sample.length * MOSTLY, 2)) return undefined;

  const taken = Object.entries(columns).flatMap(([field, column]) =>
    field === "timepoint" ? [] : column
  );
  const varying = headers.filter((_, at) =>
    !taken.includes(at) && trips.every((rows) => differIn(rows, [at]))
  );
  const hasOneTime = !columns.scheduled_arrival.length || !columns.scheduled_departure.length ||
    String(columns.scheduled_arrival) === String(columns.scheduled_departure);
  const isName = (header: string): boolean =>
    trips[0].every((cells) => /\p{L}{2}/u.test(cells[headers.indexOf(header)]));
  const stop = placeHeader(varying) ?? (hasOneTime ? varying.find(isName) : undefined);
  if (!stop) return undefined;
  const draft = draftFrom({ ...profile.columns ?? guess(headers, stop), stop });
  return invalid(
    `its rows share trip ids and differ in ${
      quote(stop)
    }, so each may be a stop and not a trip. If they are ` +
      `trips, set rows_are_trips in the profile. If they are stops, here is a profile that reads it. ${HOW_TO_GIVE} ` +
      JSON.stringify({ ...profile.columns ? profile : {}, ...draft, gtfs: undefined }),
  );
}

function draftFrom(guessed: NamedColumns): Profile {
  const named = Object.entries(guessed).filter(([, headers]) => headers?.length);
  const delay = guessed.arrival_delay ?? guessed.departure_delay;
  return {
    delay_unit: delay ? unitIn(String(delay)) ?? "minutes" : undefined,
    columns: Object.fromEntries(named),
  };
}

function whatIsLacking(guessed: NamedColumns): string {
  const hasSchedule = guessed.scheduled_arrival ?? guessed.scheduled_departure;
  const hasActuals = guessed.actual_arrival ?? guessed.actual_departure;
  if (hasSchedule && !hasActuals) return "It seems to have scheduled times but no actual ones.";
  if (hasActuals && !hasSchedule) {
    return `It seems to have actual times but no scheduled ones. ${GIVE_TIMETABLE}`;
  }
  return "A row needs a scheduled time and the actual time of the same event, or a delay.";
}

function withPlaceholders(draft: Profile): Profile {
  const times = { scheduled_arrival: "<header>", actual_arrival: "<header>" };
  return { ...draft, columns: { ...times, ...draft.columns } };
}
