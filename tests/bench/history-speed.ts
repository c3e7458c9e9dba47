import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { Engine } from "../../db/engine.ts";
import { importArchives } from "../../history/import/import-archives.ts";
import { HistoryStore } from "../../history/store/history-store.ts";
import { median } from "../../lib/statistics.ts";
import { subwayArchive } from "../../transit/agencies/mta-subway/archive.ts";
import { subwayLines } from "../../transit/agencies/mta-subway/lines.ts";
import { bundledNyc } from "../support/bundled-nyc.ts";
import { megabytes, report } from "./report.ts";

const ROUNDS = 5;
const NO_BAR = { show() {} };
const YEAR_SECONDS = 364 * 86_400;

export async function plainDuckDb() {
  return await (await DuckDBInstance.create(":memory:", { threads: "2" })).connect();
}

export async function shell(script, ...args) {
  const { success } = await new Deno.Command("sh", { args: ["-c", script, "sh", ...args] })
    .output();
  if (!success) throw new Error(`Failed: ${script}`);
}

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The two take turns, after a round to warm up. */
async function race(measure, most, ours, theirs) {
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) {
    rounds.push([await milliseconds(() => ours(round)), await milliseconds(() => theirs(round))]);
  }
  const of = (pick) => median(rounds.slice(1).map(pick));
  const ratio = of(([a, b]) => a / b);
  const times = `${Math.round(of(([a]) => a))} and ${Math.round(of(([, b]) => b))} ms`;
  report(measure, `${ratio.toFixed(2)} times (${times})`, most && `under ${most}`, ratio < most);
}

/** The same day 52 weeks on, where the bundled timetable is in force and trips are matched to it. */
async function aYearOn(archive, scratch) {
  const folder = await Deno.makeTempDir({ dir: scratch });
  await shell('tar -xJf "$1" -C "$2"', archive, folder);
  for (const { name } of [...Deno.readDirSync(folder)]) {
    const text = await Deno.readTextFile(join(folder, name));
    const moved = name.replace(
      /\d{4}-\d\d-\d\d/,
      (date) => new Date(Date.parse(date) + 1000 * YEAR_SECONDS).toISOString().slice(0, 10),
    );
    await Deno.remove(join(folder, name));
    await Deno.writeTextFile(
      join(folder, moved),
      text.replace(/(?<!\d)\d{10}(?!\d)/g, (time) => +time + YEAR_SECONDS),
    );
  }
  await shell('cd "$1" && tar -c *.csv | xz -2 > "$1.tar.xz"', folder);
  return `${folder}.tar.xz`;
}

export async function timeImport(archives, scratch) {
  const duckdb = await plainDuckDb();
  const [weekday] = archives.slice(0, 14).sort((a, b) =>
    Deno.statSync(b).size - Deno.statSync(a).size
  );
  const cases = { "": weekday, ", matched to a timetable": await aYearOn(weekday, scratch) };
  for (const [kind, path] of Object.entries(cases)) {
    const dataDir = await Deno.makeTempDir({ dir: scratch });
    const store = new HistoryStore(new Engine(dataDir));
    const target = {
      networks: [(await bundledNyc()).network],
      lineKnowledge: subwayLines,
      archive: subwayArchive(""),
      store,
    };
    const file = { name: path, read: async () => ({ ok: true, value: await Deno.readFile(path) }) };
    await race(
      `Importing a weekday${kind}, against xz and DuckDB reading it`,
      3,
      async (round) => {
        const done = await importArchives({ ...target, id: `${round}` }, [file], NO_BAR);
        if (done.value?.imported.size !== 1) throw new Error(JSON.stringify(done));
      },
      async () => {
        await shell('xz -dc "$1" | tar -x -C "$2"', path, dataDir);
        for (const table of ["trips", "stop_times"]) {
          await duckdb.run(`CREATE OR REPLACE TABLE ${table} AS FROM '${dataDir}/*_${table}.csv'`);
        }
      },
    );
    const folder = join(dataDir, "history/v1/0/visits");
    const [{ name }] = Deno.readDirSync(folder);
    const size = Deno.statSync(join(folder, name)).size / 1e6;
    report(`Its size${kind}`, `${size.toFixed(2)} MB`, "under 2", size < 2);
  }
}

export async function timeQuestions(headway, dataDir, lastDay) {
  const duckdb = await plainDuckDb();
  const folder = join(dataDir, "history/v1/nyc/visits");
  const files = [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
  const scan = (names) =>
    duckdb.run(`SELECT route_id, stop_id, count(*), min(trip_id_performed),
        min(actual_arrival_time), max(actual_departure_time)
      FROM read_parquet([${names.map((name) => `'${join(folder, name)}'`)}]) GROUP BY ALL`);
  const fiveWeeks = files.slice(-35);
  const weekdays = files.filter((name) => new Date(name.slice(0, 10)).getUTCDay() % 6 > 0);
  const history = (args) =>
    headway.call("get_service_history", { city: "nyc", to: lastDay, ...args });
  await race(
    "A line's week and its usual, against a scan of those 35 days",
    0.25,
    (round) => history({ line: "AF1R62"[round] }),
    () => scan(fiveWeeks),
  );
  const commutes = ["A09 A38", "L15 626", "710 640", "108 137", "R42 127", "F24 D15"];
  await race(
    `when_to_leave, against a scan of its ${weekdays.length} days`,
    2,
    (round) => {
      const [from, to] = commutes[round].split(" ");
      return headway.call("when_to_leave", { city: "nyc", from, to, arriveBy: `${lastDay}T18:00` });
    },
    () => scan(weekdays),
  );
  const dayBefore = (days) =>
    new Date(Date.parse(lastDay) - days * 86_400_000).toISOString().slice(0, 10);
  // Each round asks about another week, so that no answer is a repeat.
  const week = (round) => ({ from: dayBefore(round + 6), to: dayBefore(round) });
  const rank = (round) => headway.call("rank_routes", { dataset: "nyc", ...week(round) });
  report(
    "Scoring twelve days, once, for the on-time tools",
    `${
      Math.round(
        await milliseconds(() =>
          headway.call("rank_routes", { dataset: "nyc", from: dayBefore(11) })
        ),
      )
    } ms`,
  );
  for (
    const [measure, most, ask] of [
      ["The whole subway's week by line", 0.25, (round) => history({ by: "line", ...week(round) })],
      [
        "The whole subway's week by station",
        0.25,
        (round) => history({ by: "station", ...week(round) }),
      ],
      ["rank_routes on the whole subway's week", 0.25, rank],
      [
        "A year of one line by month",
        1,
        (round) => history({ line: "CEGNQ3"[round], from: dayBefore(364), by: "month" }),
      ],
      [
        "A station's week, from its visits",
        undefined,
        (round) => history({ station: ["A15", "L17", "621", "R42", "710", "D31"][round] }),
      ],
    ]
  ) await race(`${measure}, against a scan of 35 days`, most, ask, () => scan(fiveWeeks));
  await Promise.all([
    history({ by: "line", ...week(8) }),
    history({ by: "station", ...week(9) }),
    history({ by: "segment" }),
    history({ by: "hour", fromTime: "07:30", toTime: "09:30" }),
    history({ station: "127" }),
    history({ line: "7", from: dayBefore(364), by: "week" }),
    rank(10),
    headway.call("when_to_leave", {
      city: "nyc",
      from: "G22",
      to: "F20",
      arriveBy: `${lastDay}T09:00`,
    }),
  ]);
  const peak = megabytes(headway, "VmHWM");
  report(
    "Peak memory, ending with eight different questions at once",
    `${peak} MB`,
    "under 512",
    peak < 512,
  );
}
