import type { Dataset, Named, TripEvent } from "../store/dataset.ts";
import type { QuarantinedRow } from "../store/relations.ts";
import { looseKey, quote, some } from "../wording.ts";
import { type Field, FIELDS } from "./read/header-words.ts";
import { headersOf, type Layout } from "./read/layout.ts";

function ofAll(layouts: Layout[], describe: (layout: Layout) => string): string {
  return some([...new Set(layouts.map(describe))].filter(Boolean), 3);
}

export function comparedColumns(layouts: Layout[]): Dataset["comparedColumns"] {
  const describe = (event: TripEvent): string | undefined =>
    ofAll(layouts, (layout) => delayIn(layout, event)) || undefined;
  return { arrival: describe("arrival"), departure: describe("departure") };
}

/** Empty when the layout gives no delay for the event. */
function delayIn(layout: Layout, event: TripEvent): string {
  const headers = (field: Field): string => headersOf(layout, field);
  if (layout.needsTimetable) {
    const seen = headers("latitude")
      ? "the time interpolated from positions"
      : headers(`actual_${event}`);
    return seen && `${seen} minus the timetable's`;
  }
  const scheduled = event === "arrival" && headers("scheduled_runtime_min")
    ? `(${headers("scheduled_departure")} plus ${headers("scheduled_runtime_min")})`
    : headers(`scheduled_${event}`);
  const actual = headers(`actual_${event}`);
  return headers(`${event}_delay`) || (actual && scheduled && `${actual} minus ${scheduled}`);
}

export function columnsRead(layouts: Layout[]): Record<string, string> {
  const all = FIELDS.map((field) => [field, ofAll(layouts, (layout) => headersOf(layout, field))]);
  return Object.fromEntries(all.filter(([, headers]) => headers));
}

export function explainNoneValid(name: string, file: string, row: QuarantinedRow): string {
  return `No trip in "${name}" is valid. In ${file} line ${row.line}, ${row.detail}. If the ` +
    "export is sound, describe it in a profile (OTP_PROFILE): columns, clock for times such as " +
    "0759, timezone for mixed offsets.";
}

/** One arrival column without the other is often a misspelt header, and changes what is measured. */
export function unpairedArrival({ measuredOn, columns }: Layout): string | undefined {
  const halves = columns.scheduled_arrival.length + columns.actual_arrival.length;
  if (measuredOn === "arrival" || halves === 0) return undefined;
  const absent = columns.actual_arrival.length ? "scheduled_arrival" : "actual_arrival";
  return `Departures are measured, since no ${absent} column was found. If there is one, name it ` +
    "in the profile.";
}

/** They may be two routes, so they are not joined; a spreadsheet may also have dropped the zero. */
export function lookalikeRoutes(routes: Named[]): string | undefined {
  const keyOf = ({ id }: Named): string => looseKey(id.replace(/(?<!\d)0+(?=\d)/g, ""));
  const alike = [...Map.groupBy(routes, keyOf).values()].filter((group) => group.length > 1)
    .map((group) => group.slice(0, 3).map(({ id }) => quote(id)).join(" and "));
  if (alike.length === 0) return undefined;
  return `These differ only in punctuation or leading zeros, and are counted as separate routes: ` +
    `${some(alike, 5)}. Pass both in routes to count them together.`;
}

export function lookalikeStops(stops: string[]): string | undefined {
  const alike = [...Map.groupBy(stops, looseKey).values()].filter((group) => group.length > 1)
    .map((group) => group.slice(0, 3).sort().map(quote).join(" and "));
  if (alike.length === 0) return undefined;
  return `These differ only in punctuation, and are counted as separate stops: ${some(alike, 5)}.`;
}
