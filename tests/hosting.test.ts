// Each documented way to run Headway, on the real process. `call` is in commands.test.ts, and the
// installed package in smoke/install.sh.
import assert from "node:assert/strict";
import { createServer } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { LEASE_MS } from "../lib/lease.ts";
import { oauthClient, Visitor } from "./auth/visitor.ts";
import { baseSettings, ROOT, spawnHeadway, taskArguments } from "./support/headway.ts";
import { startAgency } from "./support/pretend-agency.ts";
import { startPretendGitHub } from "./support/pretend-github.ts";
import { withTime } from "./support/timers.ts";

const SEARCH = ["search_stations", { city: "nyc", query: "Astor" }];
const NYC_ZIP = "/mta/gtfs_subway.zip";
const SAMPLE = { "/trips.csv": Deno.readTextFileSync(`${ROOT}data/trips.csv`) };
const [BACKGROUND_DELAY_MS, LONGEST_FLUSH_MS, KV_DEADLINE_MS] = [1000, 3000, 4000];
const startWith = (time) => withTime(taskArguments("start"), time);
const byTask = (name) => ["task", "--quiet", name];

function scratchFolder() {
  const path = Deno.makeTempDirSync();
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** The task runner passes SIGINT on, where SIGKILL would leave the server behind. */
async function spawnByTask(name, settings) {
  const headway = await spawnHeadway(settings, byTask(name));
  return { ...headway, [Symbol.asyncDispose]: () => headway.stop("SIGINT") };
}

for (const task of ["start", "dev"]) {
  Deno.test(`deno task ${task} serves riders, compiles a city and reads trips from a URL`, async () => {
    using folder = scratchFolder();
    await using agency = await startAgency(SAMPLE);
    await using headway = await spawnByTask(task, {
      ...agency.settings,
      ...task === "dev" && { ENVIRONMENT: "" },
      KV_PATH: `${folder.path}/kv`,
      DATA_DIR: folder.path,
      OTP_TRIPS_CSV: `${agency.url}/trips.csv`,
    });
    assert.equal((await headway.call("get_all_stations", { city: "riverton" })).stations.length, 8);
    assert.equal((await headway.call("route_otp_summary", { route: "12" })).late_trips, 6);
  });
}

Deno.test("deno task stdio reads trips from a URL, and gives 2025's code for a missing resource", async () => {
  using folder = scratchFolder();
  await using agency = await startAgency(SAMPLE);
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const client = new Client({ name: "tests", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args: byTask("stdio"),
      cwd: ROOT,
      env: {
        ...Deno.env.toObject(),
        ...baseSettings(1),
        KV_PATH: `${folder.path}/kv`,
        DATA_DIR: folder.path,
        OTP_TRIPS_CSV: `${agency.url}/trips.csv`,
      },
    }),
  );
  try {
    await assert.rejects(client.readResource({ uri: "transit://stations/nyc/none" }), {
      code: -32_002,
    });
    const answer = await client.callTool({ name: "route_otp_summary", arguments: { route: "12" } });
    assert.equal(answer.structuredContent.late_trips, 6);
  } finally {
    await client.close();
  }
});

Deno.test("in production behind a proxy, a user signs in and is answered", async () => {
  await using github = startPretendGitHub();
  const origin = "https://transit.example";
  await using headway = await spawnByTask("start", {
    ...github.settings,
    ENVIRONMENT: "production",
    MCP_PUBLIC_ORIGIN: origin,
    MCP_ALLOWED_HOSTNAMES: "127.0.0.1",
    MCP_REQUEST_STATE_KEY: "k".repeat(32),
    TRUSTED_PROXIES: "1",
    RATE_LIMIT_PER_MINUTE: "300",
  });
  const client = oauthClient(headway.url);
  const visitor = new Visitor(headway.url);
  const { url, exchange } = client.request();
  const callback = await visitor.reachCallback(url);
  const back = await visitor.visit(callback.replace(origin, headway.url));
  const code = new URL(back.location).searchParams.get("code");
  const { access_token } = await client.post("/token", { ...exchange, code });
  const found = await headway.call(...SEARCH, {
    headers: { authorization: `Bearer ${access_token}` },
  });
  assert.equal(found.results[0].name, "Astor Pl");
});

Deno.test("as Deno Deploy starts it, with no command and a socket of its own, it serves", async () => {
  using folder = scratchFolder();
  const env = { DENO_SERVE_ADDRESS: `duplicate,unix:${folder.path}/socket` };
  for (const args of [["run", "-A", "main.ts"], taskArguments("start")]) {
    await using headway = await spawnHeadway(env, args);
    await headway.call(...SEARCH);
    assert.ok(Deno.statSync(`${folder.path}/socket`).isSocket);
    assert.equal((await headway.stop("SIGINT")).code, 0);
    await Deno.remove(`${folder.path}/socket`).catch(() => {});
  }
});

Deno.test("while hosted KV answers 503, riders are answered and sign-in says to retry", async () => {
  const kv = createServer((request, response) => {
    if (request.url !== "/connect") return response.writeHead(503).end();
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({
      version: 2,
      databaseId: crypto.randomUUID(),
      endpoints: [{ url: `${url}/data`, consistency: "strong" }],
      token: "pretend",
      expiresAt: "2099-01-01T00:00:00Z",
    }));
  });
  await new Promise((resolve) => kv.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${kv.address().port}`;
  try {
    await using agency = await startAgency();
    const settings = {
      ...agency.settings,
      KV_PATH: `${url}/connect`,
      DENO_KV_ACCESS_TOKEN: "pretend",
    };
    const args = startWith({ hurriedMs: [KV_DEADLINE_MS] });
    await using open = await spawnHeadway(settings, args);
    await using guarded = await spawnHeadway({
      ...settings,
      GITHUB_CLIENT_ID: "a",
      GITHUB_CLIENT_SECRET: "b",
    }, args);
    const [bundled, downloaded, consent] = await Promise.all([
      open.call(...SEARCH),
      open.call("get_all_stations", { city: "riverton" }),
      oauthClient(guarded.url).open(),
    ]);
    assert.deepEqual([bundled.results[0].name, downloaded.stations.length, consent.status], [
      "Astor Pl",
      8,
      503,
    ]);
  } finally {
    kv.close();
  }
});

Deno.test("a renewal cut short by a stop is taken up by the next instance", async () => {
  using folder = scratchFolder();
  await using agency = await startAgency();
  agency.fault = (path) => path === NYC_ZIP ? "stall" : undefined;
  const settings = { ...agency.settings, KV_PATH: `${folder.path}/kv` };
  for (const [downloads, aheadMs] of [[1, 0], [2, LEASE_MS]]) {
    const args = startWith({ aheadMs, hurriedMs: [BACKGROUND_DELAY_MS] });
    await using instance = await spawnHeadway(settings, args);
    for (let asked = 0; agency.count(NYC_ZIP) < downloads && asked < 300; asked++) {
      await instance.call(...SEARCH);
      await sleep(200);
    }
    assert.equal(agency.count(NYC_ZIP), downloads);
  }
});

async function askHealth({ url }, times) {
  for (let asked = 0; asked < times; asked++) await (await fetch(`${url}/health`)).text();
}

Deno.test("a log that nobody reads holds up no request, and is whole after a stop", async () => {
  const reader = Promise.withResolvers();
  await using headway = await spawnHeadway({}, taskArguments("start"), reader.promise);
  await askHealth(headway, 3000);
  await headway.call(...SEARCH);
  const ended = headway.stop("SIGTERM");
  reader.resolve();
  assert.equal((await ended).code, 0);
  assert.equal(headway.output().match(/"route":"\/health"/g).length, 3001);
  assert.match(headway.output(), /"tool":"search_stations"/);
});

Deno.test("a log that nobody reads does not keep the server from stopping", async () => {
  const reader = Promise.withResolvers();
  const args = startWith({ hurriedMs: [LONGEST_FLUSH_MS] });
  await using headway = await spawnHeadway({}, args, reader.promise);
  await askHealth(headway, 3000);
  const ended = headway.stop("SIGTERM");
  const status = await Promise.race([headway.exited, sleep(20_000, undefined, { ref: false })]);
  reader.resolve();
  await ended;
  assert.equal(status?.code, 0);
});
