/**
 * On-time performance beside DuckDB, on generated trips: deno task bench otp [TRIPS]
 * Each side runs in a process of its own, in turns. Exits with 1 when a target is missed.
 */
import { deepStrictEqual } from "node:assert/strict";
import { join } from "node:path";
import { median } from "../../domain/statistics.ts";
import type { Measurement } from "./otp-timing.ts";
import { writeTrips } from "./otp-trips.ts";

const ROUNDS = 5;
const trips = Number(Deno.args[0] ?? 1_000_000);

type Round = Record<"ours" | "duckdb" | "duckdbLighter" | "tenth", Measurement>;

async function measure(side: "headway" | "duckdb", ...rest: string[]): Promise<Measurement> {
  // Without the project's configuration, DuckDB stays out of its lock file.
  const flags = side === "duckdb" ? ["--no-config", "--no-lock"] : [];
  const args = ["run", "-A", "--quiet", ...flags, import.meta.resolve(`./otp-${side}.ts`), ...rest];
  const run = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  if (!run.success) throw new Error(`The ${side} side failed`);
  return JSON.parse(new TextDecoder().decode(run.stdout));
}

const rounds: Round[] = [];
const folder = await Deno.makeTempDir({ prefix: "headway-bench-" });
try {
  const [large, small] = [join(folder, "large.csv"), join(folder, "small.csv")];
  await writeTrips(large, trips);
  await writeTrips(small, trips / 10);
  const megabytes = Math.round((await Deno.stat(large)).size / 1e6);
  console.log(`${trips} trips, ${megabytes} MB; median of ${ROUNDS} rounds`);
  while (rounds.length < ROUNDS) {
    rounds.push({
      tenth: await measure("headway", small),
      duckdbLighter: await measure("duckdb", large, "--keep-duplicates"),
      ours: await measure("headway", large),
      duckdb: await measure("duckdb", large),
    });
  }
} finally {
  await Deno.remove(folder, { recursive: true });
}

const [{ ours, duckdb }] = rounds;
for (const [question, { answer }] of Object.entries(ours.questions)) {
  deepStrictEqual(answer, duckdb.questions[question].answer, `${question}: the answers differ`);
}
console.log("Every answer agrees with DuckDB's.\n");

function print(name: string, detail: string, value: number, unit: string, most = Infinity): void {
  if (value > most) Deno.exitCode = 1;
  const verdict = most === Infinity ? "" : `${value > most ? "MISSED" : "ok"} (at most ${most})`;
  const figure = `${value.toFixed(unit === "x" ? 2 : 0)} ${unit}`;
  console.log(`${name.padEnd(36)}${detail.padEnd(30)}${figure.padEnd(10)}${verdict}`);
}

/** A machine's speed drifts, so each ratio is taken within its round. */
function compare(
  name: string,
  other: keyof Round,
  ms: (run: Measurement) => number,
  most?: number,
): void {
  const [a, b] = (["ours", other] as const).map((side) =>
    median(rounds.map((round) => ms(round[side])))!
  );
  const ratio = median(rounds.map((round) => ms(round.ours) / ms(round[other])))!;
  print(name, `${a.toFixed(1)} ms to ${b.toFixed(1)} ms`, ratio, "x", most);
}

function highest(side: keyof Round, figure: "peakMegabytes" | "longestPauseMs"): number {
  return Math.max(...rounds.map((round) => round[side][figure]));
}

compare("load and first summary", "duckdb", (run) => run.firstMs, 2.5);
compare("  if DuckDB ignores duplicates", "duckdbLighter", (run) => run.firstMs);
for (const question of Object.keys(ours.questions)) {
  compare(question, "duckdb", (run) => run.questions[question].ms, 1);
}
compare("all the trips to a tenth of them", "tenth", (run) => run.firstMs, 12);
const theirPeak = `DuckDB ${highest("duckdb", "peakMegabytes").toFixed(0)} MB`;
print("peak memory", theirPeak, highest("ours", "peakMegabytes"), "MB", 400);
print("longest pause while loading", "", highest("ours", "longestPauseMs"), "ms", 250);
