/**
 * On-time performance at scale, on generated exports: deno task bench otp [TRIPS] [VISITS] [PINGS]
 * Each figure is a whole process. Exits with 1 when a target is missed.
 */
import { join } from "node:path";
import { median } from "../../lib/statistics.ts";
import type { Measurement } from "./otp-headway.ts";
import { writeTrips } from "./otp-trips.ts";
import { writePings, writeTimetable, writeVisits } from "./otp-visits.ts";

const ROUNDS = 3;
const trips = Number(Deno.args[0] ?? 1_000_000);
const visits = Number(Deno.args[1] ?? 20_000_000);

const pings = Number(Deno.args[2] ?? 10_000_000);

type Timed = Measurement & { ms: number };

async function measure(side: "headway" | "yardstick", ...rest: string[]): Promise<Timed> {
  const args = ["run", "-A", "--quiet", import.meta.resolve(`./otp-${side}.ts`), ...rest];
  const started = performance.now();
  const run = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  if (!run.success) throw new Error(`The ${side} side failed`);
  return { ...JSON.parse(new TextDecoder().decode(run.stdout)), ms: performance.now() - started };
}

function print(name: string, detail: string, value: number, unit: string, most: number): void {
  if (value > most) Deno.exitCode = 1;
  const verdict = `${value > most ? "MISSED" : "ok"} (at most ${most})`;
  const figure = `${value.toFixed(unit === "x" ? 2 : 0)} ${unit}`;
  console.log(`${name.padEnd(32)}${detail.padEnd(26)}${figure.padEnd(10)}${verdict}`);
}

/** A machine's speed drifts, so each ratio is taken within its round. */
function compare(name: string, pairs: number[][], most: number): void {
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side]))!.toFixed(0));
  print(name, `${ours} ms to ${theirs} ms`, median(pairs.map(([a, b]) => a / b))!, "x", most);
}

function printCosts(runs: Timed[], mostMegabytes: number): void {
  print("peak memory", "", Math.max(...runs.map((run) => run.peakMegabytes)), "MB", mostMegabytes);
  print("longest pause", "", Math.max(...runs.map((run) => run.longestPauseMs)), "ms", 250);
}

async function wholeTrips(folder: string): Promise<void> {
  const path = join(folder, "trips.csv");
  await writeTrips(path, trips);
  console.log(`${trips} trips, ${Math.round((await Deno.stat(path)).size / 1e6)} MB`);
  const rounds: Record<"yardstick" | "first" | "second", Timed>[] = [];
  while (rounds.length < ROUNDS) {
    const data = join(folder, `data-${rounds.length}`);
    rounds.push({
      yardstick: await measure("yardstick", path),
      first: await measure("headway", path, data),
      second: await measure("headway", path, data),
    });
  }
  const [{ yardstick, first }] = rounds;
  if (Math.abs(first.validTrips / yardstick.validTrips - 1) > 0.001) {
    throw new Error(`The sides disagree: ${first.validTrips} trips and ${yardstick.validTrips}`);
  }
  compare("first summary", rounds.map((round) => [round.first.ms, round.yardstick.ms]), 2.5);
  compare("a second process", rounds.map((round) => [round.second.ms, round.yardstick.ms]), 0.7);
  printCosts(rounds.map((round) => round.first), 400);
}

async function stopVisits(folder: string): Promise<void> {
  const path = join(folder, "visits.csv");
  const data = join(folder, "data");
  await writeVisits(path, visits / 10);
  const tenth = await measure("headway", path, data);
  await writeVisits(path, visits);
  console.log(`\n${visits} stop visits, ${Math.round((await Deno.stat(path)).size / 1e6)} MB`);
  const all = await measure("headway", path, data);
  compare("to a tenth of them", [[all.ms, tenth.ms]], 10);
  const asked = await measure("headway", path, data, "questions");
  for (const [name, { ms, sqlMs }] of Object.entries(asked.questions)) {
    compare(name, [[ms, sqlMs]], 1.5);
  }
  printCosts([all, asked], 512);
}

async function withTimetable(folder: string): Promise<void> {
  const [bare, joined] = ["bare.csv", "joined.csv"].map((name) => join(folder, name));
  await writeVisits(bare, 2_000_000);
  await Deno.copyFile(bare, joined);
  await writeTimetable(join(folder, "joined.gtfs.zip"));
  console.log("\n2000000 stop visits, and their timetable");
  const rounds: number[][] = [];
  while (rounds.length < ROUNDS) {
    const data = join(folder, `joined-${rounds.length}`);
    rounds.push([
      (await measure("headway", joined, data)).ms,
      (await measure("headway", bare, data)).ms,
    ]);
  }
  compare("with it, to without", rounds, 1.25);

  const runs: Timed[] = [];
  for (const amount of [pings / 10, pings]) {
    await writePings(joined, amount);
    runs.push(await measure("headway", joined, join(folder, "pings")));
  }
  console.log(`\n${pings} positions`);
  compare("to a tenth of them", [[runs[1].ms, runs[0].ms]], 12);
  printCosts(runs, 512);
}

const folder = await Deno.makeTempDir({ prefix: "headway-bench-" });
try {
  if (trips > 0) await wholeTrips(folder);
  if (visits > 0) await stopVisits(folder);
  if (pings > 0) await withTimetable(folder);
} finally {
  await Deno.remove(folder, { recursive: true });
}
