// deno task bench history [import|questions|calibration|published]: on the subway's daily archives in
// RECORDINGS_DIR. HISTORY_DATA_DIR keeps the imported days from one run to the next.
import { join } from "node:path";
import { baseSettings, ROOT, spawnHeadway, taskArguments } from "../support/headway.ts";
import { backTest } from "./history-calibration.ts";
import { compareWithPublished } from "./history-published.ts";
import { timeImport, timeQuestions } from "./history-speed.ts";

const recordings = Deno.env.get("RECORDINGS_DIR");
if (!recordings) {
  console.log("     History: skipped, since RECORDINGS_DIR is not set");
  Deno.exit();
}
const daily = join(recordings, "history/daily");
const filesIn = (folder) =>
  [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name)).sort();
const archives = filesIn(daily);
const scratch = await Deno.makeTempDir();
const dataDir = Deno.env.get("HISTORY_DATA_DIR") ?? join(scratch, "data");
const wants = (part) => Deno.args.length === 0 || Deno.args.includes(part);

async function importAll() {
  if (await Deno.stat(join(dataDir, "history")).catch(() => false)) return;
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: [...taskArguments("import"), "nyc", daily],
    cwd: ROOT,
    env: { ...baseSettings(1), KV_PATH: ":memory:", DATA_DIR: dataDir },
    stderr: "null",
  }).spawn().status;
  if (!success) throw new Error("The import failed");
}

try {
  if (wants("import")) await timeImport(archives, scratch);
  if (["questions", "calibration", "published"].some(wants)) {
    await importAll();
    const lastDay = /\d{4}-\d\d-\d\d/.exec(archives.at(-1).slice(daily.length))[0];
    const now = new Date(Date.parse(`${lastDay}T14:00Z`) + 86_400_000).toISOString();
    await using headway = await spawnHeadway({ DATA_DIR: dataDir, FREEZE_TIME: now });
    if (wants("questions")) await timeQuestions(headway, dataDir, lastDay);
    if (wants("published")) await compareWithPublished(headway, recordings);
    if (wants("calibration")) await backTest(headway, archives, scratch);
  }
} finally {
  await Deno.remove(scratch, { recursive: true });
}
