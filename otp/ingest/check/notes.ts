import { NO_ROUTE } from "../../store/codes.ts";
import { count, quote, some } from "../../wording.ts";

const MOST_EXAMPLES = 8;

/** Each takes how many there are, where the first is, and any examples. */
const SENTENCES = {
  not_in_service: (rows: string, first: string): string =>
    `Not counted as trips: ${rows} out of service, such as depot moves (first: ${first}).`,
  not_a_trip: (rows: string, first: string): string =>
    `Not counted as trips: ${rows} of totals, units, comments or headers (first: ${first}).`,
  reused_id: (rows: string, first: string): string =>
    `Counted separately: ${rows} with the id and date of an earlier row but other content ` +
    `(first: ${first}). If they are corrections, remove the old rows; if stops, name the stop ` +
    "column in the profile.",
  midnight: (rows: string, first: string): string =>
    `Counted as written: ${rows} with an actual time of exactly midnight, over an hour from ` +
    `schedule (first: ${first}). If that stands for "unknown", list it under placeholders in ` +
    "the profile.",
  off_zone: (rows: string, first: string): string =>
    `Counted as written: ${rows} whose times all carry a UTC offset that the profile's timezone ` +
    `did not have then (first: ${first}). Their delays hold, but their hours may be wrong.`,
  long_delay: (rows: string, first: string): string =>
    `Counted as late: ${rows} whose actual time has no date, and is either over 12 hours late or ` +
    `over 6 hours early (first: ${first}). Give such times their dates.`,
  unknown_flag: (rows: string, first: string, examples: string): string =>
    `Quarantined: ${rows} whose cancelled column holds ${examples}, which Headway does not ` +
    `understand (first: ${first}). List each under cancelled_words or ran_words in the profile.`,
  unknown_status: (rows: string, first: string, examples: string): string =>
    `Scored by their times: ${rows} with the status ${examples}, which Headway does not ` +
    `understand (first: ${first}). List each under cancelled_words or ran_words in the profile.`,
  unknown_timepoint: (rows: string, first: string, examples: string): string =>
    `Counted as timepoints: ${rows} whose timepoint column holds ${examples}, which is neither ` +
    `yes nor no (first: ${first}).`,
  unknown_passengers: (rows: string, first: string, examples: string): string =>
    `Left out of passenger_late_pct: ${rows} whose passengers are ${examples} (first: ${first}).`,
  no_route: (rows: string, first: string): string =>
    `Counted under "${NO_ROUTE}": ${rows} with an empty route (first: ${first}). If the route is written only ` +
    "once for each group of rows, fill it down.",
  no_trip_id: (rows: string, first: string): string =>
    `Counted as timepoints but not as trips: ${rows} of stops with no trip id (first: ${first}). If the export has such a column, name it as trip_id in the profile.`,
  unplaced_ping: (rows: string, first: string): string =>
    `Not used: ${rows} of positions with no trip id, time or place (first: ${first}).`,
  unknown_event: (rows: string, first: string, examples: string): string =>
    `Taken as both arrival and departure: ${rows} whose event is ${examples} (first: ${first}). List the words for arrivals under arrival_words in the profile.`,
  unknown_stop: (rows: string, first: string): string =>
    `Not scored: ${rows} at a stop that the timetable does not give their trip (first: ${first}).`,
  cut_short: (rows: string, first: string): string =>
    `Cut short: ${rows} whose last stops were skipped (first: ${first}). Each is scored at the last stop that it made.`,
  repeated_visit: (rows: string, first: string): string =>
    `Counted once: ${rows} that repeat a stop visit of their trip (first: ${first}).`,
  reordered: (rows: string, first: string): string =>
    `Put in order of their scheduled times: the stops of ${rows}, whose sequence numbers do not ` +
    `rise with them (first: ${first}).`,
  short_trip: (rows: string, first: string): string =>
    `Scored where their record ends: ${rows} that stop short of where their route's trips ` +
    `usually end (first: ${first}). Turning a late trip short would improve the score.`,
};

export type NoteKind = keyof typeof SENTENCES;

const OF_TRIPS: readonly NoteKind[] = ["reordered", "short_trip", "cut_short"];

/** A line of one of an export's files or sheets. */
export interface Place {
  sheet: number;
  line: number;
}

export function inFileOrder(a: Place, b: Place): number {
  return a.sheet - b.sheet || a.line - b.line;
}

interface Tally {
  amount: number;
  first: Place;
  examples: string[];
}

/** What was odd about an export, as one warning a kind. */
export class Notes {
  readonly tallies = new Map<NoteKind, Tally>();
  readonly remarks = new Map<string, string>();

  add(kind: NoteKind, { sheet, line }: Place, example?: string): void {
    this.addMany(kind, {
      amount: 1,
      first: { sheet, line },
      examples: example ? [quote(example)] : [],
    });
  }

  addMany(kind: NoteKind, { amount, first, examples }: Tally): void {
    const tally = this.tallies.get(kind) ?? { amount: 0, first, examples: [] };
    this.tallies.set(kind, tally);
    tally.amount += amount;
    if (inFileOrder(first, tally.first) < 0) tally.first = first;
    for (const example of examples) {
      const hasRoom = tally.examples.length <= MOST_EXAMPLES;
      if (hasRoom && !tally.examples.includes(example)) tally.examples.push(example);
    }
  }

  /** Only the first remark on a topic is kept, so that a folder of like files says it once. */
  remark(topic: string, sentence: string): void {
    if (!this.remarks.has(topic)) this.remarks.set(topic, sentence);
  }

  /** Takes in another thread's notes. */
  merge({ tallies, remarks }: Pick<Notes, "tallies" | "remarks">): void {
    for (const [kind, tally] of tallies) this.addMany(kind, tally);
    for (const [topic, sentence] of remarks) this.remark(topic, sentence);
  }

  warnings(sheets: Record<number, string>): string[] {
    const tallied = [...this.tallies].map(([kind, { amount, first, examples }]) =>
      SENTENCES[kind](
        count(amount, OF_TRIPS.includes(kind) ? "trip" : "row"),
        `${sheets[first.sheet]} line ${first.line}`,
        some(examples, MOST_EXAMPLES).replace(/ and 1 more$/, " and others"),
      )
    );
    return [...this.remarks.values(), ...tallied];
  }
}
