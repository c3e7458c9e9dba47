import { invalid } from "../../../domain/errors.ts";
import { type Err, ok, type Result } from "../../../domain/result.ts";
import type { NumberedRows } from "../../../lib/csv.ts";
import { clip } from "../../../lib/wording.ts";
import { LIMITS } from "../../limits.ts";
import { NAME_KINDS, type NameLists } from "../../store/trip-files.ts";
import { count, looseKey } from "../../wording.ts";
import { type NoteKind, Notes } from "../check/notes.ts";
import { RowFacts } from "../check/row-facts.ts";
import { TripRecorder } from "../check/trip-recorder.ts";
import { VisitRecorder } from "../check/visit-recorder.ts";
import { cellAt, isBlankRow, textOf } from "../read/cells.ts";
import { type Layout, TIME_FIELDS } from "../read/layout.ts";
import type { Sheet } from "../read/sheet.ts";
import type { Deliver, ReadTask, SheetReport } from "./messages.ts";
import { rulesFor } from "./sheet-rules.ts";

const NOT_IN_SERVICE = /deadhead|layover|pull[ _-]?(in|out)|not[ _]in[ _]service/i;
const TOTALS_OR_COMMENT = /^((grand |sub-?)?totals?\b|# )/i;

/** One pass over a sheet, with one order of day and month. */
export class SheetReader {
  readonly #notes = new Notes();
  readonly #facts: RowFacts;
  readonly #recorder: TripRecorder | VisitRecorder;
  readonly #layout: Layout;
  /** A row needs a cell under each header, though not under a trailing separator. */
  readonly #leastCells: number;
  /** A column that every ordinary row fills. */
  readonly #outcomeCell: number;
  #firstLine?: number;
  #lastLine?: number;
  #hasBrokenLines = false;
  #undeliveredBytes = 0;

  constructor(readonly sheet: Sheet, readonly number: number, readonly task: ReadTask) {
    const rules = rulesFor(sheet, task.profile, task.dateOrders[number], this.#notes);
    const { headers, columns, measuredOn, isStopLevel } = rules.layout;
    this.#layout = rules.layout;
    this.#facts = new RowFacts(rules, number, this.#notes);
    this.#recorder = isStopLevel ? new VisitRecorder(this.#facts) : new TripRecorder(this.#facts);
    this.#leastCells = headers.findLastIndex((header) => header !== "") + 1;
    this.#outcomeCell = columns[`${measuredOn}_delay`][0] ?? columns[`actual_${measuredOn}`][0] ??
      columns.time[0];
  }

  async read(deliver: Deliver): Promise<Result<SheetReport>> {
    const { dates } = this.#facts.rules;
    for await (const batch of this.sheet.batches(this.task.half)) {
      if (!batch.ok) return batch;
      const refusal = this.#record(batch.value);
      if (refusal) return refusal;
      this.#undeliveredBytes += batch.value.bytes;
      await this.#deliver(deliver, false);
      // It will be read again, month first.
      const isMisread = dates.order === "dmy" && dates.proof.mdy && !dates.proof.dmy;
      if (isMisread && !this.task.profile.date_order) break;
    }
    await this.#deliver(deliver, true);
    const { name } = this.task.file;
    return ok({
      sheet: this.number,
      name: this.sheet.name ? `${name}, sheet ${clip(this.sheet.name)}` : name,
      layout: this.#layout,
      notes: { tallies: this.#notes.tallies, remarks: this.#notes.remarks },
      routeLabels: this.#facts.routeLabels,
      dateOrder: dates.order!,
      dates: { proof: dates.proof, undecided: dates.undecided, withShortYear: dates.withShortYear },
      firstLine: this.#firstLine,
      lastLine: this.#lastLine,
      hasBrokenLines: this.#hasBrokenLines,
    });
  }

  async #deliver(deliver: Deliver, isLast: boolean): Promise<void> {
    const batches = this.#recorder.rows.take(isLast);
    if (batches.length === 0) return;
    const { spellings } = this.#facts;
    const newSpellings = Object.fromEntries(
      NAME_KINDS.map((kind) => [kind, spellings[kind].takeNew()]),
    ) as NameLists;
    const bytes = this.#undeliveredBytes;
    this.#undeliveredBytes = 0;
    const { isStopLevel } = this.#layout;
    await deliver({ sheet: this.number, isStopLevel, batches, newSpellings, bytes });
  }

  #record({ rows, lines, brokenLines }: NumberedRows): Err | undefined {
    this.#firstLine ??= lines[0];
    this.#lastLine = lines.at(-1) ?? this.#lastLine;
    this.#hasBrokenLines ||= brokenLines.size > 0;
    for (let at = 0; at < rows.length; at++) {
      const cells = rows[at];
      const line = lines[at];
      if (isBlankRow(cells)) continue;
      if (cells.some((cell) => cell.length > LIMITS.cellCharacters)) {
        const limit = count(LIMITS.cellCharacters, "character");
        return invalid(
          `line ${line} has a cell over the limit of ${limit}. Shorten it, or leave that column out.`,
        );
      }
      const otherKind = this.#otherThanTrip(cells);
      const flaw = brokenLines.has(line) ? "a quote is not closed" : this.#flawIn(cells);
      if (otherKind) this.#notes.add(otherKind, { sheet: this.number, line });
      else this.#recorder.record(cells, line, flaw);
    }
  }

  #otherThanTrip(cells: string[]): NoteKind | undefined {
    const { columns, headers } = this.#layout;
    const tripType = textOf(cells, columns.trip_type);
    if (tripType && NOT_IN_SERVICE.test(tripType)) return "not_in_service";
    const outcome = cellAt(cells, this.#outcomeCell);
    if (outcome === headers[this.#outcomeCell]) return "not_a_trip";
    // A row of totals may add up the delays.
    if (outcome && !columns.arrival_delay.length && !columns.departure_delay.length) return;
    if (TIME_FIELDS.some((field) => /\d/.test(textOf(cells, columns[field])))) return;
    const text = cells.join(" ").trim();
    const names = textOf(cells, columns.trip_id) + textOf(cells, columns.route_id);
    const isDecoration = !looseKey(names) && !/\d/.test(text);
    return isDecoration || TOTALS_OR_COMMENT.test(text) ? "not_a_trip" : undefined;
  }

  #flawIn(cells: string[]): string | undefined {
    const least = this.#leastCells;
    const most = this.#layout.headers.length;
    if (cells.length >= least && (cells.length <= most || isBlankRow(cells.slice(most)))) return;
    return `it has ${count(cells.length, "cell")} under ${count(least, "header")}`;
  }
}
