import assert from "node:assert/strict";
import { gtfsZip } from "../support/agency/gtfs.ts";
import { mtaPath } from "../support/agency/mta.ts";
import { rivertonTables } from "../support/agency/riverton.ts";
import { baseSettings, ROOT, spawnHeadway } from "../support/headway.ts";
import { startAgency } from "../support/pretend-agency.ts";

async function run(args, { env, cwd = ROOT, input } = {}) {
  const child = new Deno.Command(Deno.execPath(), {
    args,
    cwd,
    env: { ...baseSettings(1), ENVIRONMENT: "", KV_PATH: ":memory:", ...env },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  await new Blob([input ?? ""]).stream().pipeTo(child.stdin);
  const { code, stdout, stderr } = await child.output();
  return {
    code,
    stdout: new TextDecoder().decode(stdout),
    stderr: new TextDecoder().decode(stderr),
  };
}
const task = (args, options) => run(["task", "--quiet", ...args], options);

Deno.test("with no agency in reach, call still answers for New York, labelled", async () => {
  const { code, stdout } = await task([
    "call",
    "get_station_predictions",
    '{"city":"nyc","stationName":"Times Square","line":"1"}',
  ]);
  const { freshness, predictions } = JSON.parse(stdout);
  assert.deepEqual([code, freshness.source, predictions.length], [0, "timetable", 6]);
});

Deno.test("the README's calls work", async () => {
  const calls = [...Deno.readTextFileSync(`${ROOT}README.md`).matchAll(/^deno task call (.*)$/gm)];
  assert.ok(calls.length > 0);
  const tables = rivertonTables();
  tables.stops[0].stop_name = "Park Street";
  await using agency = await startAgency({ "/mbta.zip": gtfsZip(tables) });
  agency.files["/catalog.csv"] =
    `id,data_type,provider,urls.direct_download\nmdb-437,gtfs,MBTA,${agency.url}/mbta.zip`;

  for (const [line, words] of calls) {
    const args = words.match(/(?:[^\s"]|"[^"]*")+/g).map((word) => word.replaceAll('"', ""));
    const { code, stdout } = await task(["call", ...args], {
      env: { CATALOG_URL: `${agency.url}/catalog.csv` },
    });
    assert.equal(code, 0, line);
    assert.doesNotMatch(stdout, /no such argument/, line);
  }
});

Deno.test("a failed call says why on stderr and exits with 1", async () => {
  for (
    const [args, cause] of [
      [[], /Name a tool.*plan_trip/s],
      [["plan_trip", "{city"], /not JSON/],
      [["plan_trip", '{"city":"nyc"}'], /from/],
      [["plan_trip"], /to: .*Usage: headway call plan_trip city=TEXT to=TEXT/s],
      [["plan_trip", "city=nyc", "to=Coney", "Island"], /'Island' is not name=value/],
      [["route_otp_summary", "rout=12"], /no such argument: rout.*route=TEXT/s],
      [["get_incidents", '{"city":"dc"}'], /WMATA_API_KEY/],
    ]
  ) {
    const { code, stdout, stderr } = await task(["call", ...args]);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, cause);
  }
});

const headway = (args, options) => run(["run", "-A", "main.ts", ...args], options);

Deno.test("name=value and JSON give the same answer", async () => {
  const pairs = await task(["call", "route_otp_summary", "route=12", "late_threshold_min=5"]);
  const json = await task(["call", "route_otp_summary", '{"route":"12","late_threshold_min":5}']);
  assert.deepEqual([pairs.code, pairs.stdout], [0, json.stdout]);
  assert.match(JSON.parse(pairs.stdout).rule.text, /5 min/);
});

Deno.test("each command and tool has help, whatever the settings", async () => {
  for (
    const [args, expected] of [
      ["--help", /serve.*stdio.*call.*record.*import.*export/s],
      ["help", /Commands:/],
      ["-v", /^\d+\.\d+\.\d+\n$/],
      ["serve help", /Usage: headway serve/],
      ["help import", /--last <days>/],
      ["export -h", /--parquet <file>/],
      ["call --help", /when_to_leave +When to leave/],
      ["call plan_trip --help", /stepFree=true\|false.*Any of: subway/s],
      ["help otp_breakdown", /Required:\n +by=TEXT +One of: /],
    ]
  ) {
    const { code, stdout, stderr } = await headway(args.split(" "), { env: { PORT: "nonsense" } });
    assert.deepEqual([code, stderr], [0, ""], args);
    assert.match(stdout, expected);
  }
});

Deno.test("a command that is misused names the fault", async () => {
  for (
    const [args, cause] of [
      ["improt", /Did you mean import/],
      ["help nothing", /No tool is named 'nothing'/],
      ["import nyc", /either paths or --last.*Usage/s],
      ["import nyc --last 0", /from 1 to 3660/],
      ["import nyc --last soon", /from 1 to 3660/],
      ["import nyc --first 3", /--first/],
      ["export", /missing required argument 'dataset'/],
      ["export trips --form x", /--form.*Did you mean --from/s],
    ]
  ) {
    const { code, stdout, stderr } = await headway(args.split(" "));
    assert.deepEqual([code, stdout], [1, ""], args);
    assert.match(stderr, cause);
  }
});

Deno.test("a server with bad settings, or a bad store, does not start", async () => {
  for (
    const [env, cause] of [[{}, /GITHUB_CLIENT_ID/], [{
      ENVIRONMENT: "development",
      KV_PATH: "/no/such/folder/kv",
    }, /KV_PATH/]]
  ) {
    const { code, stderr } = await task(["start"], { env });
    assert.equal(code, 1);
    assert.match(stderr, cause);
  }
});

Deno.test("settings come from .env in the current folder, and the environment wins", async () => {
  const cwd = await Deno.makeTempDir();
  await Deno.writeTextFile(
    `${cwd}/.env`,
    '# trips\nOTP_TRIPS_CSV="missing file.csv"\nPORT=nonsense\n',
  );
  const { stderr } = await run([
    "run",
    "-A",
    "--config",
    `${ROOT}deno.json`,
    `${ROOT}main.ts`,
    "call",
    "route_otp_summary",
  ], { cwd });
  await Deno.remove(cwd, { recursive: true });
  assert.match(stderr, /missing file.csv/);
});

Deno.test("stdio writes nothing but protocol, and ends with its input", async () => {
  const params = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "tests", version: "1" },
  };
  const { code, stdout } = await task(["stdio"], {
    input: `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`,
  });
  assert.deepEqual([code, JSON.parse(stdout).result.serverInfo.name], [0, "headway"]);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  Deno.test(`${signal} lets the request in flight finish and be logged`, async () => {
    await using agency = await startAgency();
    await using headway = await spawnHeadway(agency.settings);
    let ended;
    agency.fault = async (path) => {
      if (path !== mtaPath("gtfs-l")) return;
      ended = headway.stop(signal);
      await new Promise((resolve) => setTimeout(resolve, 300));
    };
    assert.equal(
      (await headway.call("get_station_predictions", { city: "nyc", stationName: "L08" })).freshness
        .source,
      "live",
    );
    assert.equal((await ended).code, 0);
    assert.match(
      headway.output(),
      /\/try\n.*claude mcp add.*"tool":"get_station_predictions","outcome":"ok"/s,
    );
  });
}
