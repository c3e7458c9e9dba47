/**
 * On-time performance beside DuckDB, on generated trips: deno run -A tests/bench/otp.ts [TRIPS]
 * Each side runs in a process of its own, in turns. Exits with 1 when a target is missed.
 */
import { deepStrictEqual } from "node:assert/strict";
import { join } from "node:path";
import type { Measurement } from "./otp-timing.ts";
import { writeTrips } from "./otp-trips.ts";

const ROUNDS = 5;
const trips = Number(Deno.args[0] ?? 1_000_000);

async function measure(script: string, file: string, flags: string[] = []): Promise<Measurement> {
  const args = ["run", "-A", "--quiet", ...flags, import.meta.resolve(script), file];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" })
    .output();
  if (!success) throw new Error(`${script} failed`);
  return JSON.parse(new TextDecoder().decode(stdout));
}

/** Other work on the machine only ever adds time, so each side is given its best round. */
function best(runs: Measurement[], figure: (run: Measurement) => number): number {
  return Math.min(...runs.map(figure));
}

function peak(runs: Measurement[]): number {
  return Math.max(...runs.map((run) => run.peakMegabytes));
}

let missed = false;
function print(name: string, detail: string, value: number, unit: string, most: number): void {
  missed ||= value > most;
  const verdict = `${value > most ? "MISSED" : "ok"} (at most ${most})`;
  const figure = `${value.toFixed(unit === "x" ? 2 : 0)} ${unit}`;
  console.log(`${name.padEnd(28)}${detail.padEnd(36)}${figure.padEnd(10)}${verdict}`);
}

const folder = await Deno.makeTempDir({ prefix: "headway-bench-" });
const [ours, tenth, duckdb]: Measurement[][] = [[], [], []];
try {
  const [large, small] = [join(folder, "large.csv"), join(folder, "small.csv")];
  await writeTrips(large, trips);
  await writeTrips(small, trips / 10);
  const megabytes = Math.round((await Deno.stat(large)).size / 1e6);
  console.log(`${trips} trips, ${megabytes} MB; best of ${ROUNDS} rounds`);
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await measure("./otp-headway.ts", large));
    // Without the project's configuration, DuckDB stays out of its lock file.
    duckdb.push(await measure("./otp-duckdb.ts", large, ["--no-config", "--no-lock"]));
    tenth.push(await measure("./otp-headway.ts", small));
  }
} finally {
  await Deno.remove(folder, { recursive: true });
}

for (const [question, { answer }] of Object.entries(ours[0].questions)) {
  deepStrictEqual(answer, duckdb[0].questions[question].answer, `${question}: the answers differ`);
}
console.log("Every answer agrees with DuckDB's.\n");

function compare(name: string, figure: (run: Measurement) => number, most: number): void {
  const [a, b] = [best(ours, figure), best(duckdb, figure)];
  print(name, `${a.toFixed(1)} ms, DuckDB ${b.toFixed(1)} ms`, a / b, "x", most);
}
compare("load and first summary", (run) => run.firstMs, 2.5);
for (const question of Object.keys(ours[0].questions)) {
  compare(question, (run) => run.questions[question].ms, 1);
}
const [whole, part] = [ours, tenth].map((runs) => best(runs, (run) => run.firstMs));
print(
  "ten times the trips",
  `${whole.toFixed(0)} ms, a tenth ${part.toFixed(0)} ms`,
  whole / part,
  "x",
  12,
);
const theirPeak = `DuckDB ${peak(duckdb).toFixed(0)} MB`;
print("peak memory", theirPeak, peak(ours), "MB", 400);
print("longest pause while loading", "", best(ours, (run) => run.longestPauseMs), "ms", 250);
if (missed) Deno.exit(1);
