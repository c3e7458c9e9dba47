/** Headway's side of the benchmark: SOURCE DATA_DIR [questions]. Prints a `Measurement`. */
import { resourceUsage } from "node:process";
import { Database } from "../../db/database.ts";
import { Engine } from "../../db/engine.ts";
import { median } from "../../lib/statistics.ts";
import { otpTools } from "../../mcp/tools/otp.ts";
import { Catalog } from "../../otp/ingest/catalog.ts";
import { Transit } from "../../transit/answers/transit.ts";
import { Cities } from "../../transit/city/cities.ts";
import { editionsOf } from "../../transit/editions.ts";
import { downloadWith } from "../../transit/feeds/download.ts";

export interface Measurement {
  /** With its duplicates, which the yardstick counts too. */
  validTrips: number;
  peakMegabytes: number;
  longestPauseMs: number;
  /** Each question's time, and that of its statements alone. */
  questions: Record<string, { ms: number; sqlMs: number }>;
}

const REPEATS = 3;
const QUESTIONS: [string, Record<string, unknown>][] = [
  ["route_otp_summary", {}],
  ["rank_routes", {}],
  ["otp_breakdown", { by: "hour" }],
  ["list_late_trips", {}],
  ["data_quality_report", {}],
  ["otp_by_stop", { route: "R-12" }],
];

const [source, dataDir, asksQuestions] = Deno.args;
const engine = new Engine(dataDir);
const datasets = new Catalog({
  source,
  editions: editionsOf(new Transit(new Cities([]), Date.now), downloadWith(fetch)),
  engine,
  fetch,
  clock: Date.now,
});

async function ask(name: string, args: Record<string, unknown>): Promise<Record<string, unknown>> {
  const result = await otpTools.find((tool) => tool.name === name)!.run(args, { datasets }, {});
  if (!result.ok) throw new Error(result.error.message);
  return result.value;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

type Statement = Parameters<Database["run"]>;

/** The statements that a question runs. */
async function statementsOf(question: () => Promise<unknown>): Promise<Statement[]> {
  const statements: Statement[] = [];
  const { run, rows } = Database.prototype;
  for (const [name, original] of Object.entries({ run, rows })) {
    Object.assign(Database.prototype, {
      [name](this: Database, ...statement: Statement) {
        statements.push(statement);
        return original.apply(this, statement);
      },
    });
  }
  await question();
  Object.assign(Database.prototype, { run, rows });
  return statements;
}

let lastTick = performance.now();
let longestPauseMs = 0;
const ticker = setInterval(() => {
  longestPauseMs = Math.max(longestPauseMs, performance.now() - lastTick);
  lastTick = performance.now();
}, 5);

const summary = await ask("route_otp_summary", { route: "R-12" });
const questions: Measurement["questions"] = {};
for (const [name, args] of asksQuestions ? QUESTIONS : []) {
  const statements = await statementsOf(() => ask(name, args));
  const ours: number[] = [];
  const direct: number[] = [];
  while (ours.length < REPEATS) {
    ours.push(await timed(() => ask(name, args)));
    await engine.use(async (database) => {
      direct.push(
        await timed(async () => {
          for (const statement of statements) await database.run(...statement);
        }),
      );
      return { ok: true, value: undefined };
    });
  }
  questions[name] = { ms: median(ours)!, sqlMs: median(direct)! };
}
clearInterval(ticker);

const measurement: Measurement = {
  validTrips: Number(summary.valid_trips) + Number(summary.duplicate_trips),
  peakMegabytes: resourceUsage().maxRSS * 1024 / 1e6,
  longestPauseMs,
  questions,
};
console.log(JSON.stringify(measurement));
