import { invalid } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { clip } from "../../../lib/wording.ts";
import type { TripEvent } from "../../store/dataset.ts";
import { looseKey, quote } from "../../wording.ts";
import type { Profile } from "../profile.ts";
import type { Column } from "./cells.ts";
import { type Field, FIELDS, recognise, unitIn } from "./header-words.ts";

export type TimeField = `${"scheduled" | "actual"}_${TripEvent}`;

export const TIME_FIELDS: readonly TimeField[] = [
  "scheduled_departure",
  "actual_departure",
  "scheduled_arrival",
  "actual_arrival",
];

/** `clock` is one cell (which may hold a date too), or an hour's and a minute's. */
export interface TimeColumn {
  date: Column;
  clock: Column;
}

/** Where one file keeps each field. */
export interface Layout {
  headers: string[];
  columns: Record<Field, Column>;
  times: Partial<Record<TimeField, TimeColumn>>;
  measuredOn: TripEvent;
  /** A row is a visit to one stop, not a whole trip. */
  isStopLevel: boolean;
  /** Its rows have actual times alone, or are positions. */
  needsTimetable: boolean;
}

/** Where two columns have one of these fields' headers, either will do. */
const MINOR_FIELDS: readonly Field[] = ["status", "direction", "depot", "driver", "passengers"];

export const GIVE_TIMETABLE =
  "Give the timetable as gtfs, in the call or the profile, or save it beside the export as NAME.gtfs.zip.";

/** Null when this row is not the header; an error when it is, but cannot be used. */
export function layoutOf(headers: string[], profile: Profile): Result<Layout | null> {
  const named: Partial<Record<Field, string | string[]>> = profile.columns ??
    recognise(headers, profile);
  const columns = {} as Record<Field, Column>;
  const keys = headers.map(looseKey);
  let repeated: string | undefined;
  for (const field of FIELDS) {
    const names = [named[field] ?? []].flat();
    const places = names.map((name) => placesOf(name, headers, keys));
    if (places.some((found) => found.length === 0)) return ok(null);
    if (!MINOR_FIELDS.includes(field)) repeated ??= names.find((_, at) => places[at].length > 1);
    columns[field] = places.map((found) => found[0]);
  }
  const hasIds = columns.trip_id.length > 0;
  const isPositions = columns.latitude.length > 0 && columns.longitude.length > 0 &&
    columns.time.length > 0;
  if (isPositions) columns.actual_departure = columns.time;
  const isStopLevel = isPositions || columns.stop.length > 0 ||
    hasIds && columns.stop_sequence.length + columns.event.length > 0;
  dropNeedless(columns, isStopLevel);
  const ownEvent = comparableEvent(columns);
  const seenEvent = isPositions
    ? "arrival"
    : (["arrival", "departure"] as const).find((event) => columns[`actual_${event}`].length);
  const needsTimetable = !ownEvent && isStopLevel && hasIds && seenEvent !== undefined;
  if (needsTimetable && !profile.gtfs?.length && (isPositions || profile.columns)) {
    return invalid(
      `it has ${
        isPositions ? "positions" : "actual times"
      } but no scheduled times. ${GIVE_TIMETABLE}`,
    );
  }
  if (isPositions && !hasIds) {
    return invalid("its positions name no trips. Name the trip_id column in the profile.");
  }
  const measuredOn = ownEvent ?? (needsTimetable && profile.gtfs?.length ? seenEvent : undefined);
  // A title such as "Delay (min)" is not a header.
  if (!profile.columns && (!measuredOn || keys.filter(Boolean).length < 2)) return ok(null);
  if (repeated) return invalid(`two columns are headed ${quote(repeated)}. Rename or remove one.`);
  if (!measuredOn) {
    return invalid(
      "a delay compares like with like, so the profile's columns need scheduled_arrival (or " +
        "scheduled_departure and scheduled_runtime_min) with actual_arrival, or " +
        "scheduled_departure with actual_departure. arrival_delay or departure_delay may stand " +
        "in for the actual time.",
    );
  }
  const layout = { headers, columns, times: {}, measuredOn, isStopLevel, needsTimetable };
  const problem = problemWith(layout, profile);
  return problem ? invalid(problem) : ok(withTimes(layout));
}

/** Times are read in preference to what could be worked out from them. */
function dropNeedless(columns: Record<Field, Column>, isStopLevel: boolean): void {
  if (columns.scheduled_arrival.length || !columns.scheduled_departure.length) {
    columns.scheduled_runtime_min = [];
  }
  for (const event of ["departure", "arrival"] as const) {
    const hasSchedule = columns[`scheduled_${event}`].length > 0 ||
      (event === "arrival" && columns.scheduled_runtime_min.length > 0);
    const hasBothTimes = hasSchedule && columns[`actual_${event}`].length > 0;
    // Stops are put in order by their scheduled times, so their delays alone will not do.
    if (hasBothTimes || (isStopLevel && !hasSchedule)) columns[`${event}_delay`] = [];
  }
}

function problemWith(layout: Layout, profile: Profile): string | undefined {
  const misshapen = TIME_FIELDS.find((field) => layout.columns[field].length > 6);
  if (misshapen) {
    return `in the profile, ${misshapen} must be one header, [date, time] or ` +
      "[year, month, day, hour, minute].";
  }
  const unitless = (["departure_delay", "arrival_delay"] as const)
    .find((field) => layout.columns[field].length > 0 && !unitOf(layout, field, profile));
  return unitless && `nothing says what ${quote(headersOf(layout, unitless))} is counted in. ` +
      'Set delay_unit to "seconds" or "minutes" in the profile.';
}

export function unitOf(layout: Layout, field: Field, profile: Profile): Profile["delay_unit"] {
  return profile.delay_unit ?? unitIn(headersOf(layout, field));
}

/** A field's headers as the file spells them. */
export function headersOf({ headers, columns }: Layout, field: Field): string {
  return clip(columns[field].map((at) => headers[at]).join(" "));
}

function placesOf(name: string, headers: string[], keys: string[]): number[] {
  const key = looseKey(name);
  const alike = [...keys.keys()].filter((at) => key ? keys[at] === key : headers[at] === name);
  const exact = alike.filter((at) => headers[at] === name);
  return exact.length ? exact : alike;
}

function comparableEvent(columns: Record<Field, Column>): TripEvent | undefined {
  const has = (...fields: Field[]): boolean => fields.every((field) => columns[field].length > 0);
  if (
    has("arrival_delay") || has("scheduled_arrival", "actual_arrival") ||
    has("scheduled_departure", "scheduled_runtime_min", "actual_arrival")
  ) return "arrival";
  const hasDepartures = has("departure_delay") || has("scheduled_departure", "actual_departure");
  return hasDepartures ? "departure" : undefined;
}

/**
 * Splits each time into its date and clock cells. A date that several times share is the service
 * date, not each one's own: otherwise 00:15 against 23:45 would be nearly a day early.
 */
function withTimes(layout: Layout): Layout {
  const { columns, times } = layout;
  for (const field of TIME_FIELDS) {
    const cells = columns[field];
    const dateCells = cells.length > 3 ? 3 : Math.min(cells.length - 1, 1);
    if (cells.length) {
      times[field] = { date: cells.slice(0, dateCells), clock: cells.slice(dateCells) };
    }
  }
  const dated = Object.values(times).filter((time) => time.date.length);
  const sharing = (date: Column): TimeColumn[] =>
    dated.filter((time) => String(time.date) === String(date));
  if (columns.service_date.length === 0 && dated.length && sharing(dated[0].date).length > 1) {
    columns.service_date = dated[0].date;
  }
  for (const time of sharing(columns.service_date)) time.date = [];
  // Beside a service date too, a shared date is that of the first time only.
  for (const time of dated) for (const later of sharing(time.date).slice(1)) later.date = [];
  return layout;
}
