// Starts a real server on the Deno that runs this script, and tries one of each kind of thing.
// Usage: deno run -A tests/smoke/serve.ts
import assert from "node:assert/strict";
import { CLAUDE_CODE } from "../auth/visitor.ts";
import { spawnHeadway } from "../support/headway.ts";
import { startAgency } from "../support/pretend-agency.ts";

const trips = Deno.readFileSync(new URL("../../data/trips.csv", import.meta.url));
const folder = Deno.makeTempDirSync();
await using agency = await startAgency({ "/trips.csv": trips });
await using headway = await spawnHeadway({
  ...agency.settings,
  OTP_TRIPS_CSV: `${agency.url}/trips.csv`,
  KV_PATH: `${folder}/kv`,
  DATA_DIR: folder,
  DENO_SERVE_ADDRESS: `duplicate,unix:${folder}/socket`,
});
for (const legacy of [false, true]) {
  for (
    const [city, from, to] of [
      ["nyc", "Times Square", "Bedford Av"],
      ["dc", "Rosslyn", "Glenmont"],
      ["riverton", "Zoo", "Harbour"],
    ]
  ) {
    const board = await headway.call("get_station_predictions", { city, stationName: from }, {
      legacy,
    });
    assert.equal(board.freshness.source, "live");
    assert.ok(
      (await headway.call("plan_trip", { city, from, to }, { legacy })).itineraries.length > 0,
    );
    assert.ok((await headway.call("get_line_status", { city }, { legacy })).summary.linesGood > 0);
  }
  assert.equal(
    (await headway.call("route_otp_summary", { route: "12" }, { legacy })).late_trips,
    6,
  );
  assert.equal((await headway.rpc("tools/list", {}, { legacy })).result.tools.length, 28);
}
assert.equal((await headway.stop("SIGTERM")).code, 0);
Deno.removeSync(folder, { recursive: true });

await using guarded = await spawnHeadway({
  GITHUB_CLIENT_ID: "id",
  GITHUB_CLIENT_SECRET: "secret",
});
assert.equal((await guarded.rpc("tools/list")).status, 401);
const request = new URLSearchParams({
  response_type: "code",
  client_id: CLAUDE_CODE,
  redirect_uri: "http://localhost:1/callback",
  code_challenge: "c".repeat(43),
  code_challenge_method: "S256",
});
assert.match(await (await fetch(`${guarded.url}/authorize?${request}`)).text(), /Claude Code/);
console.log(`Headway serves on Deno ${Deno.version.deno}.`);
