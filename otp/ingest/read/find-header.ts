import { invalid } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import { clip } from "../../../lib/wording.ts";
import { looseKey, quote, some } from "../../wording.ts";
import type { Profile } from "../profile.ts";
import { guess, type NamedColumns, unitIn } from "./header-words.ts";
import { type Layout, layoutOf } from "./layout.ts";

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
  if (hasActuals && !hasSchedule) return "It seems to have actual times but no scheduled ones.";
  return "A row needs a scheduled time and the actual time of the same event, or a delay.";
}

function withPlaceholders(draft: Profile): Profile {
  const times = { scheduled_arrival: "<header>", actual_arrival: "<header>" };
  return { ...draft, columns: { ...times, ...draft.columns } };
}
