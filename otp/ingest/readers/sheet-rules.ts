import { TimeZone } from "../../../domain/time-zone.ts";
import { quote } from "../../wording.ts";
import type { Notes } from "../check/notes.ts";
import type { TimeRules } from "../check/time-cells.ts";
import type { Profile } from "../profile.ts";
import { isMissing } from "../read/cell-text.ts";
import { partsOf, plain, readNumber, textOf } from "../read/cells.ts";
import { type DateOrder, DateReader } from "../read/date-reader.ts";
import { readEvent } from "../read/flags.ts";
import { headersOf, type Layout } from "../read/layout.ts";
import { Moment } from "../read/moment.ts";
import type { Sheet } from "../read/sheet.ts";
import { TimeReader } from "../read/time-reader.ts";

/** How a sheet's times are read: by its profile, and where that is silent, by its first rows. */
export function rulesFor(
  sheet: Sheet,
  given: Profile,
  knownOrder: DateOrder | undefined,
  notes: Notes,
): TimeRules {
  const profile = { ...given, clock: given.clock ?? clockOf(sheet, notes) };
  const layout = profile.columns
    ? sheet.layout
    : withoutFalseEvent(withoutFalseDate(sheet, notes), sheet, profile);
  const dates = new DateReader(profile.date_order ?? knownOrder ?? orderOf(sheet));
  return {
    layout,
    profile,
    zone: profile.timezone ? new TimeZone(profile.timezone) : undefined,
    dates,
    times: new TimeReader(dates, profile.clock),
  };
}

function clockOf({ layout, sample }: Sheet, notes: Notes): Profile["clock"] {
  const texts = Object.values(layout.times)
    .flatMap(({ clock }) => sample.map((cells) => plain(partsOf(cells, clock, ":"))))
    .filter((text) => !isMissing(text));
  const style = clockStyleOf(texts);
  if (style) {
    notes.remark(
      "clock",
      `Times such as ${quote(texts[0])} are read as ${
        CLOCK_STYLE_WORDS[style]
      }. Set clock in the ` +
        "profile to confirm or change that.",
    );
  }
  return style;
}

/** A column that is headed like a date may hold none, as when a spreadsheet has ruined it. */
function withoutFalseDate({ layout, sample }: Sheet, notes: Notes): Layout {
  const column = layout.columns.service_date;
  const readers = [new DateReader("dmy"), new DateReader("mdy")];
  const hasDate = (cells: string[]): boolean =>
    readers.some((dates) => !Number.isNaN(dates.readCells(cells, column)));
  if (column.length === 0 || sample.length < 3 || sample.some(hasDate)) return layout;
  notes.remark(
    "date",
    `${quote(headersOf(layout, "service_date"))} is not used: its first rows hold no date, but ` +
      `${quote(partsOf(sample[0], column, "-"))}.`,
  );
  return { ...layout, columns: { ...layout.columns, service_date: [] } };
}

/** A column that is headed "event" may tell of parades and ball games. */
function withoutFalseEvent(layout: Layout, { sample }: Sheet, profile: Profile): Layout {
  const { columns } = layout;
  const isEvent = (cells: string[]): boolean =>
    readEvent(textOf(cells, columns.event), profile) !== undefined;
  if (columns.event.length === 0 || sample.some(isEvent)) return layout;
  const isStopLevel = columns.stop.length + columns.stop_sequence.length > 0;
  return { ...layout, isStopLevel, columns: { ...columns, event: [] } };
}

/** Saves reading a file twice where its first rows already have the month first. */
function orderOf({ layout, sample }: Sheet): DateOrder {
  const dates = new DateReader();
  const times = new TimeReader(dates, undefined);
  for (const cells of sample) {
    dates.readCells(cells, layout.columns.service_date);
    for (const column of Object.values(layout.times)) times.read(cells, column, NaN, new Moment());
  }
  return dates.proof.mdy && !dates.proof.dmy ? "mdy" : "dmy";
}

type ClockStyle = NonNullable<Profile["clock"]>;

/** So many numbers that all end under 60 are no accident. */
const ENOUGH_TO_TELL = 20;

const CLOCK_STYLE_WORDS: Readonly<Record<ClockStyle, string>> = {
  "hhmm": "hours and minutes",
  "hhmmss": "hours, minutes and seconds",
  "h.mm": "hours and minutes",
  "seconds": "seconds after midnight",
  "day_fraction": "fractions of a day",
};

/** How a sample of times that are all bare numbers is written, if only one reading fits them. */
function clockStyleOf(texts: string[]): ClockStyle | undefined {
  const numbers = texts.filter((text) => !Number.isNaN(readNumber(text)));
  if (numbers.length === 0 || numbers.length < texts.length * 0.9) return undefined;
  const values = numbers.map(readNumber);
  // One mistyped time is for the quarantine, and must not change how the rest are read.
  const mostly = (pattern: RegExp): boolean =>
    numbers.filter((text) => pattern.test(text)).length >= numbers.length * 0.95;
  const isTelling = (padded: RegExp): boolean =>
    new Set(values).size >= ENOUGH_TO_TELL || numbers.some((text) => padded.test(text));

  if (values.every((value) => value < 2) && numbers.some((text) => /[.,]\d{3}/.test(text))) {
    return "day_fraction";
  }
  if (mostly(/^[0-2]?\d[.,][0-5]\d$/) && numbers.some((text) => !/[.,]00$/.test(text))) {
    return "h.mm";
  }
  if (!values.every(Number.isInteger)) return undefined;
  if (mostly(/^(([0-2]?\d)?[0-5])?\d([.,]0)?$/)) return isTelling(/^0\d{3}$/) ? "hhmm" : undefined;
  if (mostly(/^[0-2]?\d[0-5]\d[0-5]\d$/)) return isTelling(/^0\d{5}$/) ? "hhmmss" : undefined;
  const isInTwoDays = values.every((value) => value < 172_800);
  // Whole numbers within a few weeks of each other could be a spreadsheet's dates.
  const spread = Math.max(...values) - Math.min(...values);
  return isInTwoDays && spread > 400 && Math.max(...values) > 10_000 ? "seconds" : undefined;
}
