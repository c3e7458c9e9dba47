import assert from "node:assert/strict";
import { join } from "node:path";
import { Engine } from "../../db/engine.ts";
import { withMessages } from "../../mcp/run-tool.ts";
import { otpTools } from "../../mcp/tools/otp.ts";
import { Catalog } from "../../otp/ingest/catalog.ts";
import { Transit } from "../../transit/answers/transit.ts";
import { Cities } from "../../transit/city/cities.ts";
import { editionsOf } from "../../transit/editions.ts";
import { downloadWith } from "../../transit/feeds/download.ts";

const scratch = Deno.makeTempDirSync({ prefix: "headway-otp-test-" });
addEventListener("unload", () => Deno.removeSync(scratch, { recursive: true }));

export const engine = new Engine(join(scratch, "data"));

export const editions = editionsOf(new Transit(new Cities([]), Date.now), downloadWith(fetch));
export const SAMPLE = Deno.readTextFileSync(new URL("../../data/trips.csv", import.meta.url));
export const SAMPLE_ROWS = SAMPLE.trim().split("\n").map((line) => line.split(","));
export const HEADER = "trip_id,service_date,route_id,vehicle_plate," +
  "scheduled_departure,actual_departure,scheduled_arrival,actual_arrival";

export const folder = () => Deno.makeTempDirSync({ dir: scratch });

export function file(content, name = "trips.csv", into = folder()) {
  const path = join(into, name);
  Deno.writeFileSync(
    path,
    typeof content === "string" ? new TextEncoder().encode(content) : content,
  );
  return path;
}

export const csv = (rows, separator = ",") => rows.map((row) => row.join(separator)).join("\n");

/** The real tools on a real store. Every answer is checked against its published schema. */
export function toolsOn(source, profile, options = {}) {
  const profilePath = profile && file(JSON.stringify(profile), "profile.json");
  const datasets = new Catalog({
    source,
    profilePath,
    editions,
    engine,
    fetch,
    clock: Date.now,
    ...options,
  });
  async function run(name, args = {}, work = {}) {
    const tool = otpTools.find((each) => each.name === name);
    const result = await tool.run(tool.input.parse(args), { datasets }, work);
    if (!result.ok) return result;
    const value = withMessages(result.value, result.value.warnings);
    assert.deepEqual(tool.output.encode(tool.output.parse(value)), value);
    return { ok: true, value };
  }
  const answer = (name) => async (args, work) => {
    const result = await run(name, args, work);
    assert.ok(result.ok, result.error?.message);
    return result.value;
  };
  return {
    datasets,
    routeIds: async () => (await datasets.open({}, {})).value.names.route.map(({ id }) => id),
    run,
    summary: answer("route_otp_summary"),
    late: answer("list_late_trips"),
    quality: answer("data_quality_report"),
    rank: answer("rank_routes"),
    breakdown: answer("otp_breakdown"),
    byStop: answer("otp_by_stop"),
    briefing: answer("otp_briefing"),
    list: answer("list_datasets"),
    async refusal(args, name = "route_otp_summary") {
      const result = await run(name, args);
      assert.ok(!result.ok, `expected a refusal, got ${JSON.stringify(result.value)}`);
      return result.error.message;
    },
  };
}

export const toolsFor = (content, profile) => toolsOn(file(content), profile);

/** Tools on rows under `HEADER`. */
export const toolsForRows = (rows, profile) => toolsFor([HEADER, ...rows].join("\n"), profile);

/** A row under `HEADER`: due out at `hour`, due in an hour later, and `delay` seconds late. */
export function trip(
  id,
  delay,
  { day = "2026-06-15", route = "R-1", vehicle = "V", hour = 8 } = {},
) {
  const start = Date.parse(day) / 1000 + hour * 3600;
  const times = [0, 0, 3600, 3600 + delay]
    .map((after) => `${new Date((start + after) * 1000).toISOString().slice(0, 19)}+05:30`);
  return [id, day, route, vehicle, ...times].join();
}

/** Total, valid and late. */
export const counts = (summary) => [summary.total_trips, summary.valid_trips, summary.late_trips];

/** An answer without the parts that describe the file. */
export function figures({ dataset: _dataset, rule: _rule, warnings: _warnings, ...rest }) {
  return rest;
}

export function assertWarns(answer, pattern) {
  assert.match(answer.warnings.join("\n"), pattern);
}
