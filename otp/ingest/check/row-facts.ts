import { HOUR } from "../../../lib/clock.ts";
import { clip } from "../../../lib/wording.ts";
import { UNNAMED } from "../../store/codes.ts";
import { bitOf } from "../../store/faults.ts";
import { NAME_KINDS, type NameKind } from "../../store/trip-files.ts";
import { detached, isMissing } from "../read/cell-text.ts";
import { cellAt, type Column, plain, readNumber, textOf } from "../read/cells.ts";
import { readFlag, readStatus } from "../read/flags.ts";
import { Spellings } from "./names.ts";
import type { NoteKind, Notes } from "./notes.ts";
import type { RowTime, TimeRules } from "./time-cells.ts";
import { Timeline } from "./timeline.ts";

const LONGEST_ID = 80;
const LONGEST_DETAIL = 240;
const MOST_PASSENGERS = 1_000_000;
const MISSING = bitOf("missing_time");
const CACHED_WORDS = 1000;

/** What a row says, whether it is a trip or a stop visit. Reused for every row of one sheet. */
export class RowFacts {
  readonly timeline: Timeline;
  readonly spellings = Object.fromEntries(
    NAME_KINDS.map((kind) => [kind, new Spellings()]),
  ) as Record<NameKind, Spellings>;
  /** By a route's spelling. */
  readonly routeLabels = new Map<string, string>();
  id = "";
  route = UNNAMED;
  vehicle = UNNAMED;
  device = UNNAMED;
  direction = UNNAMED;
  depot = UNNAMED;
  driver = UNNAMED;
  stop = UNNAMED;
  passengers = NaN;
  isCancelled = false;
  faults = 0;
  detail = "";
  readonly #isLabelled: boolean[] = [];
  readonly #flags = new Map<string, boolean | undefined>();
  #line = 0;

  constructor(readonly rules: TimeRules, readonly sheet: number, readonly notes: Notes) {
    this.timeline = new Timeline(rules);
  }

  /** `flaw` says why the row is malformed, if it is. */
  read(cells: readonly string[], line: number, flaw: string | undefined): void {
    const { columns } = this.rules.layout;
    const { spellings, timeline } = this;
    this.#line = line;
    timeline.read(cells);
    const id = textOf(cells, columns.trip_id);
    this.id = id.length > LONGEST_ID ? clip(id, LONGEST_ID) : id;
    this.route = codeIn(spellings.route, cells, columns.route_id);
    this.vehicle = codeIn(spellings.vehicle, cells, columns.vehicle);
    this.device = codeIn(spellings.device, cells, columns.device);
    this.direction = codeIn(spellings.direction, cells, columns.direction);
    this.depot = codeIn(spellings.depot, cells, columns.depot);
    this.driver = codeIn(spellings.driver, cells, columns.driver);
    this.stop = codeIn(spellings.stop, cells, columns.stop);
    this.isCancelled = this.#readCancelled(cells, flaw === undefined);
    this.passengers = flaw ? NaN : this.#readPassengers(cells);
    this.faults = flaw ? bitOf("malformed_row") : timeline.cells.faults;
    this.detail = this.faults ? clip(flaw ?? timeline.cells.detail, LONGEST_DETAIL) : "";
    if (flaw) return;
    if (columns.route_label.length && !this.#isLabelled[this.route]) this.#readLabel(cells);
    if (!this.faults && !this.isCancelled) this.#noteOddTimes();
  }

  /** Whether the times that the row does give can be relied on. */
  get isTrusted(): boolean {
    return !this.isCancelled &&
      (this.faults === 0 || (this.faults === MISSING && this.timeline.isSoundButForBlanks));
  }

  note(kind: NoteKind, example?: string): void {
    this.notes.add(kind, { sheet: this.sheet, line: this.#line }, example);
  }

  #readCancelled(cells: readonly string[], isSound: boolean): boolean {
    const { layout: { columns }, profile } = this.rules;
    let unknownAt = -1;
    for (const at of columns.cancelled) {
      const isCancelled = this.#flagIn(cellAt(cells, at));
      if (isCancelled) return true;
      if (isCancelled === undefined) unknownAt = at;
    }
    const status = textOf(cells, columns.status);
    const byStatus = status ? readStatus(status, profile) : false;
    if (byStatus) return true;
    if (byStatus === undefined && isSound) this.note("unknown_status", status);
    if (unknownAt >= 0 && isSound) {
      const { cells: times } = this.timeline;
      this.note("unknown_flag", cellAt(cells, unknownAt));
      times.fault("unknown_status", `${times.quotedCell("cancelled")} is not understood`);
    }
    return false;
  }

  #flagIn(text: string): boolean | undefined {
    if (this.#flags.has(text)) return this.#flags.get(text);
    const flag = readStatus(text, this.rules.profile) ?? readFlag(text);
    if (this.#flags.size < CACHED_WORDS) this.#flags.set(detached(text), flag);
    return flag;
  }

  /** Several columns, such as one for each door, are added up. */
  #readPassengers(cells: readonly string[]): number {
    let total = NaN;
    for (const at of this.rules.layout.columns.passengers) {
      const text = cellAt(cells, at);
      const number = readHeadcount(text);
      if (number <= MOST_PASSENGERS) total = (total || 0) + Math.round(number);
      else if (!isMissing(text)) this.note("unknown_passengers", text);
    }
    return total;
  }

  #readLabel(cells: readonly string[]): void {
    const { columns } = this.rules.layout;
    const label = columns.route_label.map((at) => clip(cellAt(cells, at))).filter(Boolean).join(
      "\n",
    );
    if (!label) return;
    this.#isLabelled[this.route] = true;
    this.routeLabels.set(detached(textOf(cells, columns.route_id)), detached(label));
  }

  #noteOddTimes(): void {
    const { timeline } = this;
    if (timeline.isOffZone) this.note("off_zone");
    if (this.rules.layout.measuredOn === "arrival") {
      this.#noteOddDelay(timeline.cells.actualArrival, timeline.arrivalDelay);
    } else this.#noteOddDelay(timeline.cells.actualDeparture, timeline.departureDelay);
  }

  #noteOddDelay(actual: RowTime, delay: number): void {
    if (actual.seconds === 0 && Math.abs(delay) > HOUR) this.note("midnight");
    else if (actual.isRead && !actual.isDated && delay > 12 * HOUR) this.note("long_delay");
  }
}

function codeIn(spellings: Spellings, cells: readonly string[], column: Column): number {
  return column.length ? spellings.codeOf(textOf(cells, column)) : UNNAMED;
}

/** People are whole, so `1,200` and `1.200` are both twelve hundred. */
function readHeadcount(text: string): number {
  const simple = text.length > 0 && text.length < 4 ? Number(text) : NaN;
  return simple >= 0 ? simple : readNumber(plain(text).replace(/(?<=\d)[,.' ](?=\d{3}$)/, ""));
}
