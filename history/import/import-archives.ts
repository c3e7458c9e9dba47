import { type CalendarDay, formatDay } from "../../domain/calendar-day.ts";
import { ok, type Result } from "../../domain/result.ts";
import type { Work } from "../../domain/work.ts";
import { unique } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import { counted } from "../../lib/wording.ts";
import type { DailyArchive } from "../../transit/city/archive.ts";
import type { LineKnowledge } from "../../transit/places/line-directory.ts";
import { timetableOf } from "../../transit/places/schedule.ts";
import { tripIdOf } from "../../transit/timetable/dated-trips.ts";
import type { Network, Pattern } from "../../transit/timetable/network.ts";
import type { HistoryStore } from "../store/history-store.ts";
import type { MatchTrip, ScheduledTrip } from "./archive-tables.ts";
import { importDay, type ImportedDay } from "./import-day.ts";
import { type ArchiveDay, unpackDay } from "./unpack.ts";

/** An archive that fails so many times in a row is left in peace. */
const MOST_OUTAGES = 4;

/** A day's file, on disk or on the web. */
export interface ArchiveFile {
  name: string;
  /** The day that it should hold, where one was asked for. */
  day?: CalendarDay;
  read(): Promise<Result<Uint8Array<ArrayBuffer>>>;
}

export interface ArchiveTarget {
  id: string;
  /** The current timetable, then any earlier one that is at hand. */
  networks: readonly Network[];
  lineKnowledge: LineKnowledge;
  archive: DailyArchive;
  store: HistoryStore;
}

export interface ArchiveOutcome {
  imported: Map<CalendarDay, ImportedDay>;
  /** The names of files that the archive does not have. */
  missing: string[];
  /** A sentence for each file that could not be used. */
  failed: string[];
}

/** A bad file is named and passed over. A store that cannot be written ends the import. */
export async function importArchives(
  { id, networks, lineKnowledge, archive, store }: ArchiveTarget,
  files: readonly ArchiveFile[],
  work: Work,
): Promise<Result<ArchiveOutcome>> {
  const outcome: ArchiveOutcome = { imported: new Map(), missing: [], failed: [] };
  const source = { id, zone: networks[0].zone, feeds: archive.feeds, lineIds: archive.lineIds };
  const matcherOf = perValue((network: Network) => matcher(network, archive));
  let outages = 0;
  let next = files[0] && open(files[0]);
  for (const [at, { name, day: wanted }] of files.entries()) {
    work.onProgress?.({ done: at, total: files.length, message: `Importing ${name}` });
    const archived = await next;
    outages = !archived.ok && archived.error.kind === "unavailable" ? outages + 1 : 0;
    if (!archived.ok && outages === MOST_OUTAGES) {
      outcome.failed.push(
        `${name} and the days before it were not imported: ${archived.error.message}.`,
      );
      break;
    }
    // The next file is fetched and unpacked while the engine works on this one.
    next = files[at + 1] && open(files[at + 1]);
    if (!archived.ok) {
      if (archived.error.kind === "not_found") outcome.missing.push(name);
      else outcome.failed.push(`${name} was not imported: ${archived.error.message}.`);
      continue;
    }
    const { day } = archived.value;
    if (wanted !== undefined && wanted !== day) {
      outcome.failed.push(`${name} was not imported: its file holds ${formatDay(day)}.`);
      continue;
    }
    const network = networks.find(({ calendar }) => calendar.covers(day));
    const done = await importDay(store, archived.value, {
      ...source,
      timetable: timetableOf(network ?? networks[0], lineKnowledge),
      match: network && matcherOf(network),
    });
    if (done.ok) outcome.imported.set(day, done.value);
    else if (done.error.kind !== "invalid") return done;
    else outcome.failed.push(`${name} was not imported: ${done.error.message}.`);
  }
  return ok(outcome);
}

export function describeImported(
  { networks, archive }: ArchiveTarget,
  imported: ArchiveOutcome["imported"],
): string[] {
  if (imported.size === 0) return [];
  const days = [...imported.keys()].sort((a, b) => a - b);
  const timetabled = days.filter((day) => networks.some(({ calendar }) => calendar.covers(day)));
  const total = (some: CalendarDay[], field: keyof ImportedDay): number =>
    some.reduce((sum, day) => sum + imported.get(day)![field], 0);
  const matchedPct = Math.round(100 * total(timetabled, "matched") / total(timetabled, "trips"));
  const untimetabled = days.length - timetabled.length;
  return [
    `Imported ${counted(days.length, "day")}, ${formatDay(days[0])} to ` +
    `${formatDay(days.at(-1)!)}: ${
      counted(total(days, "trips"), "trip")
    }, recorded by ${archive.name}.`,
    ...timetabled.length > 0 ? [`${matchedPct}% of trips matched the timetable in force.`] : [],
    ...untimetabled === 0 ? [] : [
      `No timetable is held for ${counted(untimetabled, "day")}, so they give waits and journey ` +
      "times, but not punctuality.",
    ],
  ];
}

async function open(file: ArchiveFile): Promise<Result<ArchiveDay>> {
  const bytes = await file.read();
  return bytes.ok ? await unpackDay(bytes.value) : bytes;
}

function matcher(network: Network, archive: DailyArchive): MatchTrip {
  const positionsIn = perValue(({ stations }: Pattern): ScheduledTrip["positions"] =>
    unique(stations).flatMap((station) =>
      station.platforms.map(({ id }) => ({ stopId: id, position: stations.indexOf(station) }))
    )
  );
  return (trip) => {
    const datedTrip = archive.datedTripOf(network, trip);
    if (!datedTrip || !network.calendar.covers(datedTrip.day)) return undefined;
    const { pattern, timing, start } = datedTrip;
    return {
      id: tripIdOf(datedTrip) ?? trip.tripId,
      start,
      positions: positionsIn(pattern),
      timing,
    };
  };
}
