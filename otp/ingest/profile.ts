import JSON5 from "json5";
import { z } from "zod";
import { parseDay } from "../../domain/calendar-day.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import { messageOf } from "../../lib/thrown.ts";
import { clip } from "../../lib/wording.ts";
import { looseKey, some } from "../wording.ts";

const header = z.string().min(1).max(200);
const column = z.union(
  [header, z.array(header).min(1).max(8)],
  "must be a header or a list of headers",
).optional();
const words = z.array(z.string().trim().min(1).max(50)).max(20).optional();

const minutes = z.number().min(0).max(1440).optional();
const reference = z.string().min(1).max(4096);
export const gtfsSchema = z.union([reference, z.array(reference).max(50)]);

/** An object whose keys may be typed in any letter case. */
function settings<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const spelt = (key: string): string =>
    Object.keys(shape).find((known) => looseKey(known) === looseKey(key)) ?? key;
  const respell = (value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).map(([key, each]) => [spelt(key), each]))
      : value;
  return z.preprocess(respell, z.strictObject(shape));
}

function choice<const Value extends string>(...values: Value[]): z.ZodOptional<z.ZodType<Value>> {
  return z.string().toLowerCase().pipe(z.enum(values)).optional();
}

const COLUMNS = {
  route_id: column,
  trip_id: column,
  service_date: column,
  route_label: column,
  vehicle: column,
  device: column,
  scheduled_departure: column,
  actual_departure: column,
  scheduled_arrival: column,
  actual_arrival: column,
  departure_delay: column,
  arrival_delay: column,
  scheduled_runtime_min: column,
  utc_offset: column,
  cancelled: column,
  stop: column,
  stop_sequence: column,
  timepoint: column,
  direction: column,
  depot: column,
  driver: column,
  passengers: column,
  event: column,
  time: column,
  latitude: column,
  longitude: column,
};

const SETTINGS = {
  name: z.string().min(1).max(200).optional(),
  timezone: z.string().refine(TimeZone.exists, "must be a zone such as Asia/Kolkata").optional(),
  date_order: choice("dmy", "mdy"),
  clock: choice("hhmm", "hhmmss", "h.mm", "seconds", "day_fraction"),
  delay_unit: choice("seconds", "minutes"),
  late_is_negative: z.boolean().optional(),
  allow_arrival_before_departure: z.boolean().optional(),
  placeholders: words,
  cancelled_words: words,
  ran_words: words,
  arrival_words: words,
  rows_are_trips: z.boolean().optional(),
  gtfs: gtfsSchema.optional(),
  rule: settings({
    name: z.string().min(1).max(200).optional(),
    window_early_min: minutes,
    window_late_min: minutes,
    late_threshold_min: minutes,
    measure_on: choice("arrival", "departure"),
    counts: choice("timepoints", "trips"),
    missing_is_late: z.boolean().optional(),
    target_pct: z.number().min(0).max(100).optional(),
    exclude_dates: z.array(
      z.string().refine(
        (text) => parseDay(text) !== undefined,
        "must be a date such as 2026-06-15",
      ),
    ).max(1000).optional(),
  }).optional(),
  watch: z.array(settings({ vehicle: header, question: z.string().max(1000) })).max(100).optional(),
  columns: settings(COLUMNS).optional(),
};

const profileSchema = settings(SETTINGS);

/** The operator's description of an export. */
export type Profile = z.infer<typeof profileSchema>;
export type ProfileField = keyof typeof COLUMNS;

/** JSON, which may have comments and trailing commas. `origin` names it in an error. */
export function parseProfile(text: string, origin: string): Result<Profile> {
  try {
    return checkProfile(JSON5.parse(text), origin);
  } catch (thrown) {
    return invalid(`${origin} is not JSON: ${clip(messageOf(thrown), 200)}. Correct that file.`);
  }
}

export function checkProfile(json: unknown, origin: string): Result<Profile> {
  const parsed = profileSchema.safeParse(json);
  if (parsed.success) return ok(parsed.data);
  const problems = parsed.error.issues.map(({ path, message }) =>
    clip(`${path.join(".") || "the profile"}: ${message}`, 200)
  );
  return invalid(
    `${origin} cannot be used (${some(problems, 8)}). Its settings are ` +
      `${Object.keys(SETTINGS).join(", ")}; columns takes ${Object.keys(COLUMNS).join(", ")}.`,
  );
}
