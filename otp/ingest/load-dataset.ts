import { join } from "node:path";
import type { Database } from "../../db/database.ts";
import { invalid } from "../../domain/errors.ts";
import { ok, type Result } from "../../domain/result.ts";
import { TimeZone } from "../../domain/time-zone.ts";
import type { Progress } from "../../domain/work.ts";
import { unique } from "../../lib/collections.ts";
import { discard } from "../../lib/folders.ts";
import { LIMITS } from "../limits.ts";
import type { Dataset, DatasetFiles, Named } from "../store/dataset.ts";
import { joinTripsToVisits } from "../store/join-tables.ts";
import { firstQuarantined, readContents } from "../store/relations.ts";
import { VisitWriter } from "../store/visit-writer.ts";
import { naturalOrder } from "../wording.ts";
import { assembleTrips } from "./assemble/assemble-trips.ts";
import { TimetableJoin } from "./assemble/timetable-join.ts";
import { TripAssembler } from "./assemble/trip-assembler.ts";
import { deliveryOf } from "./delivery.ts";
import * as describe from "./describe-export.ts";
import type { Profile } from "./profile.ts";
import { headersOf } from "./read/layout.ts";
import { inFile, readExport, type Reading } from "./readers/read-export.ts";
import { OverLimit, Staging } from "./readers/staging.ts";
import type { ExportFile, Snapshot } from "./source/source.ts";
import { unpack } from "./source/unpack.ts";
import type { Timetables } from "./timetables.ts";

export interface ImportJob {
  snapshot: Snapshot;
  profile: Profile;
  timetables: Timetables | undefined;
  isSample: boolean;
  /** An empty folder for the dataset's files. */
  folder: string;
  report(progress: Progress): void;
}

/** Reads and checks every file of an export, and stores its trips and visits. */
export async function loadDataset(database: Database, job: ImportJob): Promise<Result<Dataset>> {
  const { snapshot, folder } = job;
  const scratch = join(folder, "scratch");
  await Deno.mkdir(scratch);
  try {
    const files = await unpackAll(snapshot.files, scratch, database);
    if (!files.ok) return files;
    const bytes = files.value.reduce((sum, file) => sum + file.bytes, 0);
    using staging = new Staging(database, scratch, bytes);
    return await new Importer(job, database, staging).run(files.value);
  } catch (thrown) {
    if (!(thrown instanceof OverLimit)) throw thrown;
    return invalid(`"${snapshot.name}" is ${thrown.message}`);
  } finally {
    await discard(scratch);
  }
}

async function unpackAll(
  packed: ExportFile[],
  scratch: string,
  database: Database,
): Promise<Result<ExportFile[]>> {
  const files: ExportFile[] = [];
  let bytesLeft = LIMITS.bytes;
  for (const [at, file] of packed.entries()) {
    const unpacked = await unpack(file, join(scratch, `${at}.csv`), bytesLeft, database);
    if (!unpacked.ok) return inFile(file, unpacked);
    files.push(unpacked.value);
    bytesLeft -= unpacked.value.bytes;
  }
  return ok(files);
}

class Importer {
  constructor(readonly job: ImportJob, readonly database: Database, readonly staging: Staging) {}

  async run(sources: ExportFile[]): Promise<Result<Dataset>> {
    const { snapshot, profile, report } = this.job;
    // Reading is the first half of the work.
    const total = 2 * this.staging.exportBytes;
    const reading = await readExport(
      sources,
      profile,
      this.staging,
      (step) => report({ ...step, total }),
    );
    if (!reading.ok) return reading;
    if (this.staging.trips.rows + this.staging.visits.rows === 0) {
      return invalid(`"${snapshot.name}" holds no trips. Export them again, with their headers.`);
    }
    const { reports } = reading.value;
    const { measuredOn } = reports[0].layout;
    const odd = reports.find(({ layout }) => layout.measuredOn !== measuredOn);
    if (odd) {
      return invalid(
        `"${odd.name}" cannot be read: it can be measured on ${odd.layout.measuredOn}, but the ` +
          `files before it are measured on ${measuredOn}. Give them all the same columns.`,
      );
    }
    const sheets = Object.fromEntries(reports.map(({ sheet, name }) => [sheet, name]));
    const files = {
      wholeTrips: await this.#writeWholeTrips(reading.value),
      ...await this.#writeVisits(reading.value, sheets),
      scheduled: [],
    };
    await joinTripsToVisits(this.database, files);
    return ok(await this.#withDelivery(await this.#describe(reading.value, files, sheets)));
  }

  async #withDelivery(dataset: Dataset): Promise<Dataset> {
    const { timetables, folder } = this.job;
    if (!timetables) return dataset;
    const { scheduled, routes, sheets, warnings } = await deliveryOf(
      this.database,
      timetables,
      dataset,
      folder,
    );
    const known = new Map(dataset.names.route.map((route) => [route.id, route]));
    const route = unique([...known.keys(), ...routes]).sort(naturalOrder()).map((id) =>
      known.get(id)?.label ? known.get(id)! : namedRoute(id, timetables.namesOf(id))
    );
    return {
      ...dataset,
      files: { ...dataset.files, scheduled },
      names: { ...dataset.names, route },
      sheets: { ...dataset.sheets, ...sheets },
      warnings: [...dataset.warnings, ...warnings],
    };
  }

  async #writeWholeTrips({ notes }: Reading): Promise<string[]> {
    const { trips, nameLists } = this.staging;
    if (trips.rows === 0) return [];
    const path = join(this.job.folder, "whole-trips.parquet");
    const { rows, first } = await trips.write(nameLists, path);
    if (first) notes.addMany("reused_id", { amount: rows, first, examples: [] });
    return [path];
  }

  async #writeVisits(
    { reports, notes }: Reading,
    sheets: Dataset["sheets"],
  ): Promise<Pick<DatasetFiles, "trips" | "visits">> {
    const { profile, timetables, folder, report } = this.job;
    const { visits, nameLists, exportBytes } = this.staging;
    if (visits.rows === 0) return { trips: [], visits: [] };
    const spansZones = profile.allow_arrival_before_departure ?? false;
    const rules = {
      measuredOn: reports[0].layout.measuredOn,
      zone: profile.timezone ? new TimeZone(profile.timezone) : undefined,
      allowsArrivalBeforeDeparture: spansZones,
      trustsOrder: spansZones,
      sheets,
    };
    const layouts = reports.map(({ layout }) => layout).filter(({ isStopLevel }) => isStopLevel);
    const join = timetables && new TimetableJoin(
      timetables,
      {
        namesTimepoints: layouts.some(({ columns }) => columns.timepoint.length > 0),
        hasClockDates: layouts.some((layout) => /^sched/i.test(headersOf(layout, "service_date"))),
        needsTimetable: layouts.every(({ needsTimetable }) => needsTimetable),
      },
      this.staging.names,
      notes,
    );
    const assembler = new TripAssembler(rules, notes, join);
    using writer = new VisitWriter(this.database, nameLists, folder);
    await assembleTrips(visits, assembler, writer, (rows) => {
      const done = Math.round(exportBytes * (1 + rows / visits.rows));
      if (rows < visits.rows) report({ done, total: 2 * exportBytes, message: "Checking trips" });
    });
    return writer.files;
  }

  async #describe(
    { reports, notes }: Reading,
    files: DatasetFiles,
    sheets: Dataset["sheets"],
  ): Promise<Dataset> {
    const { snapshot, profile, isSample } = this.job;
    const contents = await readContents(this.database, files);
    const faulty = contents.validTrips ? undefined : await firstQuarantined(this.database, files);
    const whyNoneValid = faulty &&
      describe.explainNoneValid(snapshot.name, sheets[faulty.sheet], faulty);
    const layouts = reports.map(({ layout }) => layout);
    return {
      ...contents,
      names: { ...contents.names, route: this.#labelled(contents.names.route, reports) },
      name: profile.name ?? snapshot.name,
      isSample,
      files,
      measuredOn: layouts[0].measuredOn,
      comparedColumns: describe.comparedColumns(layouts),
      columns: describe.columnsRead(layouts),
      timezone: profile.timezone,
      sheets,
      contract: profile.rule,
      watch: profile.watch ?? [],
      whyNoneValid,
      warnings: [
        whyNoneValid,
        ...snapshot.warnings,
        describe.unpairedArrival(layouts[0]),

        describe.lookalikeRoutes(contents.names.route),
        describe.lookalikeStops(this.staging.nameLists.stop),
        ...notes.warnings(sheets),
      ].filter((warning) => warning !== undefined),
    };
  }

  #labelled(routes: Named[], reports: Reading["reports"]): Named[] {
    const names = this.staging.names.route;
    const labels = new Map<string, string>();
    for (const [spelling, label] of reports.flatMap(({ routeLabels }) => [...routeLabels])) {
      const id = names.list[names.codeOf(spelling) - 1];
      if (!labels.has(id)) labels.set(id, label);
    }
    return routes.map(({ id }) => namedRoute(id, labels.get(id)?.split("\n") ?? []));
  }
}

/** `names` are a route's short name, its long one, or both in that order. */
function namedRoute(id: string, names: readonly string[]): Named {
  const given = names.filter((name) => name && name !== id);
  return { id, label: given.at(-1), alias: given.at(-2) };
}
