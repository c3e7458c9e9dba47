import { invalid, unavailable } from "../../../domain/errors.ts";
import { ok, type Result } from "../../../domain/result.ts";
import type { Profile } from "../profile.ts";
import { doubtOfTrips } from "../read/find-header.ts";
import type { Sheet } from "../read/sheet.ts";
import { HEAD_BYTES, openTextSheet } from "../read/text-sheet.ts";
import { firstBytes, formatOf } from "../source/file-format.ts";
import { fileProblem } from "../source/local-source.ts";
import type { ExportFile } from "../source/source.ts";
import type { Deliver, ReadTask, SheetReport } from "./messages.ts";
import { SheetReader } from "./sheet-reader.ts";

/** Reads and checks one file's rows, and delivers them in batches. */
export async function readFile(task: ReadTask, deliver: Deliver): Promise<Result<SheetReport[]>> {
  try {
    const sheets = await openSheets(task.file, task.profile);
    if (!sheets.ok) return sheets;
    const reports: SheetReport[] = [];
    for (const [at, sheet] of sheets.value.entries()) {
      const doubt = doubtOfTrips(sheet, task.profile);
      if (doubt) return doubt;
      const report = await new SheetReader(sheet, task.firstSheet + at, task).read(deliver);
      if (!report.ok) return report;
      reports.push(report.value);
    }
    return ok(reports);
  } catch (thrown) {
    if (!(thrown instanceof Error && "code" in thrown)) throw thrown;
    return unavailable(`${fileProblem(thrown)}. Check the file, then ask again.`);
  }
}

/** The tables of trips in a file. Its content decides how it is read, never its name. */
async function openSheets(file: ExportFile, profile: Profile): Promise<Result<Sheet[]>> {
  const head = await firstBytes(file.path, HEAD_BYTES);
  if (head.length === 0) return invalid("it is empty. Export the trips again.");
  if (formatOf(head) === "xls") {
    return invalid(
      "it is an old .xls workbook, or one with a password. Open it, and save it as .xlsx or CSV.",
    );
  }
  if (formatOf(head) === "zip") {
    // Named so that Deno fetches the workbook's reader only once there is a workbook.
    const reader: typeof import("../read/workbook-sheets.ts") = await import(
      import.meta.resolve("../read/workbook-sheets.ts")
    );
    return reader.openWorkbookSheets(file, profile);
  }
  const sheet = openTextSheet(file, head, profile);
  return sheet.ok ? ok([sheet.value]) : sheet;
}
