import { saidOf, say } from "../../../domain/message.ts";
import { type Err, ok, type Result } from "../../../domain/result.ts";
import type { Progress } from "../../../domain/work.ts";
import { quote, some } from "../../wording.ts";
import { Notes } from "../check/notes.ts";
import type { Profile } from "../profile.ts";
import type { DateOrder } from "../read/date-reader.ts";
import { firstBytes, formatOf } from "../source/file-format.ts";
import type { ExportFile } from "../source/source.ts";
import { settleDateOrders } from "./date-order.ts";
import type { ReadTask, SheetReport } from "./messages.ts";
import { LARGE_BYTES, ReaderPool } from "./reader-pool.ts";
import type { Staging } from "./staging.ts";

/** Sheets are numbered by their file, then their place in it. */
const SHEETS_IN_A_FILE = 100_000;
const BYTES_BETWEEN_REPORTS = 4 * 1024 * 1024;

export interface Reading {
  reports: SheetReport[];
  notes: Notes;
}

export function inFile({ name }: ExportFile, { error }: Err): Err {
  return { ok: false, error: { ...error, ...saidOf(say`"${name}" cannot be read: ${error}`) } };
}

/** Reads every file's rows into `staging`. One file that cannot be read fails the whole. */
export async function readExport(
  files: ExportFile[],
  profile: Profile,
  staging: Staging,
  report: (progress: Progress) => void,
): Promise<Result<Reading>> {
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  using pool = new ReaderPool(total);
  const halved = new Set<ExportFile>();
  for (const file of files.filter(({ bytes }) => bytes >= LARGE_BYTES)) {
    if (formatOf(await firstBytes(file.path, 4)) === "text") halved.add(file);
  }
  let dateOrders: Record<number, DateOrder> = {};
  let reported = 0;

  // Read again whenever a reading shows that it began on a wrong guess.
  while (true) {
    await staging.empty();
    const tasks = files.flatMap((file, at): ReadTask[] => {
      const task = { file, profile, firstSheet: at * SHEETS_IN_A_FILE, dateOrders };
      return halved.has(file) ? [{ ...task, half: "first" }, { ...task, half: "second" }] : [task];
    });
    let done = 0;
    const outcomes = await pool.readAll(tasks, ({ file }) =>
      staging.receiver((bytes) => {
        done += bytes;
        if (done < reported + BYTES_BETWEEN_REPORTS) return;
        reported = done;
        report({ done, total, message: `Reading ${file.name}` });
      }));
    await staging.settled();
    const reading = gather(tasks, outcomes);
    if (!reading.ok) return reading;
    const { reports, notes } = reading.value;

    const miscut = tasks.filter(({ half, firstSheet }) =>
      half === "first" && !meetCleanly(reports.filter(({ sheet }) => sheet === firstSheet))
    );
    const settled = profile.date_order ? ok(dateOrders) : settleDateOrders(reports, notes);
    if (!settled.ok) return settled;
    const isMisread = reports.some(({ sheet, dateOrder }) =>
      (settled.value[sheet] ?? dateOrder) !== dateOrder
    );
    if (!isMisread && miscut.length === 0) return reading;
    dateOrders = { ...dateOrders, ...settled.value };
    if (!isMisread) { for (const { file } of miscut) halved.delete(file); }
  }
}

function gather(tasks: ReadTask[], outcomes: Result<SheetReport[]>[]): Result<Reading> {
  const reports: SheetReport[] = [];
  const notes = new Notes();
  const skipped = new Set<string>();
  const isOneOfMany = tasks.some(({ file }) => file !== tasks[0].file);
  for (const [at, outcome] of outcomes.entries()) {
    const { file } = tasks[at];
    if (outcome.ok) reports.push(...outcome.value);
    else if (isOneOfMany && isNotes(file, outcome)) skipped.add(file.name);
    else return inFile(file, outcome);
  }
  if (skipped.size > 0) {
    notes.remark("skipped", `Not read, having no known header: ${some([...skipped], 5)}.`);
  }
  for (const { notes: own, dates: { withShortYear } } of reports) {
    notes.merge(own);
    if (!withShortYear) continue;
    notes.remark("year", `In dates such as ${quote(withShortYear)}, the year is taken to be last.`);
  }
  return ok({ reports, notes });
}

/** Among exports, a .txt file with no header is someone's notes, and TIDES has tables of other things. */
function isNotes({ name }: ExportFile, { error }: Err): boolean {
  const isOther =
    /\.txt$|^(devices|operators|vehicles|train_cars|vehicle_train_cars|fare_transactions|passenger_events|station_activities)\./i
      .test(name);
  return isOther && /^(it is empty|it has no header|its columns|the profile names)/
    .test(error.message);
}

/** False when the cut may have fallen inside a quoted cell, or the halves count lines differently. */
function meetCleanly([first, second]: SheetReport[]): boolean {
  if (second?.firstLine === undefined) return true;
  return !first.hasBrokenLines && first.lastLine === second.firstLine - 1;
}
