import { createHash } from "node:crypto";
import type { DailyArchive } from "../../transit/city/archive.ts";
import type { HistoryContext } from "../history-context.ts";
import { isRestDay } from "../holidays.ts";
import { dayRuns, type Source, summaryFiles } from "../service/summaries.ts";
import { folderOf } from "../store/day-files.ts";
import { type PastDay, poolDays } from "./pool-days.ts";
import { RunningTimes } from "./running-times.ts";

const FEWEST_DAYS = 10;
const MOST_DAYS = 28;
const OLDEST_DAYS = 365;
/** Raise it whenever the same summaries would give another table. */
const VERSION = 2;

/** An agency's running times, and the name of the file that they are kept in. */
export interface Learnt {
  key: string;
  times: RunningTimes;
}

/** From the latest days before today, and kept beside them. Undefined with too few. */
export async function learnRunningTimes(
  source: Source & Pick<HistoryContext, "city" | "now">,
  archive: DailyArchive | undefined,
  known?: Learnt,
): Promise<Learnt | undefined> {
  const { store, id, city, now, directory: { network: { zone, calendar } } } = source;
  const held = await store.days(id);
  // A store that is out of reach for a while has not unlearnt anything.
  if (!held.ok) return known;
  const today = zone.dayOf(now);
  const days = held.value.filter((day) => day < today && day >= today - OLDEST_DAYS).slice(
    -MOST_DAYS,
  );
  if (days.length < FEWEST_DAYS) return undefined;
  const listed = await summaryFiles(source, days);
  if (!listed.ok) return known;
  const files = listed.value.filter(({ isSettled }) => isSettled);
  const folder = folderOf(id, "forecast");
  const name = createHash("sha256").update(files.map(({ key }) => key).join()).digest("hex").slice(
    0,
    16,
  );
  const key = `${folder}/v${VERSION}-${name}.bin`;
  if (key === known?.key) return known;
  const { derived } = store.storage;
  const kept = opened(await derived.read(key));
  if (kept) return { key, times: kept };

  const read: PastDay[] = [];
  for (const file of files) {
    const runs = await dayRuns(source, file);
    if (runs) read.push({ runs, isRestDay: isRestDay(city.code, calendar, file.day) });
  }
  if (read.filter(({ runs }) => runs.about.length > 0).length < FEWEST_DAYS) return undefined;
  const bytes = await poolDays(read, (line) => archive?.unrecordedDwellSeconds(line) ?? 0);
  if (read.length === files.length) {
    await derived.put(key, bytes);
    for (const other of await derived.list(folder)) if (other !== key) await derived.remove(other);
  }
  return { key, times: new RunningTimes(bytes) };
}

function opened(bytes: Uint8Array | undefined): RunningTimes | undefined {
  try {
    return bytes && new RunningTimes(bytes);
  } catch {
    return undefined;
  }
}
